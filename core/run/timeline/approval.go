package timeline

import (
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var ruleApprovalIgnored = finding.Rule{
	ID:       "approval-unconfirmed",
	Severity: finding.Warning,
	Fix: "Report the tool's result. ADK for JavaScript ignores an approval that comes over A2A, " +
		"unless its run config has allowRemoteToolConfirmation.",
}

// checkApproval adds a finding, at the end of a turn, if the task has completed without the tool that was approved.
func (t *Timeline) checkApproval() {
	if t.turnOpen && t.Status.State == protocol.Completed && t.said.AwaitsApprovedTool() {
		const message = "The task completed, but the tool that was approved may not have run: it gave no result"
		t.addFinding(ruleApprovalIgnored.At("", message), t.StatusEntry)
	}
}
