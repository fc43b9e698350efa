package card

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// claim says by which versions a card is judged.
type claim struct {
	current bool
	// legacy is the version before 1.0 that it offers, if any.
	legacy string
	stated place
}

// isEarliest reports whether the card is only of 0.1, which required less.
func (c claim) isEarliest() bool { return !c.current && c.legacy == string(protocol.V01) }

// claimOf goes by the stated version and by the fields that hold the addresses. Version is the one that is stated or implied.
func (r *reader) claimOf(stated, supported, address place, version string) claim {
	dialect := protocol.DialectOf(stated.text())
	isLegacy := dialect != "" && dialect != protocol.V10
	listsInterfaces := supported.Value != nil && address.Value == nil && !isLegacy
	if supported.at == r.root.child("supportedInterfaces").at {
		listsInterfaces = supported.Value != nil && (address.Value == nil || !isEmptyList(supported.Value))
	}

	c := claim{current: listsInterfaces || dialect == protocol.V10, stated: stated}
	if !c.current || isLegacy && address.Value != nil {
		c.legacy = version
	}

	return c
}

func (j *judge) versions() {
	if j.site {
		return
	}

	j.try(ruleNoVersion)
	if stated := j.claim.stated; !j.claim.current && majorMinor(stated.text()) == "" && (stated.Value == nil || stated.Kind() == jsondoc.String) {
		j.report(ruleNoVersion, stated.at, "The card states no protocol version that is known; %s is assumed", j.claim.legacy)
	}

	if j.claim.legacy != "" && majorMinor(j.claim.stated.text()) == string(protocol.V03) {
		j.try(ruleNoTransport)
		if transport := j.find(j.scopes, "preferredTransport", isAnything); transport.text() == "" && transport.Len() == 0 {
			j.report(ruleNoTransport, transport.at, "preferredTransport is missing")
		}
	}

	if j.claim.current {
		j.oldFields(ruleOldField)
		return
	}

	j.oldFields(ruleUpgrade)
	j.upgradeInterfaces()
	j.upgradeSchemes()
	if history := j.root.path("capabilities/stateTransitionHistory"); history.IsTrue() {
		j.report(fixedBy(ruleUpgrade, "Leave it out for 1.0, whose clients ignore it."), history.at, "1.0 has no stateTransitionHistory")
	}

	lists := []place{j.root.child("skills"), j.root.child("defaultInputModes"), j.root.child("defaultOutputModes")}
	for _, entry := range j.entries {
		lists = append(lists, entry.child("tags"))
	}

	for _, list := range lists {
		if isEmptyList(list.Value) {
			j.report(fixedBy(under("§5.7", ruleUpgrade), "Add an item."), list.at, "In 1.0, %s may not be empty", list.key())
		}
	}
}

// oldFields reports what the card says only in fields that a 1.0 client does not read.
func (j *judge) oldFields(rule finding.Rule) {
	j.try(rule)
	for _, name := range []string{"supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard"} {
		if old := j.root.child(name); old.IsTrue() && !j.root.path("capabilities/extendedAgentCard").IsTrue() {
			j.report(fixedBy(under("§4.4.3", rule), `Add "extendedAgentCard": true to capabilities.`), old.at, "1.0 clients do not read %s", name)
		}
	}

	asCurrent := fixedBy(rule, `Add securityRequirements, with entries such as {"schemes": {"NAME": {"list": ["SCOPE"]}}}.`)
	for _, holder := range j.requirementHolders() {
		current := holder.child("securityRequirements")
		if old := holder.child("security"); len(old.Items()) > 0 && current.Len() == 0 {
			j.report(asCurrent, old.at, "1.0 clients do not read security")
		}

		for requirement := range current.items {
			if len(requirement.Members()) > 0 && requirement.Get("schemes") == nil {
				j.report(fixedBy(rule, `Write it as {"schemes": {"NAME": {"list": ["SCOPE"]}}}.`), requirement.at, "1.0 clients read this requirement as empty")
			}
		}
	}
}

func (j *judge) upgradeInterfaces() {
	first := Interface{URL: "https://agent.example.com/a2a", Binding: JSONRPC}
	if len(j.addresses) > 0 && len(j.card.Interfaces) > 0 {
		first.URL = j.addresses[0].Str()
		first.Binding = j.card.Interfaces[0].Binding
	}

	j.report(fixedBy(under("§4.4.6", ruleUpgrade), `Once the agent speaks 1.0, add "supportedInterfaces": [{"url": %q, "protocolBinding": %q, "protocolVersion": "1.0"}]. `+
		"The older fields can stay, for older clients.", first.URL, first.Binding),
		j.root.child("url").at, "In 1.0, supportedInterfaces replaces url, preferredTransport, additionalInterfaces and protocolVersion")
}

// wrappers gives the key under which 1.0 holds each type of scheme.
var wrappers = map[string]string{
	"apiKey": "apiKeySecurityScheme", "http": "httpAuthSecurityScheme", "oauth2": "oauth2SecurityScheme",
	"openIdConnect": "openIdConnectSecurityScheme", "mutualTLS": "mtlsSecurityScheme",
}

func (j *judge) upgradeSchemes() {
	rule := under("§4.5.1", ruleUpgrade)
	for _, scheme := range j.schemes.members {
		kind := scheme.Get("type").Str()
		if wrapper := wrappers[kind]; wrapper != "" && scheme.Get(wrapper) == nil {
			rest := map[string]string{"apiKey": `, with "location" for "in"`}[kind]
			j.report(fixedBy(rule, "Repeat its fields under %q%s.", wrapper, rest), scheme.at, "In 1.0, a key says a scheme's kind, rather than type")
		}

		if flows := scheme.child("flows"); len(flows.Members()) > 1 {
			j.report(fixedBy(under("§4.5.7", rule), "Declare a scheme for each flow."), flows.at, "In 1.0, a scheme has one flow")
		}
	}

	if old := j.root.child("authentication"); old.Value != nil && j.schemes.Value == nil && len(j.card.Schemes) > 0 {
		j.report(fixedBy(rule, "Declare the ways to sign in under securitySchemes, and require them in securityRequirements."), old.at, "1.0 clients do not read authentication")
	}
}
