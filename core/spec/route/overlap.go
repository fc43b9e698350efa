package route

import (
	"slices"

	"a2adesk/core/spec/card"
)

// MemberSkill is one member's skill.
type MemberSkill struct {
	Member int
	Skill  *card.Skill
}

// Overlap is a pair of skills, of different members, that the same requests would pick.
type Overlap struct {
	First  MemberSkill
	Second MemberSkill
	// Words are the words that both declare.
	Words []string
}

// maxOverlaps bounds the list, and the work, for a team of many members that are all alike.
const maxOverlaps = 100

// FindOverlaps returns the pairs of skills, of different members, that share a word in the name of either, or share
// half their words. A few shared tags only mean a common topic.
func FindOverlaps(cards []*card.Card) []Overlap {
	index := overlapIndex{uses: map[string][]stemUse{}, stemCounts: map[MemberSkill]int{}}

	var overlaps []Overlap
	for member, c := range cards {
		skills := skillsOf(c)
		for i := range skills {
			found := index.add(MemberSkill{Member: member, Skill: &skills[i]})
			overlaps = append(overlaps, found...)
			if len(overlaps) >= maxOverlaps {
				return overlaps[:maxOverlaps]
			}
		}
	}

	return overlaps
}

// overlapIndex holds the stems in the names and tags of the skills seen so far.
type overlapIndex struct {
	uses       map[string][]stemUse
	stemCounts map[MemberSkill]int
}

// stemUse is a skill that declares a stem.
type stemUse struct {
	side     MemberSkill
	isInName bool
}

// add indexes a skill, and returns its overlaps with the skills that were added before it.
func (x overlapIndex) add(side MemberSkill) []Overlap {
	var stems []string
	var pairs []Overlap
	pairIndexes := map[MemberSkill]int{}
	sharesNameWord := map[MemberSkill]bool{}

	for i, text := range nameAndTags(side.Skill) {
		isName := i == 0
		visitSubjects(text, func(stem, word string) {
			if slices.Contains(stems, stem) {
				return
			}

			for _, earlier := range x.uses[stem] {
				if earlier.side.Member == side.Member {
					continue
				}

				at, isKnown := pairIndexes[earlier.side]
				if !isKnown {
					at = len(pairs)
					pairIndexes[earlier.side] = at
					pairs = append(pairs, Overlap{First: earlier.side, Second: side})
				}

				pairs[at].Words = append(pairs[at].Words, word)
				if isName || earlier.isInName {
					sharesNameWord[earlier.side] = true
				}
			}

			stems = append(stems, stem)
			x.uses[stem] = append(x.uses[stem], stemUse{side: side, isInName: isName})
		})
	}
	x.stemCounts[side] = len(stems)

	return slices.DeleteFunc(pairs, func(pair Overlap) bool {
		fewerStems := min(len(stems), x.stemCounts[pair.First])
		sharesHalf := len(pair.Words) >= 2 && 2*len(pair.Words) >= fewerStems
		return !sharesNameWord[pair.First] && !sharesHalf
	})
}

func nameAndTags(skill *card.Skill) []string {
	own := withoutStockWords(skill)
	return append([]string{own.Name}, own.Tags...)
}
