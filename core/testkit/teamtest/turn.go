package teamtest

import (
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/spec/protocol"
)

// Turn is how an agent answers one message.
type Turn struct {
	// state is empty for a task that completes, with the part as its artifact.
	state a2a.TaskState
	part  protocol.Part
	wait  func() <-chan time.Time
}

// Says completes the task with a text.
func Says(text string) Turn { return Turn{part: protocol.Part{Content: text}} }

// Gives completes the task with JSON data.
func Gives(data string) Turn {
	return Turn{part: protocol.Part{Kind: protocol.DataPart, Content: data}}
}

// Asks waits for an answer.
func Asks(question string) Turn {
	return Turn{state: a2a.TaskStateInputRequired, part: protocol.Part{Content: question}}
}

// Fails fails the task.
func Fails(why string) Turn {
	return Turn{state: a2a.TaskStateFailed, part: protocol.Part{Content: why}}
}

// Hangs works until it is cancelled.
func Hangs() Turn { return Turn{}.Behind(nil) }

// Gate holds agents at their work until it is closed.
type Gate chan time.Time

// Behind has the agent work until a gate lets it go.
func (t Turn) Behind(gate Gate) Turn {
	t.wait = func() <-chan time.Time { return gate }
	return t
}

// After has the agent work for a time.
func (t Turn) After(length time.Duration) Turn {
	t.wait = func() <-chan time.Time { return time.After(length) }
	return t
}
