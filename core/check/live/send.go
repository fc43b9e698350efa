package live

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
)

var sendProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-send-result",
			Severity: finding.Error,
			Section:  "§3.1.1",
			Legacy:   "§7.1",
			Demand:   "Sending gives exactly one of a task and a message.",
			Fix:      `In 1.0, wrap it: {"task": …} or {"message": …}.`,
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewSendResults,
	},
	{
		Rule: finding.Rule{
			ID:       "live-task-id-unique",
			Severity: finding.Error,
			Section:  "§3.4.2",
			Legacy:   "§6.1",
			Demand:   "Each new task has an id of its own.",
			Fix:      "Generate one, such as a UUID, for each task.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewTaskIDs,
	},
	{
		Rule: finding.Rule{
			ID:       "live-context-kept",
			Severity: finding.Error,
			Section:  "§3.4.1",
			Demand:   "A client's contextId is kept or refused, and never replaced.",
			Fix:      "Answer in the context that was given, or with an error.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewContexts,
	},
	{
		Rule: finding.Rule{
			ID:       "live-send-waits",
			Severity: finding.Error,
			Section:  "§3.2.2",
			Demand:   "By default, sending waits until the task is over or interrupted.",
			Fix:      "Answer early only if returnImmediately is true.",
		},
		needsSend: true,
		try:       trySendWaits,
	},
	{
		Rule: finding.Rule{
			ID:       "live-send-immediate",
			Severity: finding.Error,
			Section:  "§3.2.2",
			Demand:   "With returnImmediately, sending does not wait for the task.",
			Fix:      "Answer as soon as the task exists, and work on in the background.",
		},
		needsSend: true,
		try:       trySendImmediate,
	},
	{
		Rule: finding.Rule{
			ID:       "live-output-artifacts",
			Severity: finding.Warning,
			Section:  "§3.7",
			Legacy:   "§6.1",
			Demand:   "A task's output comes as artifacts, not as messages.",
			Fix:      "Put the result in an artifact. A client may miss a status message.",
		},
		needsSend: true,
		try:       tryOutputs,
	},
	{
		// A warning, since we cannot know what was agreed out of band.
		Rule: finding.Rule{
			ID:       "live-auth-required-message",
			Severity: finding.Warning,
			Section:  "§7.6.1",
			Legacy:   "§4.5",
			Demand: "A task that needs authorization has a status message that explains it, " +
				"unless that was agreed otherwise.",
			Fix: "Say in the status message what is needed, and how to give it.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewAuthRequired,
	},
}

func reviewSendResults(t *trial) {
	t.reviewSends("No answer came.", func(resp *response) bool {
		if resp.Operation != protocol.Send || resp.malformed || !resp.succeeded() {
			return false
		}

		kind, _ := unwrapEvent(t.session, resp.result())
		if kind != protocol.TaskEvent && kind != protocol.MessageEvent {
			t.reportAt(resp.result(), "The answer to a message is not exactly one of a task and a message")
		}

		return true
	})
}

func reviewTaskIDs(t *trial) {
	var ids []string

	t.reviewSends("The agent made fewer than two tasks.", func(resp *response) bool {
		event := resp.firstEvent()
		isFirstMessage := resp.Operation.SendsMessage() && resp.Message.TaskID == ""
		if !isFirstMessage || event.Kind != protocol.TaskEvent || event.TaskID == "" {
			return false
		}

		if slices.Contains(ids, event.TaskID) {
			t.reportAt(resp.frameNode(resp.frames[0]), "Two new tasks have the id %q", excerpt(event.TaskID))
		}
		ids = append(ids, event.TaskID)

		return len(ids) > 1
	})
}

func reviewContexts(t *trial) {
	t.reviewSends("No answer came.", func(resp *response) bool {
		if !resp.isNewMessage() || resp.Message.ContextID == "" {
			return false
		}

		if startsWithEvent(resp) && resp.firstEvent().Kind != protocol.Unreadable {
			checkContextID(t, resp, resp.Message.ContextID, "the message's")
		}

		return true
	})
}

// checkContextID requires a response to be in the wanted context, whose owner the finding names.
func checkContextID(t *trial, resp *response, want, owner string) {
	if len(resp.frames) == 0 {
		t.skip("The answer is empty.")
		return
	}

	_, event := unwrapEvent(t.session, resp.payload(resp.frameNode(resp.frames[0])))

	switch resp.firstEvent().ContextID {
	case want:
	case "":
		t.reportAt(event.child("contextId"), "The answer has no contextId, and so has lost %s", owner)
	default:
		t.reportAt(event.child("contextId"), "The answer has another contextId than %s", owner)
	}
}

func trySendWaits(t *trial) {
	resp := t.blockingSend()
	if !t.requireTask(resp) || resp.state().IsSettled() {
		return
	}

	_, task := unwrapEvent(t.session, resp.result())
	t.reportAt(task.child("status").child("state"), "The answer came while the task was %s", resp.state())
}

func trySendImmediate(t *trial) {
	resp := t.firstSend().response
	if !t.requireTask(resp) || !resp.state().IsTerminal() {
		return
	}

	took := resp.exchange.Timing.Total
	roundTrip := t.baseline().exchange.Timing.Total
	if took <= t.gracePeriod()+2*roundTrip {
		t.skip("The task was over too soon to tell whether the agent waited for it.")
		return
	}

	t.report(resp, "The answer came after %s, once the task was %s", human.Duration(took), resp.state())
}

func tryOutputs(t *trial) {
	resp := t.blockingSend()
	if !t.requireTask(resp) {
		return
	}

	task := resp.firstEvent()
	if task.Status.State != protocol.Completed {
		t.skip("The task is %s, and so has no output.", task.Status.State)
		return
	}
	if len(task.Artifacts) > 0 {
		return
	}
	if task.Status.Message == nil {
		t.skip("The task gave no output.")
		return
	}

	_, taskNode := unwrapEvent(t.session, resp.result())
	t.reportAt(taskNode.child("status").child("message"), "The task was completed with a message, and no artifact")
}

func reviewAuthRequired(t *trial) {
	t.reviewSends("No task asked for authorization.", func(resp *response) bool {
		applied := false
		for _, f := range resp.frames {
			if f.event.Status.State != protocol.AuthRequired {
				continue
			}

			applied = true
			if f.event.Status.Message == nil {
				_, event := unwrapEvent(t.session, resp.payload(resp.frameNode(f)))
				t.reportAt(event.child("status"), "A task needs authorization, and has no message that says which")
			}
		}

		return applied
	})
}
