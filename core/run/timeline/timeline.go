package timeline

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// Timeline is the fold of a run's entries. It holds the results in memory, and an eight-byte hash of
// each status unless it is told to forget those.
type Timeline struct {
	Totals
	// Findings holds one finding for each rule that was broken.
	Findings []Finding
	// ReturnImmediately is set if messages ask for an immediate response, which may come before the agent has acted on them.
	ReturnImmediately bool
	// AnsweredQuestion is the fingerprint of the question that the last message answers, if that is known.
	AnsweredQuestion string

	rows      rowIndex
	results   results
	said      answer.Builder
	turns     turns
	exchanges exchanges
	spans     []Span
	seen      seenEvents
	// outcome is the last event if that was a whole task or a message, which needs nothing added to it.
	outcome *protocol.Event
	// news is the buffer that Add returns.
	news []News

	// doubt is about the remarks, and about artifacts that may have been missed. Each known artifact has its own.
	doubt doubt
	// hasStoredAnswer is set if the settled task has been read, with an answer in it, since the last gap.
	hasStoredAnswer bool
	// copyLags is set if the task has settled, but had not in the last copy of it that was read.
	copyLags bool
	// hasReadHistory is set if the whole task has come since its status last changed, unless a poll left its history out.
	hasReadHistory bool
	// saidFinal is set if the last status update said that it ends the stream.
	saidFinal bool

	turnOpen  bool
	isConsole bool
	// inGap is set from a gap until the task's next event.
	inGap bool
	// awaitingAgent is set from when a message is sent until the agent has acted on it.
	awaitingAgent bool
	// repliedWithMessage is set once the agent has replied with a message rather than a task.
	repliedWithMessage bool
	// awaitsStreamEnd is set if that message came in a stream that has not closed, and so may bring more.
	awaitsStreamEnd bool
	// continuedTaskID is the existing task that the last message was sent to, if any.
	continuedTaskID string
	// questionGuessed is set if the answered question's fingerprint is a guess: that of the first
	// question seen after the answer was sent.
	questionGuessed bool
	// turnEvents counts the frames of this turn.
	turnEvents int
}

// Totals is the part of a timeline that is cheap to copy. Checkpoints store its fields by name.
type Totals struct {
	Entries   int
	Rows      int
	Exchanges int
	// Events counts the frames received.
	Events int
	// Bytes is the size of those frames.
	Bytes int64
	// Turns counts the messages sent, other than those that got no event and were followed by another.
	Turns int
	// Advances counts the frames that held something new.
	Advances int
	// FirstEvent is the time of the first frame, less any wait for the user before it.
	FirstEvent time.Duration
	// Elapsed is the time of the last frame or row.
	Elapsed time.Duration
	// Waited is how long it has been for the user to act: to answer, sign in or try again.
	Waited    time.Duration
	TaskID    string
	ContextID string
	// BeganAfresh is set if the first message named no context and no task.
	BeganAfresh bool
	Status      protocol.Status
	// StatusEntry is the entry that set the status. It tells one question from the next.
	StatusEntry int
	// ResultDue is set while a site agent's task is complete but its result has not been fetched.
	ResultDue bool
	// Fault is why the last exchange failed, if it did.
	Fault *fault.Fault
	// Injected describes the last fault that a tap injected, and IsMocked is set if one answered from a trace.
	Injected string
	IsMocked bool
	// IsStaged is set if any entry is marked so.
	IsStaged bool
}

// Finding is a finding with where it occurred. Checkpoints store its fields by name.
type Finding struct {
	finding.Finding
	// Entry is the first entry that broke the rule.
	Entry int
	// Count is how many times the rule was broken.
	Count int
}

// Add folds in the next entry, with the event that Decode returned for it. It returns what is new in it, after any
// earlier events that have only now proved to be new. The slice is valid until the next call.
func (t *Timeline) Add(entry Entry, event *protocol.Event) []News { return t.add(entry, event, nil) }

// AddExchange is Add for an Exchanged entry that has just been encoded from an exchange, which it need not decode.
func (t *Timeline) AddExchange(entry Entry, exchange *traffic.Exchange) {
	t.add(entry, new(protocol.Event), exchange)
}

func (t *Timeline) add(entry Entry, event *protocol.Event, exchange *traffic.Exchange) []News {
	index := t.Entries
	wasUsersMove := t.isUsersMove()
	wasSettled := t.Settled()
	elapsedBefore := t.Elapsed

	t.beginSpan(entry, event)
	if entry.Kind == Sent && entry.Operation.SendsMessage() && !t.isConsole {
		t.endTurn()
	}

	t.Entries++
	t.news = t.news[:0]
	t.Exchanges = t.exchanges.add(entry, index, exchange)
	if entry.Kind == Received && event.Kind == protocol.ErrorEvent {
		t.exchanges.noteError(entry)
	}
	if entry.Operation == protocol.Console {
		t.isConsole = true
	}
	t.noteTapsDoing(entry)
	for _, found := range event.Findings {
		t.addFinding(found, index)
	}

	isRow := false
	switch {
	case entry.Tap.Role == Aside:
		isRow = t.addAside(entry, event)
	case entry.Kind == Exchanged:
		isRow = len(event.Findings) > 0
		t.addExchanged(entry)
	case entry.Kind == Gap:
		isRow = true
		t.addGap(entry.Operation)
		t.tell(event, answer.Unread{})
	case entry.Kind == Noted:
		isRow = true
	case entry.Kind == Closed:
		isRow = event.Fault != nil
		t.addClosed(entry.Operation, event.Fault)
	case entry.Operation == protocol.CreatePush:
		// Its frames are logged only for the traffic view.
	case entry.Kind == Sent:
		isRow = t.addSent(entry, index, event)
	default:
		isRow = t.addReceived(entry, index, event)
	}

	if isRow {
		t.addRow(index)
		t.Elapsed = t.timeAfterRow(entry)
	}
	mayChangeResults := entry.Kind == Received && entry.Operation != protocol.Console
	if entry.Kind == Closed || (mayChangeResults && !t.turnOpen) { // A webhook may be called after the turn.
		t.reportDoubts()
	}

	// Every entry counts, not only the answer, since the task may be polled while its question is open.
	if wasUsersMove {
		t.Waited += t.Elapsed - elapsedBefore
		t.turns.addWait(elapsedBefore, t.Elapsed)
	}

	t.advanceSpan(entry, wasSettled)

	return t.news
}

// isUsersMove reports whether nothing will happen until the user answers, signs in or tries again.
func (t *Timeline) isUsersMove() bool {
	if t.Fault != nil && !t.turnOpen && !t.isConsole {
		return true
	}

	return t.Settled() && t.Status.State.IsWaiting()
}

func (t *Timeline) addRow(entry int) {
	t.rows.add(entry)
	t.Rows++
}

func (t *Timeline) addExchanged(entry Entry) {
	if t.TaskID == "" {
		t.TaskID = t.exchanges.createdTaskID()
	}
	if exchange := t.exchanges.of(entry); entry.Operation == protocol.Subscribe && exchange != nil && exchange.Over {
		t.abandonMatch()
	}
}

func (t *Timeline) addGap(operation protocol.Operation) {
	t.inGap = operation != protocol.CreatePush
	if t.TaskID == "" {
		t.TaskID = t.continuedTaskID
	}

	t.abandonMatch()
	t.results.resetReplays()
	if operation.IsStreaming() {
		t.doubtStream()
	}
}

// addSent folds in a request. Each gets a row, except the reads by which an open turn follows its task.
func (t *Timeline) addSent(entry Entry, index int, event *protocol.Event) (isRow bool) {
	operation := entry.Operation
	t.Fault = nil
	if operation == protocol.CancelTask || t.isConsole { // A cancel runs in parallel with the turn.
		return true
	}

	startsTurn := !operation.IsReadOnly() || !t.turnOpen
	if startsTurn {
		t.turnEvents = 0
	}

	t.turnOpen = true
	if operation != protocol.GetTask { // A silent subscription is polled while it stays open.
		t.abandonMatch()
	}
	if operation == protocol.Subscribe {
		t.seen.startMatch()
		t.results.resetReplays()
		t.doubtStream()
	}
	if operation == protocol.GetTask && t.streamLeftOff() {
		t.doubtStream()
	}
	if operation.SendsMessage() {
		t.startTurn(answer.Position{Entry: index, At: entry.At}, event.Message)
		t.awaitAgent(event.Message)
	}

	return startsTurn
}

// awaitAgent records that a message has been sent. The message is nil if it could not be decoded.
func (t *Timeline) awaitAgent(message *protocol.Message) {
	t.awaitingAgent = true
	t.repliedWithMessage = false
	t.awaitsStreamEnd = false
	t.saidFinal = false
	t.seen.turnStart = len(t.seen.remarks)

	t.continuedTaskID = ""
	if message != nil {
		t.BeganAfresh = t.BeganAfresh || t.ContextID+t.TaskID+message.ContextID+message.TaskID == ""
		t.ContextID = cmp.Or(t.ContextID, message.ContextID)
		t.continuedTaskID = message.TaskID
	}

	if t.Status.State.IsWaiting() {
		t.AnsweredQuestion = QuestionFingerprint(t.Status)
		t.questionGuessed = false
	}
}

func (t *Timeline) addClosed(operation protocol.Operation, failure *fault.Fault) {
	if failure != nil {
		t.Fault = failure
	}
	if operation == protocol.CancelTask {
		return
	}

	t.checkApproval()

	t.turnOpen = false
	t.inGap = false
	t.abandonMatch()

	if t.Fault == nil {
		t.awaitsStreamEnd = false
	}

	// A message that was refused, or never sent, changes nothing: an open question stays open.
	if !mayHaveArrived(failure) {
		t.awaitingAgent = false
	}
}

// mayHaveArrived reports whether a turn failed in a way that leaves it unknown if the agent got the message.
func mayHaveArrived(failure *fault.Fault) bool {
	if failure == nil {
		return false
	}
	return failure.Code == fault.Interrupted || failure.Code == fault.Timeout || failure.Code == fault.Stopped
}

func (t *Timeline) addFinding(found finding.Finding, index int) {
	sameRule := func(known Finding) bool { return known.Rule == found.Rule }
	if i := slices.IndexFunc(t.Findings, sameRule); i >= 0 {
		t.Findings[i].Count++
		return
	}

	t.Findings = append(t.Findings, Finding{Finding: found, Entry: index, Count: 1})
}
