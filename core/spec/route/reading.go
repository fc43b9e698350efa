package route

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// Reading is all that the cards tell of a request.
type Reading struct {
	// Picks are the skills that the request concerns. None is of an unwanted member.
	Picks []Pick
	// Unwanted has the indexes of the members that the request does without, as in "no car after all".
	Unwanted []int
	// HasOpenPart is set if some part of the request names no member.
	HasOpenPart bool
	// OpensWithNobody is set if such a part comes before any that picks, as in "Lisbon in March, with a car".
	OpensWithNobody bool
}

// Read routes a request to a team in which some members would take part anyway. Unlike PickSkills, it tells a negation
// that does without a member, as in "no flights", from one that is for that member to heed, as in "no layovers".
func Read(text string, cards []*card.Card) Reading {
	r := newRouter(text, cards)

	var reading Reading
	hasPicked := false
	for i := range r.clauses {
		c := &r.clauses[i]
		matches := r.choose(*c)

		if dismissed := r.dismissedBy(c, matches); dismissed != nil {
			reading.Unwanted = append(reading.Unwanted, dismissed...)
			continue
		}

		r.addPicks(c, matches)
		if c.isTaken {
			hasPicked = hasPicked || !c.isNegative()
		} else if c.hasValue || slices.ContainsFunc(c.terms, func(i int) bool { return !fillers[r.terms[i].word] }) {
			reading.HasOpenPart = true
			reading.OpensWithNobody = reading.OpensWithNobody || !hasPicked
		}
	}

	isUnwanted := func(p Pick) bool { return slices.Contains(reading.Unwanted, p.Member) }
	reading.Picks = slices.DeleteFunc(r.picks(), isUnwanted)

	return reading
}

// dismissedBy returns the members that a clause does without. It must say nothing but what they are: "no early flights"
// still wants flights.
func (r *router) dismissedBy(c *clause, matches []*match) []int {
	// A member that has the verb on its card is being asked to do that, as in "cancel my order".
	isTask := slices.ContainsFunc(c.terms, func(i int) bool { return dismissals[r.terms[i].word] && len(r.hits[i]) > 0 })
	if (!c.isNegative() && !c.isDismissal) || isTask || c.hasValue || c.isQualified {
		return nil
	}

	var subjects termSet
	for position, index := range c.terms {
		if t := r.terms[index]; !t.isVague && !fillers[t.word] && !dismissals[t.word] && !lightVerbs[t.word] {
			subjects |= 1 << position
		}
	}

	var members []int
	for _, m := range matches {
		if subjects.isSubsetOf(m.declared) && r.namesMember(c, subjects, m) {
			members = append(members, m.member)
		}
	}

	return members
}

// namesMember reports whether any of a clause's terms says what a member is, rather than one of its options.
// In Portuguese that can only be a tag: one that is like the member's name, or that its examples ask for.
func (r *router) namesMember(c *clause, terms termSet, m *match) bool {
	const minCognate = 3

	for position, index := range c.terms {
		if !terms.has(position) {
			continue
		}
		if m.named.has(position) {
			return true
		}

		word := r.terms[index].word
		isCognate := false
		visitSubjects(m.name, func(stem, _ string) {
			isCognate = isCognate || (len(stem) >= minCognate && strings.HasPrefix(word, stem))
		})

		isInExample := slices.ContainsFunc(r.hits[index], func(h hit) bool {
			return h.candidate == m.candidate && h.fields.hasAny(inExamples)
		})
		if r.isPortuguese && (isCognate || isInExample) {
			return true
		}
	}

	return false
}

// Declares reports whether a skill has every one of some words in its name or its tags.
func Declares(skill *card.Skill, words []string) bool {
	declared := skill.Name + " " + strings.Join(skill.Tags, " ")
	return !slices.ContainsFunc(words, func(word string) bool { return !Mentions(declared, []string{word}) })
}
