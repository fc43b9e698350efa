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

// NoMatchingSkill is the fault code for a request that no member has a skill for.
const NoMatchingSkill fault.Code = "A2ADESK_ERR_NOBODY_FITS"

// NobodyFits is that fault's message.
const NobodyFits = "No member of the team has a skill that fits this request"

// CannotRun is the message of the fault whose details are a plan's problems.
const CannotRun = "The plan cannot run"

// These bound the details of a fault.
const (
	maxListedProblems = 50
	maxListedMembers  = 20
)

// Deliveries are the deliveries that a step can ask for.
var Deliveries = []run.Delivery{run.Stream, run.Instant, run.Poll, run.Push}

// Check validates a plan against the cards and their schemas. The fault's details list the problems.
func (p *Plan) Check(roster Roster) error {
	if err := limit.CheckTeam(len(roster), len(p.Steps)); err != nil {
		return err
	}
	if len(p.Steps) == 0 && !p.mayBeEmpty {
		return noMatchingSkillFault(roster)
	}

	stepsByID, problems := indexSteps(p.Steps)

	for i := range p.Steps {
		step := &p.Steps[i]
		stepProblems := p.checkRecipient(step, roster)
		stepProblems = append(stepProblems, checkReferences(step, stepsByID, roster)...)
		for _, problem := range stepProblems {
			problems = append(problems, step.ID+": "+problem)
		}
	}

	if ids := findCycle(p.Steps); ids != nil {
		problems = append(problems, "These steps wait for one another in a circle: "+strings.Join(ids, ", "))
	}

	problems = append(problems, p.checkMasks()...)
	problems = append(problems, p.withInputIndex().checkInput(roster)...)

	return cannotRun(problems)
}

// cannotRun returns the fault for a plan's problems, or nil if it has none.
func cannotRun(problems []string) error {
	if len(problems) == 0 {
		return nil
	}

	if len(problems) > maxListedProblems {
		problems = problems[:maxListedProblems]
	}
	return fault.New(fault.Usage, CannotRun).WithHint("Nothing was sent.").WithDetails(problems...)
}

// noMatchingSkillFault lists the members' skills, so that the user can reword the request.
func noMatchingSkillFault(roster Roster) error {
	err := fault.New(NoMatchingSkill, NobodyFits).
		WithHint("Nothing was sent. Use the words of their skills, or add a specialist.")

	if len(roster) > maxListedMembers {
		roster = roster[:maxListedMembers]
	}
	for _, s := range roster {
		err.Details = append(err.Details, s.Name+": "+human.Line(s.describeSkills(), 200))
	}

	return err
}

// describeSkills lists the names of the specialist's skills, or says why its card is missing.
func (s *Specialist) describeSkills() string {
	if s.Card == nil {
		return s.Fault.Message
	}

	var names []string
	for _, skill := range s.Card.Skills {
		names = append(names, skill.Name)
	}
	return strings.Join(names, ", ")
}

// indexSteps returns the steps by id. A step whose id is invalid or repeated is left out, and is a problem.
func indexSteps(steps []Step) (byID map[string]*Step, problems []string) {
	const badID = "%q cannot be an id: each step needs its own, of letters, digits and hyphens"

	byID = map[string]*Step{}
	for i := range steps {
		step := &steps[i]
		if byID[step.ID] != nil || !isValidID(step.ID) {
			problems = append(problems, fmt.Sprintf(badID, step.ID))
			continue
		}
		byID[step.ID] = step
	}

	return byID, problems
}

// checkRecipient checks that a step's member and skill exist, and then what the step sends to them.
func (p *Plan) checkRecipient(step *Step, roster Roster) []string {
	hasAgent := step.Agent != ""
	hasQuestion := step.Ask != ""
	if hasAgent == hasQuestion {
		return []string{"it needs either an agent or a question to ask"}
	}
	if hasQuestion {
		return nil
	}

	s := roster.Find(step.Agent)
	switch {
	case s == nil:
		return []string{describeUnknownMember(step.Agent, roster)}
	case s.Card == nil:
		return nil // This step will fail, and the others can go on.
	case step.Skill != "" && roster.SkillOf(step) == nil:
		return []string{fmt.Sprintf("%s has no skill %q", s.Name, step.Skill)}
	default:
		return p.checkMessage(step, s, roster)
	}
}

func describeUnknownMember(name string, roster Roster) string {
	problem := fmt.Sprintf("the team has no member %q", name)

	// An unnamed member gets its name from its card, so this may be one whose card is missing.
	if failures := roster.fetchFailures(); failures != nil {
		problem += ", unless it is " + failures[0]
	}

	return problem
}

// checkMessage checks the text, delivery, follow-up and input of a step whose member has a card.
func (p *Plan) checkMessage(step *Step, s *Specialist, roster Roster) []string {
	var problems []string
	if p.Request == "" && step.Text == "" {
		problems = append(problems, "there is no request to send")
	}
	if step.Delivery != "" && !s.offers(step.Delivery) {
		problems = append(problems, fmt.Sprintf("%s does not offer the delivery %q", s.Name, step.Delivery))
	}
	if step.FollowUp != "" && step.Late == 0 {
		problems = append(problems, "its follow-up needs a time after which it is late")
	}

	input := roster.inputOf(step)
	fields := fieldsOf(input)
	for _, m := range step.Input.Members() {
		if problem := refusal(input, fields, m.Key, m.Value); problem != "" {
			problems = append(problems, problem)
		}
	}

	return problems
}

// offers reports whether a step can use a delivery with this specialist, which must have a card.
func (s *Specialist) offers(delivery run.Delivery) bool {
	target, _ := client.ChooseTarget(s.Card, s.Preference) // With no usable interface, only its own steps fail.
	return slices.Contains(Deliveries, delivery) && run.Offers(s.Card, target, delivery)
}

// checkReferences checks a step's references to other steps, and the fields that it takes values into.
func checkReferences(step *Step, stepsByID map[string]*Step, roster Roster) []string {
	var problems []string
	references := slices.Sorted(maps.Values(step.Take))

	when, err := parseCondition(step.When)
	if err != nil {
		problems = append(problems, err.Error())
	} else if step.When != "" {
		references = append(references, when.subject)
	}

	for _, id := range step.Needs() {
		if stepsByID[id] == nil {
			problems = append(problems, fmt.Sprintf("there is no step %q to wait for", id))
		}
	}

	for _, reference := range references {
		if problem := checkResultField(reference, stepsByID[reference.StepID()], roster); problem != "" {
			problems = append(problems, problem)
		}
	}

	for _, name := range slices.Sorted(maps.Keys(step.Take)) {
		if problem := checkFieldName(roster.inputOf(step), name, "its input"); problem != "" {
			problems = append(problems, problem)
		}
	}

	return problems
}

// checkResultField returns a problem if a reference names a field that its step's result cannot have, or else "".
// The step is nil if there is none with that id.
func checkResultField(reference Reference, step *Step, roster Roster) string {
	pointer := reference.pointer()
	keys := jsondoc.SplitPointer(pointer)
	if step == nil || len(keys) == 0 || pointer == textPointer || pointer == statePointer {
		return ""
	}

	skill := roster.SkillOf(step)
	if skill == nil || !skill.Output.IsEnforced() || len(skill.OtherOutputs) > 0 {
		return ""
	}

	return checkFieldName(skill.Output, keys[0], "the result of "+step.ID)
}

// checkFieldName returns a problem if a schema lists its fields and the name is not among them, or else "".
// The subject is what the problem calls the data.
func checkFieldName(contract *card.Contract, name, subject string) string {
	names := fieldNames(contract)
	if len(names) == 0 || slices.Contains(names, name) || invitesOtherFields(contract) {
		return ""
	}

	listed := human.Line(strings.Join(names, ", "), 200)
	return fmt.Sprintf("%s has no field %q, only %s", subject, name, listed)
}

// checkInput makes sure that no value of the team's input would be dropped silently.
func (p *Plan) checkInput(roster Roster) []string {
	if p.Input.Len() == 0 {
		return nil
	}

	// Both are by the key of the value.
	acceptedKinds := map[string][]string{}
	refused := map[string][]offer{}

	for i := range p.Steps {
		step := &p.Steps[i]
		for _, o := range p.offers(step, roster) {
			if o.refusal == "" {
				acceptedKinds[o.key] = append(acceptedKinds[o.key], o.kind())
				continue
			}

			o.refusal = step.ID + ": " + o.refusal
			refused[o.key] = append(refused[o.key], o)
		}
	}

	var problems []string
	for _, m := range p.Input.Members() {
		if problem := firstRelevantRefusal(refused[m.Key], acceptedKinds[m.Key]); problem != "" {
			problems = append(problems, problem)
			continue
		}

		isUnused := acceptedKinds[m.Key] == nil
		if isUnused && roster.fetchFailures() == nil && !roster.hasField(m.Key) {
			problems = append(problems, fmt.Sprintf("No member's input has a field %q", m.Key))
		}
	}

	return problems
}

// firstRelevantRefusal returns the first refusal of a value that is a problem, or "". A refusal is harmless
// if the value is accepted elsewhere, and only by fields of other kinds: those share nothing but a name.
func firstRelevantRefusal(refused []offer, acceptedKinds []string) string {
	for _, o := range refused {
		if acceptedKinds == nil || slices.Contains(acceptedKinds, o.kind()) {
			return o.refusal
		}
	}
	return ""
}
