package replay

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/protocol"
)

// task is one replay of a recorded task, under ids of its own.
type task struct {
	id        string
	contextID string
	// messageIDs has the caller's id for each step so far, or "" for a cancel.
	messageIDs []string

	recordedID string
	isSite     bool

	// step is the last one that was begun, and unread has those of its reads that are still to come.
	step   *step
	unread []*exchange
	// hasToldLast is set once the caller has had all that the step's record says.
	hasToldLast bool
	// cancelled is closed when the caller cancels.
	cancelled chan struct{}
}

func newTask(recorded *recordedTask, request *sent.Request) *task {
	id := uuid.NewString()
	if _, err := strconv.Atoi(recorded.taskID); err == nil { // A site agent's may have to be a number.
		id = strconv.Itoa(1e6 + rand.IntN(1e9)) //nolint:gosec // It is no secret.
	}

	return &task{
		id:         cmp.Or(request.TaskID, request.OwnTaskID, id),
		contextID:  cmp.Or(request.ContextID, uuid.NewString()),
		recordedID: recorded.taskID,
		isSite:     recorded.isSite,
		cancelled:  make(chan struct{}),
	}
}

// played returns the steps so far.
func (t *task) played() []*step {
	steps := t.step.task.steps
	return steps[:slices.Index(steps, t.step)+1]
}

// next returns the step that follows in the task's own record, or nil.
func (t *task) next() *step {
	if steps := t.step.task.steps; len(t.played()) < len(steps) {
		return steps[len(t.played())]
	}

	return nil
}

// awaitsCancel reports whether the recorded caller cancelled the task while it was at work.
func (t *task) awaitsCancel() bool {
	next := t.next()
	return !t.step.isSettled && next != nil && next.request == nil
}

func (s *step) state() protocol.State {
	if s.outcome == nil || s.answer.hasFailed() {
		return ""
	}

	return s.outcome.Status.State
}

// begin moves the task on to a step, and answers its call. The request is nil for a cancel.
func (t *task) begin(s *step, call *relay.Call, request *sent.Request) relay.Plan {
	if s != t.step {
		t.messageIDs = append(t.messageIDs, "")
		t.step = s
		t.unread = slices.Clone(s.reads)
		t.hasToldLast = false
	}

	if s.hasHole {
		return refuse(call, protocol.InternalError, "A part of the answer is missing from run %s", s.task.run)
	}

	if request == nil {
		close(t.cancelled)
		t.cancelled = make(chan struct{})
		return t.replay(call, s.answer)
	}
	t.messageIDs[len(t.messageIDs)-1] = request.ID

	isAsRecorded := call.Operation == s.answer.operation &&
		(call.Operation == protocol.Stream || request.ReturnsImmediately == s.request.ReturnsImmediately)

	// A task that had settled by the first reply, or a refusal, reads the same however it was asked for.
	wasRefused := s.answer.hasFailed() && !s.isSettled
	if isAsRecorded || wasRefused {
		return t.replay(call, s.answer)
	}

	if call.Operation == protocol.Send && !request.ReturnsImmediately && !s.isSettled {
		return t.refuseUnfinished(call)
	}
	return t.tellOutcome(call)
}

// read answers a poll or a subscription: with the next recorded one, and after the last with the task as it ended.
func (t *task) read(call *relay.Call) relay.Plan {
	isSameKind := func(x *exchange) bool { return x.operation == call.Operation }

	if i := slices.IndexFunc(t.unread, isSameKind); i >= 0 {
		recorded := t.unread[i]
		t.unread = t.unread[i+1:] // The task never goes back to an earlier state.

		return t.replay(call, recorded)
	}

	if t.hasToldLast && !t.step.isSettled && !t.awaitsCancel() {
		return t.refuseUnfinished(call)
	}
	t.hasToldLast = true

	if !t.isSite {
		return t.tellOutcome(call)
	}

	// A site agent's replies cannot be written anew.
	for _, recorded := range slices.Backward(t.step.reads) {
		if isSameKind(recorded) {
			return t.replay(call, recorded)
		}
	}
	if call.Operation == protocol.GetTask {
		return t.replay(call, t.step.answer)
	}
	return refuse(call, protocol.UnsupportedOperation, "The result was not fetched in run %s", t.step.task.run)
}

func (t *task) refuseUnfinished(call *relay.Call) relay.Plan {
	return refuse(call, protocol.InternalError, "The record of run %s ends before its task did", t.step.task.run)
}
