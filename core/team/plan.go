package team

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

// Plan is what a team is to do about one request.
type Plan struct {
	Request string
	// Input holds values for any step whose schema has a field of that name.
	Input *jsondoc.Value
	Steps []Step
	// PlanningTime is how long the planning took.
	PlanningTime time.Duration
	// AllowMasks is set if text that looks like a mask is known to be the true text.
	AllowMasks bool

	// Finally is the team's.
	Finally []string

	// isFromCards is set if the steps were picked from the cards.
	isFromCards bool
	// mayBeEmpty is set if a request that fits nobody is to be a run with no steps, rather than an error.
	mayBeEmpty bool
	// passwords are those that the conversation has been given.
	passwords []string
	// secrets are the values of the secret variables that have been put in. They may go to approvedOrigins.
	secrets         []string
	approvedOrigins []string

	// inputIndex is set only in the copy that withInputIndex makes.
	inputIndex map[string]jsondoc.Member
}

// withInputIndex returns a copy of the plan that is quick to look many values up in. Its Input must not change.
func (p *Plan) withInputIndex() *Plan {
	indexed := *p
	indexed.inputIndex = p.inputByName()
	return &indexed
}

// inputByName returns the input's values by their normalized keys. The first of two that are alike wins.
func (p *Plan) inputByName() map[string]jsondoc.Member {
	if p.inputIndex != nil {
		return p.inputIndex
	}

	byName := map[string]jsondoc.Member{}
	for _, m := range slices.Backward(p.Input.Members()) {
		byName[normalize(m.Key)] = m
	}
	return byName
}

const (
	// missingCardReason is the Reason of a step that was planned only because its member's card is missing.
	missingCardReason = "its card could not be read"
	// ownPlanReason is the Reason of a step that is in the team's file with none.
	ownPlanReason = "a step of the team's own plan"
)

// DraftPlan plans a request. It uses the team's own steps if it has any, and otherwise picks skills from the cards.
func DraftPlan(t Team, roster Roster, request string, input *jsondoc.Value) Plan {
	return draftPlan(t, roster, request, input, nil)
}

// draftPlan is DraftPlan with the members that the user has chosen, if any, in place of the cards' picks.
func draftPlan(t Team, roster Roster, request string, input *jsondoc.Value, chosen []string) Plan {
	began := time.Now()

	plan := Plan{
		Request: strings.TrimSpace(request),
		Input:   input,
		Steps:   slices.Clone(t.Steps),
		Finally: t.Finally,
	}

	for i := range plan.Steps {
		if plan.Steps[i].Reason == "" {
			plan.Steps[i].Reason = ownPlanReason
		}
	}

	if len(t.Steps) == 0 {
		plan.isFromCards = true
		plan.addStepsFromCards(t, roster, chosen)
		AssignStepIDs(plan.Steps)
		plan.withInputIndex().linkResultsToInputs(roster, anyStep, anyStep, nil)
	}
	plan.planFinalSteps(roster, anyStep)

	plan.PlanningTime = time.Since(began)
	return plan
}

func anyStep(*Step) bool { return true }

// producer is a step whose result has a field.
type producer struct {
	stepIndex int
	// field is the name as that step's output schema spells it.
	field string
	// isCertain is set if that schema requires the field.
	isCertain bool
}

// findProducers returns the first step that produces each field, by the field's shared name.
// A step does not produce a field that it only echoes from its own input.
func (p *Plan) findProducers(roster Roster, isSource func(*Step) bool) map[string]producer {
	producers := map[string]producer{}

	// This goes backwards, so that an earlier step overwrites a later one.
	for i := len(p.Steps) - 1; i >= 0; i-- {
		step := &p.Steps[i]
		output := roster.outputOf(step)
		if output == nil || !isSource(step) {
			continue
		}

		inputFields := writableFieldsOf(roster.inputOf(step))
		for _, f := range fieldsOf(output) {
			if !hasShared(inputFields, f) {
				producers[f.sharedName()] = producer{stepIndex: i, field: f.Name, isCertain: f.Required}
			}
		}
	}

	return producers
}

// linkResultsToInputs makes a step take a required field that has no value from another step's result,
// unless that would make a cycle. It links only the steps that are new, and only to those that are present.
func (p *Plan) linkResultsToInputs(roster Roster, isNew, isPresent func(*Step) bool, settled settledValues) {
	if !slices.ContainsFunc(p.Steps, func(step Step) bool { return isNew(&step) }) {
		return
	}

	isFinal := func(step *Step) bool { return roster.isAmong(roster.Find(step.Agent), p.Finally) }
	producers := p.findProducers(roster, func(step *Step) bool { return isPresent(step) && !isFinal(step) })
	if len(producers) == 0 {
		return
	}

	dependencies := dependencyIndexes(len(p.Steps), func(i int) *Step { return &p.Steps[i] })
	isNeeded := make([]bool, len(p.Steps))
	for _, needed := range slices.Concat(dependencies...) {
		isNeeded[needed] = true
	}

	wouldCycle := func(step, needed int) bool {
		return step == needed || (isNeeded[step] && dependsOn(dependencies, needed, step))
	}

	for i := range p.Steps {
		step := &p.Steps[i]
		if !isNew(step) || isFinal(step) {
			continue
		}

		for _, f := range fieldsOf(roster.inputOf(step)) {
			from, isProduced := producers[f.sharedName()]
			if !isProduced || !p.lacksValue(step, f) || wouldCycle(i, from.stepIndex) {
				continue
			}

			// A result that only may have the field is no better a source than the request, or the settled value, for
			// a member that reports the field itself.
			if !from.isCertain && (settled[f.sharedName()] != nil || hasShared(fieldsOf(roster.outputOf(step)), f)) {
				continue
			}

			if step.Take == nil {
				step.Take = map[string]Reference{}
			}
			step.Take[f.Name] = Reference(jsondoc.Child(p.Steps[from.stepIndex].ID, from.field))
			dependencies[i] = append(dependencies[i], from.stepIndex)
			isNeeded[from.stepIndex] = true
		}
	}
}

// lacksValue reports whether a step's field is required, and neither the team's input nor the request fills it.
// A tag follows from the other fields.
func (p *Plan) lacksValue(step *Step, f field) bool {
	_, value := p.valueFor(step, f.Name)
	return f.Required && !f.IsTag && value == nil && !f.takesRequest()
}
