package auth

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// Signer attaches an account's credentials, with their current values, to one request.
type Signer struct {
	// HTTP has the agent's TLS settings.
	HTTP *transport.Client
	// Withheld says why the credentials are not sent with the request. It is nil if they are.
	Withheld *fault.Fault
	// Secrets are the values that must be masked from here on.
	Secrets []string

	account *Account
	profile *Profile
	preset  Preset
	// values has one value for each of the profile's credentials, or is nil.
	values []string
	// hasCertificate is set if HTTP presents a client certificate.
	hasCertificate bool
	// session is the AgentCore session id. It is empty for any other agent.
	session string
}

// NewAnonymousSigner returns a signer with no credentials, for a request that goes to no agent.
func NewAnonymousSigner(client *transport.Client) *Signer {
	return &Signer{HTTP: client, profile: new(Profile)}
}

// SignerFor returns the signer for a request to an address. It may open the keychain, run the user's
// command, or renew a token. Its error means that not even a request without credentials can be made.
func (a *Account) SignerFor(ctx context.Context, address *url.URL) (*Signer, error) {
	profile, loadErr := a.Load()
	s := &Signer{account: a, profile: profile, Withheld: fault.From(loadErr)}

	tlsSettings := profile.TLS
	if refusal := profile.CheckDestination(address); refusal != nil && profile.SignedIn() {
		s.Withheld = refusal
		tlsSettings.Certificate = ""
		tlsSettings.Key = ""
	}

	client, err := a.accounts.clientFor(tlsSettings)
	if err != nil {
		return s, err
	}

	s.HTTP = client
	s.hasCertificate = tlsSettings.Certificate != ""
	s.loadPreset(address)
	if s.Withheld == nil {
		noneRejected := make([]string, len(profile.Credentials))
		s.loadValues(ctx, noneRejected)
	}

	if settings, _ := s.awsCredential(); settings != nil {
		if _, err := settings.scopeFor(address, a.id); err != nil {
			s.Withheld = fault.From(err)
			s.values = nil
		}
	}
	if s.Withheld == nil && profile.SignedIn() && isAgentCore(address) {
		s.session = a.session()
	}

	return s, nil
}

// Anonymous returns the signer without its credentials. Its connections may still present a certificate.
func (s *Signer) Anonymous() *Signer {
	profile := *s.profile
	profile.Credentials = nil
	if !s.hasCertificate {
		profile.TLS = transport.TLSSettings{}
	}

	return &Signer{
		HTTP:           s.HTTP,
		Secrets:        s.Secrets,
		profile:        &profile,
		hasCertificate: s.hasCertificate,
	}
}

// loadValues gets a value for every credential, or else sets Withheld and leaves the signer with none.
// Rejected has, for each credential, the value that the agent has just refused.
func (s *Signer) loadValues(ctx context.Context, rejected []string) {
	s.values = nil

	var values []string
	for i, c := range s.profile.Credentials {
		value, err := s.account.currentValue(ctx, s.profile, c, rejected[i])
		if err != nil {
			s.Withheld = fault.From(err)
			return
		}
		if err := c.validateValue(value); err != nil {
			s.Withheld = fault.From(err)
			return
		}

		values = append(values, value)

		_, token, hasScheme := strings.Cut(value, " ")
		switch {
		case c.Slot == card.BasicSlot:
			s.Secrets = append(s.Secrets, c.encodeValue(value))
		case hasScheme && !c.Extra && c.AWS == nil: // A key may be given with its scheme.
			s.Secrets = append(s.Secrets, token)
		}
	}

	s.values = values
	s.Secrets = append(s.Secrets, s.account.Secrets()...)
}

// SentValues returns the credentials that the agent gets, with and without their schemes.
func (s *Signer) SentValues() []string {
	var sent []string
	for i, value := range s.values {
		if s.profile.Credentials[i].AWS != nil {
			continue // The secret key never leaves this machine.
		}

		sent = append(sent, value)
		if _, token, hasScheme := strings.Cut(value, " "); hasScheme {
			sent = append(sent, token)
		}
	}

	return sent
}

// Renew gets new tokens after the agent has refused the current ones, and reports whether any is different.
func (s *Signer) Renew(ctx context.Context) bool {
	rejected := s.values
	if rejected == nil || s.Withheld != nil {
		return false // The server that refused never saw the credentials.
	}

	s.loadValues(ctx, rejected)
	return s.values != nil && !slices.Equal(s.values, rejected)
}

// Sign returns copies of an address and headers with the credentials, or with a mask in place of each.
func (s *Signer) Sign(address *url.URL, header http.Header, masked bool) (*url.URL, http.Header) {
	address = s.Strip(address)
	header = header.Clone()
	s.preset.addTo(header, address, masked)

	// A custom header replaces this.
	if s.session != "" && header.Get(sessionHeader) == "" {
		header.Set(sessionHeader, s.session)
	}

	for i, value := range s.values {
		c := s.profile.Credentials[i]
		if c.Slot.In == card.InQuery && transport.IsGRPC(header) { // gRPC has only metadata.
			c.Slot.In = card.InHeader
		}

		value = c.encodeValue(value)
		if masked {
			value = secret.Masked
		} else if c.Slot.In == card.InQuery {
			value = url.QueryEscape(value)
		}

		switch {
		case c.Slot.In == card.InQuery:
			address.RawQuery = appendItem(address.RawQuery, "&", url.QueryEscape(c.Slot.Name)+"="+value)
		case c.Slot.In == card.InCookie:
			addCookie(header, c.Slot.Name+"="+value)
		case strings.EqualFold(c.Slot.Name, "Cookie"):
			addCookie(header, value)
		default:
			header.Set(c.Slot.Name, appendItem(c.Slot.Prefix, " ", value))
		}
	}

	return address, header
}

func addCookie(header http.Header, cookie string) {
	header.Set("Cookie", appendItem(header.Get("Cookie"), "; ", cookie))
}

// appendItem adds an item to a separated list, which may be empty.
func appendItem(list, separator, item string) string {
	return strings.TrimPrefix(list+separator+item, separator)
}

// Headers names the headers that Sign and Seal may put a credential in.
func (s *Signer) Headers() []string {
	var names []string
	if s.session != "" {
		names = append(names, sessionHeader)
	}

	for _, c := range s.profile.Credentials {
		if c.AWS != nil {
			names = append(names, sessionTokenHeader)
		}

		if c.Slot.In == card.InCookie {
			names = append(names, "Cookie")
		} else {
			names = append(names, c.Slot.Name)
		}
	}

	return names
}

// PrepareRedirect takes the credentials off the next request, and puts them back only if they may go there.
// Once they are withheld they stay withheld, or another origin could choose what is requested with them.
func (s *Signer) PrepareRedirect(next *http.Request) error {
	for _, name := range s.Headers() {
		next.Header.Del(name)
	}
	next.URL = s.Strip(next.URL)

	s.preset.removeFrom(next.Header)
	if origin.Of(next.URL) != s.preset.origin {
		s.preset.origin = ""
	}
	s.preset.addTo(next.Header, next.URL, false)

	refusal := s.profile.CheckDestination(next.URL)
	if refusal != nil && s.hasCertificate {
		return refusal // The connection itself would present the certificate.
	}
	if !s.profile.SignedIn() || s.Withheld != nil {
		return nil
	}
	if refusal != nil {
		s.Withheld = refusal
		return nil
	}

	next.URL, next.Header = s.Sign(next.URL, next.Header, false)
	return s.Seal(next)
}
