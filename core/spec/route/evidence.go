package route

import (
	"slices"
	"strings"
	"unicode"

	"a2adesk/core/spec/card"
)

// places says where on a card a word stands.
type places uint8

const (
	inName places = 1 << iota
	inTags
	inDescription
	inExamples
	// inAgent is the agent's own name, which speaks for all its skills.
	inAgent

	// declared are the places in which a skill says what it is for.
	declared = inName | inTags | inAgent
)

func (p places) weight() (weight int) {
	for i, w := range []int{6, 6, 3, 2, 2} {
		if p&(1<<i) != 0 {
			weight += w
		}
	}
	return weight
}

// candidate is one skill of one member.
type candidate struct {
	member int
	skill  *card.Skill
	// vaguelyNamed is set for a name such as "Search", whose vague word is then all that it declares.
	vaguelyNamed bool
	// quoted is set if the request is one of its examples, word for word.
	quoted bool
}

// hit is a term standing on a candidate.
type hit struct {
	candidate *candidate
	places    places
}

// skillsOf treats a card with no skills as one skill with no id.
func skillsOf(c *card.Card) []card.Skill {
	if c == nil {
		return nil
	}
	if len(c.Skills) == 0 {
		return []card.Skill{{Name: c.Name}}
	}
	return c.Skills
}

// gather returns, for each term, the skills on which it stands.
func (r *request) gather(cards []*card.Card) [][]hit {
	hits := make([][]hit, len(r.terms))
	for member, c := range cards {
		skills := skillsOf(c)
		for i := range skills {
			skill := &skills[i]
			found := &candidate{member: member, skill: skill}
			found.quoted = slices.ContainsFunc(skill.Examples, func(example string) bool { return strings.EqualFold(example, r.text) })

			read := func(where places, texts ...string) {
				for _, text := range texts {
					eachWord(plain(text), func(word string, at int) {
						if where == inExamples && at > 0 && isProper(word) { // The city in an example is not what the skill is about.
							return
						}

						for _, t := range r.matches(word) {
							if n := len(hits[t]); n == 0 || hits[t][n-1].candidate != found {
								hits[t] = append(hits[t], hit{candidate: found})
							}
							hits[t][len(hits[t])-1].places |= where
							found.vaguelyNamed = found.vaguelyNamed || where == inName && r.terms[t].vague && isVague(skill.Name)
						}
					})
				}
			}

			read(inName, skill.Name, skill.ID)
			read(inTags, skill.Tags...)
			read(inAgent, c.Name)
			read(inDescription, skill.Description)
			read(inExamples, skill.Examples...)
			if i == 0 { // What an agent says of itself is not true of each skill, and is most likely of its first.
				read(inDescription, c.Description)
			}
		}
	}

	return hits
}

func isProper(word string) bool {
	return unicode.IsUpper(rune(word[0])) && word[0] < unicode.MaxASCII && word != strings.ToUpper(word)
}

// subjectsOf visits the stems of a text that are not vague.
func subjectsOf(text string, visit func(stem, word string)) {
	eachWord(plain(text), func(word string, _ int) {
		if stem := termOf(word, false); stem != "" && !vague[stem] {
			visit(stem, strings.ToLower(word))
		}
	})
}

func isVague(name string) bool {
	none := true
	subjectsOf(name, func(string, string) { none = false })
	return none
}
