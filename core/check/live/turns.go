package live

import (
	"github.com/google/uuid"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var turnProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-history-length", Severity: finding.Error, Section: "§3.2.4", Legacy: "§7.3.1",
		Demand: "A historyLength of N gives at most N messages.", Fix: "Return only the most recent N.",
	}, sends: true, try: tryHistoryLength},
	{Rule: finding.Rule{
		ID: "live-history-omitted", Severity: finding.Warning, Section: "§3.2.4",
		Demand: "A historyLength of 0 leaves the history out.", Fix: "Tell zero from unset, and omit the field.",
	}, sends: true, try: tryNoHistory},
	{Rule: finding.Rule{
		ID: "live-finished-message", Severity: finding.Error, Section: "§3.1.1", Legacy: "§7.1",
		Demand: "A message to a finished task is refused, from 1.0 with UnsupportedOperationError.", Fix: "Never restart a task that is over.",
	}, sends: true, try: tryMessageToFinished},
	{Rule: finding.Rule{
		ID: "live-context-inferred", Severity: finding.Error, Section: "§3.4.3",
		Demand: "A message that names only its task is taken to be in that task's context.", Fix: "Take the contextId from the task.",
	}, sends: true, try: tryInferredContext},
	{Rule: finding.Rule{
		ID: "live-context-mismatch", Severity: finding.Error, Section: "§3.4.3",
		Demand: "A message whose context is not that of its task is refused.", Fix: "Compare the two, and answer with a validation error.",
	}, sends: true, try: tryMismatchedContext},
	{Rule: finding.Rule{
		ID: "live-finished-cancel", Severity: finding.Error, Section: "§3.1.5", Legacy: "§8.2",
		Demand: "Cancelling a finished task gives TaskNotCancelableError.", Fix: "Check the task's state before cancelling it.",
	}, sends: true, try: tryCancelFinished},
}

// continuation is two more messages to a task that asked for input: one in the wrong context, and one in none.
type continuation struct{ mismatched, inferred *answer }

func (k asker) carryOn() continuation {
	asking := k.waited()
	lack := asking.lacksTask()
	if lack == "" && asking.state() != protocol.InputRequired {
		lack = "The task did not ask for input. Give a message that makes it ask."
	}
	if lack != "" {
		return continuation{unasked(lack), unasked(lack)}
	}

	reply := func(contextID string) *answer {
		q := sending(asking.Message)
		q.Message.TaskID = asking.event().TaskID
		q.Message.ContextID = contextID
		q.ReturnImmediately = false
		return k.ask(q)
	}

	mismatched := reply(uuid.NewString())
	if mismatched.succeeded() {
		return continuation{mismatched, unasked("The task took a message in the wrong context, and so no longer waits for one.")}
	}

	return continuation{mismatched, reply("")}
}

func tryMismatchedContext(t *trial) {
	t.expectRefusal("A message in another context than its task's", t.continued().mismatched)
}

func tryInferredContext(t *trial) {
	if a := t.continued().inferred; t.heard(a) && a.refused() {
		t.flagAt(a.errorPlace(), "An answer that names only its task gave %s", a.outcome())
	} else if a.succeeded() {
		t.judgeContext(a, t.waited().event().ContextID, "The task's")
	}
}

// askOfFinished asks about a finished task. It returns nil, and skips, if there is none or the agent has let go of it.
func (t *trial) askOfFinished(ask func(task ending) question) *answer {
	task := t.finished()
	if !t.needs(task.lack) {
		return nil
	}

	t.turn.Lock()
	defer t.turn.Unlock()

	a := t.ask(ask(task))
	if !t.heard(a) {
		return nil
	}

	if a.is(protocol.TaskNotFound) && !t.ask(about(task.taskID, protocol.GetTask)).succeeded() {
		t.skip("The agent does not keep a task once it is over.")
		return nil
	}

	return a
}

// history gets a finished task's history up to a length, if it has more than that.
func (t *trial) history(length int) (history place, given bool) {
	get := func(length int) (place, bool) {
		a := t.askOfFinished(func(task ending) question {
			q := about(task.taskID, protocol.GetTask)
			q.HistoryLength = &length
			return q
		})

		if a == nil {
			return place{}, false
		}
		if a.refused() {
			t.skip("Getting the task gave %s.", a.outcome())
		}

		return a.result().child("history"), a.succeeded()
	}

	if all, _ := get(100); all.Len() <= length {
		t.skip("The task's history is too short to be cut.")
		return place{}, false
	}

	return get(length)
}

func tryHistoryLength(t *trial) {
	if history, given := t.history(1); given && history.Len() > 1 {
		t.flagAt(history, "A historyLength of 1 gave %d messages", history.Len())
	}
}

func tryNoHistory(t *trial) {
	if history, given := t.history(0); given && history.isSet() {
		t.flagAt(history, "A historyLength of 0 gave a history field, with %d in it", history.Len())
	}
}

func tryMessageToFinished(t *trial) {
	const what = "A message to a finished task"
	a := t.askOfFinished(func(task ending) question {
		q := t.opened().again()
		q.Message.TaskID = task.taskID
		q.Message.ContextID = task.contextID
		return q.wanting(protocol.UnsupportedOperation)
	})

	switch {
	case a == nil:
	case !t.isLegacy():
		t.judge(what, a)
	case !a.refused(): // 0.3 does not say which error.
		t.flag(a, "%s gave no error", what)
	}
}

func tryCancelFinished(t *trial) {
	a := t.askOfFinished(func(task ending) question {
		return about(task.taskID, protocol.CancelTask).wanting(protocol.TaskNotCancelable)
	})
	switch {
	case a == nil:
	case t.finished().state == protocol.Canceled && !a.refused():
		t.skip("The only finished task was a cancelled one, and cancelling may be repeated.")
	default:
		t.judge("Cancelling a task that is "+string(t.finished().state), a)
	}
}
