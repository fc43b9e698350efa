package live

import (
	"net/http"
	"path"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

const siteConvention = "Site agent convention"

var siteReachProbe = probe{Rule: finding.Rule{
	ID: "live-site-answers", Severity: finding.Error, Section: siteConvention,
	Demand: "The site answers under /a2a/tasks.", Fix: "Correct the url in the card, or serve the tasks under it.",
}, on: onSite, try: tryReach}

var siteProbes = []probe{
	siteReachProbe,
	{Rule: finding.Rule{
		ID: "live-site-unknown-task", Severity: finding.Warning, Section: siteConvention,
		Demand: "The status and the result of an unknown task give 404.", Fix: "Look the task up first, so that a client does not poll for ever.",
	}, on: onSite, try: trySiteUnknownTask},
	{Rule: finding.Rule{
		ID: "live-site-unknown-capability", Severity: finding.Warning, Section: siteConvention,
		Demand: "A task for a capability that the card does not list is refused.", Fix: "Answer with a 4xx status that says why.",
	}, on: onSite, sends: true, try: trySiteUnknownCapability},
	{Rule: finding.Rule{
		ID: "live-site-status", Severity: finding.Error, Section: siteConvention,
		Demand: "A new task has an id, under which its status can be read.",
		Fix:    "Answer the POST with a task_id, and GET /a2a/tasks/{id} with a status such as pending, completed or failed.",
	}, on: onSite, sends: true, try: trySiteStatus},
	{Rule: finding.Rule{
		ID: "live-site-result", Severity: finding.Error, Section: siteConvention,
		Demand: "A completed task gives its result.", Fix: "Serve it at /a2a/tasks/{id}/result.",
	}, on: onSite, sends: true, try: trySiteResult},
}

func trySiteUnknownTask(t *trial) {
	for i, a := range []*answer{t.reached(), t.ask(aboutNoTask(protocol.GetResult))} {
		if t.heard(a) && a.exchange.Status != http.StatusNotFound {
			t.flag(a, "The %s of an unknown task gave %d, not 404", []string{"status", "result"}[i], a.exchange.Status)
		}
	}
}

func trySiteUnknownCapability(t *trial) {
	switch a := t.ask(sending(draft("no_such_capability"))); {
	case !t.heard(a), a.exchange.Status/100 == 4, a.state() == protocol.Rejected, a.state() == protocol.Failed, a.event().Fault != nil && a.exchange.Status/100 == 2:
	default:
		t.flag(a, "A task for an unknown capability gave %d, and was not refused", a.exchange.Status)
	}
}

// followSiteTask starts a task, and returns the last status that it reads, or else the answer to the POST.
func (k asker) followSiteTask() *answer {
	created := k.ask(sending(k.drafts()[0]))
	id := created.event().TaskID
	if location := created.header("Location"); id == "" && location != "" {
		id = path.Base(location)
	}
	if id == "" || !created.succeeded() {
		return created
	}

	deadline := time.Now().Add(k.Patience)
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		a := k.ask(about(id, protocol.GetTask))
		isUnderWay := a.succeeded() && (a.state() == protocol.Submitted || a.state() == protocol.Working)
		if !isUnderWay || time.Now().Add(pause).After(deadline) || clock.Sleep(k.ctx, clock.System, pause) != nil {
			return a
		}
	}
}

func trySiteStatus(t *trial) {
	switch a := t.siteTask(); {
	case a.Operation != protocol.GetTask && a.state() == protocol.Submitted && a.succeeded():
		t.flag(a, "The new task has no id")
	case a.Operation != protocol.GetTask && !t.hasTask(a), !t.heard(a):
	case a.refused():
		t.flag(a, "The status of the new task gave %s", a.outcome())
	case a.state() == "" || a.state() == protocol.Unknown:
		t.flag(a, "The status of the new task names no state that is known")
	}
}

func trySiteResult(t *trial) {
	status := t.siteTask()
	if status.Operation != protocol.GetTask && !t.hasTask(status) || !t.heard(status) {
		return
	}

	if status.state() != protocol.Completed {
		t.skip("The task was not completed.")
	} else if status.event().ResultDue {
		if a := t.ask(about(status.TaskID, protocol.GetResult)); t.heard(a) && (a.refused() || len(a.frames) == 0) {
			t.flag(a, "The completed task gave no result (HTTP %d)", a.exchange.Status)
		}
	}
}
