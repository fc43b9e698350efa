package live

import (
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var cancelProbe = probe{
	Rule: finding.Rule{
		ID:       "live-cancel-holds",
		Severity: finding.Error,
		Section:  "§3.1.5",
		Legacy:   "§7.4",
		Demand:   "A cancellation is refused as such, or else its task, and no other, is canceled and stays so.",
		Fix:      "Stop the work and drop its later events, or refuse with TaskNotCancelableError.",
	},
	needsSend: true,
	stage:     stageReview,
	try: reviewTasks("No task could be cancelled. Give a message whose task takes a moment, or asks for input.",
		checkCancelHolds),
}

// startAndCancel cancels a new task as soon as its id is known. The message has no context, so that the agent
// has to make one.
func startAndCancel(c caller) {
	first := c.firstSend()
	if first.noTaskReason() != "" {
		return
	}

	call := sendCall(first.Message)
	call.Message.ContextID = ""

	if !c.card().Streaming {
		if started := c.do(call); started.noTaskReason() == "" && !started.state().IsTerminal() {
			cancelTask(c, started.taskID())
		}
		return
	}

	var wg sync.WaitGroup
	defer wg.Wait()

	isFirst := true
	c.do(call.streamed(func(event protocol.Event) bool {
		if isFirst && event.TaskID != "" && event.Kind != protocol.MessageEvent && !event.Status.State.IsTerminal() {
			wg.Go(func() { cancelTask(c, event.TaskID) })
		}
		isFirst = false

		return true
	}))
}

// cancelTask cancels a task, and returns the response. An agent may cancel in the background, so it gets a moment
// to do so.
func cancelTask(c caller, taskID string) *response {
	resp := c.do(taskCall(taskID, protocol.CancelTask))
	if resp.succeeded() {
		pollTask(c, taskID, c.gracePeriod(), protocol.State.IsTerminal)
	} else if resp.isServerError() {
		c.do(taskCall(taskID, protocol.GetTask)) // For the ledger, to show whether the task had just finished.
	}

	return resp
}

// awaitCancelledWork gives work that was not really stopped the time to show. The check's other tasks have finished
// by now, so a cancelled one that went on is at most a little behind them.
func awaitCancelledWork(s *session, tasks ledger) {
	var latest time.Time
	for _, task := range tasks {
		for _, resp := range task.responses {
			if resp.Operation == protocol.CancelTask && resp.succeeded() && resp.exchange.Started.After(latest) {
				latest = resp.exchange.Started
			}
		}
	}

	if !latest.IsZero() {
		_ = clock.Sleep(s.ctx, clock.System, time.Until(latest.Add(s.gracePeriod()/4)))
	}
}

// checkCancelCrash forgives an internal error if the task had just finished. Whether a cancellation arrives at that
// very moment is luck, and a finding that comes and goes is of no use.
func checkCancelCrash(t *trial, task *taskRecord) {
	for _, resp := range task.responses {
		showsTaskWasOpen := func(s sighting) bool {
			endedItself := s.state().IsTerminal() && s.state() != protocol.Canceled
			return s.source.Operation == protocol.GetTask && s.source.sent > resp.sent && !endedItself
		}

		isCrash := resp.Operation == protocol.CancelTask && resp.isServerError()
		if isCrash && slices.ContainsFunc(task.sightings, showsTaskWasOpen) {
			t.reportAt(resp.errorNode(), "Cancelling an open task gave %s", resp.outcome())
		}
	}
}

func checkCancelHolds(t *trial, task *taskRecord) bool {
	checkCancelCrash(t, task)

	end, isOver := task.firstSighting(protocol.State.IsTerminal)
	if end.state() == protocol.Canceled {
		// Lists come after the check has cancelled what was left open, which the ledger leaves out.
		if !task.wasAskedToCancel() && end.source.Operation != protocol.ListTasks {
			t.reportAt(end.at, "A task was canceled, though the check did not ask for that")
		}

		return checkStaysOver(t, task, end)
	}

	for _, resp := range task.responses {
		if resp.Operation != protocol.CancelTask || !resp.succeeded() {
			continue
		}

		failedByItself := func(other *taskRecord) bool {
			return other.wasEver(protocol.Failed) && !other.wasAskedToCancel()
		}

		switch {
		case resp.state() == protocol.Failed && !slices.ContainsFunc(t.finalLedger(), failedByItself):
			t.report(resp, "CancelTask gave no error, and yet left the task failed rather than canceled")
		case resp.state().IsTerminal(): // It had just finished.
		case t.ctx.Err() != nil:
			return false
		case isOver:
			t.reportAt(end.at, "CancelTask gave no error, and yet the task went on until it was %s", end.state())
		default:
			t.report(resp, "CancelTask gave no error, and yet the task was never canceled")
		}
	}

	return false
}
