package auth

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// Pass is an account's credentials as they stand for one request.
type Pass struct {
	// HTTP has the agent's TLS settings.
	HTTP *transport.Client
	// Withheld says why the account's credentials are not with the request, if they are not.
	Withheld *fault.Fault
	// Secrets are what must be masked from now on.
	Secrets []string

	account *Account
	profile *Profile
	// values go with the profile's credentials, one each.
	values []string
	// certified is set if HTTP shows the client's certificate.
	certified bool
}

// Open returns the pass of a request that goes to no agent.
func Open(client *transport.Client) *Pass { return &Pass{HTTP: client, profile: new(Profile)} }

// Anonymous returns the pass without its credentials. Its connections may still show a certificate.
func (p *Pass) Anonymous() *Pass {
	profile := *p.profile
	profile.Credentials = nil
	if !p.certified {
		profile.Trust = transport.Trust{}
	}
	return &Pass{HTTP: p.HTTP, Secrets: p.Secrets, profile: &profile, certified: p.certified}
}

// Pass returns what goes with a request to an address. It may open the keychain, run the user's
// command, or renew a token. Its error means that not even a request without credentials can be made.
func (a *Account) Pass(ctx context.Context, address *url.URL) (pass *Pass, err error) {
	p, err := a.Load()
	pass = &Pass{account: a, profile: p, Withheld: fault.From(err)}
	trust := p.Trust
	if refusal := p.Refusal(address); refusal != nil && p.SignedIn() {
		pass.Withheld = refusal
		trust.Certificate = ""
		trust.Key = ""
	}

	pass.certified = trust.Certificate != ""
	pass.HTTP, err = a.all.clientFor(trust)
	if err == nil && pass.Withheld == nil {
		pass.fill(ctx, make([]string, len(p.Credentials)))
	}

	return pass, err
}

func (p *Pass) fill(ctx context.Context, refused []string) {
	p.values = nil
	var values []string
	for i, c := range p.profile.Credentials {
		value, err := p.account.value(ctx, p.profile, c, refused[i])
		if err == nil {
			err = c.checkValue(value)
		}

		p.Withheld = fault.From(err)
		if err != nil {
			return
		}

		values = append(values, value)
		if c.Slot == card.BasicSlot {
			p.Secrets = append(p.Secrets, c.spell(value))
		} else if _, token, hasScheme := strings.Cut(value, " "); hasScheme && !c.Extra { // A key may be given with its scheme.
			p.Secrets = append(p.Secrets, token)
		}
	}

	p.values, p.Secrets = values, append(p.Secrets, p.account.Secrets()...)
}

func (c Credential) spell(value string) string {
	if c.KeyAsUser {
		return base64.StdEncoding.EncodeToString([]byte(value + ":"))
	}
	if c.Slot == card.BasicSlot {
		return base64.StdEncoding.EncodeToString([]byte(c.User + ":" + value))
	}
	return value
}

// Renew gets new tokens after the agent has refused these, and reports whether any is different.
func (p *Pass) Renew(ctx context.Context) bool {
	refused := p.values
	if refused == nil || p.Withheld != nil { // Whoever refused was not shown them.
		return false
	}
	p.fill(ctx, refused)
	return p.values != nil && !slices.Equal(p.values, refused)
}

// Strip takes the credentials off an address, as when a redirect has copied the query.
func (p *Pass) Strip(address *url.URL) *url.URL {
	plain := *address
	if slices.ContainsFunc(p.profile.Credentials, func(c Credential) bool { return c.Slot.In == card.InQuery }) {
		plain.RawQuery = withoutParameters(plain.RawQuery, func(name, value string) bool {
			return slices.ContainsFunc(p.profile.Credentials, func(c Credential) bool { return c.Slot.In == card.InQuery && c.Slot.Name == name }) || p.isKeyIn(value)
		})
	}
	return &plain
}

// isKeyIn also finds a key inside a parameter, such as the address that a login page is to return to.
func (p *Pass) isKeyIn(parameter string) bool {
	for i, key := range p.values {
		if p.profile.Credentials[i].Slot.In == card.InQuery && (key == parameter || len(key) >= secret.Distinctive && secret.Mask(nil).With(key).Text(parameter) != parameter) {
			return true
		}
	}
	return false
}

// Sign returns an address and headers with the credentials, or with a mask in place of each.
func (p *Pass) Sign(address *url.URL, header http.Header, masked bool) (*url.URL, http.Header) {
	address = p.Strip(address)
	header = header.Clone()
	for i, value := range p.values {
		c := p.profile.Credentials[i]
		if c.Slot.In == card.InQuery && transport.IsGRPC(header) { // gRPC has only metadata.
			c.Slot.In = card.InHeader
		}

		value = c.spell(value)
		if masked {
			value = secret.Masked
		} else if c.Slot.In == card.InQuery {
			value = url.QueryEscape(value)
		}

		switch {
		case c.Slot.In == card.InQuery:
			address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+url.QueryEscape(c.Slot.Name)+"="+value, "&")
		case c.Slot.In == card.InCookie:
			header.Set("Cookie", strings.TrimPrefix(header.Get("Cookie")+"; "+c.Slot.Name+"="+value, "; "))
		case strings.EqualFold(c.Slot.Name, "Cookie"):
			header.Set("Cookie", strings.TrimPrefix(header.Get("Cookie")+"; "+value, "; "))
		default:
			header.Set(c.Slot.Name, strings.TrimPrefix(c.Slot.Prefix+" "+value, " "))
		}
	}

	return address, header
}

// Headers names the headers that Sign may set.
func (p *Pass) Headers() (names []string) {
	for _, c := range p.profile.Credentials {
		names = append(names, map[bool]string{true: "Cookie", false: c.Slot.Name}[c.Slot.In == card.InCookie])
	}
	return names
}

// Redirect takes the credentials off the next request, and puts them back only if they may go there.
// Once they are withheld they stay so, or another origin could choose what is asked with them.
func (p *Pass) Redirect(next *http.Request) error {
	for _, name := range p.Headers() {
		next.Header.Del(name)
	}

	next.URL = p.Strip(next.URL)
	switch refusal := p.profile.Refusal(next.URL); {
	case refusal != nil && p.certified: // The connection itself would show it.
		return refusal
	case !p.profile.SignedIn(), p.Withheld != nil:
	case refusal == nil:
		next.URL, next.Header = p.Sign(next.URL, next.Header, false)
	default:
		p.Withheld = refusal
	}

	return nil
}

// Explain turns an agent's call to sign in into what really stands in the way.
func (p *Pass) Explain(why *fault.Fault) *fault.Fault {
	explained := *why
	switch {
	case p.Withheld != nil:
		explained = *p.Withheld
		explained.Details = slices.Concat(explained.Details, []string{why.Message})
	case p.profile.SignedIn():
		explained.Code = fault.SignInFailed
		explained.Hint = "The agent did not accept your credentials, or they do not allow this."
	default:
		explained.Hint = "The agent wants you to sign in."
	}

	return &explained
}
