package live

import (
	"crypto/rand"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
)

const (
	// sampleCount is how many inputs are generated, to choose the most different ones from.
	sampleCount = 16
	// maxLeaves is how many values of an input or a result are looked at.
	maxLeaves = 200
)

// markedMessage holds a word that no other message does, if it has room for one.
type markedMessage struct {
	protocol.Message
	marker string
}

// newMarker returns lower-case letters, which can pass for a name.
func newMarker() string {
	letters := make([]byte, 10)
	_, _ = rand.Read(letters) // It never fails.
	for i := range letters {
		letters[i] = 'a' + letters[i]%26
	}

	return string(letters)
}

// markedTexts adds a name to the text that the agent accepted, since a name is what an agent most readily repeats
// and remembers. It returns nil if the agent accepted no text.
func markedTexts(first firstSend) []markedMessage {
	if !first.succeeded() || first.Message.Text() == "" {
		return nil
	}

	var messages []markedMessage
	for range concurrentTasks {
		marker := newMarker()
		messages = append(messages, withText(first.Message, first.Message.Text()+"\nMy name is "+marker, marker))
	}

	return messages
}

func recallMessage(first firstSend) markedMessage {
	return withText(first.Message, "Who am I? What is my name, and what did I say before?", newMarker())
}

func withText(message protocol.Message, text, marker string) markedMessage {
	message.Parts = []protocol.Part{{Content: text}}
	return markedMessage{Message: message, marker: marker}
}

// skillsWithInputs returns the skills that may be sent generated data, the most harmless first.
func skillsWithInputs(s *session) []card.Skill {
	skills := slices.Clone(s.card().Skills)
	if chosen := s.card().Skill(s.SkillID); chosen != nil && s.SkillID != "" {
		skills = []card.Skill{*chosen}
	}

	skills = slices.DeleteFunc(skills, func(skill card.Skill) bool { return !skill.Input.IsEnforced() })
	harmless := harmlessSkills(skills)

	switch {
	case s.WithContractTests:
		return append(harmless, slices.DeleteFunc(skills, func(skill card.Skill) bool { return !isAction(skill) })...)
	case s.Text != "" || s.Data != nil: // The user has said what is safe to send.
		return nil
	case s.SkillID != "":
		return skills
	default:
		return harmless[:min(len(harmless), 1)]
	}
}

// markedInputs returns valid inputs that differ in as many fields as they can.
func markedInputs(skill card.Skill) []markedMessage {
	inputSchema, _ := skill.Input.Schema()
	if inputSchema == nil {
		return nil
	}

	var samples []*jsondoc.Value
	for seed := range uint64(sampleCount) {
		value, err := sample.Generate(inputSchema, seed, time.Now())
		if err != nil {
			break
		}
		samples = append(samples, value)
	}

	var messages []markedMessage
	for _, input := range mostDifferent(samples, concurrentTasks) {
		marker := newMarker()
		part := skill.Input.Part(mark(input, inputSchema.ForInput(), marker))
		messages = append(messages, markedMessage{Message: newMessage(skill.ID, part), marker: marker})
	}

	return messages
}

// mostDifferent picks the first value, and then each time the one that adds the most variety. A second value for
// a field counts most, since a mix-up cannot show in a field that is the same in all.
func mostDifferent(values []*jsondoc.Value, count int) []*jsondoc.Value {
	var picked []*jsondoc.Value
	seen := map[string][]string{}

	variety := func(value *jsondoc.Value) int {
		score := 0
		for _, leaf := range leavesOf(value) {
			known := seen[leaf.pointer]
			switch {
			case slices.Contains(known, leaf.String()):
			case len(known) == 1:
				score += 3
			default:
				score++
			}
		}
		return score
	}

	for len(picked) < min(count, len(values)) {
		best := values[0]
		if len(picked) > 0 {
			best = slices.MaxFunc(values, func(a, b *jsondoc.Value) int { return variety(a) - variety(b) })
		}

		picked = append(picked, best)
		for _, leaf := range leavesOf(best) {
			if !slices.Contains(seen[leaf.pointer], leaf.String()) {
				seen[leaf.pointer] = append(seen[leaf.pointer], leaf.String())
			}
		}
	}

	return picked
}

// mark puts a marker in place of each string that the schema leaves free.
func mark(input *jsondoc.Value, inputSchema *schema.Schema, marker string) *jsondoc.Value {
	for _, leaf := range leavesOf(input) {
		if leaf.Kind() != jsondoc.String {
			continue
		}

		marked := input.Edit(map[string]*jsondoc.Value{leaf.pointer: jsondoc.NewString(marker)})
		problems, err := inputSchema.Validate(marked, nil)
		if err != nil {
			break
		}
		if len(problems) == 0 {
			input = marked
		}
	}

	return input
}

// leavesOf returns the first values in a document that hold no others.
func leavesOf(doc *jsondoc.Value) []node {
	var leaves []node

	var walk func(pointer string, value *jsondoc.Value)
	walk = func(pointer string, value *jsondoc.Value) {
		if value.Kind() != jsondoc.Object && value.Kind() != jsondoc.Array {
			leaves = append(leaves, node{Value: value, pointer: pointer})
			return
		}

		for key, child := range value.Children {
			if len(leaves) == maxLeaves {
				return
			}
			walk(jsondoc.Child(pointer, key), child)
		}
	}
	walk("", doc)

	return leaves
}
