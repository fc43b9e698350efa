package demo

import (
	"slices"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// skill is one thing that a demo agent does. It has one of work, specialist and reply.
type skill struct {
	id    string
	input *card.Contract
	slots slots
	// scope is the OAuth scope that a caller needs before the work can begin.
	scope string
	// keyword selects this skill if it appears in a message that names no skill.
	keyword string
	// infer fills in fields from the prose, so that the skill need not ask for them.
	infer func(input *jsondoc.Value, prose string) *jsondoc.Value
	// stages come before the work of a long-running task. Such a task survives a restart of the server,
	// and a later message can ask for its progress.
	stages []stage
	// work carries out a task whose input is complete and valid.
	work func(t *task)
	// specialist reads its own input, in the light of what the context has settled.
	specialist *specialist
	// reply answers at once with a message, and starts no task.
	reply func(text string) string
}

func (s skill) isLongRunning() bool {
	return len(s.stages) > 0
}

// readInput builds the input from the user's messages. Within a message, data overrides labelled lines,
// and both override the prose.
func (s skill) readInput(messages []*a2a.Message, now time.Time) *jsondoc.Value {
	input := jsondoc.NewObject()

	for i, message := range messages {
		isAnswer := i > 0
		prose, labelled := splitLabelled(textOf(message), s.input)
		input = s.slots.fill(input, prose, isAnswer, now)

		for _, field := range slices.Concat(labelled.Members(), dataOf(message).Members()) {
			input = input.With(field.Key, field.Value)
		}

		if s.infer != nil {
			input = s.infer(input, prose)
		}
	}

	return input
}
