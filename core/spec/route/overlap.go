package route

import (
	"slices"

	"a2adesk/core/spec/card"
)

// Side is one member's skill.
type Side struct {
	Member int
	Skill  *card.Skill
}

// Overlap is two members' skills that the same requests would pick.
type Overlap struct {
	First, Second Side
	// Words are those that both declare.
	Words []string
}

// maxOverlaps bounds the list, and the work, for a team of many members that are all alike.
const maxOverlaps = 100

// Overlaps returns the pairs of skills, of different members, that share a word that one of them is
// named by, or half their words. A few shared tags are only a common topic.
func Overlaps(cards []*card.Card) (overlaps []Overlap) {
	type claim struct {
		Side
		named bool
	}

	claims := map[string][]claim{}
	sizes := map[Side]int{}
	for member, c := range cards {
		skills := skillsOf(c)
		for i := range skills {
			side := Side{member, &skills[i]}
			var shared []Overlap
			var own []string
			places := map[Side]int{}
			byName := map[Side]bool{}
			for n, text := range append([]string{side.Skill.Name}, side.Skill.Tags...) {
				subjectsOf(text, func(stem, word string) {
					if slices.Contains(own, stem) {
						return
					}

					for _, earlier := range claims[stem] {
						if earlier.Member == member {
							continue
						}

						if _, known := places[earlier.Side]; !known {
							places[earlier.Side] = len(shared)
							shared = append(shared, Overlap{First: earlier.Side, Second: side})
						}

						pair := &shared[places[earlier.Side]]
						pair.Words = append(pair.Words, word)
						byName[earlier.Side] = byName[earlier.Side] || earlier.named || n == 0
					}

					own = append(own, stem)
					claims[stem] = append(claims[stem], claim{side, n == 0})
				})
			}

			sizes[side] = len(own)
			overlaps = append(overlaps, slices.DeleteFunc(shared, func(o Overlap) bool {
				return !byName[o.First] && (len(o.Words) < 2 || 2*len(o.Words) < min(len(own), sizes[o.First]))
			})...)
			if len(overlaps) >= maxOverlaps {
				return overlaps[:maxOverlaps]
			}
		}
	}

	return overlaps
}
