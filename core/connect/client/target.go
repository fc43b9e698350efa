package client

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Target is where and how messages go. Runs store it as JSON.
type Target struct {
	card.Interface
	Extensions []string `json:"extensions,omitempty"`
	// Guessed is set if only the look of the card says that the agent speaks 0.1.
	Guessed bool `json:"guessed,omitempty"`
	// Home and Passwords are the card's.
	Home      string   `json:"home,omitempty"`
	Passwords []string `json:"passwords,omitempty"`
}

// Preference is the user's say in the target. Each empty field is left to the card.
type Preference struct {
	Endpoint string       `json:"endpoint,omitempty"`
	Binding  card.Binding `json:"binding,omitempty"`
	Version  string       `json:"version,omitempty"`
	Tenant   string       `json:"tenant,omitempty"`
}

// Spoken lists each binding in each of its versions, the most usual first.
var Spoken = []card.Interface{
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

// SpokenIndex returns an interface's place in Spoken, or -1 if messages cannot be sent to it.
func SpokenIndex(i card.Interface) int {
	return slices.IndexFunc(Spoken, func(s card.Interface) bool { return s.Binding == i.Binding && s.Dialect() == i.Dialect() })
}

// Speaks reports whether messages can be sent to an interface.
func Speaks(i card.Interface) bool { return SpokenIndex(i) >= 0 }

// Choose picks the card's first interface that fits the preference and can be spoken. With an
// endpoint or a version of their own, the user may know better than the card.
func Choose(c *card.Card, want Preference) (Target, error) {
	if strings.HasPrefix(want.Endpoint, "ws://") || strings.HasPrefix(want.Endpoint, "wss://") {
		want.Binding = cmp.Or(want.Binding, card.WebSocket)
	}

	want.Version = cmp.Or(want.Version, versionIn(want.Endpoint))
	target := Target{Extensions: c.Understood(), Home: c.Home, Passwords: c.Passwords}
	version := protocol.DialectOf(want.Version)
	usable := slices.DeleteFunc(slices.Clone(c.Interfaces), func(i card.Interface) bool {
		return !Speaks(i) || want.Binding != "" && i.Binding != want.Binding
	})
	exact := slices.IndexFunc(usable, func(i card.Interface) bool { return i.Dialect() == version })
	switch {
	case len(usable) > 0:
		target.Interface = usable[max(exact, 0)]
	case len(c.Interfaces) > 0 && (want.Endpoint != "" || want.Binding == card.Site || want.Binding == "" && version != ""):
		target.Interface = c.Interfaces[0]
		target.Binding = cmp.Or(want.Binding, card.JSONRPC)
	case want.Endpoint != "":
		target.Binding = cmp.Or(want.Binding, card.JSONRPC)
	default:
		return target, noInterface(c, want.Binding)
	}

	switch {
	case version != "" && target.Binding == card.Site && want.Binding == "":
		target.Binding = card.JSONRPC
		target.Version = string(version)
	case target.Binding == card.Site:
		target.Version = "site"
	case version != "" && exact < 0:
		target.Version = string(version)
	case !Speaks(target.Interface):
		target.Version = map[bool]string{true: "1.0", false: "0.3"}[target.Binding == card.WebSocket]
	}

	target.Tenant, target.Guessed = cmp.Or(want.Tenant, target.Tenant), version == "" && target.Dialect() == protocol.V01
	address, err := ParseEndpoint(cmp.Or(want.Endpoint, target.URL), target.Binding)
	if err != nil {
		return target, err
	}

	target.URL = address.String()
	if !Speaks(target.Interface) {
		return target, fault.New(fault.Usage, "A2A %s has no %s binding", target.Version, target.Binding.Title())
	}

	return target, nil
}

// versionIn returns the version that an address asks for in its query, or "". Azure AI Foundry refuses
// a request whose header names another.
func versionIn(address string) string {
	_, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(strings.ToLower(rawQuery)) // What can be read is enough.
	return string(protocol.DialectOf(query.Get("a2a-version")))
}

func noInterface(c *card.Card, wanted card.Binding) error {
	if len(c.Interfaces) == 0 {
		return fault.New(fault.CardInvalid, "The card gives no address to send to").WithHint("Set the endpoint yourself.")
	}

	var titles []string
	for _, i := range c.Interfaces {
		titles = append(titles, i.Title())
	}

	const hint = "If the agent has another interface too, set the endpoint yourself."
	if wanted != "" {
		return fault.New(fault.Usage, "The card offers %s, and not %s", human.Or(slices.Compact(titles)), wanted.Title()).WithHint(hint)
	}

	return fault.New(fault.CardInvalid, "The card only offers %s, which A2A Desk does not speak", human.Or(slices.Compact(titles))).WithHint(hint)
}

// httpSchemes respells the schemes of WebSocket and gRPC addresses.
var httpSchemes = [][2]string{{"ws://", "http://"}, {"wss://", "https://"}, {"grpc://", "http://"}, {"grpcs://", "https://"}, {"dns:///", ""}}

// ParseEndpoint reads a binding's address, of which the scheme may be left out.
func ParseEndpoint(text string, binding card.Binding) (*url.URL, error) {
	text = strings.TrimSpace(text)
	for _, scheme := range httpSchemes {
		if rest, found := strings.CutPrefix(text, scheme[0]); found && (binding == card.GRPC || binding == card.WebSocket) {
			text = scheme[1] + rest
		}
	}

	address, err := ParseURL(text)
	if err != nil {
		return nil, err
	}
	if address.Port() == "443" && !strings.Contains(text, "://") {
		address.Scheme = "https"
	}
	if binding == card.WebSocket {
		address.Scheme = strings.Replace(address.Scheme, "http", "ws", 1)
	}

	return address, nil
}

// Endpoint reads an endpoint that the user typed for an agent, and returns it without its credentials,
// which become the agent's.
func (c *Client) Endpoint(ctx context.Context, home, text string, binding card.Binding, keep bool) (string, error) {
	if strings.HasPrefix(text, "ws://") || strings.HasPrefix(text, "wss://") {
		binding = cmp.Or(binding, card.WebSocket)
	}

	address, err := ParseEndpoint(text, binding)
	if err != nil {
		return "", err
	}

	plain, _ := auth.ExtractCredentials(address)
	return plain.String(), c.Carry(ctx, home, address, keep)
}

// AtCardOrigin returns the target's address moved to the origin that served the card, or "" if it is there already.
func (t Target) AtCardOrigin(cardURL string) string {
	address, err := url.Parse(t.URL)
	origin, originErr := url.Parse(cardURL)
	if err != nil || originErr != nil || origin.Host == "" {
		return ""
	}
	if moved := card.AtOrigin(address, t.Binding, origin); *moved != *address {
		return moved.String()
	}
	return ""
}

// Decoder returns a decoder of the target's frames.
func (t Target) Decoder() *protocol.Decoder {
	switch {
	case t.Binding == card.Site:
		return &protocol.Decoder{Framing: protocol.SiteReplies}
	case t.Binding != card.REST && t.Binding != card.GRPC:
		return &protocol.Decoder{Framing: protocol.Enveloped}
	case t.Dialect() == protocol.V03:
		return &protocol.Decoder{Framing: protocol.Bare03}
	}
	return &protocol.Decoder{Framing: protocol.Bare}
}
