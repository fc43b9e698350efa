package route

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// SimilarSkills is a pair of skills of one card that a request could hardly tell apart.
type SimilarSkills struct {
	First  *card.Skill
	Second *card.Skill
	// Words are the words that both declare. It is empty if the skills are twins by their identical descriptions.
	Words []string
}

// Limits on the work of comparing skills.
const (
	maxComparedSkills = 50
	maxDeclaredWords  = 50
)

// FindSimilarSkills returns each skill that has the description of an earlier one, or that shares most of its words with
// one while neither's name has a word that the other lacks. This is stricter than the test for an Overlap,
// because the skills of one agent are expected to share a topic.
func FindSimilarSkills(c *card.Card) []SimilarSkills {
	if len(c.Skills) < 2 {
		return nil
	}

	var twins []SimilarSkills
	byStem := map[string][]declaration{}
	byDescription := map[string]*card.Skill{}
	for i := range c.Skills {
		if len(twins) >= maxOverlaps {
			break
		}

		skill := &c.Skills[i]
		if skill.Description == "" && len(skill.Tags) == 0 { // It declares too little to compare.
			continue
		}

		pair := SimilarSkills{First: byDescription[skill.Description], Second: skill}
		if d := declarationOf(skill); d.nameLength > 0 {
			if twin, shared := d.findTwin(byStem[d.stems[0]]); twin != nil {
				pair.First = twin
				pair.Words = shared
			}

			for _, stem := range d.stems {
				byStem[stem] = append(byStem[stem], d)
			}
		}

		if pair.First != nil && pair.First.ID != skill.ID {
			twins = append(twins, pair)
		}
		if strings.Contains(skill.Description, " ") { // A one-word description is only a placeholder.
			byDescription[skill.Description] = skill
		}
	}

	return twins
}

// declaration holds the words of a skill's name, followed by those of its tags.
type declaration struct {
	skill *card.Skill
	words []string
	// stems has the stem of each word.
	stems []string
	// nameLength is the number of words that come from the name.
	nameLength int
}

// declarationOf keeps stop words, because "Turn on" and "Turn off" are different skills.
func declarationOf(skill *card.Skill) declaration {
	d := declaration{skill: skill}
	for i, text := range nameAndTags(skill) {
		visitWords(removeAccents(text), func(word string, _ int) {
			if len(d.stems) >= maxDeclaredWords {
				return
			}

			word = strings.ToLower(word)
			if stem := stemOf(word); !slices.Contains(d.stems, stem) {
				d.stems = append(d.stems, stem)
				d.words = append(d.words, word)
			}
		})

		if i == 0 {
			d.nameLength = len(d.stems)
		}
	}

	return d
}

// findTwin looks among the latest of some earlier skills for a twin, and returns it with the shared words.
func (d declaration) findTwin(earlier []declaration) (*card.Skill, []string) {
	if len(earlier) > maxComparedSkills {
		earlier = earlier[len(earlier)-maxComparedSkills:]
	}

	for _, other := range earlier {
		if shared := d.sharedWords(other); shared != nil {
			return other.skill, shared
		}
	}
	return nil, nil
}

// sharedWords returns the words that two skills share, or nil if the skills can be told apart.
func (d declaration) sharedWords(other declaration) []string {
	if !d.coversNameOf(other) || !other.coversNameOf(d) {
		return nil
	}

	var shared []string
	for i, stem := range d.stems {
		if slices.Contains(other.stems, stem) {
			shared = append(shared, d.words[i])
		}
	}

	longer := max(len(d.stems), len(other.stems))
	if 4*len(shared) < 3*longer { // Less than three quarters.
		return nil
	}
	return shared
}

// coversNameOf reports whether a skill declares every word of another's name.
func (d declaration) coversNameOf(other declaration) bool {
	for _, stem := range other.stems[:other.nameLength] {
		if !slices.Contains(d.stems, stem) {
			return false
		}
	}
	return true
}
