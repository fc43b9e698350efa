package route

import (
	"slices"
	"strings"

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
	// OpensWithNobody is set if such a part comes before any that picks, as in "Lisbon in March, with a car".
	OpensWithNobody bool
}

// Read routes a request, as PickSkills does, and tells what else it says of the members.
func Read(text string, cards []*card.Card) Reading {
	r := route(text, cards)
	reading := Reading{Picks: r.picks(), Unwanted: r.unwanted}

	hasPicked := false
	for i := range r.clauses {
		c := &r.clauses[i]
		saysSomething := c.hasValue || slices.ContainsFunc(c.terms, func(i int) bool { return !fillers[r.terms[i].word] })

		if c.isTaken {
			hasPicked = hasPicked || !c.isNegative()
		} else if saysSomething {
			reading.HasOpenPart = true
			reading.OpensWithNobody = reading.OpensWithNobody || !hasPicked
		}
	}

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
		// A tag may be another word for the member, or one of its kinds, as in "I don't want an SUV". In a language
		// other than the card's, it can only be named by a tag.
		isOtherWord := len(matches) == 1 && (r.isPortuguese || !c.indefinite.intersects(subjects))
		isNamed := m.named.intersects(subjects) || isOtherWord
		if isNamed && subjects.isSubsetOf(m.declared) && !slices.Contains(r.unwanted, m.member) {
			members = append(members, m.member)
		}
	}

	return members
}

// Declares reports whether a skill has every one of some words in its name or its tags.
func Declares(skill *card.Skill, words []string) bool {
	declared := skill.Name + " " + strings.Join(skill.Tags, " ")
	return !slices.ContainsFunc(words, func(word string) bool { return !Mentions(declared, []string{word}) })
}
