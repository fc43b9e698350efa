package route

import (
	"slices"

	"a2adesk/core/spec/card"
)

// Reading is all that the cards tell of a request.
type Reading struct {
	// Picks are the skills that fit, as PickSkills returns them.
	Picks []Pick
	// Unwanted has the indexes of the members that the request does without, as in "no car after all".
	Unwanted []int
	// HasOpenPart is set if some part of the request names no member.
	HasOpenPart bool
	// OnlyAdds is set if the request opens with such a part, and its picks only add to that, as in
	// "Lisbon in March, with a car".
	OnlyAdds bool
}

// Read routes a request, as PickSkills does, and tells what else it says of the members.
func Read(text string, cards []*card.Card) Reading {
	r := route(text, cards)
	reading := Reading{Picks: r.picks(), Unwanted: r.unwanted}

	hasMainPick := false
	for i := range r.clauses {
		c := &r.clauses[i]
		switch {
		case c.isTaken:
			isAddition := reading.HasOpenPart && (additions[c.firstWord] || c.isNegative())
			hasMainPick = hasMainPick || !isAddition
		case len(c.terms) > 0 || c.hasValue:
			reading.HasOpenPart = true
		}
	}
	reading.OnlyAdds = reading.HasOpenPart && !hasMainPick

	return reading
}

// dismissedBy returns the members that a negative clause does without. It must say nothing but what they are:
// "no early flights" still wants flights.
func (r *router) dismissedBy(c *clause, matches []*match) []int {
	var subjects termSet
	for position, index := range c.terms {
		if t := r.terms[index]; !t.isVague && !fillers[t.word] && !dismissals[t.word] {
			subjects |= 1 << position
		}
	}
	if subjects == 0 || c.hasValue || c.isQualified {
		return nil
	}

	var members []int
	for _, m := range matches {
		isNamed := m.named.intersects(subjects) || (len(matches) == 1 && r.request.isForeign)
		if isNamed && subjects.isSubsetOf(m.declared) && !slices.Contains(r.unwanted, m.member) {
			members = append(members, m.member)
		}
	}

	return members
}
