// Package route picks the skills that fit a request, from agents' cards alone. It has no domain knowledge.
package route

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/spec/card"
)

// Pick is a skill that fits a request.
type Pick struct {
	// Member is the index of the skill's card.
	Member int
	Skill  *card.Skill
	// Words are the words of the request that it matched.
	Words []string

	fields fieldSet
	// byTopic is set if it was picked only for a word that it shares with other picks, such as "trip".
	byTopic bool
	// isAskedFor is set if a clause that is not negative picked it.
	isAskedFor bool
}

var fieldLabels = []struct {
	fields fieldSet
	label  string
}{
	{namingFields, "name"},
	{inTags, "tags"},
	{inDescription, "description"},
	{inExamples, "examples"},
}

// Reason says why the skill was picked.
func (p Pick) Reason() string {
	var labels []string
	for _, l := range fieldLabels {
		if p.fields.hasAny(l.fields) {
			labels = append(labels, l.label)
		}
	}
	return "matched: " + strings.Join(p.Words, ", ") + " (in its " + strings.Join(labels, ", ") + ")"
}

// IsNamed reports whether one of the words is in the skill's name, or in its agent's.
func (p Pick) IsNamed() bool { return p.fields.hasAny(namingFields) }

// IsDeclared reports whether one of the words is in the skill's name or tags.
func (p Pick) IsDeclared() bool { return p.fields.hasAny(declaringFields) }

// IsFirm reports whether there is enough in the pick to bring in a member that would not take part otherwise.
// A negation is not, nor is one word from the description of a skill that has tags of its own.
func (p Pick) IsFirm() bool {
	return p.isAskedFor && (p.IsDeclared() || len(p.Words) > 1 || len(withoutStockWords(p.Skill).Tags) == 0)
}

// PickSkills returns the skills that fit a request, in the order of the cards. A nil card has no skills.
//
// Each clause of the request is routed on its own. A skill fits if it declares one of the clause's words
// in its name or tags, unless another skill dominates it. Descriptions and examples decide only the words
// that no skill declares.
func PickSkills(text string, cards []*card.Card) []Pick { return route(text, cards).picks() }

func route(text string, cards []*card.Card) *router {
	r := newRouter(text, cards)

	// Negative clauses go last, because they remove what other clauses have picked.
	for i := range r.clauses {
		if c := &r.clauses[i]; !c.isNegative() {
			r.addPicks(c, r.choose(*c))
		}
	}
	for i := range r.clauses {
		if c := &r.clauses[i]; c.isNegative() {
			r.routeNegative(c)
		}
	}

	return r
}

func (r *router) picks() []Pick {
	var picks []Pick
	for _, pick := range r.picked {
		picks = append(picks, *pick)
	}

	slices.SortFunc(picks, func(a, b Pick) int {
		return cmp.Or(a.Member-b.Member, strings.Compare(a.Skill.ID, b.Skill.ID))
	})
	return picks
}

// router holds the state of routing one request.
type router struct {
	*request
	// hits has the occurrences of each term, by the term's index.
	hits   [][]hit
	picked map[*candidate]*Pick
}

func newRouter(text string, cards []*card.Card) *router {
	parsed := parseRequest(text)
	return &router{request: parsed, hits: parsed.findHits(cards), picked: map[*candidate]*Pick{}}
}

// routeNegative handles a clause such as "without a hotel". If the clause turns out to exclude nothing, as in
// "no delivery", it describes the problem and picks like any other.
func (r *router) routeNegative(c *clause) {
	matches := r.choose(*c)
	droppedAny := r.dropTopicPicks(matches)
	excludes := c.isProhibition || (exclusions[c.firstWord] && len(r.picked) > 0)
	if !droppedAny && !excludes {
		r.addPicks(c, matches)
	}
}

func (r *router) addPicks(c *clause, matches []*match) {
	c.isTaken = len(matches) > 0

	for _, m := range matches {
		pick := r.picked[m.candidate]
		if pick == nil {
			pick = &Pick{Member: m.member, Skill: m.skill, byTopic: true}
			r.picked[m.candidate] = pick
		}

		pick.fields |= m.fields
		pick.isAskedFor = pick.isAskedFor || !c.isNegative()
		if len(matches) == 1 || m.named != 0 {
			pick.byTopic = false
		}

		for position, index := range c.terms {
			word := r.terms[index].word
			if m.mentioned.has(position) && !slices.Contains(pick.Words, word) {
				pick.Words = append(pick.Words, word)
			}
		}
	}
}

// dropTopicPicks removes the picks of the unwanted members that only a topic brought in, as in
// "a trip without a hotel". It reports whether it removed any.
func (r *router) dropTopicPicks(unwanted []*match) bool {
	before := len(r.picked)
	maps.DeleteFunc(r.picked, func(c *candidate, pick *Pick) bool {
		return pick.byTopic && slices.ContainsFunc(unwanted, func(m *match) bool { return m.member == c.member })
	})
	return len(r.picked) < before
}
