package diff

import (
	"slices"

	"a2adesk/core/spec/card"
)

// ways reports each way to sign in that no longer gets a caller through.
func (c *comparison) ways(who string, old, now place, before, after []card.Requirement) {
	before = orOpen(before)
	after = orOpen(after)
	at := now.child("securityRequirements", "security").or(old.child("securityRequirements", "security")).at
	report := func(isBreaking bool, format, detail string) {
		c.add(isBreaking, at, c.before.Word(before...), c.after.Word(after...), "%s "+format, who, detail)
	}
	gained := slices.DeleteFunc(slices.Clone(after), func(way card.Requirement) bool {
		return slices.ContainsFunc(before, func(old card.Requirement) bool { return c.meets(old, way) && sizeOf(old) == sizeOf(way) })
	})
	for _, way := range before {
		if slices.ContainsFunc(after, func(now card.Requirement) bool { return c.meets(way, now) }) {
			continue
		}

		stricter := slices.IndexFunc(gained, func(now card.Requirement) bool { return len(lacking(namesOf(way), namesOf(now))) == 0 })
		switch {
		case len(way) == 0:
			report(breaking, "now requires a sign-in: %s", c.after.Word(after...))
			gained = nil
		case stricter >= 0:
			report(breaking, "now asks more of a sign-in: %s", c.after.Word(gained[stricter]))
			gained = slices.Delete(gained, stricter, stricter+1)
		default:
			report(breaking, "no longer takes this sign-in: %s", c.before.Word(way))
		}
	}

	for _, way := range gained {
		report(harmless, "now takes this sign-in: %s", c.after.Word(way))
	}
}

// orOpen gives a card that asks for nothing its one way in.
func orOpen(ways []card.Requirement) []card.Requirement {
	if len(ways) == 0 {
		return []card.Requirement{nil}
	}
	return ways[:min(len(ways), maxListed)]
}

func namesOf(way card.Requirement) (names []string) {
	for _, need := range way {
		names = append(names, need.Scheme)
	}
	return names
}

func sizeOf(way card.Requirement) (schemesAndScopes int) {
	for _, need := range way {
		schemesAndScopes += 1 + len(need.Scopes)
	}
	return schemesAndScopes
}

// meets reports whether a caller who signs in by an old way has all that a new one needs. A scheme that
// kept its name counts as held, since any change to it is reported once, for all the ways that use it.
func (c *comparison) meets(held, needed card.Requirement) bool {
	return !slices.ContainsFunc(needed, func(need card.Need) bool {
		return !slices.ContainsFunc(held, func(have card.Need) bool {
			old, declared := c.before.schemes[have.Scheme]
			now, stillDeclared := c.after.schemes[need.Scheme]
			same := have.Scheme == need.Scheme && (stillDeclared || !declared) || declared && stillDeclared && movesOf(old, now) == nil
			return same && len(lacking(need.Scopes, have.Scopes)) == 0
		})
	})
}

// skillWays compares a skill's own sign-in, for which the card's stands in where it has none.
func (c *comparison) skillWays(old, now skill) {
	ways := func(s side, k skill) []card.Requirement {
		if len(k.Requirements) > 0 {
			return k.Requirements
		}
		return s.Ways()
	}

	if len(old.Requirements)+len(now.Requirements) > 0 {
		c.ways(now.title()+": the skill", old.entry, now.entry, ways(c.before, old), ways(c.after, now))
	}
}
