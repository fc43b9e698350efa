package team

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/client"
)

// Environment gives the values of a team's variables. In the zero one, {{name}} is plain text.
//
// A plan is kept as it was written, so that it can be saved. Its variables are put in when it is previewed or started.
type Environment struct {
	Name string
	// VariablesFor returns the variables, whose secrets can be read only if they may go to all of some origins.
	VariablesFor func(origins ...string) *variable.Set
}

func (e Environment) variablesFor(origins ...string) *variable.Set {
	if e.VariablesFor == nil {
		return nil
	}
	return e.VariablesFor(origins...)
}

// Preview returns a plan with its variables put in, for planning and checking. A secret stays as its {{name}}.
func (e Environment) Preview(p Plan) (Plan, error) {
	expander := e.variablesFor().Preview().Expander()
	return p.mapContent(expander.Text, expander.Value), expander.Err()
}

// Check is Plan.Check for a plan as it was written.
func (e Environment) Check(p Plan, roster Roster) error {
	preview, err := e.Preview(p)
	if err != nil {
		return err
	}
	return preview.Check(roster)
}

// DraftPlan is the function of that name, but picks skills by the values of the request's variables.
// If one has no value, checking the plan says so.
func (e Environment) DraftPlan(t Team, roster Roster, request string, input *jsondoc.Value) Plan {
	return e.draftPlan(t, roster, request, input, nil)
}

func (e Environment) draftPlan(t Team, roster Roster, request string, input *jsondoc.Value, chosen []string) Plan {
	preview, _ := e.Preview(Plan{Request: request})

	plan := draftPlan(t, roster, preview.Request, input, chosen)
	plan.Request = strings.TrimSpace(request)
	return plan
}

// Escape returns a plan in which nothing is taken for a variable. It is for what a model or a caller has said.
func (e Environment) Escape(p Plan) Plan {
	if e.variablesFor() == nil {
		return p
	}
	return p.mapContent(variable.Escape, variable.EscapeValue)
}

// expand returns a plan as it is to be sent. Any member may come to see a secret, in another's result, so all of them
// must be approved for it.
func (e Environment) expand(p Plan, roster Roster) (Plan, error) {
	var origins []string
	if p.usesVariables() { // Choosing the targets of a large team takes longer than all else in a turn.
		origins = roster.origins()
	}
	expander := e.variablesFor(origins...).Expander()

	expanded := p.mapContent(expander.Text, expander.Value)
	expanded.secrets = expander.Secrets()
	expanded.approvedOrigins = origins

	return expanded, expander.Err()
}

func (p *Plan) usesVariables() bool {
	isUsed := false
	text := func(written string) string {
		isUsed = isUsed || strings.Contains(written, "{{")
		return written
	}

	p.mapContent(text, func(value *jsondoc.Value) *jsondoc.Value {
		text(value.SortedString())
		return value
	})

	return isUsed
}

// SecretVariables returns the values of those that the run has used, which must not be passed on to anyone else.
func (r *Run) SecretVariables() []string {
	if r.plan == nil {
		return nil
	}
	return r.plan.secrets
}

// mayGoTo reports whether the plan's secrets, if it has any, have been approved for a target.
func (p *Plan) mayGoTo(target client.Target) bool {
	return len(p.secrets) == 0 || slices.Contains(p.approvedOrigins, target.Origin())
}

// inheritSecrets takes over those of the previous turn, whose plan may be nil, since its results may hold them.
// They have been approved only for that turn's origins.
func (p *Plan) inheritSecrets(previous *Plan) {
	if previous == nil {
		return
	}

	p.passwords = distinct(previous.passwords)
	if len(previous.secrets) == 0 {
		return
	}

	if slices.ContainsFunc(previous.secrets, func(s string) bool { return !slices.Contains(p.secrets, s) }) {
		p.approvedOrigins = previous.approvedOrigins
	}
	p.secrets = distinct(slices.Concat(p.secrets, previous.secrets))
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// mapContent returns a copy of the plan with each text and input that may hold variables replaced.
func (p *Plan) mapContent(text func(string) string, value func(*jsondoc.Value) *jsondoc.Value) Plan {
	mapped := *p
	mapped.Request = text(p.Request)
	mapped.Input = value(p.Input)
	mapped.Steps = slices.Clone(p.Steps)

	for i := range mapped.Steps {
		step := &mapped.Steps[i]
		step.Ask = text(step.Ask)
		step.Text = text(step.Text)
		step.FollowUp = text(step.FollowUp)
		step.Input.Value = value(step.Input.Value)
	}

	return mapped
}

// origins returns where messages to the specialists would go. One with no card or no interface is sent nothing.
func (r Roster) origins() []string {
	var origins []string
	for _, s := range r {
		if s.Card == nil {
			continue
		}
		if target, err := client.ChooseTarget(s.Card, s.Preference); err == nil {
			origins = append(origins, target.Origin())
		}
	}

	slices.Sort(origins)
	return slices.Compact(origins)
}
