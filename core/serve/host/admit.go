package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/route"
)

// Admit returns the skill that the task is for. If there is none that takes its first message, the task
// is rejected with the reason, and the skill is nil.
//
// A task that names no skill is for the first whose schema its data fits, or else the first that has no
// schema. Those that its words point to come first.
func (t *Turn) Admit(c *card.Card) *card.Skill {
	first := &Turn{Message: t.First()}
	var candidates []*card.Skill
	if id := t.SkillID(); id != "" {
		candidates = append(candidates, c.Skill(id))
		if candidates[0] == nil {
			t.Say(protocol.Rejected, fmt.Sprintf("This agent has no skill %q.", human.Line(id, 80)))
			return nil
		}
	} else {
		for _, pick := range route.Picks(first.Message.Text(), []*card.Card{c}) {
			candidates = append(candidates, pick.Skill)
		}
		for i := range c.Skills {
			candidates = append(candidates, &c.Skills[i])
		}
	}

	data := first.Data()
	mediaType := ""
	if i := slices.IndexFunc(first.Message.Parts, func(p protocol.Part) bool { return p.Kind == protocol.DataPart }); i >= 0 {
		mediaType = first.Message.Parts[i].MediaType
	}

	var lenient *card.Skill
	var refusal string
	for _, skill := range candidates {
		if input := skill.InputOf(mediaType); data == nil || !input.Binding() {
			lenient = cmp.Or(lenient, skill)
		} else if reasons := mismatch(input, data); reasons == "" {
			return skill
		} else {
			refusal = cmp.Or(refusal, "The input does not match the schema of "+human.Line(skill.Name, 80)+". "+reasons)
		}
	}

	if lenient == nil && refusal != "" {
		t.Say(protocol.Rejected, refusal)
		return nil
	}

	return cmp.Or(lenient, new(card.Skill))
}

func mismatch(input *card.Contract, data *jsondoc.Value) string {
	if _, err := input.Schema(); err != nil { // That is the card's fault, not the caller's.
		return ""
	}

	problems, err := input.Validate(data)
	if err != nil {
		return "It could not be checked: " + err.Error()
	}

	reasons := make([]string, len(problems))
	for i, problem := range problems {
		reasons[i] = problem.String()
	}

	return human.Line(strings.Join(reasons, "; "), 2000)
}
