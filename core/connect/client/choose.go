package client

import (
	"cmp"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// ChooseTarget picks the card's first supported interface that fits the preference.
// An endpoint or a version from the user overrides the card, since the user may know better.
// Without an endpoint from the user, it refuses a card that may be another agent's.
func ChooseTarget(c *card.Card, want Preference) (Target, error) {
	mismatch := FindMismatch(c)
	if mismatch != nil && want.Endpoint == "" {
		return Target{AccountID: c.AccountID}, mismatch.Fault()
	}

	if want.Binding == "" && HasWebSocketScheme(want.Endpoint) {
		want.Binding = card.WebSocket
	}
	if want.Version == "" {
		want.Version = versionInQuery(want.Endpoint)
	}

	chosen, err := chooseInterface(c, want)
	if err != nil {
		return Target{AccountID: c.AccountID}, err
	}

	// Another agent's tenant would lead back to that agent, and so would gRPC, which drops the endpoint's path.
	if mismatch != nil {
		chosen.Tenant = ""
		if chosen.Binding == card.GRPC && want.Binding == "" {
			chosen.Binding = card.JSONRPC
		}
	}

	target, err := newTarget(c, chosen, want)
	if err == nil && want == (Preference{Tenant: want.Tenant}) {
		target.Fallbacks = fallbacksOf(target, cardTargets(c, want))
	}

	return target, err
}

// AllTargets returns a target for each of a card's supported interfaces, or none if the card may be another agent's.
func AllTargets(c *card.Card) []Target {
	if FindMismatch(c) != nil {
		return nil
	}

	return cardTargets(c, Preference{})
}

func cardTargets(c *card.Card, want Preference) []Target {
	var targets []Target
	for _, offered := range orderedInterfaces(c) {
		if target, err := newTarget(c, offered, want); err == nil && Supports(offered) {
			targets = append(targets, target)
		}
	}

	return targets
}

// TargetFor returns the target for one of a card's interfaces, or says why messages cannot be sent to it.
func TargetFor(c *card.Card, offered card.Interface) (Target, error) {
	if !Supports(offered) {
		return Target{}, fault.New(fault.Usage, "A2A Desk does not speak %s", offered.Title())
	}

	return newTarget(c, offered, Preference{})
}

// newTarget applies a preference to an interface.
func newTarget(c *card.Card, offered card.Interface, want Preference) (Target, error) {
	target := Target{
		Interface:  offered,
		Extensions: c.SupportedExtensions(),
		AccountID:  c.AccountID,
		Address:    AddressOf(c),
		Passwords:  c.PasswordFields,
	}
	target.Tenant = cmp.Or(want.Tenant, offered.Tenant)

	version := protocol.WireVersion(want.Version)
	switch {
	case target.Binding == card.Site && version != "" && want.Binding == "":
		target.Binding = card.JSONRPC
		target.Version = version
	case target.Binding == card.Site:
		target.Version = "site"
	case version != "" && version != protocol.WireVersion(offered.Version):
		target.Version = version
	case !Supports(target.Interface):
		target.Version = defaultVersion(target.Binding)
	}

	target.Guessed = version == "" && target.Dialect() == protocol.V01
	if target.UsesLegacyProtobuf() && c.Discovery.PoweredBy == "Express" { // As the JavaScript SDK's servers are.
		target.FileBytes = protocol.RawBytes
	}

	address, err := ParseEndpoint(cmp.Or(want.Endpoint, target.URL), target.Binding)
	if err != nil {
		return target, err
	}

	if want.Endpoint == "" {
		address, target.Findings = withCardsTLS(c, withGivenQuery(c, address))
	}

	target.URL = address.String()
	if !Supports(target.Interface) {
		return target, fault.New(fault.Usage, "A2A %s has no %s binding", target.Version, target.Binding.Title())
	}

	return target, nil
}

// chooseInterface returns the interface to start from.
func chooseInterface(c *card.Card, want Preference) (chosen card.Interface, err error) {
	var usable []card.Interface
	for _, offered := range orderedInterfaces(c) {
		hasWantedBinding := want.Binding == "" || offered.Binding == want.Binding
		if hasWantedBinding && Supports(offered) {
			usable = append(usable, offered)
		}
	}

	for _, offered := range usable {
		if protocol.WireVersion(offered.Version) == protocol.WireVersion(want.Version) {
			return offered, nil
		}
	}

	version := protocol.DialectOf(want.Version)
	for _, offered := range usable {
		if offered.Dialect() == version {
			return offered, nil
		}
	}
	if len(usable) > 0 {
		return usable[0], nil
	}

	// Nothing in the card fits, but the preference may say enough to try anyway.
	wantsOnlyVersion := want.Binding == "" && version != ""
	canUseCardAddress := len(c.Interfaces) > 0 && (want.Binding == card.Site || wantsOnlyVersion)
	if want.Endpoint == "" && !canUseCardAddress {
		return chosen, noUsableInterface(c, want.Binding)
	}

	if len(c.Interfaces) > 0 {
		chosen = c.Interfaces[0]
	}

	chosen.Binding = cmp.Or(want.Binding, card.JSONRPC)
	return chosen, nil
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
