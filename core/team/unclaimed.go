package team

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
)

// Outsider is an agent that could be added to a team.
type Outsider struct {
	Name string `json:"name"`
	// Agent is what Member.Agent would be.
	Agent string     `json:"agent"`
	Card  *card.Card `json:"-"`
}

// OutsiderFinder returns the agents that could be added to a team. It is called only for a request with words that
// no member has, since it may be slow.
type OutsiderFinder func(Roster) []Outsider

// Unclaimed is a part of a request that no member took.
type Unclaimed struct {
	Text string `json:"text"`
	// Fitting are the agents outside the team whose cards fit it.
	Fitting []Outsider `json:"fitting,omitempty"`
	// Words are those that no member's card has.
	Words []string `json:"words,omitempty"`
	// IsWhole is set if it is all of the request.
	IsWhole bool `json:"whole,omitempty"`
	// IsInAnswer is set for a part of the answer to a question. Those that fit it are members that took no part.
	IsInAnswer bool `json:"inAnswer,omitempty"`
}

// maxFitting is how many agents are offered for one part.
const maxFitting = 3

// String says it in a sentence or two.
func (u Unclaimed) String() string {
	text := "Nobody took “" + u.Text + "”."

	var names []string
	for _, outsider := range u.Fitting {
		names = append(names, outsider.Name)
	}

	switch {
	case u.IsInAnswer:
		text += " An answer goes only to those who asked. Say it again to bring in " + human.JoinOr(names) + "."
	case names != nil:
		text += " " + human.JoinOr(names) + " would fit, but is not in the team."
	}

	return text
}

// findUnclaimed returns the parts of a request that the cards leave to nobody. The request is a masked copy.
func findUnclaimed(request string, roster Roster, find OutsiderFinder) []Unclaimed {
	if roster.fetchFailures() != nil { // Any part may be that member's.
		return nil
	}

	var outsiders []Outsider
	cards := func() (cards []*card.Card) {
		if find != nil {
			outsiders = find(roster)
		}
		for _, outsider := range outsiders {
			cards = append(cards, outsider.Card)
		}
		return cards
	}

	var parts []Unclaimed
	for _, leftover := range route.FindLeftovers(request, roster.Cards(), cards) {
		part := Unclaimed{Text: human.Line(leftover.Text, 120), Words: leftover.Words, IsWhole: leftover.IsWhole}
		for _, i := range leftover.Others[:min(len(leftover.Others), maxFitting)] {
			address := secret.Mask(nil).Text(outsiders[i].Agent)
			part.Fitting = append(part.Fitting, Outsider{Name: outsiders[i].Name, Agent: address})
		}
		parts = append(parts, part)
	}

	return parts
}

// noteUnclaimedInAnswer keeps the parts of an answer that are for members who are not in the turn, and will not get it.
// The answer is a masked copy.
func (r *Run) noteUnclaimedInAnswer(answer string, roster Roster) {
	steps := r.View().Steps

	var present Roster
	var absent []Outsider
	for _, s := range roster {
		takesPart := slices.ContainsFunc(steps, func(step Progress) bool { return step.Agent == s.Name && step.Role != Left })
		if takesPart {
			present = append(present, s)
		} else if s.Card != nil {
			absent = append(absent, Outsider{Name: s.Name, Card: s.Card})
		}
	}

	parts := findUnclaimed(answer, present, func(Roster) []Outsider { return absent })

	r.mu.Lock()
	defer r.mu.Unlock()

	for _, part := range parts {
		isKnown := slices.ContainsFunc(r.record.Unclaimed, func(known Unclaimed) bool { return known.Text == part.Text })
		if part.Fitting != nil && !isKnown {
			part.IsInAnswer = true
			r.record.Unclaimed = append(slices.Clip(r.record.Unclaimed), part)
		}
	}
}

// withSuggestions adds the agents that would fit to the fault for a request that fits nobody.
func (o *Order) withSuggestions(err error) error {
	f := fault.From(err)
	if f.Code != NoMatchingSkill {
		return err
	}

	for _, part := range findUnclaimed(o.mask().Text(o.Request), o.Roster, o.Outsiders) {
		if part.Fitting != nil {
			f.Details = append(f.Details, part.String())
		}
	}

	return f
}

// stillUnclaimed leaves out the parts that a member has taken although its card does not mention them: its new result
// speaks of the part, or the part was all that it was asked. A part that another agent is made for always stands.
func stillUnclaimed(parts []Unclaimed, steps []Progress) []Unclaimed {
	return slices.DeleteFunc(slices.Clone(parts), func(part Unclaimed) bool {
		return part.Fitting == nil && slices.ContainsFunc(steps, func(step Progress) bool { return step.hasTaken(part) })
	})
}

// maxSearchedBytes is how much of each part of a result is searched for a request's words.
const maxSearchedBytes = 16 << 10

func (p *Progress) hasTaken(part Unclaimed) bool {
	if p.State != stateCompleted || p.IsKept() || p.Unchanged {
		return false
	}
	if part.IsWhole && p.Role == Asked {
		return true
	}

	// Only data counts, because a text may just repeat the request, or say that it cannot help.
	for _, m := range resultFields(p.maskedOutput()) {
		text := m.Value.String()
		if !slices.Contains(requestFields, normalize(m.Key)) &&
			route.Mentions(text[:min(len(text), maxSearchedBytes)], part.Words) {
			return true
		}
	}

	return false
}
