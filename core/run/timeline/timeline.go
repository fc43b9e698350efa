package timeline

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

// Timeline is what a run's entries add up to. It holds the results and, unless it is told to forget them, eight bytes for each status.
type Timeline struct {
	Totals
	// Findings holds one finding for each rule that was broken.
	Findings []Finding
	// Hasty says that messages ask to be answered at once, perhaps before the agent has acted on them.
	Hasty bool
	// Asked is the fingerprint of the question that the last message answers, if that is known.
	Asked string

	rows      rowIndex
	results   results
	exchanges exchanges
	seen      seen
	// whole is the last event if it was a task or a message, which says all that there is to say.
	whole *protocol.Event
	news  []protocol.Event

	open      bool
	isConsole bool
	// lost is set from a gap until the task is heard from again.
	lost bool
	// awaiting is set from when a message is sent until the agent has acted on it.
	awaiting bool
	// answered is set once the agent has replied with a message and no task.
	answered bool
	// continues is the task that the last message was for, if it existed already.
	continues string
	// guessed is set if Asked is only the first question that we saw after answering.
	guessed bool
	// turnEvents counts the frames of this turn.
	turnEvents int
}

// Totals is the part of a timeline that is cheap to copy.
type Totals struct {
	Entries   int
	Rows      int
	Exchanges int
	// Events counts the frames received, and Bytes their size.
	Events int
	Bytes  int64
	// Advances counts the frames that told us something new.
	Advances int
	// FirstEvent and Elapsed are the times of the first frame and of the last row.
	FirstEvent, Elapsed time.Duration
	// Waited is how long questions have waited for their answers.
	Waited            time.Duration
	TaskID, ContextID string
	Status            protocol.Status
	// StatusEntry is the entry that set the status, which tells one question from the next.
	StatusEntry int
	// ResultDue is set while a site agent's task is complete but its result has not been fetched.
	ResultDue bool
	// Fault is why the last exchange failed, if it did.
	Fault *fault.Fault
}

// Finding is a flaw with the first entry that had it, and how many did.
type Finding struct {
	finding.Finding
	Entry, Count int
}

// Add folds in the next entry, with the event that Decode gives for it. It returns whether the event
// is news as it is. If it repeats some of what was known, news holds the rest until the next call.
func (t *Timeline) Add(entry Entry, event *protocol.Event) (isNews bool, news []protocol.Event) {
	index := t.Entries
	isRow := false
	t.Entries++
	asked := t.Settled() && t.Status.State.Waiting()
	before := t.Elapsed
	t.news = t.news[:0]
	t.isConsole = t.isConsole || entry.Operation == protocol.Console
	t.Exchanges = t.exchanges.add(entry, index)

	for _, found := range event.Findings {
		t.report(found, index)
	}

	switch {
	case entry.Kind == Exchanged:
		isRow = len(event.Findings) > 0
		t.TaskID = cmp.Or(t.TaskID, t.exchanges.createdTask())
	case entry.Kind == Gap:
		isRow = true
		isNews = true
		t.lost = entry.Operation != protocol.CreatePush
		t.TaskID = cmp.Or(t.TaskID, t.continues)
		t.results.forgetReplays()
	case entry.Kind == Closed:
		isRow = t.close(entry.Operation, event.Fault)
	case entry.Operation == protocol.CreatePush: // It is only there for the traffic.
	case entry.Kind == Sent:
		isRow = t.send(entry, event)
	default:
		t.Events++
		if t.Events == 1 {
			t.FirstEvent = entry.At
		}

		t.Bytes = t.Bytes + int64(len(entry.Raw))
		t.Elapsed = entry.At
		isRow, isNews = t.receive(entry, index, event)
		if isNews && event.Kind != protocol.Unreadable || len(t.news) > 0 {
			t.Advances++
		}
	}

	if isRow {
		t.rows.add(index)
		t.Rows = t.Rows + 1
		t.Elapsed = entry.At
	}

	if asked { // Not only up to the answer: the task may be asked after meanwhile.
		t.Waited += t.Elapsed - before
	}

	return isNews, t.news
}

// send gives a row to all but the reads by which a turn follows its task.
func (t *Timeline) send(entry Entry, event *protocol.Event) (isRow bool) {
	operation := entry.Operation
	isRow = !operation.Reads() || !t.open
	t.Fault = nil
	if operation == protocol.CancelTask || t.isConsole { // A cancel runs beside the turn.
		return true
	}
	if isRow {
		t.turnEvents = 0
	}

	t.open = true
	t.seen.replaying = operation == protocol.Subscribe
	if operation.Sends() {
		t.awaiting = true
		t.answered = false
		t.continues = cmp.Or(event.Message, new(protocol.Message)).TaskID
		if t.Status.State.Waiting() {
			t.Asked = Fingerprint(t.Status)
			t.guessed = false
		}
	}

	return isRow
}

func (t *Timeline) close(operation protocol.Operation, why *fault.Fault) (isRow bool) {
	if why != nil {
		t.Fault = why
	}

	if operation != protocol.CancelTask {
		t.open = false
		t.lost = false
		// A message that was refused, or never left, changes nothing: a question still stands.
		t.awaiting = t.awaiting && why != nil && (why.Code == fault.Interrupted || why.Code == fault.Timeout || why.Code == fault.Stopped)
	}

	return why != nil
}

func (t *Timeline) report(found finding.Finding, index int) {
	if i := slices.IndexFunc(t.Findings, func(f Finding) bool { return f.Rule == found.Rule }); i >= 0 {
		t.Findings[i].Count++
	} else {
		t.Findings = append(t.Findings, Finding{found, index, 1})
	}
}

// EntryOfRow returns the entry that a row starts with.
func (t *Timeline) EntryOfRow(row int) int { return t.rows.at(row) }
