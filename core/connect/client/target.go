package client

import (
	"cmp"
	"net/url"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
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
	// Passwords names the card's password fields.
	Passwords []string `json:"passwords,omitempty"`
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

// ChooseTarget picks the card's first supported interface that fits the preference.
// An endpoint or a version from the user overrides the card, since the user may know better.
func ChooseTarget(c *card.Card, want Preference) (Target, error) {
	if want.Binding == "" && hasWebSocketScheme(want.Endpoint) {
		want.Binding = card.WebSocket
	}
	if want.Version == "" {
		want.Version = versionInQuery(want.Endpoint)
	}

	target := Target{Extensions: c.SupportedExtensions(), AccountID: c.AccountID, Passwords: c.PasswordFields}
	chosen, hasWantedVersion, err := chooseInterface(c, want)
	if err != nil {
		return target, err
	}

	target.Interface = chosen
	target.Tenant = cmp.Or(want.Tenant, chosen.Tenant)

	version := protocol.DialectOf(want.Version)
	switch {
	case target.Binding == card.Site && version != "" && want.Binding == "":
		target.Binding = card.JSONRPC
		target.Version = string(version)
	case target.Binding == card.Site:
		target.Version = "site"
	case version != "" && !hasWantedVersion:
		target.Version = string(version)
	case !Supports(target.Interface):
		target.Version = defaultVersion(target.Binding)
	}

	target.Guessed = version == "" && target.Dialect() == protocol.V01

	address, err := ParseEndpoint(cmp.Or(want.Endpoint, target.URL), target.Binding)
	if err != nil {
		return target, err
	}

	target.URL = address.String()
	if !Supports(target.Interface) {
		return target, fault.New(fault.Usage, "A2A %s has no %s binding", target.Version, target.Binding.Title())
	}

	return target, nil
}

// chooseInterface returns the interface to start from, and whether the card offers it in the wanted version.
func chooseInterface(c *card.Card, want Preference) (chosen card.Interface, hasWantedVersion bool, err error) {
	var usable []card.Interface
	for _, offered := range c.Interfaces {
		hasWantedBinding := want.Binding == "" || offered.Binding == want.Binding
		if hasWantedBinding && Supports(offered) {
			usable = append(usable, offered)
		}
	}

	version := protocol.DialectOf(want.Version)
	for _, offered := range usable {
		if offered.Dialect() == version {
			return offered, true, nil
		}
	}
	if len(usable) > 0 {
		return usable[0], false, nil
	}

	// Nothing in the card fits, but the preference may say enough to try anyway.
	wantsOnlyVersion := want.Binding == "" && version != ""
	canUseCardAddress := len(c.Interfaces) > 0 && (want.Binding == card.Site || wantsOnlyVersion)
	if want.Endpoint == "" && !canUseCardAddress {
		return chosen, false, noUsableInterface(c, want.Binding)
	}

	if len(c.Interfaces) > 0 {
		chosen = c.Interfaces[0]
	}

	chosen.Binding = cmp.Or(want.Binding, card.JSONRPC)
	return chosen, false, nil
}

// defaultVersion is the version to try if neither the card nor the user gives a supported one.
func defaultVersion(binding card.Binding) string {
	if binding == card.WebSocket {
		return "1.0"
	}

	return "0.3"
}

func noUsableInterface(c *card.Card, wanted card.Binding) error {
	if len(c.Interfaces) == 0 {
		return fault.New(fault.CardInvalid, "The card gives no address to send to").
			WithHint("Set the endpoint yourself.")
	}

	var titles []string
	for _, i := range c.Interfaces {
		titles = append(titles, i.Title())
	}
	offered := human.JoinOr(slices.Compact(titles))

	const hint = "If the agent has another interface too, set the endpoint yourself."
	if wanted != "" {
		return fault.New(fault.Usage, "The card offers %s, and not %s", offered, wanted.Title()).WithHint(hint)
	}

	return fault.New(fault.CardInvalid, "The card only offers %s, which A2A Desk does not speak", offered).
		WithHint(hint)
}

// AtCardOrigin returns the target's address moved to the origin that served the card, or "" if it is there already.
func (t Target) AtCardOrigin(cardURL string) string {
	address, err := url.Parse(t.URL)
	if err != nil {
		return ""
	}

	origin, err := url.Parse(cardURL)
	if err != nil || origin.Host == "" {
		return ""
	}

	moved := card.MoveToOrigin(address, t.Binding, origin)
	if *moved == *address {
		return ""
	}

	return moved.String()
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
	default:
		return &protocol.Decoder{Framing: protocol.Bare}
	}
}
