package client

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Target is the interface that calls go to, with what each call needs. Runs store it as JSON.
type Target struct {
	card.Interface
	Extensions []string `json:"extensions,omitempty"`
	// Guessed is set if the version is 0.1 only because the card looks like one of that version.
	Guessed bool `json:"guessed,omitempty"`
	// AccountID selects the credentials to attach.
	AccountID string `json:"home,omitempty"`
	// Address is the agent's, as AddressOf gives it.
	Address string `json:"address,omitempty"`
	// Passwords names the card's password fields.
	Passwords []string `json:"passwords,omitempty"`
	// FileBytes is the form of a file that the agent is known to want, if the user does not say.
	FileBytes protocol.FileBytes `json:"fileBytes,omitempty"`
	// Findings say why this is not the card's first interface as the card gives it.
	Findings []finding.Finding `json:"findings,omitempty"`
	// Fallbacks are the card's other interfaces, in order. There are none if the user chose this one.
	Fallbacks []Target `json:"-"`
}

// AddressOf returns what tells a card's agent from every other, whichever of its interfaces is called. That is
// where the card was asked for, with the query, which may choose among the agents on one path.
func AddressOf(c *card.Card) string {
	address := c.AccountID
	if address == (Ref{}).AccountID() && len(c.Interfaces) > 0 { // The card was pasted.
		address = c.Interfaces[0].URL
	}
	if given := givenURL(c); given != nil && given.RawQuery != "" {
		address += "?" + given.RawQuery
	}

	return origin.WithoutLocalhost(secret.Mask(nil).URL(address))
}

// AgentAddress returns the address, or the nearest to it that a target which was stored without one has.
func (t Target) AgentAddress() string {
	if t.Address != "" {
		return t.Address
	}
	if t.AccountID != "" && t.AccountID != (Ref{}).AccountID() {
		return origin.WithoutLocalhost(t.AccountID)
	}

	return origin.WithoutLocalhost(secret.Mask(nil).URL(t.URL))
}

// WithinOrigin returns the target without the fallbacks that are on another origin.
func (t Target) WithinOrigin() Target {
	isElsewhere := func(fallback Target) bool { return fallback.Origin() != t.Origin() }
	t.Fallbacks = slices.DeleteFunc(slices.Clone(t.Fallbacks), isElsewhere)

	return t
}

// Origin returns the origin that calls go to, or "" if there is no target.
func (t Target) Origin() string {
	address, err := ParseEndpoint(t.URL, t.Binding)
	if err != nil {
		return ""
	}

	return origin.Of(address)
}

// Preference is what the user wants of the target. The card decides each field that is empty.
type Preference struct {
	Endpoint string       `json:"endpoint,omitempty"`
	Binding  card.Binding `json:"binding,omitempty"`
	Version  string       `json:"version,omitempty"`
	Tenant   string       `json:"tenant,omitempty"`
}

// SupportedInterfaces lists each supported binding in each of its versions, the most common first.
var SupportedInterfaces = []card.Interface{
	{Binding: card.JSONRPC, Version: "1.0"},
	{Binding: card.JSONRPC, Version: "0.3"},
	{Binding: card.JSONRPC, Version: "0.1"},
	{Binding: card.REST, Version: "1.0"},
	{Binding: card.REST, Version: "0.3"},
	{Binding: card.GRPC, Version: "1.0"},
	{Binding: card.GRPC, Version: "0.3"},
	{Binding: card.WebSocket, Version: "1.0"},
	{Binding: card.WebSocket, Version: "0.3"},
	{Binding: card.Site, Version: "site"},
}

// SupportedIndex returns an interface's index among the supported ones, or -1 if messages cannot be sent to it.
func SupportedIndex(i card.Interface) int {
	return slices.IndexFunc(SupportedInterfaces, func(supported card.Interface) bool {
		return supported.Binding == i.Binding && supported.Dialect() == i.Dialect()
	})
}

// Supports reports whether messages can be sent to an interface.
func Supports(i card.Interface) bool { return SupportedIndex(i) >= 0 }

// Decoder returns a decoder of the target's frames.
func (t Target) Decoder() *protocol.Decoder { return &protocol.Decoder{Framing: t.Framing()} }

// Framing says how the target's frames are wrapped.
func (t Target) Framing() protocol.Framing {
	switch {
	case t.Binding == card.Site:
		return protocol.SiteReplies
	case t.Binding != card.REST && t.Binding != card.GRPC:
		return protocol.Enveloped
	case t.Dialect() == protocol.V03:
		return protocol.Bare03
	default:
		return protocol.Bare
	}
}
