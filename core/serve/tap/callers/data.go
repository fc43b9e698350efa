package callers

import (
	"cmp"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// maxProblems bounds the findings about one message's data.
const maxProblems = 10

// checkData judges a message's data against its skill. If that is nil, every skill must refuse the data.
func (v *verdict) checkData(skill *card.Skill) {
	data := v.request.DataParts()
	if data == nil {
		return
	}

	var problems []schema.Problem
	subject := "The caller's data breaks the input schema of "

	if skill != nil {
		problems = problemsOf(skill, data)
	} else {
		skill, problems = nearestSkill(v.Agent.Card, data)
		subject = "The caller's data fits no skill, and comes nearest to "
	}

	for _, problem := range problems[:min(len(problems), maxProblems)] {
		name := human.Line(cmp.Or(skill.Name, skill.ID), 80)
		v.report(ruleInputSchema, problem.Pointer, "%s%s: %s", subject, name, problem)
	}
}

// problemsOf returns the problems of the part that has the fewest, since the others may be attachments.
// It returns nil if the data cannot be judged: a broken schema is not the caller's flaw.
func problemsOf(skill *card.Skill, data []protocol.Part) (fewest []schema.Problem) {
	for _, part := range data {
		input := skill.InputFor(part.MediaType)
		if !input.IsEnforced() {
			return nil
		}

		value, err := jsondoc.Parse(part.Content)
		if err != nil {
			return nil
		}

		problems, err := input.ValidateInput(value)
		if err != nil || len(problems) == 0 {
			return nil
		}

		if fewest == nil || len(problems) < len(fewest) {
			fewest = problems
		}
	}

	return fewest
}

// nearestSkill returns the skill under which some data has the fewest problems, or nil if any skill may take it.
func nearestSkill(c *card.Card, data []protocol.Part) (nearest *card.Skill, fewest []schema.Problem) {
	if c.Extended {
		return nil, nil
	}

	for i := range c.Skills {
		problems := problemsOf(&c.Skills[i], data)
		if problems == nil {
			return nil, nil
		}

		if nearest == nil || len(problems) < len(fewest) {
			nearest = &c.Skills[i]
			fewest = problems
		}
	}

	return nearest, fewest
}
