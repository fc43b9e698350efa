package live

import (
	"errors"
	"net/http"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/check/stacktrace"
	"a2adesk/core/spec/protocol"
)

// healthProbes are what any caller expects of an agent, though the specification has no words for it.
var healthProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-hang",
			Severity: finding.Error,
			Demand:   "Each call is answered, and each task finishes or asks for input, within the time limit.",
			Fix:      "Look in the agent's own log. If the work does take this long, raise --task-timeout.",
		},
		bindings:      everyBinding,
		judgesSilence: true,
		stage:         stageReview,
		try:           reviewHangs,
	},
	{
		Rule: finding.Rule{
			ID:       "live-connection",
			Severity: finding.Error,
			Demand:   "Each call gets a whole answer, and its connection does not break.",
			Fix:      "Look for a crash in the agent's own log, and answer with an error instead.",
		},
		bindings: everyBinding,
		stage:    stageReview,
		try:      reviewConnections,
	},
	{
		Rule: finding.Rule{
			ID:       "live-internal-error",
			Severity: finding.Error,
			Demand:   "Sending a valid message, or getting its task, causes no internal error.",
			Fix:      "Look in the agent's own log. If the work cannot be done, end the task as failed and say why.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewInternalErrors,
	},
	{
		Rule: finding.Rule{
			ID:       "live-stack-trace",
			Severity: finding.Error,
			Demand:   "No error, and no status of a failed task, holds a stack trace.",
			Fix:      "Log the trace, and tell the caller only what is wrong. A trace reveals paths and libraries.",
		},
		bindings: everyBinding,
		stage:    stageReview,
		try:      reviewStackTraces,
	},
	{
		Rule: finding.Rule{
			ID:       "live-still-up",
			Severity: finding.Error,
			Demand:   "After all the checks, the agent answers as it did before them.",
			Fix:      "Restart the agent, and look in its log for the request that took it down.",
		},
		bindings: everyBinding,
		stage:    stageClosing,
		try:      tryStillUp,
	},
}

func reviewHangs(t *trial) {
	t.skipFor(unreachableReason(t.session))

	for _, resp := range t.allResponses() {
		if errors.Is(resp.err, errTimedOut) && !resp.skipReview {
			reportTimeout(t, resp)
		}
	}

	for _, resp := range t.overdueTasks() {
		t.report(resp, "A task was still %s after %s", resp.state(), human.Duration(t.TaskTimeout))
	}
}

func reportTimeout(t *trial, resp *response) {
	isSubscriber := resp.Operation == protocol.Subscribe && resp.onEvent != nil
	limit := human.Duration(t.timeoutFor(resp.testCall))

	switch {
	case isSubscriber && (len(resp.frames) > 0 || t.isLegacy()):
		// Another rule compares it with the first stream. In 0.3 it may be silent until there is news.
	case resp.state() != "":
		t.report(resp, "A stream was still open after %s, with its task %s", limit, resp.state())
	default:
		t.report(resp, "%s got no answer within %s", resp.describeCall(), limit)
	}
}

func reviewConnections(t *trial) {
	responses := t.allResponses()
	hadErrorPage := slices.ContainsFunc(responses, func(resp *response) bool {
		return resp.exchange.Status == http.StatusInternalServerError && len(resp.frames) == 0
	})

	for _, resp := range responses {
		if hadErrorPage && resp.wasDropped() {
			t.skip("A connection was dropped, perhaps only because an earlier call on it had failed.")
			continue
		}

		if resp.broke && !resp.skipReview {
			at := node{evidence: resp.skipReason, topic: resp.topic}
			t.reportAt(at, "%s got no whole answer", resp.describeCall())
		}
	}
}

func reviewInternalErrors(t *trial) {
	operations := []protocol.Operation{protocol.Send, protocol.Stream, protocol.GetTask}

	anyJudged := false
	for _, resp := range t.allResponses() {
		// Other rules judge what becomes of a webhook or of a made-up input.
		hasOwnRule := resp.Push.URL != "" || resp.marker != "" || resp.edit != nil
		if !resp.isValid() || hasOwnRule || resp.skipReason != "" || !slices.Contains(operations, resp.Operation) {
			continue
		}

		anyJudged = true
		t.linkTraffic(resp)
		if resp.isServerError() {
			t.reportAt(resp.errorNode(), "A valid %s gave %s", resp.Operation, resp.outcome())
		}
	}

	if !anyJudged {
		t.skipFor(t.firstSend().failureReason())
	}
}

// reviewStackTraces passes over results, which may well be about code.
func reviewStackTraces(t *trial) {
	anyError := false
	search := func(resp *response, text, holder string) {
		anyError = true
		t.linkTraffic(resp)

		// One handler usually writes all the errors, so one finding is enough.
		if line := stacktrace.Find(text); line != "" && len(t.result.Findings) == 0 {
			t.reportAt(node{evidence: line, topic: resp.topic}, "%s holds a stack trace", holder)
		}
	}

	for _, resp := range t.allResponses() {
		if resp.refused() {
			search(resp, resp.lastNode().evidence, "An error")
		}

		for _, s := range resp.sightings() {
			if isDeclined(s.state()) && s.Status.Message != nil {
				for _, part := range s.Status.Message.Parts {
					search(resp, resp.mask.Apply(part.Content), "The status of a task that did not succeed")
				}
			}
		}
	}

	if !anyError {
		t.skip("No error came.")
	}
}

func tryStillUp(t *trial) {
	before := t.baseline()
	after := getUnknownTask(t.caller)

	isDown := after.broke || errors.Is(after.err, errTimedOut)
	if !isDown && !t.requireResponse(after) {
		return
	}

	if isDown || after.outcome() != before.outcome() {
		t.report(after, "Getting an unknown task gave %s before the checks, and %s after them",
			before.outcome(), after.outcome())
	}
}
