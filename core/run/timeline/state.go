package timeline

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/spec/protocol"
)

// State is how a run stands: its task's state, unless the connection tells another story.
type State string

// The states that are about the connection. Any protocol.State is a State too.
const (
	Sending State = "sending"
	// Reconnecting means that we stopped hearing from a task that was not finished, and Interrupted
	// that we have also stopped trying.
	Reconnecting State = "reconnecting"
	Interrupted  State = "interrupted"
	// Error means that the request was refused, or never arrived.
	Error State = "error"
	// Connected and Disconnected are the states of a console.
	Connected    State = "connected"
	Disconnected State = "disconnected"
)

// The states that only a team and its steps have.
const (
	// Queued waits for earlier steps, and Blocked for one that has gone wrong.
	Queued  State = "queued"
	Blocked State = "blocked"
	Skipped State = "skipped"
	// Partial is a team's answer with a part missing.
	Partial State = "partial"
)

// Task returns the state as a task's.
func (s State) Task() protocol.State { return protocol.State(s) }

// Active reports whether more is expected without the user doing anything.
func (s State) Active() bool {
	task := s.Task()
	return s == Sending || s == Reconnecting || s == Connected || task == protocol.Submitted || task == protocol.Working || task == protocol.Unknown
}

// Settled reports whether the agent has said all that it will until it hears from the user.
func (t *Timeline) Settled() bool {
	state := t.Status.State
	return !t.awaiting && (state.Terminal() || state.Waiting() || t.answered && t.TaskID == "")
}

// StillAsks reports whether all that the agent has said in this turn is that the task waits for the user.
func (t *Timeline) StillAsks() bool {
	return t.awaiting && t.turnEvents > 0 && t.Status.State.Waiting()
}

// SurelyStale reports whether the question on show is known to be the one that was answered, and not
// one that is asked again in the same words.
func (t *Timeline) SurelyStale() bool {
	return t.StillAsks() && !t.guessed && (t.Status.Timestamp != "" || t.Status.Message != nil && t.Status.Message.ID != "")
}

// Continues returns the task that the last message was for, if it existed already.
func (t *Timeline) Continues() string { return t.continues }

// Open reports whether the last turn has no recorded end.
func (t *Timeline) Open() bool { return t.open }

// Pending reports whether the task is worth picking up again if nothing is following it: it was not
// finished, and neither the agent nor the user has said to stop.
func (t *Timeline) Pending() bool {
	return t.TaskID != "" && !t.Settled() && (t.open || t.Fault == nil || t.Fault.Transient())
}

// State says how the run stands. Live is false for a run that nothing is following any more, such
// as one read back after the program was killed.
func (t *Timeline) State(live bool) State {
	switch {
	case t.isConsole:
		return t.consoleState(live)
	case t.Settled() && t.Status.State == "":
		return State(protocol.Completed)
	case t.Settled():
		return State(t.Status.State)
	case live && t.lost:
		return Reconnecting
	case live && (t.awaiting || t.Entries == 0):
		return Sending
	case live && t.Status.State == "":
		return State(protocol.Working)
	case live, !t.open && !t.lost && t.Fault == nil && t.Status.State != "": // The second was not meant to be waited for.
		return State(t.Status.State)
	case t.TaskID == "" && !t.awaiting && !t.open && t.Fault != nil && t.Fault.Code != fault.Interrupted && t.Fault.Code != fault.Stopped:
		return Error
	}

	return Interrupted
}

func (t *Timeline) consoleState(live bool) State {
	opened := len(t.exchanges.all) > 0 && t.exchanges.all[0].Status == 101
	switch {
	case live && opened:
		return Connected
	case live:
		return Sending
	case t.Fault != nil && !opened:
		return Error
	case t.Fault != nil:
		return Interrupted
	}

	return Disconnected
}
