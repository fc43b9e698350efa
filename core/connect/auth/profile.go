// Package auth keeps each agent's credentials, signs in, and says where a credential may go.
package auth

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/signature"
)

// Profile is how the user signs in to one agent. It is stored as JSON, which holds no secret.
// Only the user's own input ever makes one.
type Profile struct {
	Home string `json:"home"`
	// Stamp changes with each save, by which another process notices that.
	Stamp       string       `json:"stamp"`
	Credentials []Credential `json:"credentials,omitempty"`
	// Origins are those that the user has agreed to, besides the home's own.
	Origins []string        `json:"origins,omitempty"`
	Trust   transport.Trust `json:"tls,omitzero"`
	// CardKeys is the file of the keys that the agent's card is verified with, if the user has any.
	CardKeys string `json:"cardKeys,omitempty"`

	// agreed holds the origins that were agreed to in this very sign-in.
	agreed []string
}

// HomeOf names an agent by an address that the user gave, whether that is the agent's or its card's.
func HomeOf(address *url.URL) string {
	return origin.Of(address) + strings.TrimSuffix(card.BaseOf(address).EscapedPath(), "/")
}

// SignedIn reports whether the agent is given anything that says who we are.
func (p *Profile) SignedIn() bool { return len(p.Credentials) > 0 || p.Trust.Certificate != "" }

func (p *Profile) isEmpty() bool {
	return !p.SignedIn() && p.Trust == transport.Trust{} && p.CardKeys == "" && len(p.Origins) == 0
}

// Clone returns a profile that can be edited. Its credentials still share their secrets.
func (p *Profile) Clone() Profile {
	copied := *p
	copied.Credentials = slices.Clone(p.Credentials)
	copied.Origins = slices.Clone(p.Origins)
	copied.agreed = nil
	return copied
}

// Put adds credentials, each in place of any that has its slot.
func (p *Profile) Put(credentials ...Credential) {
	for _, added := range credentials {
		p.Credentials = append(slices.DeleteFunc(p.Credentials, func(c Credential) bool {
			return c.Slot.In == added.Slot.In && strings.EqualFold(c.Slot.Name, added.Slot.Name)
		}), added)
	}
}

// Allow lets the credentials go to an origin.
func (p *Profile) Allow(origin string) {
	p.agreed = append(p.agreed, origin)
	if !slices.Contains(p.Origins, origin) {
		p.Origins = append(p.Origins, origin)
	}
}

// IsPrivate reports whether nothing on the way to an address can read what is sent there.
func IsPrivate(address *url.URL) bool {
	return address.Scheme == "https" || address.Scheme == "wss" || origin.IsLoopback(address.Hostname())
}

// HomeOrigin is the origin that the user gave. It is empty for a card from a file or pasted text.
func (p *Profile) HomeOrigin() string {
	if home, err := url.Parse(p.Home); err == nil && strings.HasPrefix(p.Home, "http") {
		return origin.Of(home)
	}
	return ""
}

// Destinations lists the origins that the credentials may go to.
func (p *Profile) Destinations() []string {
	origins := append([]string{}, p.Origins...)
	if home, _ := url.Parse(p.HomeOrigin()); home.Host != "" && IsPrivate(home) && !slices.Contains(origins, home.String()) {
		origins = slices.Insert(origins, 0, home.String())
	}
	if typed := p.typedOrigin(); typed != "" && !slices.Contains(origins, typed) {
		origins = append(origins, typed)
	}
	return origins
}

// typedOrigin is that of the one address which all the credentials were taken out of, if they were.
func (p *Profile) typedOrigin() string {
	if len(p.Credentials) == 0 || p.Trust.Certificate != "" || slices.ContainsFunc(p.Credentials, func(c Credential) bool { return c.Origin != p.Credentials[0].Origin }) {
		return ""
	}
	return p.Credentials[0].Origin
}

func (p *Profile) withEntry(entry string) *Credential {
	if i := slices.IndexFunc(p.Credentials, func(c Credential) bool { return c.Entry == entry }); i >= 0 && entry != "" {
		return &p.Credentials[i]
	}
	return nil
}

// Refusal says why the credentials may not go to an address, or is nil.
func (p *Profile) Refusal(address *url.URL) *fault.Fault {
	site := origin.Of(address)
	switch {
	case slices.Contains(p.Origins, site), site == p.HomeOrigin() && IsPrivate(address), site == p.typedOrigin():
		return nil
	case !IsPrivate(address):
		return notAllowed(site, "Your credentials would cross the network unencrypted to "+site)
	}
	return notAllowed(site, "Your credentials would go to "+site+", which you have not agreed to")
}

// CheckReach refuses credentials that could not go to an endpoint or, if that is empty, to the home.
func (p *Profile) CheckReach(endpoint string) error {
	if address, err := url.Parse(cmp.Or(endpoint, p.HomeOrigin())); err == nil && address.Host != "" && p.SignedIn() && p.Refusal(address) != nil {
		return p.Refusal(address)
	}
	return nil
}

// AllowGiven agrees to an endpoint that the user has typed, or that is in a card file of theirs. One
// that is open to the network needs their word.
func (p *Profile) AllowGiven(endpoint string) {
	if address, err := url.Parse(endpoint); err == nil && address.Host != "" && IsPrivate(address) && p.Refusal(address) != nil {
		p.Origins = append(p.Origins, origin.Of(address))
	}
}

func notAllowed(origin, message string) *fault.Fault {
	return &fault.Fault{Code: fault.OriginNotAllowed, Message: message, Origin: origin, Hint: "They were not sent."}
}

// ReadCardKeys returns the user's keys for the agent's card, which are nil if there are none.
func (p *Profile) ReadCardKeys() ([]byte, error) {
	if p.CardKeys == "" {
		return nil, nil
	}

	data, err := limit.Document.ReadFile(p.CardKeys)
	if err != nil {
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", p.CardKeys, cmp.Or(errors.Unwrap(err), err))
	}
	return data, signature.CheckKeys(data)
}

// Drift words each token endpoint that a card has changed since the user signed in. The old one stays in use.
func (p *Profile) Drift(c *card.Card) (lines []string) {
	for _, credential := range p.Credentials {
		for _, flow := range c.Scheme(credential.Scheme).Flows {
			pinned := credential.OAuth
			if pinned == nil || pinned.Typed || flow.Grant != pinned.Grant {
				continue
			}

			for _, pair := range [][2]string{{flow.TokenURL, pinned.TokenURL}, {flow.Discovery, pinned.Discovery}} {
				if pair[0] != "" && pair[0] != pair[1] {
					lines = append(lines, "The card now sends for tokens to "+pair[0]+". They still come from "+pinned.TokenURL+", until you sign in again.")
					break
				}
			}
		}
	}

	return lines
}
