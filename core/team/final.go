package team

import (
	"fmt"
	"maps"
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

// DescribeUnknownNames returns a line for each name under fallback or finally that is no member's, and so does nothing.
func (r Roster) DescribeUnknownNames(t Team) []string {
	if r.fetchFailures() != nil { // A member with no card may lack its name too.
		return nil
	}

	var lines []string
	note := func(key string, names []string) {
		for _, name := range names {
			if r.findNamed(name) == nil {
				lines = append(lines, fmt.Sprintf("%s names %q, which is not a member", key, name))
			}
		}
	}

	note("fallback", t.Fallback)
	note("finally", t.Finally)
	return lines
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
func (p *Plan) planFinalSteps(roster Roster, isPresent func(*Step) bool) {
	for n, name := range p.Finally {
		member := roster.findNamed(name)
		if member == nil {
			continue
		}

		final := Step{Agent: member.Name, Reason: finalReason}
		index := slices.IndexFunc(p.Steps, func(s Step) bool { return roster.Find(s.Agent) == member })
		if index >= 0 {
			final = p.Steps[index]
			if !isPresent(&final) {
				continue
			}
			p.Steps = slices.Delete(p.Steps, index, index+1)
		}

		later := p.stepsAfter(final.ID)
		isSource := func(step *Step) bool {
			return isPresent(step) && !later[step.ID] && !roster.isAmong(roster.Find(step.Agent), p.Finally[n:])
		}

		if p.linkFinalStep(&final, member, roster, isSource) || index >= 0 {
			p.Steps = append(p.Steps, final)
			AssignStepIDs(p.Steps)
		}
	}
}

// stepsAfter returns the ids of the steps that need one, directly or indirectly.
func (p *Plan) stepsAfter(id string) map[string]bool {
	later := map[string]bool{id: true}

	sorted, _ := sortByDependency(p.Steps)
	for i := range sorted {
		if slices.ContainsFunc(sorted[i].Needs(), func(needed string) bool { return later[needed] }) {
			later[sorted[i].ID] = true
		}
	}

	return later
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

// takeAllFields makes a step wait for each one whose result has any of its fields, and reports whether there is any.
// It takes the fields that they produce. A field that is also in the input of any of them comes as a settled value.
func (p *Plan) takeAllFields(final *Step, roster Roster, isSource func(*Step) bool) bool {
	fields := writableFieldsOf(roster.inputOf(final))

	producers := p.findProducers(roster, isSource)
	for i := range p.Steps {
		if isSource(&p.Steps[i]) {
			for _, f := range writableFieldsOf(roster.inputOf(&p.Steps[i])) {
				delete(producers, f.sharedName())
			}
		}
	}

	isDecided := map[string]bool{}
	for _, id := range final.Needs() {
		isDecided[id] = true
	}

	final.Take = maps.Clone(final.Take) // Both may be the team's, or an earlier turn's.
	final.Optional = slices.Clone(final.Optional)

	for _, f := range fields {
		from, isProduced := producers[f.sharedName()]
		if !isProduced || final.fills(f.Name) {
			continue
		}

		if final.Take == nil {
			final.Take = map[string]Reference{}
		}

		id := p.Steps[from.stepIndex].ID
		final.Take[f.Name] = Reference(jsondoc.Child(id, from.field))
		isDecided[id] = isDecided[id] || f.Required
	}

	hasAny := false
	for i := range p.Steps {
		step := &p.Steps[i]
		isWanted := func(given field) bool { return hasShared(fields, given) }
		if !isSource(step) || !slices.ContainsFunc(fieldsOf(roster.outputOf(step)), isWanted) {
			continue
		}

		hasAny = true
		if !isDecided[step.ID] {
			final.Optional = append(final.Optional, step.ID)
		}
	}

	return hasAny
}
