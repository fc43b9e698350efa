package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

// attempt makes a request that has its credentials.
type attempt func(ctx context.Context, r Request, recording *traffic.Recording) error

// signed makes and records a request with its agent's credentials. If they are refused and a token can
// be renewed, it does so once more: a 401 means that the agent has not acted, unless it came in mid-stream.
func (c *Client) signed(ctx context.Context, r Request, try attempt) (err error) {
	address, err := url.Parse(r.URL)
	if err != nil {
		return fault.New(fault.Usage, "%v", err)
	}

	if r.pass == nil {
		r.pass, err = c.Accounts.For(r.Home).Pass(ctx, address)
		if err != nil {
			return err
		}
	}

	if r.anonymous {
		r.pass = r.pass.Anonymous()
	}

	r.pass = new(*r.pass) // A redirect changes it, and other requests may share it.
	if r.pass.Withheld != nil && !r.mayGoUnsigned {
		return c.Traffic.Mask(ctx).Error(r.pass.Withheld)
	}

	for renewed := false; ; renewed = true {
		c.Traffic.Protect(ctx, r.pass.Secrets...)
		shown := r.withPass(address, true)
		recording := c.Traffic.Begin(ctx, traffic.Exchange{Title: r.Title, Kind: r.Kind, Method: r.Method, URL: shown.URL}, shown.Header, r.Body)
		recording.Conceal(r.pass.Headers())
		err = c.Traffic.Mask(ctx).Error(try(transport.OnRedirect(recording.Trace(ctx), r.pass.Redirect), r.withPass(address, false), recording))
		recording.End(err)
		why := fault.From(err)
		if why == nil || why.Code != fault.SignInNeeded {
			return err
		}
		if renewed || recording.Heard() || why.WireCode != http.StatusUnauthorized && why.WireCode != protocol.Unauthenticated || !r.pass.Renew(ctx) {
			return r.pass.Explain(why)
		}
	}
}

func (r Request) withPass(address *url.URL, masked bool) Request {
	if signed, header := r.pass.Sign(address, r.Header, masked); signed.RawQuery == address.RawQuery {
		r.Header = header // The address stays as it was spelt.
	} else {
		r.URL = signed.String()
		r.Header = header
	}
	return r
}

// refusalIn finds a call to sign in that came as a frame, as the Go SDK's does.
func refusalIn(frame string) *fault.Fault {
	if len(frame) > 4096 || !strings.Contains(frame, `"error"`) {
		return nil
	}
	if _, why := protocol.Result(frame); why.NeedsSignIn() {
		return why
	}
	return nil
}

// Guard has all that is known of a target's secrets masked in an agent's records.
func (c *Client) Guard(agent string, target Target) {
	c.Traffic.Secrets.Protect(agent, c.Accounts.For(target.Home).Secrets()...)
	c.Traffic.Secrets.Watch(agent, target.Passwords...)
}

// Carry puts the credentials that came in an address to use for an agent. They may go to its origin,
// but that is no consent for the agent's others: the address may be from a card or a team's file.
func (c *Client) Carry(ctx context.Context, home string, address *url.URL, keep bool) error {
	_, found := auth.ExtractCredentials(address)
	if found == nil {
		return nil
	}

	account := c.Accounts.For(home)
	current, _ := account.Load() // One that is damaged is replaced.
	profile := current.Clone()
	profile.Put(found...)
	if keep {
		return account.SignIn(ctx, profile, nil)
	}

	return account.Lend(ctx, profile)
}
