package route

import "slices"

// What a vague word adds to a score. It is enough to tell "place an order" from "cancel an order".
const (
	vagueWeight       = 1
	vagueInNameWeight = 4
)

// minTopicMembers is how many agents must describe a word for it to be a topic.
const minTopicMembers = 3

// match is how well one skill matches one clause.
type match struct {
	*candidate
	// named has the clause's terms that occur in namingFields.
	named termSet
	// declared has those in declaringFields.
	declared termSet
	// described has those in describingFields.
	described termSet
	// mentioned has those in any field.
	mentioned termSet
	score     int
	fields    fieldSet
}

// addTerm records that the term at a position in the clause occurs in the given fields.
func (m *match) addTerm(position int, fields fieldSet) {
	bit := termSet(1) << position
	if fields.hasAny(namingFields) {
		m.named |= bit
	}
	if fields.hasAny(declaringFields) {
		m.declared |= bit
	}
	if fields.hasAny(describingFields) {
		m.described |= bit
	}
	if fields.hasAny(allFields) {
		m.mentioned |= bit
	}

	m.score += fields.weight()
	m.fields |= fields
}

// dominates reports whether a skill mentions all that another declares, and declares something that the other lacks.
func (m *match) dominates(other *match) bool {
	return other.declared.isSubsetOf(m.mentioned) && !m.declared.isSubsetOf(other.described)
}

// findMatches returns a match for each skill that has any of a clause's words.
func (r *router) findMatches(c clause) []*match {
	var matches []*match
	byCandidate := map[*candidate]*match{}
	for position, index := range c.terms {
		for _, h := range r.hits[index] {
			m := byCandidate[h.candidate]
			if m == nil {
				m = &match{candidate: h.candidate}
				byCandidate[h.candidate] = m
				matches = append(matches, m)
			}

			isInName := h.fields.hasAny(inName)
			switch {
			case !r.terms[index].isVague, isInName && m.hasVagueName:
				m.addTerm(position, h.fields)
			case isInName:
				m.score += vagueInNameWeight
			default:
				m.score += vagueWeight
			}
		}
	}

	return matches
}

// compareMatches puts the highest score first. Among equals, it prefers a skill that another clause has picked.
func (r *router) compareMatches(a, b *match) int {
	if a.score != b.score {
		return b.score - a.score
	}

	aIsPicked := r.picked[a.candidate] != nil
	bIsPicked := r.picked[b.candidate] != nil
	switch {
	case aIsPicked == bIsPicked:
		return 0
	case aIsPicked:
		return -1
	default:
		return 1
	}
}

// choose returns the skills that a clause picks: at most one of each member.
func (r *router) choose(c clause) []*match {
	matches := r.findMatches(c)
	slices.SortStableFunc(matches, r.compareMatches)
	rivals := rivalsAmong(matches)

	s := selection{matches: matches, members: map[int]bool{}}
	s.take(func(m *match) bool {
		return m.hasExactExample && m.mentioned != 0
	})
	s.take(func(m *match) bool {
		return m.declared != 0 && !rivals.dominate(m) && !isOnlyModifier(c, m, matches)
	})

	if len(s.chosen) == 0 {
		s.take(func(m *match) bool {
			isNearBest := 4*m.score >= 3*matches[0].score
			return isNearBest && r.mentionsEnough(c, m)
		})
		return s.chosen
	}

	topics := findTopics(s.chosen, matches)
	covered := s.coveredTerms()
	s.take(func(m *match) bool {
		addsTerms := m.mentioned.minus(covered).count() >= 2
		return m.declared == 0 && (m.described.intersects(topics) || addsTerms)
	})
	return s.chosen
}

// selection collects at most one match for each member.
type selection struct {
	// matches are the matches to choose from, best first.
	matches []*match
	chosen  []*match
	members map[int]bool
}

// take chooses the best accepted match of each member that has none yet.
func (s *selection) take(accept func(*match) bool) {
	for _, m := range s.matches {
		if !s.members[m.member] && accept(m) {
			s.chosen = append(s.chosen, m)
			s.members[m.member] = true
		}
	}
}

func (s *selection) coveredTerms() termSet {
	var covered termSet
	for _, m := range s.chosen {
		covered |= m.mentioned
	}
	return covered
}

// rivalSet holds the matches that could dominate another. Many skills match the same terms, so it keeps only one
// for each combination.
type rivalSet map[rivalKey]*match

type rivalKey struct {
	declared  termSet
	mentioned termSet
}

func rivalsAmong(matches []*match) rivalSet {
	rivals := rivalSet{}
	for _, m := range matches {
		if m.declared != 0 {
			rivals[rivalKey{declared: m.declared, mentioned: m.mentioned}] = m
		}
	}
	return rivals
}

func (rivals rivalSet) dominate(m *match) bool {
	for _, rival := range rivals {
		if rival.dominates(m) {
			return true
		}
	}
	return false
}

// mentionsEnough reports whether a skill that declares none of a clause's words mentions enough of them.
// A single word that is only in an example must be all that the clause is about, apart from proper nouns.
func (r *router) mentionsEnough(c clause, m *match) bool {
	if count := m.mentioned.count(); count != 1 {
		return count >= 2
	}

	unmatched := 0
	properNouns := 0
	for position, index := range c.terms {
		t := r.terms[index]
		if t.isVague || m.mentioned.has(position) {
			continue
		}

		unmatched++
		if t.isProperNoun {
			properNouns++
		}
	}

	return unmatched <= 2 && (m.described != 0 || unmatched == properNouns)
}

// isOnlyModifier reports whether a skill's words only modify a noun that the best skill is named for, as algebra
// does in "an algebra quiz". A word that several agents have, as in "a ski trip", is a topic instead.
func isOnlyModifier(c clause, m *match, matches []*match) bool {
	best := matches[0]
	if best.score <= m.score {
		return false
	}

	isModifier := slices.ContainsFunc(c.nounPhrases, func(phrase termSet) bool {
		return m.declared.isSubsetOf(phrase) && best.named.intersects(phrase.minus(m.mentioned))
	})
	if !isModifier {
		return false
	}

	isTopic := slices.ContainsFunc(matches, func(other *match) bool {
		return other.member != m.member && other.described.intersects(m.declared)
	})
	return !isTopic
}

// findTopics returns the words that several agents have, if all the chosen skills were picked for the same tags alone.
func findTopics(chosen, matches []*match) termSet {
	tags := chosen[0].declared
	for _, m := range chosen {
		if m.declared != tags || m.named != 0 {
			return 0
		}
	}

	var topics termSet
	for position := range maxClauseTerms {
		if tags.has(position) && countMembersDescribing(matches, position) >= minTopicMembers {
			topics |= 1 << position
		}
	}
	return topics
}

func countMembersDescribing(matches []*match, position int) int {
	members := map[int]bool{}
	for _, m := range matches {
		if m.described.has(position) {
			members[m.member] = true
		}
	}
	return len(members)
}
