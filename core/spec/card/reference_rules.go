package card

import (
	"cmp"

	"a2adesk/core/base/jsondoc"
)

func (c *checker) checkSkillIDs() {
	firstPointers := map[string]string{}
	for _, entry := range c.skillEntries {
		c.markChecked(ruleDuplicateSkill)

		id := entry.id.text()
		if id == "" {
			continue
		}

		if first := firstPointers[id]; first != "" {
			const format = "The skill at %s has the %s %q too"
			c.report(ruleDuplicateSkill, entry.id.pointer, format, first, entry.id.key(), id)
		} else {
			firstPointers[id] = entry.pointer
		}
	}
}

// requirementOwners returns the card, and those of its skills that have security requirements.
func (c *checker) requirementOwners() []node {
	owners := []node{c.root}
	for _, entry := range c.skillEntries {
		if entry.hasAny(requirementKeys...) {
			owners = append(owners, entry.node)
		}
	}
	return owners
}

// scopeSet holds the OAuth scopes that a scheme offers. It is nil if the scheme does not list them.
type scopeSet map[string]bool

// checkRequirements checks that security requirements name only schemes and scopes that the card declares.
func (c *checker) checkRequirements() {
	schemesAreMalformed := c.securitySchemes.exists() && c.securitySchemes.Kind() != jsondoc.Object
	if c.isSite || schemesAreMalformed {
		return
	}

	if c.card.Extended {
		c.markChecked(ruleExtendedWithoutScheme)
		if len(c.card.Schemes) == 0 {
			const message = "The card offers an extended card, but no way to sign in for it"
			c.report(ruleExtendedWithoutScheme, c.securitySchemes.pointer, message)
		}
	}

	declared := make(map[string]scopeSet, len(c.card.Schemes))
	for _, scheme := range c.card.Schemes {
		if _, ok := declared[scheme.Name]; !ok {
			declared[scheme.Name] = offeredScopes(node{Value: StandardScheme(c.securitySchemes.Get(scheme.Name))})
		}
	}

	for _, owner := range c.requirementOwners() {
		for _, key := range requirementKeys {
			for requirement := range owner.child(key).items {
				c.checkRequirement(requirement, declared)
			}
		}
	}
}

func (c *checker) checkRequirement(requirement node, declared map[string]scopeSet) {
	if inner := requirement.child("schemes"); inner.exists() {
		requirement = inner
	}

	for scheme, scopes := range requirement.members {
		c.markChecked(ruleUndeclaredScheme)

		offered, isDeclared := declared[scheme]
		if !isDeclared {
			c.report(ruleUndeclaredScheme, scopes.pointer, "The card declares no scheme called %q", scheme)
		}
		if offered != nil {
			c.checkScopes(scheme, scopes, offered)
		}
	}
}

func (c *checker) checkScopes(scheme string, scopes node, offered scopeSet) {
	if inner := scopes.child("list"); inner.exists() {
		scopes = inner
	}

	for scope := range scopes.items {
		if scope.Kind() != jsondoc.String {
			continue
		}

		c.markChecked(ruleUndeclaredScope)
		if !offered[scope.Str()] {
			c.report(ruleUndeclaredScope, scope.pointer, "No flow of %q offers the scope %q", scheme, scope.Str())
		}
	}
}

// offeredScopes returns the scopes that a scheme's flows list. It returns nil unless every flow has such a list.
func offeredScopes(scheme node) scopeSet {
	flows := cmp.Or(scheme.path("oauth2SecurityScheme/flows").Value, scheme.child("flows").Value)
	if len(flows.Members()) == 0 {
		return nil
	}

	offered := scopeSet{}
	for _, flow := range flows.Members() {
		scopes := flow.Value.Get("scopes")
		if scopes.Kind() != jsondoc.Object {
			return nil
		}

		for _, scope := range scopes.Keys() {
			offered[scope] = true
		}
	}
	return offered
}
