package team

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/route"
)

// Plan is what a team is to do about one request.
type Plan struct {
	Request string
	// Input holds values for any step whose schema has a field of that name.
	Input *jsondoc.Value
	Steps []Step
	// Took is how long the planning took.
	Took time.Duration
}

// NobodyFits is the fault of a request that no member has a skill for.
const NobodyFits fault.Code = "A2ADESK_ERR_NOBODY_FITS"

const unreadReason = "its card could not be read"

// Draft plans a request: as the team's own steps if it has any, and otherwise from the cards.
func Draft(t Team, roster Roster, request string, input *jsondoc.Value) Plan {
	began := time.Now()
	plan := Plan{Request: strings.TrimSpace(request), Input: input, Steps: slices.Clone(t.Steps)}
	for i := range plan.Steps {
		plan.Steps[i].Reason = cmp.Or(plan.Steps[i].Reason, "a step of the team's own plan")
	}

	if len(t.Steps) == 0 {
		for _, pick := range route.Picks(request, roster.Cards()) {
			plan.Steps = append(plan.Steps, Step{Agent: roster[pick.Member].Name, Skill: pick.Skill.ID, Reason: pick.Reason()})
		}

		for _, s := range roster { // It may have been needed, so the answer has to say that it is missing.
			if s.Card == nil && len(plan.Steps) > 0 {
				plan.Steps = append(plan.Steps, Step{Agent: s.Name, Reason: unreadReason})
			}
		}

		NameSteps(plan.Steps)
		plan.connect(roster)
	}

	plan.Took = time.Since(began)
	return plan
}

var notInID = regexp.MustCompile(`[^\p{L}\p{N}_.]+`)

// NameSteps gives an id to each step that has none.
func NameSteps(steps []Step) {
	taken := map[string]bool{}
	for _, step := range steps {
		taken[fold(step.ID)] = true
	}

	for i := range steps {
		if step := &steps[i]; step.ID == "" {
			step.ID = unique(cmp.Or(strings.Trim(notInID.ReplaceAllString(strings.ToLower(step.Agent), "-"), "-"), "person"), "-", taken)
		}
	}
}

// connect has a step wait for another whose result holds a field that it requires and has not been
// given. A field that the other only echoes from its own input is no result.
func (p *Plan) connect(roster Roster) {
	type maker struct {
		place int
		field string
	}

	makers := map[string]maker{}
	needs := make([][]int, len(p.Steps))
	for i := len(p.Steps) - 1; i >= 0; i-- { // Backwards, so that the first one stands.
		if skill := roster.SkillOf(&p.Steps[i]); skill != nil && skill.Output.Binding() {
			own := fieldsOf(roster.inputOf(&p.Steps[i]))
			for _, made := range fieldsOf(skill.Output) {
				if _, echoed := findField(own, made.Name); !echoed {
					makers[fold(made.Name)] = maker{i, made.Name}
				}
			}
		}
	}

	for i := 0; i < len(p.Steps) && len(makers) > 0; i++ {
		step := &p.Steps[i]
		for _, field := range fieldsOf(roster.inputOf(step)) {
			from, isMade := makers[fold(field.Name)]
			if _, given := p.valueFor(step, field.Name); !field.Required || !isMade || given != nil || field.takesRequest() || leadsTo(needs, from.place, i) {
				continue
			}
			if step.Take == nil {
				step.Take = map[string]Reference{}
			}

			step.Take[field.Name] = Reference(jsondoc.Child(p.Steps[from.place].ID, from.field))
			needs[i] = append(needs[i], from.place)
		}
	}
}
