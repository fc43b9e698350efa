package live

import (
	"net/http"
	"path"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

const siteConvention = "Site agent convention"

var siteReachProbe = probe{
	Rule: finding.Rule{
		ID:       "live-site-answers",
		Severity: finding.Error,
		Section:  siteConvention,
		Demand:   "The site answers under /a2a/tasks.",
		Fix:      "Correct the url in the card, or serve the tasks under it.",
	},
	bindings: siteBindings,
	try:      tryReach,
}

var siteProbes = []probe{
	siteReachProbe,
	{
		Rule: finding.Rule{
			ID:       "live-site-unknown-task",
			Severity: finding.Warning,
			Section:  siteConvention,
			Demand:   "The status and the result of an unknown task give 404.",
			Fix:      "Look the task up first, so that a client does not poll for ever.",
		},
		bindings: siteBindings,
		try:      trySiteUnknownTask,
	},
	{
		Rule: finding.Rule{
			ID:       "live-site-unknown-capability",
			Severity: finding.Warning,
			Section:  siteConvention,
			Demand:   "A task for a capability that the card does not list is refused.",
			Fix:      "Answer with a 4xx status that says why.",
		},
		bindings:  siteBindings,
		needsSend: true,
		try:       trySiteUnknownCapability,
	},
	{
		Rule: finding.Rule{
			ID:       "live-site-status",
			Severity: finding.Error,
			Section:  siteConvention,
			Demand:   "A new task has an id, under which its status can be read.",
			Fix: "Answer the POST with a task_id, and GET /a2a/tasks/{id} with a status such as pending, " +
				"completed or failed.",
		},
		bindings:  siteBindings,
		needsSend: true,
		try:       trySiteStatus,
	},
	{
		Rule: finding.Rule{
			ID:       "live-site-result",
			Severity: finding.Error,
			Section:  siteConvention,
			Demand:   "A task completes, and gives its result.",
			Fix:      "Serve it at /a2a/tasks/{id}/result. If the input was at fault, choose another skill to check.",
		},
		bindings:  siteBindings,
		needsSend: true,
		try:       trySiteResult,
	},
}

func trySiteUnknownTask(t *trial) {
	status := t.baseline()
	result := t.do(unknownTaskCall(protocol.GetResult))

	checkSiteNotFound(t, "status", status)
	checkSiteNotFound(t, "result", result)
}

func checkSiteNotFound(t *trial, resource string, resp *response) {
	if t.requireResponse(resp) && resp.exchange.Status != http.StatusNotFound {
		t.report(resp, "The %s of an unknown task gave %d, not 404", resource, resp.exchange.Status)
	}
}

func trySiteUnknownCapability(t *trial) {
	resp := t.do(sendCall(newMessage("no_such_capability")))
	if !t.requireResponse(resp) {
		return
	}

	statusClass := resp.exchange.Status / 100
	refusedByStatus := statusClass == 4
	refusedByState := resp.state() == protocol.Rejected || resp.state() == protocol.Failed
	refusedInBody := statusClass == 2 && resp.firstEvent().Fault != nil

	if !refusedByStatus && !refusedByState && !refusedInBody {
		t.report(resp, "A task for an unknown capability gave %d, and was not refused", resp.exchange.Status)
	}
}

// followSiteTask starts a task and polls it. It returns the last status that it read, or else the response
// to the POST.
func followSiteTask(c caller) *response {
	message := candidateMessages(c.session)[0]
	created := c.do(sendCall(message))

	id := created.firstEvent().TaskID
	location := created.header("Location")
	if id == "" && location != "" {
		id = path.Base(location)
	}
	if id == "" || !created.succeeded() {
		return created
	}

	last := pollTask(c, id, c.TaskTimeout, isNotInProgress)
	if isInProgress(last.state()) {
		c.addOverdueTask(last)
	}

	return last
}

// requireSiteTask reports whether the result of followSiteTask can be judged, and skips the trial if not.
func requireSiteTask(t *trial, resp *response) bool {
	wasPolled := resp.Operation == protocol.GetTask
	if !wasPolled && !t.requireTask(resp) {
		return false
	}
	return t.requireResponse(resp)
}

func trySiteStatus(t *trial) {
	resp := t.siteTask()

	wasPolled := resp.Operation == protocol.GetTask
	if !wasPolled && resp.state() == protocol.Submitted && resp.succeeded() {
		t.report(resp, "The new task has no id")
		return
	}
	if !requireSiteTask(t, resp) {
		return
	}

	if resp.refused() {
		t.report(resp, "The status of the new task gave %s", resp.outcome())
	} else if resp.state() == "" || resp.state() == protocol.Unknown {
		t.report(resp, "The status of the new task names no state that is known")
	}
}

func trySiteResult(t *trial) {
	status := t.siteTask()
	if !t.requireResponse(status) {
		return
	}
	if status.refused() || isDeclined(status.state()) {
		t.report(status, "The task was refused or failed, and so gave no result")
		return
	}
	if status.state() != protocol.Completed {
		t.skip("The task was not completed.")
		return
	}
	if !status.firstEvent().ResultDue {
		return
	}

	result := t.do(taskCall(status.TaskID, protocol.GetResult))
	if !t.requireResponse(result) {
		return
	}

	if result.refused() || len(result.frames) == 0 {
		t.report(result, "The completed task gave no result (HTTP %d)", result.exchange.Status)
	}
}
