package host

import (
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/route"
)

// SelectSkill returns the skill that the task is for. If no skill accepts the task's first message, it rejects the
// task with the reason and returns nil.
//
// A task that names no skill gets the first skill whose schema its data matches, or else the first that has no
// schema. Skills that match the message's text are tried first.
func (t *Turn) SelectSkill(c *card.Card) *card.Skill {
	first := t.FirstMessage()

	var candidates []*card.Skill
	if id := t.SkillID(); id != "" {
		skill := c.Skill(id)
		if skill == nil {
			t.SendStatusText(protocol.Rejected, fmt.Sprintf("This agent has no skill %q.", human.Line(id, 80)))
			return nil
		}
		candidates = []*card.Skill{skill}
	} else {
		candidates = rankSkills(c, first.Text())
	}

	skill, refusal := matchSkill(candidates, first)
	if skill == nil {
		t.SendStatusText(protocol.Rejected, refusal)
	}
	return skill
}

// rankSkills returns the skills that match a text, followed by all the card's skills.
func rankSkills(c *card.Card, text string) []*card.Skill {
	var skills []*card.Skill
	for _, pick := range route.PickSkills(text, []*card.Card{c}) {
		skills = append(skills, pick.Skill)
	}
	for i := range c.Skills {
		skills = append(skills, &c.Skills[i])
	}
	return skills
}

// matchSkill returns the candidate that accepts a message, or else why the first one does not. With no
// candidates it returns an empty skill.
func matchSkill(candidates []*card.Skill, message *protocol.Message) (match *card.Skill, refusal string) {
	data := DataOf(message)
	mediaType := dataMediaType(message)

	var fallback *card.Skill
	for _, skill := range candidates {
		input := skill.InputFor(mediaType)
		if data == nil || !input.IsEnforced() {
			if fallback == nil {
				fallback = skill
			}
			continue
		}

		mismatch := describeMismatch(input, data)
		if mismatch == "" {
			return skill, ""
		}
		if refusal == "" {
			refusal = "The input does not match the schema of " + human.Line(skill.Name, 80) + ". " + mismatch
		}
	}

	if fallback != nil {
		return fallback, ""
	}
	if refusal != "" {
		return nil, refusal
	}
	return new(card.Skill), ""
}

// dataMediaType returns the media type of a message's first data part.
func dataMediaType(message *protocol.Message) string {
	for _, part := range message.Parts {
		if part.Kind == protocol.DataPart {
			return part.MediaType
		}
	}
	return ""
}

// describeMismatch says why data does not match a skill's input, or returns "" if it does.
func describeMismatch(input *card.Contract, data *jsondoc.Value) string {
	if _, err := input.Schema(); err != nil {
		return "" // A broken schema is the card's mistake, not the caller's.
	}

	problems, err := input.ValidateInput(data)
	if err != nil {
		return "It could not be checked: " + err.Error()
	}

	reasons := make([]string, len(problems))
	for i, problem := range problems {
		reasons[i] = problem.String()
	}
	return human.Line(strings.Join(reasons, "; "), 2000)
}
