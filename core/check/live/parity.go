package live

import (
	"fmt"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
)

var parityProbe = probe{
	Rule: finding.Rule{
		ID:       "live-bindings-agree",
		Severity: finding.Error,
		Section:  "§5.1",
		Legacy:   "§3.4.1",
		Demand:   "All bindings give equivalent results and errors.",
		Fix:      "Serve every binding from one handler and one store of tasks.",
	},
	needsPeer: true,
	stage:     stageAfterTasks,
	try:       tryParity,
}

func tryParity(t *trial) {
	if reason := unreachableReason(t.peer); reason != "" {
		t.skip("It cannot be compared with %s. %s", t.peer.subject, reason)
		return
	}

	compareUnknownTask(t)
	if t.AllowSend {
		compareFinishedTask(t)
	}
}

func compareUnknownTask(t *trial) {
	here := t.baseline()
	there := t.peer.baseline()
	t.linkTraffic(here)

	if here.isError(protocol.TaskNotFound) != there.isError(protocol.TaskNotFound) {
		t.reportAt(here.errorNode(), "An unknown task gave %s here, and %s on %s",
			here.outcome(), there.outcome(), t.peer.subject)
	}
}

// compareFinishedTask gets the peer's finished task from both interfaces.
func compareFinishedTask(t *trial) {
	task := t.peer.finishedTask()
	if task.skipReason != "" {
		return
	}

	call := taskCall(task.taskID, protocol.GetTask)
	peerCaller := caller{session: t.peer, topic: t.topic}
	here := t.do(call)
	there := peerCaller.do(call)
	if !t.requireResponse(there) || !t.requireResponse(here) {
		return
	}

	if summarizeTask(here) != summarizeTask(there) {
		t.report(here, "A task that was made on %s is %s there, and %s here",
			t.peer.subject, summarizeTask(there), summarizeTask(here))
	}
}

// summarizeTask describes the parts of a task that must be the same on every binding.
func summarizeTask(resp *response) string {
	if resp.refused() {
		return "not given"
	}

	task := resp.firstEvent()
	artifacts := human.Count(len(task.Artifacts), "artifact")

	return fmt.Sprintf("%s with %s in context %q", task.Status.State, artifacts, excerpt(task.ContextID))
}
