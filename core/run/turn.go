package run

import (
	"context"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// noQuestion is the question entry of a turn that answers none. Entry 0 is the first message, never a question.
const noQuestion = 0

// turn is one stretch of following the task: from a message until the agent is done or asks.
type turn struct {
	cancel context.CancelCauseFunc
	done   chan struct{}
	// questionEntry is the entry of the question that the turn answers, or noQuestion.
	questionEntry int
}

// sentMessage is a message with the entry of the question that it answers, or noQuestion.
type sentMessage struct {
	Outgoing
	questionEntry int
}

// Reply answers the task's question, on the same task. It does nothing unless a question is unanswered,
// because a second press of Enter can arrive before the window has hidden the question.
func (r *Run) Reply(out Outgoing) {
	r.startMu.Lock()
	defer r.startMu.Unlock()

	r.mu.Lock()
	totals := r.trueTimelineLocked().Totals
	current := r.turn
	state := r.trueTimelineLocked().State(current != nil)
	r.mu.Unlock()

	alreadyAnswered := current != nil && current.questionEntry == totals.StatusEntry
	if !state.Task().IsWaiting() || alreadyAnswered {
		return
	}

	out.Message.TaskID = totals.TaskID
	out.Message.ContextID = totals.ContextID
	r.send(out, totals.StatusEntry)
}

// Resume gets the task and, if it is still working, follows it again with the run's delivery.
// It does nothing while the run is being followed, unless that is only to listen while the user signs in.
func (r *Run) Resume() {
	r.startMu.Lock()
	defer r.startMu.Unlock()

	snapshot := r.Snapshot()
	onlyListens := snapshot.State.Task() == protocol.AuthRequired && !snapshot.IsElsewhere

	if !snapshot.Live || onlyListens {
		r.follow(r.taskCall(protocol.GetTask), noQuestion)
	}
}

// send starts a turn with a message.
func (r *Run) send(out Outgoing, questionEntry int) {
	r.manager.secrets().Protect(r.Setup.AgentKey(), out.Secrets...)

	out.Message.ID = uuid.NewString()
	out.Message.FromUser = true
	r.noteWritten(out, questionEntry == noQuestion)
	r.beginCall()

	r.mu.Lock()
	r.lastSent = sentMessage{Outgoing: out, questionEntry: questionEntry}
	r.lastSentNeedsSignIn = false
	r.mu.Unlock()

	call := protocol.Call{
		Operation:         protocol.Send,
		Message:           out.Message,
		RequestMetadata:   out.RequestMetadata,
		Options:           r.Setup.Options,
		ReturnImmediately: r.Setup.Delivery.returnsImmediately(),
	}
	if r.Setup.Delivery == Stream {
		call.Operation = protocol.Stream
	}
	if questionEntry != noQuestion {
		call.SiteBody = "" // That was the body of the first message.
	}

	r.follow(call, questionEntry)
}

// startTurn runs a turn's work in the background, once the previous turn has stopped. The work returns
// the fault that ended it, or nil.
func (r *Run) startTurn(operation protocol.Operation, questionEntry int, work func(context.Context) *fault.Fault) {
	if r.Setup.IsReadOnly() { // Its address came from a file, not from the user, or its task is not the user's.
		return
	}

	ctx, cancel := context.WithCancelCause(r.manager.ctx)
	current := &turn{cancel: cancel, done: make(chan struct{}), questionEntry: questionEntry}

	r.mu.Lock()
	previous := r.turn
	othersTurns := r.othersTurns
	r.turn = current
	r.refusal = nil
	r.version++
	r.mu.Unlock()

	start := r.manager.workers.Go
	if r.takeTurn != nil {
		start = r.takeTurn
	}

	start(func() {
		defer close(current.done)

		if previous != nil {
			previous.cancel(errNoLongerNeeded)
			<-previous.done
		}

		if release, ok := r.holdForTurn(operation, othersTurns); ok {
			defer release()

			r.allowHolding()
			err := work(ctx)
			r.record(timeline.Closed, operation, timeline.EncodeRaw(err))
		}
		cancel(nil)

		r.inbox.retireHook()
		r.finishTurn(current)
	})
}

// holdForTurn claims the run. A message is refused if another process has sent one since the turn was asked for.
func (r *Run) holdForTurn(operation protocol.Operation, othersTurns int) (release func(), ok bool) {
	release, err := r.hold()
	if !operation.SendsMessage() { // Whoever has the run follows it for us.
		return release, err == nil
	}

	r.mu.Lock()
	wasAnswered := r.othersTurns != othersTurns
	r.mu.Unlock()

	if err == nil && wasAnswered {
		release()
		err = fault.New(fault.Usage, "Another A2A Desk window or command has answered first")
	}
	if err != nil {
		r.refuse(err)
	}

	return release, err == nil
}

// finishTurn marks the run as no longer followed, unless another turn has started, and publishes its summary.
func (r *Run) finishTurn(finished *turn) {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.mu.Lock()
	if r.turn == finished {
		r.turn = nil
	}
	r.version++
	r.mu.Unlock()

	if r.manager.isQuiet() {
		return
	}

	r.mu.Lock()
	summary := r.liveSummary()
	r.mu.Unlock()

	r.manager.updateSummary(summary)
}
