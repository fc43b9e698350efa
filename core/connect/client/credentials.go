package client

import (
	"context"
	"net/http"
	"net/url"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// sendFunc sends a request that has its credentials attached.
type sendFunc func(ctx context.Context, r Request, recording recorder) error

// sendSigned sends and records a request with its account's credentials. If they are refused and a token can be
// renewed, it sends the request once more: a 401 means that the agent has not acted, unless it came in mid-stream.
func (c *Client) sendSigned(ctx context.Context, r Request, send sendFunc) error {
	address, err := url.Parse(r.URL)
	if err != nil {
		return fault.New(fault.Usage, "%v", err)
	}

	r.signer, err = c.signerFor(ctx, r, address)
	if err != nil {
		return err
	}
	if r.signer.Withheld != nil && !r.credentialsOptional {
		return c.Traffic.Mask(ctx).Error(r.signer.Withheld)
	}

	sendOnce := c.sendRecorded
	if r.line != nil {
		sendOnce = sendUnrecorded
	}

	for isRetry := false; ; isRetry = true {
		recording, err := sendOnce(ctx, r, address, send)
		failure := fault.From(err)
		if failure == nil || failure.Code != fault.SignInNeeded {
			return err
		}

		refusal := auth.Refusal{Demand: failure}
		refusal.Header, refusal.Body = recording.ErrorResponse()

		mayRetry := r.signer.MayRenew(refusal) && !isRetry && !recording.HasFrames()
		if !mayRetry || !r.signer.Renew(ctx) {
			return r.signer.Explain(refusal)
		}
	}
}

// signerFor returns a signer for this request alone. A redirect changes it, and other requests may share the original.
func (c *Client) signerFor(ctx context.Context, r Request, address *url.URL) (*auth.Signer, error) {
	signer := r.signer

	var err error
	switch {
	case signer != nil:
	case r.line != nil:
		signer, err = r.line.signerFor(ctx, r.AccountID, address)
	default:
		signer, err = c.Accounts.For(r.AccountID).SignerFor(ctx, address)
	}
	if err != nil {
		return nil, err
	}

	if r.anonymous {
		return signer.Anonymous(), nil
	}

	return new(*signer), nil
}

// sendRecorded signs and sends a request once, as one exchange in the traffic. Its error is masked.
func (c *Client) sendRecorded(
	ctx context.Context, r Request, address *url.URL, send sendFunc,
) (recorder, error) {
	c.Traffic.Protect(ctx, r.signer.Secrets...)

	masked := r.sign(address, true)
	exchange := traffic.Exchange{
		Title:  r.Title,
		Kind:   r.Kind,
		Method: r.Method,
		URL:    masked.URL,
	}
	recording := c.Traffic.Begin(ctx, exchange, masked.Header, r.Body)
	recording.MaskHeaders(r.signer.Headers())

	sendCtx := transport.OnRedirect(recording.Trace(ctx), r.signer.PrepareRedirect)
	err := send(sendCtx, r.sign(address, false), recording)

	err = c.Traffic.Mask(ctx).Error(err)
	recording.End(err)
	return recording, err
}

// sign returns the request with its credentials, or with a mask in place of each.
func (r Request) sign(address *url.URL, masked bool) Request {
	signed, header := r.signer.Sign(address, r.Header, masked)
	r.Header = header

	// Unless its query has changed, the address stays as it was written.
	if signed.RawQuery != address.RawQuery {
		r.URL = signed.String()
	}

	return r
}

// sealedHandshake returns the headers of a WebSocket's handshake, with any signature that covers the request itself.
func (r Request) sealedHandshake(ctx context.Context, address *url.URL) (http.Header, error) {
	handshake := (&http.Request{Method: http.MethodGet, URL: address, Header: r.Header.Clone()}).WithContext(ctx)
	handshake.Host = r.Header.Get("Host")

	err := r.signer.Seal(handshake)
	return handshake.Header, err
}

// ProtectSecrets registers a target's known secrets and password fields, so that they are masked in an agent's records.
func (c *Client) ProtectSecrets(agent string, target Target) {
	secrets := c.Accounts.For(target.AccountID).Secrets()
	c.Traffic.Secrets.Protect(agent, secrets...)
	c.Traffic.Secrets.Watch(agent, target.Passwords...)
}

// SaveRefCredentials saves any credentials that came in a reference's URL, and returns the reference as it is to be saved.
func (c *Client) SaveRefCredentials(ctx context.Context, ref Ref) (Ref, error) {
	err := c.UseRefCredentials(ctx, ref, true)
	return Ref{URL: ref.URL, File: ref.File, Alias: ref.Alias}, err
}

// UseRefCredentials adds the credentials that came in a reference's URL to its account.
// Unless save is set, they last until the process ends.
func (c *Client) UseRefCredentials(ctx context.Context, ref Ref, save bool) error {
	return c.addURLCredentials(ctx, ref.AccountID(), ref.Credentials(), save)
}

// ResolveEndpoint parses an endpoint that the user typed for an agent, and returns it without its credentials, which it
// adds to the account. Unless save is set, they last until the process ends.
func (c *Client) ResolveEndpoint(
	ctx context.Context, accountID, text string, binding card.Binding, save bool,
) (string, error) {
	if binding == "" && HasWebSocketScheme(text) {
		binding = card.WebSocket
	}

	address, err := ParseEndpoint(text, binding)
	if err != nil {
		return "", err
	}

	plain, credentials := auth.ExtractCredentials(address)
	return plain.String(), c.addURLCredentials(ctx, accountID, credentials, save)
}

// addURLCredentials adds the credentials that came in an address to an account. They may go to that address's
// origin. That does not approve it for the account's other credentials: it may be from a card or a team's file.
func (c *Client) addURLCredentials(
	ctx context.Context, accountID string, credentials []auth.Credential, save bool,
) error {
	if len(credentials) == 0 {
		return nil
	}

	account := c.Accounts.For(accountID)
	current, _ := account.Load() // A damaged profile is replaced.
	profile := current.Clone()
	profile.Put(credentials...)

	if save {
		return account.SignIn(ctx, profile, nil)
	}

	return account.UseTemporarily(ctx, profile)
}
