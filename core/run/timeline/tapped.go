package timeline

// A tap records calls that we did not make. They may overlap in any way, and use any of the agent's interfaces.

import (
	"cmp"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

// Answered is the state of a tapped call that was answered, but tells nothing of any task, such as a ListTasks.
const Answered State = "answered"

// Role says what an entry counts for. Its number is stored, so the order must not change.
type Role uint8

// The roles.
const (
	// Ordinary counts for the task and for the traffic.
	Ordinary Role = iota
	// Aside counts only for the traffic. It repeats what another call brings, or is not about the task's state.
	Aside
	// Copy counts only for the task. It repeats a frame that was set aside, and has turned out to be needed.
	Copy
)

// TapMarks are what a tap says of an entry. They are zero for an entry of our own, and for most of a tap's.
type TapMarks struct {
	// Lane tells apart the exchanges of one operation that overlap in time.
	Lane uint16 `json:"lane,omitempty"`
	// Framing is one more than the entry's protocol.Framing, if that is not the run's.
	Framing uint8 `json:"framing,omitempty"`
	Role    Role  `json:"role,omitempty"`
	// IsStaged is set if the tap made up the answer, or cut it, so that the agent is not to blame for it.
	IsStaged bool `json:"staged,omitempty"`
}

// IsValid reports whether each of the marks has a meaning.
func (m TapMarks) IsValid() bool {
	return m.Role <= Copy && m.Framing <= uint8(protocol.SiteReplies)+1
}

// These rules mark what the tap did to a call. They are no flaws of the agent.
var (
	RuleInjected = finding.Rule{ID: "tap-injected", Severity: finding.Info}
	RuleMocked   = finding.Rule{ID: "tap-mocked", Severity: finding.Info}
)

// decodeMarked is Decode for an entry that has marks.
func decodeMarked(decoder *protocol.Decoder, entry Entry) protocol.Event {
	marks := entry.Tap
	entry.Tap = TapMarks{}

	if marks.Framing != 0 {
		runsFraming := decoder.Framing
		defer func() { decoder.Framing = runsFraming }()

		decoder.Framing = protocol.Framing(marks.Framing - 1)
	}

	if marks.Role == Aside && entry.IsFrame() {
		return decodeAside(entry)
	}

	event := Decode(decoder, entry)
	if marks.IsStaged && entry.Kind == Received {
		event.Findings = nil
	}

	return event
}

// decodeAside shows a frame as it is, unless its operation is one that the task's own rows tell of.
func decodeAside(entry Entry) protocol.Event {
	if entry.Kind == Sent && entry.Operation == 0 && entry.Raw != "" {
		return decodeConsoleFrame(entry)
	}
	if entry.Kind == Sent || entry.Operation.BringsEvents() {
		return protocol.Event{}
	}

	if _, err := protocol.ParseResult(entry.Raw); err != nil {
		return protocol.Event{Kind: protocol.ErrorEvent, Fault: err}
	}

	return decodeConsoleFrame(entry)
}

// addAside folds in an entry that leaves the task as it is. If there is no task, the call is all that the run has.
func (t *Timeline) addAside(entry Entry, event *protocol.Event) (isRow bool) {
	if t.HasNoTask() {
		t.followLoneCall(entry, event.Fault)
	}

	switch entry.Kind {
	case Sent:
		return entry.Operation != protocol.GetTask
	case Exchanged:
		return false
	case Noted:
		return true
	default:
		return event.Kind != protocol.Unreadable
	}
}

func (t *Timeline) followLoneCall(entry Entry, failure *fault.Fault) {
	if entry.Kind == Sent {
		t.turnOpen = true
		t.Fault = nil
	}

	t.Fault = cmp.Or(failure, t.Fault)
}

// timeAfterRow keeps a call beside a task, which may come days later, from counting as time that the task took.
func (t *Timeline) timeAfterRow(entry Entry) time.Duration {
	if entry.Tap.Role == Aside && !t.HasNoTask() {
		return t.Elapsed
	}

	return entry.At
}

// HasNoTask reports whether no message has been sent, and no status has come.
func (t *Timeline) HasNoTask() bool { return t.Turns == 0 && t.Status.State == "" }

// isTapped reports whether the run's last call was another program's.
func (t *Timeline) isTapped() bool {
	all := t.exchanges.all
	return len(all) > 0 && all[len(all)-1].Relayed != nil
}

// loneCallState is the state of a tapped run that has no task, once its calls are over.
func (t *Timeline) loneCallState() State {
	switch {
	case t.Fault == nil:
		return Answered
	case t.Fault.Code == fault.Interrupted || t.Fault.Code == fault.Stopped:
		return Interrupted
	default:
		return Error
	}
}

// noteTapsDoing takes in what a tap has injected or mocked.
func (t *Timeline) noteTapsDoing(entry Entry) {
	t.IsStaged = t.IsStaged || entry.Tap.IsStaged
	if entry.Kind != Exchanged {
		return
	}

	if exchange := t.exchanges.of(entry); exchange != nil && exchange.Relayed != nil {
		t.Injected = cmp.Or(exchange.Relayed.Injected, t.Injected)
		t.IsMocked = t.IsMocked || exchange.Relayed.IsMocked
	}
}
