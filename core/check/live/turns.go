package live

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var turnProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-history-length",
			Severity: finding.Error,
			Section:  "§3.2.4",
			Legacy:   "§7.3.1",
			Demand:   "A historyLength of N gives at most N messages.",
			Fix:      "Return only the most recent N.",
		},
		needsSend: true,
		try:       tryHistoryLength,
	},
	{
		Rule: finding.Rule{
			ID:       "live-history-omitted",
			Severity: finding.Warning,
			Section:  "§3.2.4",
			Demand:   "A historyLength of 0 leaves the history out.",
			Fix:      "Tell zero from unset, and omit the field.",
		},
		needsSend: true,
		try:       tryNoHistory,
	},
	{
		Rule: finding.Rule{
			ID:       "live-finished-message",
			Severity: finding.Error,
			Section:  "§3.1.1",
			Legacy:   "§7.1",
			Demand:   "A message to a finished task is refused, from 1.0 with UnsupportedOperationError.",
			Fix:      "Never restart a task that is over.",
		},
		needsSend: true,
		try:       tryMessageToFinished,
	},
	{
		Rule: finding.Rule{
			ID:       "live-context-inferred",
			Severity: finding.Error,
			Section:  "§3.4.3",
			Demand:   "A message that names only its task is taken to be in that task's context.",
			Fix:      "Take the contextId from the task.",
		},
		needsSend: true,
		try:       tryInferredContext,
	},
	{
		Rule: finding.Rule{
			ID:       "live-context-mismatch",
			Severity: finding.Error,
			Section:  "§3.4.3",
			Demand:   "A message whose context is not that of its task is refused.",
			Fix:      "Compare the two, and answer with a validation error.",
		},
		needsSend: true,
		try:       tryMismatchedContext,
	},
	{
		Rule: finding.Rule{
			ID:       "live-finished-cancel",
			Severity: finding.Error,
			Section:  "§3.1.5",
			Legacy:   "§8.2",
			Demand:   "Cancelling a finished task gives TaskNotCancelableError.",
			Fix:      "Check the task's state before cancelling it.",
		},
		needsSend: true,
		try:       tryCancelFinished,
	},
}

func tryMismatchedContext(t *trial) {
	t.checkValidationError("A message in another context than its task's", t.followUps().wrongContext)
}

func tryInferredContext(t *trial) {
	resp := t.followUps().noContext
	if !t.requireResponse(resp) {
		return
	}

	if resp.refused() {
		t.reportAt(resp.errorNode(), "An answer that names only its task gave %s", resp.outcome())
		return
	}

	checkContextID(t, resp, t.blockingSend().firstEvent().ContextID, "the task's")
}

// callFinishedTask makes a call about a finished task. If there is no such task, or the agent has discarded it,
// it skips the trial and returns nil.
func callFinishedTask(t *trial, newCall func(task finishedTask) testCall) *response {
	task := t.finishedTask()
	if t.skipFor(task.skipReason) {
		return nil
	}

	t.finishedTaskMu.Lock()
	defer t.finishedTaskMu.Unlock()

	resp := t.do(newCall(task))
	if !t.requireResponse(resp) {
		return nil
	}

	if resp.isError(protocol.TaskNotFound) {
		lookup := t.do(taskCall(task.taskID, protocol.GetTask))
		if !lookup.succeeded() {
			t.skip("The agent does not keep a task once it is over.")
			return nil
		}
	}

	return resp
}

// getHistory gets the finished task's history with a historyLength. If it cannot, it skips the trial.
func getHistory(t *trial, length int) (history node, ok bool) {
	resp := callFinishedTask(t, func(task finishedTask) testCall {
		call := taskCall(task.taskID, protocol.GetTask)
		call.HistoryLength = &length
		return call
	})
	if resp == nil {
		return node{}, false
	}

	if resp.refused() {
		t.skip("Getting the task gave %s.", resp.outcome())
	}

	return resp.result().child("history"), resp.succeeded()
}

// getTruncatedHistory is getHistory, but skips the trial unless the whole history is longer than length.
func getTruncatedHistory(t *trial, length int) (history node, ok bool) {
	whole, _ := getHistory(t, 100)
	if whole.Len() <= length {
		t.skip("The task's history is too short to be cut.")
		return node{}, false
	}

	return getHistory(t, length)
}

func tryHistoryLength(t *trial) {
	history, ok := getTruncatedHistory(t, 1)
	if ok && history.Len() > 1 {
		t.reportAt(history, "A historyLength of 1 gave %d messages", history.Len())
	}
}

func tryNoHistory(t *trial) {
	history, ok := getTruncatedHistory(t, 0)
	if ok && history.isSet() {
		t.reportAt(history, "A historyLength of 0 gave a history field, with %d in it", history.Len())
	}
}

func tryMessageToFinished(t *trial) {
	const subject = "A message to a finished task"

	resp := callFinishedTask(t, func(task finishedTask) testCall {
		call := t.firstSend().repeatCall()
		call.Message.TaskID = task.taskID
		call.Message.ContextID = task.contextID
		return call.expecting(protocol.UnsupportedOperation)
	})
	if resp == nil {
		return
	}

	if !t.isLegacy() {
		t.checkError(subject, resp)
		return
	}

	// 0.3 does not say which error to give.
	if !resp.refused() {
		t.report(resp, "%s gave no error", subject)
	}
}

func tryCancelFinished(t *trial) {
	resp := callFinishedTask(t, func(task finishedTask) testCall {
		return taskCall(task.taskID, protocol.CancelTask).expecting(protocol.TaskNotCancelable)
	})
	if resp == nil {
		return
	}

	state := t.finishedTask().state
	if state == protocol.Canceled && !resp.refused() {
		t.skip("The only finished task was a cancelled one, and cancelling may be repeated.")
		return
	}

	t.checkError("Cancelling a task that is "+string(state), resp)
}
