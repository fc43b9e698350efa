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

// choiceKey identifies a choice across versions of a card.
type choiceKey struct {
	// skillID is empty for the plain message.
	skillID string
	// mediaType is empty for a skill's main schema.
	mediaType string
}

func keyOf(draft agents.Draft) choiceKey {
	return choiceKey{skillID: draft.SkillID, mediaType: draft.MediaType}
}

// choicesOf lists each skill's main schema and then its others. The plain message comes last.
func choicesOf(c *card.Card) []choice {
	var choices []choice
	for _, skill := range c.Skills {
		choices = append(choices, choice{Skill: skill, key: choiceKey{skillID: skill.ID}})

		for _, input := range skill.OtherInputs {
			other := choice{Skill: skill, key: choiceKey{skillID: skill.ID, mediaType: input.MediaType}}
			other.Input = input
			choices = append(choices, other)
		}
	}

	plainMessage := choice{Skill: card.Skill{Name: "No skill: a plain message"}}

	return append(choices, plainMessage)
}

// findChoice returns the index of the choice with a key, or else of the same skill's main schema.
// It returns -1 if there is no such skill.
func findChoice(choices []choice, key choiceKey) int {
	exact := slices.IndexFunc(choices, func(c choice) bool { return c.key == key })
	if exact >= 0 {
		return exact
	}

	return slices.IndexFunc(choices, func(c choice) bool { return c.key.skillID == key.skillID })
}

// findChoiceOrFirst is findChoice, but falls back on the first choice.
func findChoiceOrFirst(choices []choice, key choiceKey) int {
	if index := findChoice(choices, key); index >= 0 {
		return index
	}

	return 0
}

func (c choice) label() string {
	if c.key.mediaType == "" {
		return c.Name
	}

	return c.Name + " · " + c.key.mediaType
}

// canShareEditor reports whether an editor that was made for the other choice also fits this one.
func (c choice) canShareEditor(other choice) bool {
	return c.key == other.key && isSameSchema(c.Input, other.Input) && slices.Equal(c.Examples, other.Examples)
}

func isSameSchema(a, b *card.Contract) bool {
	if a == b {
		return true
	}

	return a != nil && b != nil && a.Doc.String() == b.Doc.String()
}
