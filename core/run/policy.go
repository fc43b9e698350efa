package run

// This file is the follower's policy. After each exchange it decides whether the turn is over and, if not,
// what to read next:
//
//   - The turn ends when the task settles (it ends or asks), the message is refused, or there is no task to follow.
//     It also ends when a stream of messages closes, or a framework's last word on a task is an error.
//   - A stream that breaks is replaced by a subscription. If subscriptions are refused, or several bring no
//     news, the task is polled instead.
//   - Polls slow down as the task ages. With a webhook they are only a safety net.
//   - A read that fails with a transient fault is retried, for longer the longer the turn has lasted.
//   - A settled task is read once more if what was received may differ from what the agent produced, or if its
//     words may be only in its history.

import (
	"context"
	"errors"
	"net/http"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	// ambiguityTimeout is how long we wait for news when none may be coming: the agent shows a question
	// that looks just like the one that was answered, or has reported an error in mid-stream.
	ambiguityTimeout = 10 * time.Second
	// staleQuestionTimeout is how long the agent may go on showing the very question that was answered.
	staleQuestionTimeout = 2 * time.Minute
)

var (
	// ErrStreamEnded is for a stream that the agent closed too soon.
	ErrStreamEnded = fault.New(fault.Interrupted, "The stream ended before the task finished").
			WithHint("The agent may still be working on it.")
	errAnswerIgnored = fault.New(fault.Interrupted, "The agent took the answer, but still shows its question").
				WithHint("It may yet act on it.")
)

// step is what the follower does next: read after a delay, or end the turn.
type step struct {
	// read is zero if the turn ends.
	read  protocol.Operation
	delay time.Duration
	// err is the fault that the turn ends with, if any.
	err *fault.Fault
}

func (s step) endsTurn() bool { return s.read == 0 }

func endTurn() step { return step{} }

func failTurn(err *fault.Fault) step { return step{err: err} }

func readNow(operation protocol.Operation) step { return step{read: operation} }

func readAfter(delay time.Duration, operation protocol.Operation) step {
	return step{read: operation, delay: delay}
}

// nextStep decides what follows an exchange. The order of its cases matters.
func (f *follower) nextStep(ctx context.Context, last exchangeOutcome) step {
	task := f.run.progress()
	if last.hadNews {
		f.gap = nil
		f.midStreamErr = nil
	}

	sendFailed := last.operation.SendsMessage() && last.err != nil
	sendWasCut := sendFailed && last.err.Code == fault.Interrupted
	if sendWasCut && task.TaskID == "" {
		task.TaskID = task.continuedTaskID // The message may well have arrived.
	}

	switch {
	case task.settled:
		f.refetchIfIncomplete(ctx, last, task)
		return endTurn()

	case task.settlesOnClose && last.closedCleanly():
		return endTurn()

	case f.hasGivenUp(last, task):
		return failTurn(AgentFailedFault(task.reportedErr))

	case task.TaskID != "" && last.failedInMidStream():
		return f.afterMidStreamError(last)

	case last.errIsRecorded, errors.Is(context.Cause(ctx), errNoLongerNeeded):
		return endTurn()

	case ctx.Err() != nil:
		return failTurn(fault.From(context.Cause(ctx)))

	case sendFailed && !sendWasCut:
		return failTurn(last.err)

	case task.stillAsks && last.closedCleanly():
		return endTurn() // The stream ended cleanly on the question, so the agent is asking it again.

	case task.TaskID == "":
		return failTurn(f.explainMissingTask(last))

	case f.run.Setup.Delivery == Async && last.operation.SendsMessage() && last.err == nil:
		return endTurn()
	}

	return f.nextStepForActiveTask(last, task)
}

// hasGivenUp reports whether a framework has reported an error, and then left its task as if it were still at work.
func (f *follower) hasGivenUp(last exchangeOutcome, task taskProgress) bool {
	isWholeResponse := last.operation.SendsMessage() && last.err == nil && !f.run.Setup.Delivery.returnsImmediately()
	return task.reportedErr != "" && (task.isFinal || isWholeResponse)
}

// AgentFailedFault says that a framework has reported an error, and left its task unfinished.
func AgentFailedFault(reported string) *fault.Fault {
	return fault.New(fault.AgentFailed, "The agent stopped with an error: %s", human.Line(reported, 2000)).
		WithHint("Its framework left the task unfinished. Look in the agent's own log.")
}

// nextStepForActiveTask handles a task that has an id and has not settled.
func (f *follower) nextStepForActiveTask(last exchangeOutcome, task taskProgress) step {
	clock := f.run.clock()
	if task.reportedErr != "" && f.midStreamErr == nil {
		f.midStreamErr = AgentFailedFault(task.reportedErr)
		f.midStreamErrAt = clock.Now()
	}

	switch {
	case task.stillAsks && !task.questionIsStale && clock.Since(f.turnStarted) > ambiguityTimeout:
		return endTurn() // Take it as a new question in the same words.

	case task.stillAsks && clock.Since(f.turnStarted) > staleQuestionTimeout:
		return failTurn(errAnswerIgnored)

	case f.midStreamErr != nil && clock.Since(f.midStreamErrAt) > ambiguityTimeout:
		err := fault.New(fault.Interrupted, "%s, and the task has not moved since", f.midStreamErr.Message)
		return failTurn(err.WithHint(f.midStreamErr.Hint))

	case last.operation.IsStreaming():
		return f.afterStreamEnded(last)

	case last.err != nil:
		return f.afterFailure(last.operation, last.err)

	case last.operation.IsReadOnly() && !last.hadEvent:
		err := fault.New(fault.BadReply, "The agent's answer to %s held no task", last.operation)
		return f.afterFailure(last.operation, err)
	}

	return f.afterSuccess(last, task)
}

// afterMidStreamError switches to polling. The error may be a gateway's, with the task still running behind it.
func (f *follower) afterMidStreamError(last exchangeOutcome) step {
	f.midStreamErr = last.err
	f.midStreamErrAt = f.run.clock().Now()
	f.subscriptionsLeft = 0
	f.recordGap(last.operation, last.err)

	return readNow(protocol.GetTask)
}

// afterStreamEnded subscribes again if the stream was the turn's first or brought news, and otherwise polls.
func (f *follower) afterStreamEnded(last exchangeOutcome) step {
	err := last.err
	if err == nil {
		err = ErrStreamEnded
	}

	subscriptionRefused := last.operation == protocol.Subscribe && !err.Transient()
	if subscriptionRefused {
		f.subscriptionsLeft = 0
		return readNow(protocol.GetTask)
	}

	f.recordGap(last.operation, err)
	if last.hadNews || last.operation == protocol.Stream {
		f.subscriptionsLeft = maxEmptySubscriptions
		f.failedReads = 0
		return readAfter(resubscribeDelay, protocol.Subscribe)
	}

	if err.Code != fault.Unreachable { // An outage says nothing about whether subscriptions work.
		f.subscriptionsLeft--
	}

	return readAfter(err.RetryAfter, protocol.GetTask)
}

// afterFailure reads again if the fault may pass, and otherwise fails the turn.
func (f *follower) afterFailure(failed protocol.Operation, err *fault.Fault) step {
	retry := protocol.GetTask
	if failed == protocol.GetResult {
		retry = protocol.GetResult
	}

	f.failedReads++
	if f.failedReads == 1 {
		f.failingSince = f.run.clock().Now()
	}

	tooEarly := err.WireCode == http.StatusConflict || err.WireCode == http.StatusTooEarly
	resultNotReady := retry == protocol.GetResult && tooEarly
	if (err.Transient() || resultNotReady) && f.mayRetry() {
		f.recordGap(retry, err)
		return readAfter(max(f.retryDelay(), err.RetryAfter), retry)
	}

	if f.gap != nil {
		return failTurn(lostTaskFault(f.gap, err))
	}

	return failTurn(err)
}

// afterSuccess keeps following a task that is still working.
func (f *follower) afterSuccess(last exchangeOutcome, task taskProgress) step {
	f.failedReads = 0
	if last.hadEvent && f.subscriptionsLeft == 0 { // Polling has taken over, and it works.
		f.gap = nil
	}

	switch {
	case task.ResultDue:
		return readNow(protocol.GetResult)
	case f.subscriptionsLeft > 0:
		return readAfter(f.subscribeDelay(), protocol.Subscribe)
	default:
		return readAfter(f.nextPollDelay(task), protocol.GetTask)
	}
}

// recordGap opens a gap, unless one is open already.
func (f *follower) recordGap(operation protocol.Operation, err *fault.Fault) {
	if f.gap != nil {
		return
	}

	f.gap = err
	f.hadGap = true

	shown := *err
	if err.RetryAfter > 0 {
		shown.Message += "; waiting " + human.Duration(err.RetryAfter) + " as it asks"
	}
	f.run.record(timeline.Gap, operation, timeline.EncodeRaw(&shown))
}

// explainMissingTask returns the fault for a turn that has no task to follow.
func (f *follower) explainMissingTask(last exchangeOutcome) *fault.Fault {
	switch {
	case last.err != nil:
		return last.err
	case last.hadEvent && last.operation.IsStreaming():
		return ErrStreamEnded
	case f.run.Target().Binding == card.Site:
		return fault.New(fault.BadReply, "The agent's answer gave no task id").
			WithHint("It is read from id, task_id or taskId.")
	default:
		return fault.New(fault.BadReply, "The agent's answer held no task and no message").
			WithHint("The traffic shows what it sent.")
	}
}

// lostTaskFault combines the fault that opened a gap with that of the last attempt to recover.
func lostTaskFault(gap, last *fault.Fault) *fault.Fault {
	lost := *last
	if last.Message != gap.Message {
		lost.Message = gap.Message + ", and the task could not be found again: " + last.Message
	}
	if last.Transient() {
		lost.Code = fault.Interrupted
	}

	return &lost
}
