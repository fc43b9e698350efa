package route

import (
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// Twins is two skills of one card that a request could hardly tell apart.
type Twins struct {
	First, Second *card.Skill
	// Words are those that both declare. There are none if it is their descriptions that are the same.
	Words []string
}

// maxRivals bounds the earlier skills, and the words of each, that a skill is compared with.
const maxRivals = 50

// declaration is the words of a skill's name, and then of its tags.
type declaration struct {
	skill        *card.Skill
	stems, words []string
	named        int
}

func declarationOf(skill *card.Skill) declaration {
	d := declaration{skill: skill}
	for i, text := range append([]string{skill.Name}, skill.Tags...) {
		eachWord(plain(text), func(word string, _ int) {
			// Small words count here: "Turn on" and "Turn off" are different skills.
			word = strings.ToLower(word)
			if len(d.stems) < maxRivals {
				if root := stem(word); !slices.Contains(d.stems, root) {
					d.stems = append(d.stems, root)
					d.words = append(d.words, word)
				}
			}
		})

		if i == 0 {
			d.named = len(d.stems)
		}
	}

	return d
}

// covers reports whether a skill declares every word of another's name.
func (d declaration) covers(other declaration) bool {
	return !slices.ContainsFunc(other.stems[:other.named], func(root string) bool { return !slices.Contains(d.stems, root) })
}

// TwinsOf returns each skill that has the description of an earlier one, or shares most of its words
// with one while neither is named by a word that the other lacks. This asks more than Overlaps does,
// since the skills of one agent are expected to share a topic.
func TwinsOf(c *card.Card) (twins []Twins) {
	declaring := map[string][]declaration{}
	described := map[string]*card.Skill{}
	for i := 0; i < len(c.Skills) && len(c.Skills) > 1 && len(twins) < maxOverlaps; i++ {
		if c.Skills[i].Description == "" && len(c.Skills[i].Tags) == 0 { // It declares too little to go by.
			continue
		}

		d := declarationOf(&c.Skills[i])
		pair := Twins{First: described[d.skill.Description], Second: d.skill}
		if d.named > 0 {
			rivals := declaring[d.stems[0]]
			for _, rival := range rivals[max(len(rivals)-maxRivals, 0):] {
				if shared := d.sharedWith(rival); shared != nil {
					pair.First = rival.skill
					pair.Words = shared
					break
				}
			}

			for _, root := range d.stems {
				declaring[root] = append(declaring[root], d)
			}
		}

		if pair.First != nil && pair.First.ID != d.skill.ID {
			twins = append(twins, pair)
		}
		if strings.Contains(d.skill.Description, " ") { // One word is only a stand-in for a description.
			described[d.skill.Description] = d.skill
		}
	}

	return twins
}

// sharedWith returns the words that two skills share, or nil if they can be told apart.
func (d declaration) sharedWith(rival declaration) (shared []string) {
	if !d.covers(rival) || !rival.covers(d) {
		return nil
	}

	for i, root := range d.stems {
		if slices.Contains(rival.stems, root) {
			shared = append(shared, d.words[i])
		}
	}

	if 4*len(shared) < 3*max(len(d.stems), len(rival.stems)) {
		return nil
	}

	return shared
}
