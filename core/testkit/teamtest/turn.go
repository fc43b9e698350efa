package teamtest

import (
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/spec/protocol"
)

// Turn is how an agent answers one message.
type Turn struct {
	// state is the turn's last state, and parts are its status message.
	// If state is empty, the task completes with parts as its artifact.
	state a2a.TaskState
	parts []protocol.Part
	// decide, if it is set, gives the state and the parts for a message.
	decide func(*protocol.Message) Turn
	// wait, if it is set, returns a channel that the agent waits on before it answers.
	wait func() <-chan time.Time
}

// Gives completes the task with an artifact.
func Gives(parts ...protocol.Part) Turn {
	return Turn{parts: parts}
}

// Decides answers as a function says. The message that it gets always has its context's id.
func Decides(decide func(*protocol.Message) Turn) Turn {
	return Turn{decide: decide}
}

// Rejects rejects the task.
func Rejects(reason string) Turn {
	return Turn{state: a2a.TaskStateRejected, parts: []protocol.Part{{Content: reason}}}
}

// Says completes the task with a text.
func Says(text string) Turn {
	return Gives(protocol.Part{Content: text})
}

// GivesData completes the task with JSON data.
func GivesData(data string) Turn {
	return Gives(protocol.Part{Kind: protocol.DataPart, Content: data})
}

// Asks puts the task in the input-required state, with a question.
func Asks(question string) Turn {
	return Turn{state: a2a.TaskStateInputRequired, parts: []protocol.Part{{Content: question}}}
}

// Fails fails the task.
func Fails(reason string) Turn {
	return Turn{state: a2a.TaskStateFailed, parts: []protocol.Part{{Content: reason}}}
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
