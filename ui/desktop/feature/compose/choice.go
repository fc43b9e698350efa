package compose

import (
	"slices"

	"a2adesk/core/spec/card"
	"a2adesk/core/workbench/agents"
)

// choice is a line of the skill picker: a skill with one of its input schemas, or the plain message.
type choice struct {
	card.Skill
	key choiceKey
}

// choiceKey has no id for the plain message, and no media type for a skill's main schema.
type choiceKey struct{ id, mediaType string }

func choicesOf(c *card.Card) (choices []choice) {
	for _, skill := range c.Skills {
		choices = append(choices, choice{skill, choiceKey{id: skill.ID}})
		for _, skill.Input = range skill.OtherInputs {
			choices = append(choices, choice{skill, choiceKey{skill.ID, skill.Input.MediaType}})
		}
	}
	return append(choices, choice{Skill: card.Skill{Name: "No skill: a plain message"}})
}

func (c choice) asksTheSame(other choice) bool {
	sameInput := c.Input == other.Input || c.Input != nil && other.Input != nil && c.Input.Doc.String() == other.Input.Doc.String()
	return c.key == other.key && sameInput && slices.Equal(c.Examples, other.Examples)
}

func keyOf(draft agents.Draft) choiceKey { return choiceKey{draft.SkillID, draft.MediaType} }
