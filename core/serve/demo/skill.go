package demo

import (
	"slices"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// skill is one thing that a demo agent does.
type skill struct {
	id    string
	input *card.Contract
	slots slots
	// scope is what a caller must hold for the work to begin.
	scope string
	// cue is a word that picks this skill when a message names none.
	cue string
	// assume fills in what the skill would rather not ask for.
	assume func(input *jsondoc.Value, prose string) *jsondoc.Value
	// stages come before the work of a long task, which outlives the server and can be asked after.
	stages []stage
	// work carries out a task whose input is complete and valid. A skill has either that, or reply,
	// which answers at once with a message.
	work  func(t *task)
	reply func(text string) string
}

func (k skill) isLong() bool { return len(k.stages) > 0 }

// gather reads the input. Within a message, data overrides labelled lines, and both override the prose.
func (k skill) gather(said []*a2a.Message, now time.Time) *jsondoc.Value {
	input := jsondoc.NewObject()
	for i, message := range said {
		prose, labelled := splitLabelled(textOf(message), k.input)
		input = k.slots.fill(input, prose, i > 0, now)
		for _, m := range slices.Concat(labelled.Members(), dataOf(message).Members()) {
			input = input.With(m.Key, m.Value)
		}

		if k.assume != nil {
			input = k.assume(input, prose)
		}
	}

	return input
}
