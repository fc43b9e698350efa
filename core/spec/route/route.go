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

// PickSkills returns the skills that fit a request, in the order of the cards. A nil card has no skills.
//
// Each clause of the request is routed on its own. A skill fits if it declares one of the clause's words
// in its name or tags, unless another skill dominates it. Descriptions and examples decide only the words
// that no skill declares.
func PickSkills(text string, cards []*card.Card) []Pick { return route(text, cards).picks() }

func route(text string, cards []*card.Card) *router {
	parsed := parseRequest(text)
	r := &router{request: parsed, hits: parsed.findHits(cards), picked: map[*candidate]*Pick{}}

	// Negative clauses go last, because they remove what other clauses have picked.
	for i := range parsed.clauses {
		if c := &parsed.clauses[i]; !c.isNegative() {
			r.routePositive(c)
		}
	}
	for i := range parsed.clauses {
		if c := &parsed.clauses[i]; c.isNegative() {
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
	// unwanted has the members that a clause does without.
	unwanted []int
}

// routePositive handles any other clause than a negative one. "Drop the car" still picks the member that it does
// without, since in a first request it can only be a task.
func (r *router) routePositive(c *clause) {
	matches := r.choose(*c)
	r.addPicks(c, matches)
	if !c.isDismissal {
		return
	}

	// A member that has the verb on its card is being asked to do that, as in "cancel my order".
	isTask := slices.ContainsFunc(c.terms, func(i int) bool { return dismissals[r.terms[i].word] && len(r.hits[i]) > 0 })
	if !isTask {
		r.unwanted = append(r.unwanted, r.dismissedBy(c, matches)...)
	}
}

// routeNegative handles a clause such as "without a hotel". If the clause turns out to exclude nothing, as in
// "no delivery", it describes the problem and picks like any other.
func (r *router) routeNegative(c *clause) {
	matches := r.choose(*c)
	dismissed := r.dismissedBy(c, matches)
	r.unwanted = append(r.unwanted, dismissed...)

	droppedAny := r.dropTopicPicks(matches)
	excludes := c.isProhibition || (exclusions[c.firstWord] && len(r.picked) > 0)
	if !droppedAny && !excludes {
		r.addPicks(c, matches)
	}
	c.isTaken = c.isTaken || len(dismissed) > 0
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
