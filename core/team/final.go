package team

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// finalReason is the Reason of a step whose member is listed under finally.
const finalReason = "puts the others' results together"

// isFinal reports whether a member is listed under finally.
func (t Team) isFinal(member *Specialist, roster Roster) bool {
	return roster.isAmong(member, t.Finally)
}

func (r Roster) isAmong(member *Specialist, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.findNamed(name) == member })
}

// findNamed is Find for a name in a team's file, which may also be the member's address.
func (r Roster) findNamed(name string) *Specialist {
	if s := r.Find(name); s != nil {
		return s
	}
	return r.index().byAddress()[name]
}

// planFinalSteps gives a step to each member under finally that has a field for something in the others' results,
// and ties it to them. It moves those steps to the end. The steps must have their ids.
func (p *Plan) planFinalSteps(t Team, roster Roster, isPresent func(*Step) bool) {
	for n, name := range t.Finally {
		member := roster.findNamed(name)
		if member == nil {
			continue
		}

		final := Step{Agent: member.Name, Reason: finalReason}
		index := slices.IndexFunc(p.Steps, func(s Step) bool { return s.Agent == member.Name })
		if index >= 0 {
			final = p.Steps[index]
			if !isPresent(&final) {
				continue
			}
			final.unlink()
			p.Steps = slices.Delete(p.Steps, index, index+1)
		}

		isSource := func(step *Step) bool {
			isLater := roster.isAmong(roster.Find(step.Agent), t.Finally[n:])
			return isPresent(step) && !isLater && !slices.Contains(step.Needs(), final.ID)
		}

		if p.linkFinalStep(&final, member, roster, isSource) || index >= 0 {
			p.Steps = append(p.Steps, final)
			AssignStepIDs(p.Steps)
		}
	}
}

// linkFinalStep picks the step's skill if it has none, and reports whether any result has something for that.
func (p *Plan) linkFinalStep(final *Step, member *Specialist, roster Roster, isSource func(*Step) bool) bool {
	if member.Card == nil {
		return false
	}
	if final.Skill != "" {
		return p.takeAllFields(final, roster, isSource)
	}

	for _, skill := range member.Card.Skills {
		final.Skill = skill.ID
		if p.takeAllFields(final, roster, isSource) {
			return true
		}
	}

	final.Skill = ""
	return false
}

// takeAllFields makes a step wait for each one whose result has any of its fields. It takes the fields that they
// produce, and gets those that they only echo as settled values. It reports whether there is any such step.
func (p *Plan) takeAllFields(final *Step, roster Roster, isSource func(*Step) bool) bool {
	fields := writableFieldsOf(roster.inputOf(final))
	producers := p.findProducers(roster, isSource)

	required := map[string]bool{}
	for _, f := range fields {
		from, isProduced := producers[f.sharedName()]
		if !isProduced {
			continue
		}

		if final.Take == nil {
			final.Take = map[string]Reference{}
		}

		id := p.Steps[from.stepIndex].ID
		final.Take[f.Name] = Reference(jsondoc.Child(id, from.field))
		required[id] = required[id] || f.Required
	}

	isWanted := func(given field) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return f.sharedName() == given.sharedName() })
	}

	for i := range p.Steps {
		step := &p.Steps[i]
		if isSource(step) && !required[step.ID] && slices.ContainsFunc(fieldsOf(roster.outputOf(step)), isWanted) {
			final.Optional = append(final.Optional, step.ID)
		}
	}

	return len(final.Needs()) > 0
}
