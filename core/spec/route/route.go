// Package route picks the skills that fit a request, from agents' cards alone. It knows no trade.
package route

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// Pick is a skill that fits.
type Pick struct {
	// Member is the place of the skill's card.
	Member int
	Skill  *card.Skill
	// Words are those of the request that it matched.
	Words []string

	places places
	// byTopic is set if it was picked only for a word that it shares with other picks, such as "trip".
	byTopic bool
}

// Reason says why the skill was picked.
func (p Pick) Reason() string {
	var where []string
	for i, name := range []string{"name", "tags", "description", "examples"} {
		if p.places&(1<<i) != 0 || i == 0 && p.places&inAgent != 0 {
			where = append(where, name)
		}
	}
	return "matched: " + strings.Join(p.Words, ", ") + " (in its " + strings.Join(where, ", ") + ")"
}

// fit is how one skill stands to one clause. Its sets are of the clause's terms.
type fit struct {
	*candidate
	named, declared, described, mentioned uint64
	score                                 int
	places                                places
}

// outdoes reports whether a skill accounts for all that another declares, and declares something that the other lacks.
func (f *fit) outdoes(other *fit) bool {
	return other.declared&^f.mentioned == 0 && f.declared&^other.described != 0
}

// Picks returns the skills that fit a request, in the order of the cards. A nil card has none.
//
// Each clause of the request picks for itself. A skill fits if it declares one of the clause's words
// in its name or tags, unless another skill outdoes it. Descriptions and examples decide only the words
// that no skill declares.
func Picks(text string, cards []*card.Card) []Pick {
	r := readRequest(text)
	hits := r.gather(cards)
	picked := map[*candidate]*Pick{}
	for _, refusals := range []bool{false, true} {
		for _, c := range r.clauses {
			if (c.forbids || refusers[c.opener] || c.opener == "no") != refusals {
				continue
			}

			fits := r.choose(c, hits, picked)
			if refusals && (dropTopical(picked, fits) || c.forbids || refusers[c.opener] && len(picked) > 0) {
				continue
			}

			for _, f := range fits {
				r.add(picked, c, f, len(fits) > 1 && f.named == 0)
			}
		}
	}

	var picks []Pick
	for _, pick := range picked {
		picks = append(picks, *pick)
	}

	slices.SortFunc(picks, func(a, b Pick) int { return cmp.Or(a.Member-b.Member, strings.Compare(a.Skill.ID, b.Skill.ID)) })
	return picks
}

func (r *request) add(picked map[*candidate]*Pick, c clause, f *fit, byTopic bool) {
	if picked[f.candidate] == nil {
		picked[f.candidate] = &Pick{Member: f.member, Skill: f.skill, byTopic: true}
	}

	pick := picked[f.candidate]
	pick.places = pick.places | f.places
	pick.byTopic = pick.byTopic && byTopic

	for bit, t := range c.terms {
		if word := r.terms[t].spelt; f.mentioned&(1<<bit) != 0 && !slices.Contains(pick.Words, word) {
			pick.Words = append(pick.Words, word)
		}
	}
}

// dropTopical takes back what a topic brought in, for "a trip without a hotel". It reports whether it took any.
func dropTopical(picked map[*candidate]*Pick, refused []*fit) bool {
	before := len(picked)
	maps.DeleteFunc(picked, func(c *candidate, pick *Pick) bool {
		return pick.byTopic && slices.ContainsFunc(refused, func(f *fit) bool { return f.member == c.member })
	})
	return len(picked) < before
}

// suffices reports whether the words that a skill mentions, and does not declare, are enough of a clause.
// One that is only in an example has to be all that the clause is about.
func (r *request) suffices(c clause, f *fit) bool {
	unmatched := 0
	names := 0
	for bit, t := range c.terms {
		if !r.terms[t].vague && f.mentioned&(1<<bit) == 0 {
			unmatched = unmatched + 1
			names = names + boolNumber(r.terms[t].proper)
		}
	}

	count := bits.OnesCount64(f.mentioned)
	return count >= 2 || count == 1 && unmatched <= 2 && (f.described != 0 || unmatched == names)
}

// fitsOf returns how each skill that has any of a clause's words stands to it.
func (r *request) fitsOf(c clause, hits [][]hit) (fits []*fit) {
	of := map[*candidate]*fit{}
	for bit, t := range c.terms {
		for _, h := range hits[t] {
			f := of[h.candidate]
			if f == nil {
				f = &fit{candidate: h.candidate}
				of[h.candidate] = f
				fits = append(fits, f)
			}

			if r.terms[t].vague && (!f.vaguelyNamed || h.places&inName == 0) {
				f.score += 1 + 3*boolNumber(h.places&inName != 0) // It tells "place an order" from "cancel an order".
				continue
			}

			has := func(where places) uint64 { return uint64(min(h.places&where, 1)) << bit }
			f.named, f.declared = f.named|has(inName|inAgent), f.declared|has(declared)
			f.described, f.mentioned = f.described|has(declared|inDescription), f.mentioned|has(declared|inDescription|inExamples)
			f.score = f.score + h.places.weight()
			f.places = f.places | h.places
		}
	}

	return fits
}

// choose returns the skills that a clause picks: at most one of each member.
func (r *request) choose(c clause, hits [][]hit, picked map[*candidate]*Pick) []*fit {
	fits := r.fitsOf(c, hits)
	// The best come first and, of equals, one that another clause has picked.
	slices.SortStableFunc(fits, func(a, b *fit) int {
		return cmp.Or(b.score-a.score, cmp.Compare(boolNumber(picked[b.candidate] != nil), boolNumber(picked[a.candidate] != nil)))
	})
	rivals := map[[2]uint64]*fit{} // Many skills stand alike, and one of them can speak for all.
	for _, f := range fits {
		if f.declared != 0 {
			rivals[[2]uint64{f.declared, f.mentioned}] = f
		}
	}

	outdone := func(f *fit) bool {
		for _, rival := range rivals {
			if rival.outdoes(f) {
				return true
			}
		}
		return false
	}

	var chosen []*fit
	var covered uint64
	members := map[int]bool{}
	take := func(fitting func(*fit) bool) {
		for _, f := range fits {
			if !members[f.member] && fitting(f) {
				chosen = append(chosen, f)
				members[f.member] = true
			}
		}

		for _, f := range chosen {
			covered |= f.mentioned
		}
	}

	take(func(f *fit) bool { return f.quoted && f.mentioned != 0 })
	take(func(f *fit) bool { return f.declared != 0 && !outdone(f) && !c.qualifies(f, fits) })
	if len(chosen) > 0 {
		topics := topicsOf(chosen, fits)
		take(func(f *fit) bool {
			return f.declared == 0 && (f.described&topics != 0 || bits.OnesCount64(f.mentioned&^covered) >= 2)
		})
	} else {
		take(func(f *fit) bool { return 4*f.score >= 3*fits[0].score && r.suffices(c, f) })
	}

	return chosen
}

// qualifies reports whether a skill's words only qualify a thing that a better one is named for, as
// algebra does in "an algebra quiz". A word that several agents have, as in "a ski trip", is a topic instead.
func (c *clause) qualifies(f *fit, fits []*fit) bool {
	for _, phrase := range c.phrases {
		if f.declared&^phrase == 0 && fits[0].score > f.score && fits[0].named&phrase&^f.mentioned != 0 {
			return !slices.ContainsFunc(fits, func(other *fit) bool { return other.member != f.member && other.described&f.declared != 0 })
		}
	}
	return false
}

// topicsOf returns the words for which skills were picked by their tags alone, and that several agents have.
func topicsOf(chosen, fits []*fit) (topics uint64) {
	topics = chosen[0].declared
	if slices.ContainsFunc(chosen, func(f *fit) bool { return f.declared != topics || f.named != 0 }) {
		return 0
	}

	for rest := topics; rest != 0; rest &= rest - 1 {
		word := rest & -rest
		members := map[int]bool{}
		for _, f := range fits {
			if f.described&word != 0 {
				members[f.member] = true
			}
		}

		if len(members) < 3 {
			topics &^= word
		}
	}

	return topics
}

func boolNumber(b bool) int {
	if b {
		return 1
	}
	return 0
}
