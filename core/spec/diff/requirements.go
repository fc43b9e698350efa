package diff

import (
	"slices"

	"a2adesk/core/spec/card"
)

// compareRequirements compares the security requirements of the card or of a skill. Each is one way
// to sign in, so a change breaks callers if an old one no longer satisfies any new one.
func (c *comparison) compareRequirements(subject string, oldNode, newNode node, before, after []card.Requirement) {
	if c.giveUpOnLongList(subject, "its sign-ins", requirementsNode(oldNode), requirementsNode(newNode)) {
		return
	}

	before = normalizeRequirements(before)
	after = normalizeRequirements(after)

	pointer := requirementsNode(newNode).or(requirementsNode(oldNode)).pointer
	report := func(isBreaking bool, predicate, detail string) {
		change := Change{
			Pointer:  pointer,
			Breaking: isBreaking,
			Before:   c.before.DescribeRequirements(before...),
			After:    c.after.DescribeRequirements(after...),
		}
		c.add(change, "%s %s: %s", subject, predicate, detail)
	}

	added := c.addedRequirements(before, after)
	for _, old := range before {
		if c.satisfiesAny(old, after) {
			continue
		}

		stricter := slices.IndexFunc(added, func(r card.Requirement) bool { return hasAllSchemes(r, old) })
		switch {
		case len(old) == 0:
			report(true, "now requires a sign-in", c.after.DescribeRequirements(after...))
			added = nil
		case stricter >= 0:
			report(true, "now asks more of a sign-in", c.after.DescribeRequirements(added[stricter]))
			added = slices.Delete(added, stricter, stricter+1)
		default:
			report(true, "no longer takes this sign-in", c.before.DescribeRequirements(old))
		}
	}

	for _, requirement := range added {
		report(false, "now takes this sign-in", c.after.DescribeRequirements(requirement))
	}
}

func requirementsNode(owner node) node { return owner.child("securityRequirements", "security") }

// normalizeRequirements bounds a list of requirements, and turns none at all into one that asks for nothing.
func normalizeRequirements(requirements []card.Requirement) []card.Requirement {
	if len(requirements) == 0 {
		return []card.Requirement{nil}
	}
	return truncate(requirements)
}

// addedRequirements returns the new requirements that have no equivalent among the old.
func (c *comparison) addedRequirements(before, after []card.Requirement) []card.Requirement {
	var added []card.Requirement
	for _, requirement := range after {
		existed := slices.ContainsFunc(before, func(old card.Requirement) bool {
			return c.satisfies(old, requirement) && countSchemesAndScopes(old) == countSchemesAndScopes(requirement)
		})
		if !existed {
			added = append(added, requirement)
		}
	}

	return added
}

// hasAllSchemes reports whether a requirement uses every scheme that another does.
func hasAllSchemes(requirement, other card.Requirement) bool {
	return len(subtract(schemeNames(other), schemeNames(requirement))) == 0
}

func schemeNames(requirement card.Requirement) []string {
	var names []string
	for _, need := range requirement {
		names = append(names, need.Scheme)
	}
	return names
}

func countSchemesAndScopes(requirement card.Requirement) int {
	count := 0
	for _, need := range requirement {
		count += 1 + len(need.Scopes)
	}
	return count
}

func (c *comparison) satisfiesAny(old card.Requirement, requirements []card.Requirement) bool {
	return slices.ContainsFunc(requirements, func(r card.Requirement) bool { return c.satisfies(old, r) })
}

// satisfies reports whether a caller who meets a requirement of the old card also meets one of the new.
func (c *comparison) satisfies(before, after card.Requirement) bool {
	for _, need := range after {
		isMet := slices.ContainsFunc(before, func(held card.RequiredScheme) bool {
			return c.acceptsCredentials(held.Scheme, need.Scheme) && len(subtract(need.Scopes, held.Scopes)) == 0
		})
		if !isMet {
			return false
		}
	}

	return true
}

// acceptsCredentials reports whether credentials for a scheme of the old card work with a scheme of
// the new. A scheme that kept its name counts as working, because any change to it is reported once,
// and not again for each requirement that uses it.
func (c *comparison) acceptsCredentials(oldName, newName string) bool {
	before, wasDeclared := c.before.schemes[oldName]
	after, isDeclared := c.after.schemes[newName]
	if oldName == newName {
		return isDeclared || !wasDeclared
	}
	return wasDeclared && isDeclared && len(schemeBreaks(before, after)) == 0
}

// compareSkillRequirements compares a skill's requirements, if it has its own in either card.
func (c *comparison) compareSkillRequirements(before, after skill) {
	if len(before.Requirements) == 0 && len(after.Requirements) == 0 {
		return
	}

	oldRequirements := c.before.effectiveRequirements(before)
	newRequirements := c.after.effectiveRequirements(after)
	c.compareRequirements(after.title()+": the skill", before.entry, after.entry, oldRequirements, newRequirements)
}

// effectiveRequirements returns a skill's own requirements, or else the card's.
func (s side) effectiveRequirements(sk skill) []card.Requirement {
	if len(sk.Requirements) > 0 {
		return sk.Requirements
	}
	return s.SignInOptions()
}
