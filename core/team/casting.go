package team

import (
	"cmp"
	"slices"

	"a2adesk/core/spec/route"
)

// part is a step of a follow-up, with its role.
type part struct {
	Step
	role  Role
	words []string
	// past is the step in the previous turn. It is nil for one that is new.
	past        *pastStep
	member      *Specialist
	hasJustLeft bool
	// context is the one that its member has from another step.
	context string
}

// casting decides which steps a follow-up has, and which of them are asked.
type casting struct {
	team   Team
	roster Roster
	past   *pastTurn
	parts  []*part
	// byMember has the parts of each member, including those that have left.
	byMember map[*Specialist][]*part
}

// newCasting starts with every step of the previous turn standing by.
func newCasting(t Team, roster Roster, past *pastTurn) *casting {
	c := &casting{team: t, roster: roster, past: past, byMember: map[*Specialist][]*part{}}

	for i := range past.steps {
		before := &past.steps[i]
		p := &part{Step: before.Step, role: StoodBy, past: before, member: before.member}

		switch {
		case before.Role == Left:
			p.role = Left
		case p.Agent != "" && p.member == nil:
			p.leave("It is no longer in the team")
		}
		c.add(p)
	}

	return c
}

func (c *casting) add(p *part) {
	if p.member != nil {
		p.Agent = p.member.Name
		p.Skill = p.member.skillFor(p.Skill, p.past)
		c.byMember[p.member] = append(c.byMember[p.member], p)
	}
	c.parts = append(c.parts, p)
}

func (p *part) leave(reason string) {
	p.hasJustLeft = p.role != Left
	p.role = Left
	p.Reason = reason
}

func (p *part) ask(reason string, words []string) {
	p.Reason = reason
	p.words = words

	if p.role == Left || p.past == nil {
		p.role = Joined
	} else {
		p.role = Asked
	}
}

func (c *casting) takesPart(member *Specialist) bool {
	return slices.ContainsFunc(c.byMember[member], func(p *part) bool { return p.role != Left })
}

// The reasons of steps that no card's words chose.
const (
	chosenReason   = "chosen by you"
	everyoneReason = "the request names no member"
	fallbackReason = "takes the requests that name no member"
)

// route gives the request to the members that it concerns.
func (c *casting) route(request string, chosen []string) {
	if request == "" || request == ChangedValuesText {
		return
	}

	if len(chosen) > 0 {
		for _, name := range chosen {
			c.askMember(c.roster.Find(name), route.Pick{}, chosenReason)
		}
		return
	}

	reading := route.Read(request, c.roster.Cards())
	picks := withoutBystanders(reading.Picks, func(member int) bool { return c.takesPart(&c.roster[member]) })

	if len(picks) == 0 && (reading.HasOpenPart || len(reading.Unwanted) == 0) {
		c.askEveryone()
	}
	for _, pick := range picks {
		c.askMember(&c.roster[pick.Member], pick, pick.Reason())
	}

	for _, member := range reading.Unwanted {
		for _, p := range c.byMember[&c.roster[member]] {
			p.leave("You did without it")
		}
	}

	for _, p := range c.parts {
		// With no card there is no telling whether the request is for it, so its old result cannot stand.
		if p.role == StoodBy && p.member != nil && p.member.Card == nil {
			p.ask(missingCardReason, nil)
		}
	}
}

// askEveryone asks each member that has taken part, in its first step. A later one, which may have booked or filed
// something, runs again only if that changes its input.
func (c *casting) askEveryone() {
	for member, parts := range c.byMember {
		first := slices.IndexFunc(parts, func(p *part) bool { return p.role == StoodBy && p.past.tookPart })
		if first >= 0 && !c.team.isFinal(member, c.roster) {
			parts[first].ask(everyoneReason, nil)
		}
	}
}

// askMember asks the member's steps that have the picked skill. If it has none, a step for that skill joins, unless
// the member is in a plan that was laid down step by step.
func (c *casting) askMember(member *Specialist, pick route.Pick, reason string) {
	parts := c.byMember[member]

	skill := member.firstSkill()
	if pick.Skill != nil {
		skill = c.preferredSkill(member, pick)

		same := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.Skill != skill && p.Skill != "" })
		if len(same) > 0 || c.past.IsFromCards {
			parts = same
		}
	}

	if len(parts) == 0 {
		joiner := &part{Step: Step{Skill: skill}, member: member}
		for _, sibling := range c.byMember[member] {
			if sibling.past != nil && !sibling.past.isNewcomer {
				joiner.context = cmp.Or(joiner.context, sibling.past.Context)
			}
		}

		c.add(joiner)
		parts = []*part{joiner}
	}

	for _, p := range parts {
		p.ask(reason, pick.Words)
	}
}

// preferredSkill returns the picked skill, unless the member has a step already whose skill has all the same words.
func (c *casting) preferredSkill(member *Specialist, pick route.Pick) string {
	parts := c.byMember[member]
	if slices.ContainsFunc(parts, func(p *part) bool { return p.Skill == pick.Skill.ID }) {
		return pick.Skill.ID
	}

	for _, p := range parts {
		if skill := member.Card.Skill(p.Skill); skill != nil && route.Declares(skill, pick.Words) {
			return p.Skill
		}
	}

	return pick.Skill.ID
}

// plan ties the steps to one another, and returns them in the order in which they run, which is then that of the parts.
func (c *casting) plan(said *Plan) []Step {
	c.dropGone()

	p := *said
	p.Steps = nil
	for _, part := range c.parts {
		p.Steps = append(p.Steps, part.Step)
	}
	AssignStepIDs(p.Steps)

	byID := map[string]*part{}
	for i, part := range c.parts {
		byID[p.Steps[i].ID] = part
	}

	isPresent := func(step *Step) bool { return byID[step.ID] == nil || byID[step.ID].role != Left }
	isNew := func(step *Step) bool { return byID[step.ID].past == nil }

	p.linkResultsToInputs(c.roster, isNew, isPresent, c.past.Settled)
	if c.past.IsFromCards || slices.ContainsFunc(c.parts, func(p *part) bool { return p.role == Joined }) {
		p.planFinalSteps(c.roster, isPresent)
	}

	sorted, _ := sortByDependency(p.Steps)

	c.parts = nil
	for _, step := range sorted {
		p := cmp.Or(byID[step.ID], &part{role: Joined, member: c.roster.Find(step.Agent)})
		p.Step = step
		c.parts = append(c.parts, p)
	}

	return sorted
}

// dropGone forgets the steps that left in an earlier turn, so that a conversation does not grow. In a plan that was
// laid down step by step they stay, as nothing else says how they would come back.
func (c *casting) dropGone() {
	if !c.past.IsFromCards {
		return
	}

	needed := map[string]bool{}
	for _, p := range c.parts {
		if p.past != nil && p.past.IsFinal {
			p.unlink()
		}
		for _, id := range p.Needs() {
			needed[id] = true
		}
	}

	c.parts = slices.DeleteFunc(c.parts, func(p *part) bool { return p.role == Left && !p.hasJustLeft && !needed[p.ID] })
}

// unlink takes away all that ties a step to others.
func (s *Step) unlink() {
	s.After = nil
	s.Optional = nil
	s.Take = nil
}
