package live

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
)

var sendProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-send-result", Severity: finding.Error, Section: "§3.1.1", Legacy: "§7.1",
		Demand: "Sending gives exactly one of a task and a message.", Fix: `In 1.0, wrap it: {"task": …} or {"message": …}.`,
	}, sends: true, stage: reviewing, try: reviewSendResults},
	{Rule: finding.Rule{
		ID: "live-task-id-unique", Severity: finding.Error, Section: "§3.4.2", Legacy: "§6.1",
		Demand: "Each new task has an id of its own.", Fix: "Generate one, such as a UUID, for each task.",
	}, sends: true, stage: reviewing, try: reviewTaskIDs},
	{Rule: finding.Rule{
		ID: "live-context-kept", Severity: finding.Error, Section: "§3.4.1",
		Demand: "A client's contextId is kept or refused, and never replaced.", Fix: "Answer in the context that was given, or with an error.",
	}, sends: true, try: tryOwnContext},
	{Rule: finding.Rule{
		ID: "live-send-waits", Severity: finding.Error, Section: "§3.2.2",
		Demand: "By default, sending waits until the task is over or interrupted.", Fix: "Answer early only if returnImmediately is true.",
	}, sends: true, try: trySendWaits},
	{Rule: finding.Rule{
		ID: "live-send-immediate", Severity: finding.Error, Section: "§3.2.2",
		Demand: "With returnImmediately, sending does not wait for the task.", Fix: "Answer as soon as the task exists, and work on in the background.",
	}, sends: true, try: trySendImmediate},
	{Rule: finding.Rule{
		ID: "live-output-artifacts", Severity: finding.Warning, Section: "§3.7", Legacy: "§6.1",
		Demand: "A task's output comes as artifacts, not as messages.", Fix: "Put the result in an artifact. A client may miss a status message.",
	}, sends: true, try: tryOutputs},
	{Rule: finding.Rule{
		ID: "live-auth-required-message", Severity: finding.Error, Section: "§7.6.1", Legacy: "§4.5",
		Demand: "A task that needs authorization has a status message that explains it, unless that was agreed otherwise.",
		Fix:    "Say in the status message what is needed, and how to give it.",
	}, legacySeverity: finding.Warning, sends: true, stage: reviewing, try: reviewAuthRequired},
}

// nothingTaken is why a review of what messages gave had nothing to judge.
func (t *trial) nothingTaken(otherwise string) string {
	if why := t.opened().untaken(); why != "" {
		return why
	}
	return otherwise
}

func reviewSendResults(t *trial) {
	t.review(t.nothingTaken("No answer came."), func(a *answer) bool {
		if a.Operation != protocol.Send || a.malformed || !a.succeeded() {
			return false
		}
		if kind, _ := t.unwrap(a.result()); kind != protocol.TaskEvent && kind != protocol.MessageEvent {
			t.flagAt(a.result(), "The answer to a message is not exactly one of a task and a message")
		}
		return true
	})
}

func reviewTaskIDs(t *trial) {
	var ids []string
	t.review(t.nothingTaken("The agent made fewer than two tasks."), func(a *answer) bool {
		if !a.Operation.Sends() || a.Message.TaskID != "" || a.event().Kind != protocol.TaskEvent || a.event().TaskID == "" {
			return false
		}
		if slices.Contains(ids, a.event().TaskID) {
			t.flagAt(a.root(a.frames[0]), "Two new tasks have the id %q", quote(a.event().TaskID))
		}

		ids = append(ids, a.event().TaskID)
		return len(ids) > 1
	})
}

func tryOwnContext(t *trial) {
	first := t.opened()
	t.cite(first.answer)
	if t.needs(first.untaken()) && !first.ownContextRefused {
		t.judgeContext(first.answer, first.Message.ContextID, "The message's")
	}
}

func (t *trial) judgeContext(a *answer, wanted, whose string) {
	_, event := t.unwrap(a.result())
	if got := a.event().ContextID; got == "" {
		t.skip("The answer names no context.")
	} else if got != wanted {
		t.flagAt(event.child("contextId"), "%s context is %q, and the answer's %q", whose, quote(wanted), quote(got))
	}
}

// hasTask reports whether a send gave a task, and skips the trial if not.
func (t *trial) hasTask(a *answer) bool {
	t.cite(a)
	return t.needs(a.lacksTask())
}

func trySendWaits(t *trial) {
	if a := t.waited(); t.hasTask(a) && !isSettled(a.state()) {
		_, task := t.unwrap(a.result())
		t.flagAt(task.child("status").child("state"), "The answer came while the task was %s", a.state())
	}
}

func trySendImmediate(t *trial) {
	a := t.opened().answer
	if !t.hasTask(a) || !a.state().Terminal() {
		return
	}

	if took := a.exchange.Timing.Total; took > t.grace()+2*t.reached().exchange.Timing.Total {
		t.flag(a, "The answer came after %s, once the task was %s", human.Duration(took), a.state())
	} else {
		t.skip("The task was over too soon to tell whether the agent waited for it.")
	}
}

func tryOutputs(t *trial) {
	a := t.waited()
	if !t.hasTask(a) {
		return
	}

	switch task := a.event(); {
	case task.Status.State != protocol.Completed:
		t.skip("The task is %s, and so has no output.", task.Status.State)
	case len(task.Artifacts) > 0:
	case task.Status.Message == nil:
		t.skip("The task gave no output.")
	default:
		_, at := t.unwrap(a.result())
		t.flagAt(at.child("status").child("message"), "The task was completed with a message, and no artifact")
	}
}

func reviewAuthRequired(t *trial) {
	t.review(t.nothingTaken("No task asked for authorization."), func(a *answer) (asked bool) {
		for _, f := range a.frames {
			if status := f.event.Status; status.State == protocol.AuthRequired {
				asked = true
				if status.Message == nil {
					_, event := t.unwrap(a.payload(a.root(f)))
					t.flagAt(event.child("status"), "A task needs authorization, and has no message that says which")
				}
			}
		}

		return asked
	})
}
