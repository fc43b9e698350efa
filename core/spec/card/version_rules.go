package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// versionChecker checks how a card states its version, and what it would have to change for 1.0.
type versionChecker struct {
	*checker
}

func (c *checker) checkVersions() {
	if c.isSite {
		return
	}

	v := versionChecker{checker: c}
	v.checkStatedVersion()
	v.checkPreferredTransport()
	if c.claim.isCurrent {
		v.checkLegacyFields(ruleLegacyField)
		return
	}

	v.checkLegacyFields(ruleUpgrade)
	v.suggestInterfaces()
	v.suggestSchemes()
	v.suggestDroppingHistory()
	v.suggestFillingLists()
	v.mergeUpgradeNotes()
}

// mergeUpgradeNotes leaves one note, since a card that is right for its own version should not be buried in them.
func (c versionChecker) mergeUpgradeNotes() {
	notes := c.byRule[ruleUpgrade.ID]
	if len(notes) < 2 {
		return
	}

	var steps []string
	for _, note := range notes {
		if step := note.Message + ": " + note.Fix; !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}

	message := "The card would have to change in " + human.Count(len(notes), "place") + " for 1.0"
	merged := withFix(ruleUpgrade, "%s", strings.Join(steps, " ")).At(c.root.child("url").pointer, message)

	c.byRule[ruleUpgrade.ID] = []finding.Finding{merged}
	delete(c.truncated, ruleUpgrade.ID)
}

func (c versionChecker) checkStatedVersion() {
	c.markChecked(ruleNoVersion)

	stated := c.claim.stated
	hasWrongType := stated.exists() && stated.Kind() != jsondoc.String // Validation reports that.
	if c.claim.isCurrent || hasWrongType || majorMinor(stated.text()) != "" {
		return
	}

	const format = "The card states no protocol version that is known; %s is assumed"
	c.report(ruleNoVersion, stated.pointer, format, c.claim.legacyVersion)
}

func (c versionChecker) checkPreferredTransport() {
	statesV03 := majorMinor(c.claim.stated.text()) == string(protocol.V03)
	if c.claim.legacyVersion == "" || !statesV03 {
		return
	}

	c.markChecked(ruleNoTransport)
	transport := c.find(c.scopes, "preferredTransport", acceptAny)
	if transport.text() == "" && transport.Len() == 0 {
		c.report(ruleNoTransport, transport.pointer, "preferredTransport is missing")
	}
}

// checkLegacyFields reports what the card says only in fields that a 1.0 client does not read.
func (c versionChecker) checkLegacyFields(rule finding.Rule) {
	c.markChecked(rule)

	if !c.root.path("capabilities/extendedAgentCard").IsTrue() {
		addFlag := withFix(withSection(rule, "§4.4.3"), `Add "extendedAgentCard": true to capabilities.`)
		for _, name := range []string{"supportsAuthenticatedExtendedCard", "supportsExtendedAgentCard"} {
			if legacy := c.root.child(name); legacy.IsTrue() {
				c.report(addFlag, legacy.pointer, "1.0 clients do not read %s", name)
			}
		}
	}

	const example = `{"schemes": {"NAME": {"list": ["SCOPE"]}}}`
	addList := withFix(rule, "Add securityRequirements, with entries such as %s.", example)
	rewriteEntry := withFix(rule, "Write it as %s.", example)

	for _, owner := range c.requirementOwners() {
		current := owner.child("securityRequirements")
		legacy := owner.child("security")
		if len(legacy.Items()) > 0 && current.Len() == 0 {
			c.report(addList, legacy.pointer, "1.0 clients do not read security")
		}

		for requirement := range current.items {
			if len(requirement.Members()) > 0 && requirement.Get("schemes") == nil {
				c.report(rewriteEntry, requirement.pointer, "1.0 clients read this requirement as empty")
			}
		}
	}
}

func (c versionChecker) suggestInterfaces() {
	const (
		message = "In 1.0, supportedInterfaces replaces " +
			"url, preferredTransport, additionalInterfaces and protocolVersion"
		fix = "Once the agent speaks 1.0, add " +
			`"supportedInterfaces": [{"url": %q, "protocolBinding": %q, "protocolVersion": "1.0"}]. ` +
			"The older fields can stay, for older clients."
	)

	example := Interface{URL: "https://agent.example.com/a2a", Binding: JSONRPC}
	if len(c.addresses) > 0 && len(c.card.Interfaces) > 0 {
		example.URL = c.addresses[0].Written()
		example.Binding = c.card.Interfaces[0].Binding
	}

	rule := withFix(withSection(ruleUpgrade, "§4.4.6"), fix, example.URL, example.Binding)
	c.report(rule, c.root.child("url").pointer, message)
}

// schemeWrappers has the key under which 1.0 holds each type of scheme.
var schemeWrappers = map[string]string{
	"apiKey":        "apiKeySecurityScheme",
	"http":          "httpAuthSecurityScheme",
	"oauth2":        "oauth2SecurityScheme",
	"openIdConnect": "openIdConnectSecurityScheme",
	"mutualTLS":     "mtlsSecurityScheme",
}

func (c versionChecker) suggestSchemes() {
	schemeRule := withSection(ruleUpgrade, "§4.5.1")
	for _, scheme := range c.securitySchemes.members {
		typeName := scheme.Get("type").Str()
		if wrapper := schemeWrappers[typeName]; wrapper != "" && scheme.Get(wrapper) == nil {
			rule := withFix(schemeRule, "Repeat its fields under %q.", wrapper)
			if typeName == "apiKey" {
				rule = withFix(schemeRule, `Repeat its fields under %q, with "location" for "in".`, wrapper)
			}
			c.report(rule, scheme.pointer, "In 1.0, a key says a scheme's kind, rather than type")
		}

		if flows := scheme.child("flows"); len(flows.Members()) > 1 {
			rule := withFix(withSection(ruleUpgrade, "§4.5.7"), "Declare a scheme for each flow.")
			c.report(rule, flows.pointer, "In 1.0, a scheme has one flow")
		}
	}

	legacy := c.root.child("authentication")
	if legacy.exists() && !c.securitySchemes.exists() && len(c.card.Schemes) > 0 {
		const fix = "Declare the ways to sign in under securitySchemes, and require them in securityRequirements."
		c.report(withFix(schemeRule, fix), legacy.pointer, "1.0 clients do not read authentication")
	}
}

func (c versionChecker) suggestDroppingHistory() {
	if history := c.root.path("capabilities/stateTransitionHistory"); history.IsTrue() {
		rule := withFix(ruleUpgrade, "Leave it out for 1.0, whose clients ignore it.")
		c.report(rule, history.pointer, "1.0 has no stateTransitionHistory")
	}
}

func (c versionChecker) suggestFillingLists() {
	lists := []node{c.root.child("skills"), c.root.child("defaultInputModes"), c.root.child("defaultOutputModes")}
	for _, entry := range c.skillEntries {
		lists = append(lists, entry.child("tags"))
	}

	rule := withFix(withSection(ruleUpgrade, "§5.7"), "Add an item.")
	for _, list := range lists {
		if isEmptyList(list.Value) {
			c.report(rule, list.pointer, "In 1.0, %s may not be empty", list.key())
		}
	}
}
