package timeline

import (
	"net/http"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/protocol"
)

// State is the state of a run. It is the task's state, unless the connection's state overrides that.
type State string

// The states of the connection. Every protocol.State is a State too.
const (
	Sending State = "sending"
	// Reconnecting means that we lost contact with an unfinished task, and are trying again.
	Reconnecting State = "reconnecting"
	// Interrupted means that we lost contact with an unfinished task, and have stopped trying.
	Interrupted State = "interrupted"
	// Error means that the request was refused, or never arrived.
	Error State = "error"
	// Connected and Disconnected are the states of a console.
	Connected    State = "connected"
	Disconnected State = "disconnected"
)

// The states that only a team and its steps have.
const (
	// Queued is a step that waits for earlier steps.
	Queued State = "queued"
	// Blocked is a step that waits for one that has gone wrong.
	Blocked State = "blocked"
	Skipped State = "skipped"
	// Partial is a team's answer with a part missing.
	Partial State = "partial"
)

// Task converts the state to a task's state.
func (s State) Task() protocol.State { return protocol.State(s) }

// Active reports whether more events are expected without the user doing anything.
func (s State) Active() bool {
	if s == Sending || s == Reconnecting || s == Connected {
		return true
	}

	task := s.Task()
	return task == protocol.Submitted || task == protocol.Working || task == protocol.Unknown
}

// Settled reports whether the agent will send nothing more until the user does.
func (t *Timeline) Settled() bool { return !t.awaitsStreamEnd && t.isSettledByLastEvent() }

// SettlesOnClose reports whether the agent has replied with messages, and is done as soon as it closes their stream.
func (t *Timeline) SettlesOnClose() bool { return t.awaitsStreamEnd && t.isSettledByLastEvent() }

// ReportedError returns the error that a framework has reported for a task that is still at work, or "".
// It also reports whether the agent has said that no event will follow.
func (t *Timeline) ReportedError() (message string, isFinal bool) {
	if t.awaitingAgent || t.Status.State.IsSettled() {
		return "", false
	}

	return t.Brief().Failure, t.saidFinal
}

func (t *Timeline) isSettledByLastEvent() bool {
	if t.awaitingAgent {
		return false
	}

	state := t.Status.State
	repliedWithoutTask := t.repliedWithMessage && t.TaskID == ""
	return state.IsTerminal() || state.IsWaiting() || repliedWithoutTask
}

// StillWaitsForUser reports whether the agent's only response in this turn is that the task still waits for the user.
func (t *Timeline) StillWaitsForUser() bool {
	return t.awaitingAgent && t.turnEvents > 0 && t.Status.State.IsWaiting()
}

// QuestionKnownStale reports whether the current question is known to be the one that was answered, rather
// than a new one in the same words.
func (t *Timeline) QuestionKnownStale() bool {
	message := t.Status.Message
	hasMessageID := message != nil && message.ID != ""
	identifiable := t.Status.Timestamp != "" || hasMessageID
	return t.StillWaitsForUser() && !t.questionGuessed && identifiable
}

// ContinuedTaskID returns the id of the existing task that the last message was sent to, or "".
func (t *Timeline) ContinuedTaskID() string { return t.continuedTaskID }

// TurnOpen reports whether the last turn has no recorded end.
func (t *Timeline) TurnOpen() bool { return t.turnOpen }

// Pending reports whether the task should be resumed if nothing is following it: it is unfinished,
// and neither the agent nor the user has said to stop.
func (t *Timeline) Pending() bool {
	resumable := t.turnOpen || t.Fault == nil || t.Fault.Transient()
	return t.TaskID != "" && !t.Settled() && resumable
}

// State returns the state of the run. Live is false if nothing is following the run any more, as
// when it is read back after the program was killed.
func (t *Timeline) State(live bool) State {
	switch {
	case t.isConsole:
		return t.consoleState(live)
	case t.Settled():
		return t.taskStateOr(protocol.Completed)
	case live:
		return t.liveState()
	default:
		return t.unfollowedState()
	}
}

// taskStateOr returns the task's state, or a fallback if the agent has reported none.
func (t *Timeline) taskStateOr(fallback protocol.State) State {
	if t.Status.State == "" {
		return State(fallback)
	}
	return State(t.Status.State)
}

// liveState is the state of an unsettled run that is being followed.
func (t *Timeline) liveState() State {
	switch {
	case t.inGap:
		return Reconnecting
	case t.awaitingAgent || t.Entries == 0:
		return Sending
	case t.awaitsStreamEnd:
		return State(protocol.Working)
	default:
		return t.taskStateOr(protocol.Working)
	}
}

// unfollowedState is the state of an unsettled run that nothing is following.
func (t *Timeline) unfollowedState() State {
	if t.turnOpen {
		return Interrupted
	}

	if t.HasNoTask() && t.isTapped() {
		return t.loneCallState()
	}

	if t.Fault != nil && t.Fault.Code == fault.AgentFailed {
		return State(protocol.Failed)
	}

	// A turn that closed cleanly before the task settled was not meant to wait for it.
	closedCleanly := !t.inGap && t.Fault == nil
	if closedCleanly && t.Status.State != "" {
		return State(t.Status.State)
	}

	failed := t.Fault != nil && t.Fault.Code != fault.Interrupted && t.Fault.Code != fault.Stopped
	if failed && t.TaskID == "" && !t.awaitingAgent {
		return Error
	}

	return Interrupted
}

func (t *Timeline) consoleState(live bool) State {
	all := t.exchanges.all
	opened := len(all) > 0 && all[0].Status == http.StatusSwitchingProtocols

	switch {
	case live && opened:
		return Connected
	case live:
		return Sending
	case t.Fault != nil && !opened:
		return Error
	case t.Fault != nil:
		return Interrupted
	default:
		return Disconnected
	}
}
