package timeline

import (
	"fmt"
	"slices"
	"time"

	"a2adesk/core/fault"
	"a2adesk/core/finding"
	"a2adesk/core/protocol"
)

// Timeline is what a run's entries add up to. Its size grows with the results, not with the entries.
type Timeline struct {
	Totals
	// Findings holds one finding for each rule that was broken.
	Findings []Finding

	rows    rowIndex
	results results
	open    bool
	// awaiting is set from when a message is sent until the agent has acted on it.
	awaiting bool
	// answered is set once the agent has replied with a message and no task.
	answered bool
	// continues is set if the last message was for a task that existed already.
	continues bool
	// refused is set if the turn's last call was answered with an error.
	refused bool
	// turnEvents counts the frames since the last message was sent.
	turnEvents int
	// lastPoll is what the last poll of this turn said, in brief.
	lastPoll string
}

// Totals is the part of a timeline that is cheap to copy.
type Totals struct {
	Entries int
	Rows    int
	// Events counts the frames received, and Bytes their size.
	Events int
	Bytes  int64
	// FirstEvent and Elapsed are the times of the first frame and of the last row.
	FirstEvent, Elapsed time.Duration
	TaskID, ContextID   string
	Status              protocol.Status
	// StatusEntry is the entry that set the status, which tells one question from the next.
	StatusEntry int
	// Fault is why the last exchange failed, if it did.
	Fault *fault.Fault
}

// Finding is a flaw with the first entry that had it, and how many did.
type Finding struct {
	finding.Finding
	Entry, Count int
}

var (
	ruleOrphanChunk = finding.Rule{ID: "artifact-append-unknown", Severity: finding.Warning, Fix: "Send the first chunk with append false."}
	ruleReplaced    = finding.Rule{
		ID: "artifact-chunks-replaced", Severity: finding.Warning,
		Fix: "Set append on the last chunk too, unless it holds the whole text. The earlier chunks are still in their row.",
	}
)

// Add folds in the next entry, with the event that Decode gives for it.
func (t *Timeline) Add(entry Entry, event *protocol.Event) {
	index, isRow := t.Entries, true
	t.Entries++
	ofTurn := entry.Operation != protocol.CancelTask // A cancel runs beside the turn and does not end it.
	switch entry.Kind {
	case Sent:
		if isRow = entry.Operation != protocol.GetTask || !t.open; isRow { // Only the first poll of a turn is news.
			t.lastPoll = ""
		}
		t.open, t.Fault = t.open || ofTurn, nil
		if entry.Operation.Sends() {
			t.awaiting, t.answered, t.turnEvents = true, false, 0
			t.continues = event.Message != nil && event.Message.TaskID != ""
		}
	case Received:
		if t.Events++; t.Events == 1 {
			t.FirstEvent = entry.At
		}
		t.Bytes += int64(len(entry.Raw))
		isRow = t.receive(entry, index, event)
	case Closed:
		isRow = event.Fault != nil
		if ofTurn {
			t.close(event.Fault)
		}
	}
	if ofTurn {
		t.refused = event.Fault != nil || t.refused && entry.Kind != Sent
	}
	if event.Fault != nil && (t.Fault == nil || entry.Kind == Received) {
		t.Fault = event.Fault
	}
	if isRow {
		t.rows.add(index)
		t.Rows++
	}
	if isRow || entry.Kind == Received {
		t.Elapsed = entry.At
	}
}

func (t *Timeline) close(why *fault.Fault) {
	t.open = false
	// A message that was refused, or never left, changes nothing: a question still stands.
	if why == nil || why.Code != fault.Interrupted && why.Code != fault.Timeout {
		t.awaiting = false
	}
}

// receive reports whether the frame gets a row, as neither a chunk that joins an artifact nor a poll with no news does.
func (t *Timeline) receive(entry Entry, index int, event *protocol.Event) (isRow bool) {
	for _, found := range event.Findings {
		t.report(found, index)
	}
	if event.TaskID != "" && event.Kind != protocol.MessageEvent {
		t.TaskID = event.TaskID
	}
	if event.ContextID != "" {
		t.ContextID = event.ContextID
	}
	t.turnEvents++
	switch event.Kind {
	case protocol.MessageEvent:
		if !event.Message.FromUser {
			t.results.addMessage(event.Message, index)
			t.answered, t.awaiting = true, false
		}
	case protocol.TaskEvent:
		// A stream that answers a question opens with the task as it was, question and all.
		stale := t.continues && entry.Operation == protocol.Stream && t.turnEvents == 1 && event.Status.State.Waiting()
		t.results.addSnapshot(event, index)
		t.setStatus(event.Status, index)
		t.awaiting = t.awaiting && stale
		if entry.Operation == protocol.GetTask {
			before := t.lastPoll
			t.lastPoll = fmt.Sprint(event.Status.State, event.Status.Message.Text(), len(entry.Raw))
			return t.lastPoll != before
		}
	case protocol.StatusEvent:
		t.setStatus(event.Status, index)
		t.awaiting = false
	case protocol.ArtifactEvent:
		return t.addArtifact(entry, index, event)
	case protocol.Unreadable, protocol.ErrorEvent:
	}
	return true
}

func (t *Timeline) setStatus(status protocol.Status, index int) {
	// The answer to a cancel may overtake updates that were already on their way.
	if t.Status.State.Terminal() && !status.State.Terminal() && !t.awaiting {
		return
	}
	t.Status, t.StatusEntry, t.answered = status, index, false
	if status.Message != nil && len(status.Message.Parts) > 0 && !status.State.Waiting() {
		t.results.lastWords = Result{Title: "Status message", Parts: status.Message.Parts, Entry: index}
		t.results.finalWords = status.State.Terminal()
	}
}

func (t *Timeline) report(found finding.Finding, index int) {
	if i := slices.IndexFunc(t.Findings, func(f Finding) bool { return f.Rule == found.Rule }); i >= 0 {
		t.Findings[i].Count++
	} else {
		t.Findings = append(t.Findings, Finding{found, index, 1})
	}
}

// Settled reports whether the agent has said all that it will until it hears from the user.
func (t *Timeline) Settled() bool {
	state := t.Status.State
	return !t.awaiting && (state.Terminal() || state.Waiting() || t.answered && t.TaskID == "")
}

// Refused reports whether the agent answered the turn's last call with an error. A refused cancel is not that.
func (t *Timeline) Refused() bool { return t.refused }

// StillAsks reports whether all that the agent has said in this turn is that the task waits for the user.
func (t *Timeline) StillAsks() bool {
	return t.awaiting && t.turnEvents > 0 && t.Status.State.Waiting()
}

// State says how the run stands. Live is false for a run that nothing is following any more, such
// as one read back after the program was killed.
func (t *Timeline) State(live bool) State {
	switch {
	case t.Settled() && t.Status.State == "":
		return State(protocol.Completed)
	case t.Settled():
		return State(t.Status.State)
	case live && (t.awaiting || t.Entries == 0):
		return Sending
	case live && t.Status.State == "":
		return State(protocol.Working)
	case live:
		return State(t.Status.State)
	case t.TaskID == "" && !t.awaiting && !t.open && t.Fault != nil && t.Fault.Code != fault.Interrupted:
		return Error
	}
	return Interrupted
}

// EntryOfRow returns the entry that a row starts with.
func (t *Timeline) EntryOfRow(row int) int { return t.rows.at(row) }

// RowOfEntry returns an entry's row, or the last row before it.
func (t *Timeline) RowOfEntry(entry int) int { return t.rows.position(entry) }
