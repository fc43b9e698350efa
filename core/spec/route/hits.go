package route

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// fieldSet is a set of the card fields in which a word occurs.
type fieldSet uint8

const (
	inName fieldSet = 1 << iota
	inTags
	inDescription
	inExamples
	// inAgentName is the agent's own name, which applies to all its skills.
	inAgentName
)

// Each of these sets contains the one before it.
const (
	namingFields = inName | inAgentName
	// declaringFields are the fields in which a skill says what it is for.
	declaringFields  = namingFields | inTags
	describingFields = declaringFields | inDescription
	allFields        = describingFields | inExamples
)

var fieldWeights = []struct {
	field  fieldSet
	weight int
}{
	{inName, 6},
	{inTags, 6},
	{inDescription, 3},
	{inExamples, 2},
	{inAgentName, 2},
}

func (s fieldSet) hasAny(fields fieldSet) bool { return s&fields != 0 }

func (s fieldSet) weight() int {
	total := 0
	for _, w := range fieldWeights {
		if s.hasAny(w.field) {
			total += w.weight
		}
	}
	return total
}

// candidate is one skill of one team member.
type candidate struct {
	member int
	skill  *card.Skill
	// name is the skill's name without a framework's stock words.
	name string
	// hasVagueName is set for a name such as "Search", whose vague word is then all that it declares.
	hasVagueName bool
	// hasExactExample is set if the request is one of its examples, word for word.
	hasExactExample bool
}

// hit records where a term occurs in a candidate.
type hit struct {
	candidate *candidate
	fields    fieldSet
}

// skillsOf returns a card's skills. It treats a card with no skills as one skill with no id.
func skillsOf(c *card.Card) []card.Skill {
	if c == nil {
		return nil
	}
	if len(c.Skills) == 0 {
		return []card.Skill{{Name: c.Name}}
	}
	return c.Skills
}

// findHits returns, for each term of the request, the skills in which it occurs.
func (r *request) findHits(cards []*card.Card) [][]hit {
	hits := make([][]hit, len(r.terms))
	for member, c := range cards {
		skills := skillsOf(c)
		if len(skills) == 0 {
			continue
		}

		agentName := withoutStockPhrases(c.Name)
		for i := range skills {
			skill := withoutStockWords(&skills[i])
			cand := &candidate{member: member, skill: &skills[i], name: skill.Name}
			cand.hasExactExample = slices.ContainsFunc(skill.Examples, func(example string) bool {
				return strings.EqualFold(example, r.text)
			})

			r.scanField(hits, cand, inName, skill.Name, skill.ID)
			r.scanField(hits, cand, inTags, skill.Tags...)
			r.scanField(hits, cand, inAgentName, agentName)
			r.scanField(hits, cand, inDescription, skill.Description)
			r.scanField(hits, cand, inExamples, skill.Examples...)

			// An agent's description is not true of each of its skills, and most likely describes the first.
			if i == 0 {
				r.scanField(hits, cand, inDescription, withoutStockPhrases(c.Description))
			}
		}
	}

	return hits
}

// scanField adds to hits each term that occurs in the texts of one field of a candidate.
func (r *request) scanField(hits [][]hit, cand *candidate, field fieldSet, texts ...string) {
	for _, text := range texts {
		visitWords(removeAccents(text), func(word string, offset int) {
			// A city in an example is not what the skill is about.
			if field == inExamples && offset > 0 && isCapitalized(word) {
				return
			}

			for _, index := range r.matchingTerms(word) {
				hits[index] = addHit(hits[index], cand, field)
				if field == inName && r.terms[index].isVague && !cand.hasVagueName {
					cand.hasVagueName = isVague(cand.name)
				}
			}
		})
	}
}

// addHit relies on candidates being scanned one after the other, so that only the last hit can be this candidate's.
func addHit(hits []hit, cand *candidate, field fieldSet) []hit {
	if len(hits) == 0 || hits[len(hits)-1].candidate != cand {
		return append(hits, hit{candidate: cand, fields: field})
	}

	hits[len(hits)-1].fields |= field
	return hits
}
