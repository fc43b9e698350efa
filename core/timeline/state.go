package timeline

import "a2adesk/core/protocol"

// State is how a run stands: its task's state, unless the connection tells another story.
type State string

// The states that are about the connection. Any protocol.State is a State too.
const (
	Sending State = "sending"
	// Interrupted means that we stopped hearing from a task that was not finished.
	Interrupted State = "interrupted"
	// Error means that the request was refused, or never arrived.
	Error State = "error"
)

// Task returns the state as a task's.
func (s State) Task() protocol.State { return protocol.State(s) }

// Active reports whether more is expected without the user doing anything.
func (s State) Active() bool {
	return s == Sending || s.Task() == protocol.Submitted || s.Task() == protocol.Working || s.Task() == protocol.Unknown
}
