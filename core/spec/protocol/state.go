package protocol

import "strings"

// State is a task's state, in the spelling of 0.3.
type State string

// The states of a task.
const (
	Submitted     State = "submitted"
	Working       State = "working"
	InputRequired State = "input-required"
	AuthRequired  State = "auth-required"
	Completed     State = "completed"
	Failed        State = "failed"
	Canceled      State = "canceled"
	Rejected      State = "rejected"
	Unknown       State = "unknown"
)

// States lists the states that a task can be in.
var States = []State{Submitted, Working, InputRequired, AuthRequired, Completed, Failed, Canceled, Rejected}

const statePrefix = "TASK_STATE_"

var protoNames = map[State]string{
	Submitted:     statePrefix + "SUBMITTED",
	Working:       statePrefix + "WORKING",
	InputRequired: statePrefix + "INPUT_REQUIRED",
	AuthRequired:  statePrefix + "AUTH_REQUIRED",
	Completed:     statePrefix + "COMPLETED",
	Failed:        statePrefix + "FAILED",
	Canceled:      statePrefix + "CANCELED",
	Rejected:      statePrefix + "REJECTED",
	Unknown:       statePrefix + "UNSPECIFIED",
}

var stateSpellings = func() map[string]State {
	spellings := map[string]State{"cancelled": Canceled}
	for state, name := range protoNames {
		spellings[name] = state
		spellings[string(state)] = state
	}
	return spellings
}()

// ParseState reads a state in any version's spelling and any case.
func ParseState(text string) (State, bool) {
	if state, ok := stateSpellings[text]; ok {
		return state, true
	}

	name := strings.TrimPrefix(strings.ToUpper(text), statePrefix)
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	if state, ok := stateSpellings[name]; ok {
		return state, true
	}
	return Unknown, false
}

// ProtoName returns the state in the spelling of 1.0.
func (s State) ProtoName() string { return protoNames[s] }

// IsTerminal reports whether the task is over.
func (s State) IsTerminal() bool {
	return s == Completed || s == Failed || s == Canceled || s == Rejected
}

// IsWaiting reports whether the task needs something from the user.
func (s State) IsWaiting() bool { return s == InputRequired || s == AuthRequired }

// IsSettled reports whether the task produces nothing more until the user acts.
func (s State) IsSettled() bool { return s.IsTerminal() || s.IsWaiting() }
