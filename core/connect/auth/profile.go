// Package auth keeps each agent's credentials, signs in, and says where a credential may go.
package auth

import (
	"errors"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/signature"
)

// Profile is how the user signs in to one agent. It is stored as JSON, which holds no secret.
// Only the user's own input ever makes one.
type Profile struct {
	// AccountID identifies the account. It is the agent's base URL, or "file:" and the path of its card.
	AccountID string `json:"home"`
	// Revision changes with each save, so that other processes notice the change.
	Revision    string       `json:"stamp"`
	Credentials []Credential `json:"credentials,omitempty"`
	// Origins are those that the user has approved, besides the account's own.
	Origins []string              `json:"origins,omitempty"`
	TLS     transport.TLSSettings `json:"tls,omitzero"`
	// CardKeys is the file of the keys that the agent's card is verified with, if the user has any.
	CardKeys string `json:"cardKeys,omitempty"`

	// justApproved holds the origins that the user approved during the current sign-in.
	justApproved []string
}

// SignedIn reports whether the agent is sent anything that identifies the user.
func (p *Profile) SignedIn() bool {
	return len(p.Credentials) > 0 || p.TLS.Certificate != ""
}

func (p *Profile) isEmpty() bool {
	hasTLSSettings := p.TLS != transport.TLSSettings{}
	return !p.SignedIn() && !hasTLSSettings && p.CardKeys == "" && len(p.Origins) == 0
}

// Clone returns a profile that can be edited. Its credentials still share their secrets with the original's.
func (p *Profile) Clone() Profile {
	clone := *p
	clone.Credentials = slices.Clone(p.Credentials)
	clone.Origins = slices.Clone(p.Origins)
	clone.justApproved = nil

	return clone
}

// Put adds credentials. Each replaces any that has the same slot.
func (p *Profile) Put(credentials ...Credential) {
	for _, added := range credentials {
		p.Credentials = slices.DeleteFunc(p.Credentials, added.SharesSlot)
		p.Credentials = append(p.Credentials, added)
	}
}

// findByEntry returns the credential that has a keychain entry, or nil.
func (p *Profile) findByEntry(entry string) *Credential {
	if entry == "" {
		return nil
	}

	for i := range p.Credentials {
		if p.Credentials[i].Entry == entry {
			return &p.Credentials[i]
		}
	}

	return nil
}

// ReadCardKeys returns the user's keys for the agent's card, or nil if there are none.
func (p *Profile) ReadCardKeys() ([]byte, error) {
	if p.CardKeys == "" {
		return nil, nil
	}

	data, err := limit.Document.ReadFile(p.CardKeys)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return nil, fault.New(fault.Usage, "Cannot read %s: %v", p.CardKeys, err)
	}

	return data, signature.CheckKeys(data)
}

// EndpointWarnings returns a warning for each token endpoint that a card has changed since the user signed in.
// The old endpoint stays in use.
func (p *Profile) EndpointWarnings(c *card.Card) []string {
	var warnings []string
	for _, credential := range p.Credentials {
		pinned := credential.OAuth
		if pinned == nil || pinned.UserProvided {
			continue
		}

		for _, flow := range c.Scheme(credential.Scheme).Flows {
			changed := pinned.changedEndpoint(flow)
			if changed == "" {
				continue
			}

			warnings = append(warnings, "The card now sends for tokens to "+changed+". "+
				"They still come from "+pinned.TokenURL+", until you sign in again.")
		}
	}

	return warnings
}
