package team

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
)

// Check holds a plan against the cards and their schemas. Its fault lists all that is wrong.
func (p *Plan) Check(roster Roster) error {
	if err := limit.CheckTeam(len(roster), len(p.Steps)); err != nil {
		return err
	}
	if len(p.Steps) == 0 {
		return nobodyFits(roster)
	}

	var problems []string
	ids := map[string]*Step{}
	for i := range p.Steps {
		if step := &p.Steps[i]; ids[step.ID] != nil || notInID.MatchString(strings.ReplaceAll(step.ID, "-", "")) {
			problems = append(problems, fmt.Sprintf("%q cannot be an id: each step needs its own, of letters, digits and hyphens", step.ID))
		} else {
			ids[step.ID] = step
		}
	}

	for i := range p.Steps {
		for _, problem := range slices.Concat(p.checkWho(&p.Steps[i], roster), checkLinks(&p.Steps[i], ids, roster)) {
			problems = append(problems, p.Steps[i].ID+": "+problem)
		}
	}

	if ids := circle(p.Steps); ids != nil {
		problems = append(problems, "These steps wait for one another in a circle: "+strings.Join(ids, ", "))
	}

	problems = append(problems, p.checkInput(roster)...)
	if len(problems) > 0 {
		return fault.New(fault.Usage, "The plan cannot run").WithHint("Nothing was sent.").WithDetails(problems[:min(len(problems), 50)]...)
	}

	return nil
}

func nobodyFits(roster Roster) error {
	why := fault.New(NobodyFits, "No member of the team has a skill that fits this request").WithHint("Nothing was sent. Use the words of their skills, or add a specialist.")
	for _, s := range roster[:min(len(roster), 20)] {
		var names []string
		if s.Card == nil {
			names = []string{s.Fault.Message}
		} else {
			for _, skill := range s.Card.Skills {
				names = append(names, skill.Name)
			}
		}

		why.Details = append(why.Details, s.Name+": "+human.Line(strings.Join(names, ", "), 200))
	}

	return why
}

// checkWho checks whom a step goes to, and what it gives them.
func (p *Plan) checkWho(step *Step, roster Roster) (problems []string) {
	s := roster.Find(step.Agent)
	switch {
	case (step.Agent == "") == (step.Ask == ""):
		return []string{"it needs either an agent or a question to ask"}
	case step.Ask != "":
		return nil
	case s == nil:
		problem := fmt.Sprintf("the team has no member %q", step.Agent)
		if absent := roster.absences(); absent != nil { // A member with no name of its own has the one on its card.
			problem += ", unless it is " + absent[0]
		}
		return []string{problem}
	case s.Card == nil: // It will fail, and the others can go on.
		return nil
	case step.Skill != "" && roster.SkillOf(step) == nil:
		return []string{fmt.Sprintf("%s has no skill %q", s.Name, step.Skill)}
	case p.Request == "" && step.Text == "":
		problems = append(problems, "there is no request to send")
	}

	target, _ := client.Choose(s.Card, s.Preference) // A step with no endpoint fails alone.
	if step.Delivery != "" && (!slices.Contains(Deliveries, step.Delivery) || !run.Offers(s.Card, target, step.Delivery)) {
		problems = append(problems, fmt.Sprintf("%s does not offer the delivery %q", s.Name, step.Delivery))
	}
	if step.FollowUp != "" && step.Late == 0 {
		problems = append(problems, "its follow-up needs a time after which it is late")
	}

	input := roster.inputOf(step)
	fields := fieldsOf(input)
	for _, m := range step.Input.Members() {
		if why := refusal(input, fields, m.Key, m.Value); why != "" {
			problems = append(problems, why)
		}
	}

	return problems
}

// Deliveries are those that a step can ask for.
var Deliveries = []run.Delivery{run.Stream, run.Instant, run.Poll, run.Push}

// checkLinks checks a step's references to others. Where a schema lists fields, a name must be among them.
func checkLinks(step *Step, ids map[string]*Step, roster Roster) (problems []string) {
	references := slices.Sorted(maps.Values(step.Take))
	if when, err := parseCondition(step.When); err != nil {
		problems = append(problems, err.Error())
	} else if step.When != "" {
		references = append(references, when.subject)
	}

	for _, id := range step.Needs() {
		if ids[id] == nil {
			problems = append(problems, fmt.Sprintf("there is no step %q to wait for", id))
		}
	}

	for _, reference := range references {
		keys := jsondoc.Keys(reference.pointer())
		if earlier := ids[reference.Step()]; earlier != nil && len(keys) > 0 && reference.pointer() != textPointer && reference.pointer() != statePointer {
			if skill := roster.SkillOf(earlier); skill != nil && skill.Output.Binding() && len(skill.OtherOutputs) == 0 {
				problems = append(problems, unlisted(skill.Output, keys[0], "the result of "+earlier.ID)...)
			}
		}
	}

	for _, name := range slices.Sorted(maps.Keys(step.Take)) {
		problems = append(problems, unlisted(roster.inputOf(step), name, "its input")...)
	}

	return problems
}

// unlisted words the problem if a schema names its fields, and this is not one of them.
func unlisted(contract *card.Contract, name, where string) []string {
	var names []string
	for _, f := range fieldsOf(contract) {
		names = append(names, f.Name)
	}

	if len(names) == 0 || slices.Contains(names, name) || invitesOtherFields(contract) {
		return nil
	}

	return []string{fmt.Sprintf("%s has no field %q, only %s", where, name, human.Line(strings.Join(names, ", "), 200))}
}

// checkInput makes sure that no value of the team's input would be dropped unseen. A field may pass
// one over only if it is of another kind than the field that takes it, and so shares no more than its name.
func (p *Plan) checkInput(roster Roster) (problems []string) {
	if p.Input.Len() == 0 {
		return nil
	}

	takers := map[string][]string{}
	refused := map[string][]offer{}
	for i := range p.Steps {
		for _, o := range p.offers(&p.Steps[i], roster) {
			if o.refusal == "" {
				takers[o.key] = append(takers[o.key], o.kind())
			} else {
				o.refusal = p.Steps[i].ID + ": " + o.refusal
				refused[o.key] = append(refused[o.key], o)
			}
		}
	}

	for _, m := range p.Input.Members() {
		if i := slices.IndexFunc(refused[m.Key], func(o offer) bool { return takers[m.Key] == nil || slices.Contains(takers[m.Key], o.kind()) }); i >= 0 {
			problems = append(problems, refused[m.Key][i].refusal)
		} else if takers[m.Key] == nil && roster.absences() == nil && !roster.hasField(m.Key) {
			problems = append(problems, fmt.Sprintf("No member's input has a field %q", m.Key))
		}
	}

	return problems
}
