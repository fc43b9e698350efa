package recorder

// This file decides when a task's turns begin and end. A turn is over when no call that could bring its end is open,
// unless the last answer was "still working": then the caller is expected to ask again.

import (
	"container/list"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// A task stops being live if no one asks about it for this long. A caller that polls slowly is given longer.
const (
	minPollTimeout = 2 * time.Minute
	maxPollTimeout = 30 * time.Minute
)

var (
	errCallerLeft = fault.New(fault.Interrupted, "No caller has asked about the task since").
			WithHint("It may have finished. A tap sees neither push notifications nor calls that go around it.")
	errTapStopped = fault.New(fault.Interrupted, "The tap stopped before the task finished")
	errEndMissed  = fault.New(fault.Interrupted, "The record lacks a part of the answer, and does not show how it ended")
	errNoTask     = fault.New(fault.BadReply, "The agent's answer holds neither a task nor a message")
)

// task is a run, with the calls about it that are open.
type task struct {
	worker   *worker
	run      *run.Tapped
	timeline *timeline.Timeline
	open     []*call
	streams  streams
	// secrets are the latest of those that its calls have carried.
	secrets []string

	// isWaiting is set while the turn is open only because the caller is expected to ask again.
	isWaiting bool
	// longestPause is the longest that the caller has taken to do so.
	longestPause time.Duration
	// lastAt is the time of the latest entry.
	lastAt    time.Duration
	isChanged bool
	// size counts the bytes of the entries that have been added.
	size int64

	// These belong to tasks.
	key          taskKey
	activeAt     time.Time
	list         *list.List
	element      *list.Element
	restingBytes int64
}

// add folds in entries that hide nothing of what the agent sent.
func (t *task) add(entries ...timeline.Entry) { t.addMasked(entries, false) }

func (t *task) addMasked(entries []timeline.Entry, isMasked bool) {
	for i := range entries {
		t.noteChange(entries[i].At, len(entries[i].Raw))
	}

	t.run.Add(entries, isMasked)
}

// noteChange is told of each entry.
func (t *task) noteChange(at time.Duration, size int) {
	t.lastAt = max(t.lastAt, at)
	t.size += int64(size)

	if !t.isChanged {
		t.isChanged = true
		t.worker.changed = append(t.worker.changed, t)
	}
}

// prepareForWrite records the heads of the calls that are still open, so that they show while they last.
func (t *task) prepareForWrite() {
	for _, c := range t.open {
		c.addHeadIfDue()
	}

	t.run.SetLive(t.isWaiting || t.timeline.TurnOpen() || t.streams.leader != nil)
}

func (t *task) pollTimeout() time.Duration {
	return min(max(3*t.longestPause, minPollTimeout), maxPollTimeout)
}

// begin records a call's request.
func (t *task) begin(c *call) {
	if t.isWaiting && len(t.open) == 0 {
		t.longestPause = max(t.longestPause, c.Started.Sub(t.run.Started())-t.lastAt)
	}
	if c.Operation.SendsMessage() && t.timeline.Settled() {
		t.leaveTurn()
	}

	c.lane = t.freeLane(c.Operation)
	c.isFolded = t.shouldFold(c)
	t.open = append(t.open, c)

	c.addRequest()
	if c.Operation.IsStreaming() {
		t.streams.join(c)
	}
}

// leaveTurn ends a turn whose calls are still open, as they are when a caller answers the moment that it is asked.
func (t *task) leaveTurn() {
	for _, earlier := range t.open {
		earlier.flush()
		earlier.isFolded = false
	}

	t.streams.dropLeader()
	if t.timeline.TurnOpen() {
		t.closeTurn(0, nil)
	}
}

func (t *task) freeLane(operation protocol.Operation) (lane uint16) {
	var taken []uint16
	for _, c := range t.open {
		if c.Operation == operation {
			taken = append(taken, c.lane)
		}
	}

	slices.Sort(taken)
	for _, used := range taken {
		if used == lane {
			lane++
		}
	}

	return lane
}

// shouldFold is false for a call that is not expected to bring any news of the task.
func (t *task) shouldFold(c *call) bool {
	switch {
	case !c.Operation.BringsEvents():
		return false
	case !c.Operation.IsReadOnly():
		return true
	default:
		return t.streams.leader == nil && !t.isConfirmed()
	}
}

// isConfirmed reports whether the task has settled, with results that reading it again would add nothing to.
func (t *task) isConfirmed() bool {
	if !t.timeline.Settled() {
		return false
	}

	confirmation := t.timeline.Confirmation()
	return !confirmation.InDoubt && !confirmation.NeedsHistory
}

// end takes in that a call is over. Its failure is nil if there was none, or if a row shows it already.
func (t *task) end(c *call, failure *fault.Fault) {
	t.open = slices.DeleteFunc(t.open, func(other *call) bool { return other == c })
	t.leaveStreams(c)

	// A caller may well hang up once it has what it was waiting for.
	hasHungUp := failure != nil && failure.Code == fault.Stopped
	if hasHungUp && t.timeline.Settled() && c.frames > 0 {
		failure = nil
	}

	if c.isFolded && !t.hasCallThatMayEndTurn() {
		t.endLastCall(c, failure)
		return
	}

	if !hasHungUp || !c.Operation.IsStreaming() {
		c.addFailureAside(failure)
	}
	if len(t.open) > 0 || !t.timeline.TurnOpen() {
		return
	}

	// If the task is unfinished, the tap that had it before may have been killed.
	if t.timeline.Settled() || t.timeline.HasNoTask() {
		t.closeTurn(c.Operation, nil)
	} else {
		t.isWaiting = true
	}
}

func (t *task) hasCallThatMayEndTurn() bool {
	sendsMessage := func(c *call) bool { return c.isFolded && c.Operation == protocol.Send }
	return t.streams.leader != nil || slices.ContainsFunc(t.open, sendsMessage)
}

// endLastCall ends the turn, or waits for the caller to ask again. The order of its cases matters.
func (t *task) endLastCall(c *call, failure *fault.Fault) {
	operation := c.Operation
	hasFailed := failure != nil || c.agentErr != nil

	reported, isFinal := t.timeline.ReportedError()
	isWholeResponse := operation.SendsMessage() && !hasFailed && !t.timeline.ReturnImmediately

	switch {
	case t.timeline.Settled():
		t.closeTurn(operation, failure)

	case c.hasHole && failure == nil:
		t.closeTurn(operation, errEndMissed)

	case t.timeline.SettlesOnClose() && !hasFailed:
		t.closeTurn(operation, nil)

	case reported != "" && (isFinal || isWholeResponse):
		t.closeTurn(operation, run.AgentFailedFault(reported))

	case t.isWaiting && hasFailed && mayGoOnAfter(operation, failure):
		c.addFailureAside(failure)

	case hasFailed:
		t.closeTurn(operation, failure)

	case operation.IsStreaming() && t.timeline.StillWaitsForUser():
		t.closeTurn(operation, nil)

	case t.timeline.TaskID == "":
		t.closeTurn(operation, errNoTask)

	case operation.IsStreaming():
		t.closeTurn(operation, run.ErrStreamEnded)

	default:
		t.isWaiting = true
	}
}

// mayGoOnAfter reports whether a caller is still expected to ask about its task, after a call that went wrong.
func mayGoOnAfter(operation protocol.Operation, failure *fault.Fault) bool {
	if operation == protocol.CancelTask {
		return true
	}

	return failure != nil && !operation.IsStreaming() && (failure.Transient() || failure.Code == fault.Stopped)
}

// closeTurn records the end of a turn, at the time of its last entry. The operation may be zero.
func (t *task) closeTurn(operation protocol.Operation, failure *fault.Fault) {
	if operation == protocol.CancelTask { // The end of a cancel would leave the turn open.
		operation = 0
	}

	t.isWaiting = false
	t.add(timeline.Entry{At: t.lastAt, Kind: timeline.Closed, Operation: operation, Raw: timeline.EncodeRaw(failure)})
}

// abandon ends a task that is still live when the tap stops.
func (t *task) abandon() {
	for _, c := range t.open {
		c.flush()
		c.addHeadIfDue()
	}

	t.open = nil
	t.streams = streams{}

	if t.timeline.Settled() {
		t.closeTurn(0, nil)
	} else {
		t.closeTurn(0, errTapStopped)
	}
}
