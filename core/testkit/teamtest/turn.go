package teamtest

import (
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/spec/protocol"
)

// Turn is how an agent answers one message.
type Turn struct {
	// state is the turn's last state, and part is its status message.
	// If state is empty, the task completes with part as its artifact.
	state a2a.TaskState
	part  protocol.Part
	// wait, if it is set, returns a channel that the agent waits on before it answers.
	wait func() <-chan time.Time
}

// Says completes the task with a text.
func Says(text string) Turn {
	return Turn{part: protocol.Part{Content: text}}
}

// GivesData completes the task with JSON data.
func GivesData(data string) Turn {
	return Turn{part: protocol.Part{Kind: protocol.DataPart, Content: data}}
}

// Asks puts the task in the input-required state, with a question.
func Asks(question string) Turn {
	return Turn{state: a2a.TaskStateInputRequired, part: protocol.Part{Content: question}}
}

// Fails fails the task.
func Fails(reason string) Turn {
	return Turn{state: a2a.TaskStateFailed, part: protocol.Part{Content: reason}}
}

// Hangs keeps the task working until it is cancelled.
func Hangs() Turn {
	return Turn{}.WaitingFor(nil) // A nil channel never closes.
}

// Gate keeps tasks working until the test closes it.
type Gate chan time.Time

// WaitingFor delays the answer until a gate is closed.
func (t Turn) WaitingFor(gate Gate) Turn {
	t.wait = func() <-chan time.Time { return gate }
	return t
}

// After delays the answer by a fixed time.
func (t Turn) After(delay time.Duration) Turn {
	t.wait = func() <-chan time.Time { return time.After(delay) }
	return t
}
