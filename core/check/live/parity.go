package live

import (
	"fmt"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
)

var parityProbe = probe{Rule: finding.Rule{
	ID: "live-bindings-agree", Severity: finding.Error, Section: "§5.1", Legacy: "§3.4.1",
	Demand: "All bindings give equivalent results and errors.", Fix: "Serve every binding from one handler and one store of tasks.",
}, compares: true, stage: lookingBack, try: tryParity}

// isComparableWith is false for another version or tenant, which may rightly be another agent.
func (s *session) isComparableWith(other *session) bool {
	return other.target.Binding != s.target.Binding && other.target.Dialect() == s.target.Dialect() && other.target.Tenant == s.target.Tenant
}

func tryParity(t *trial) {
	peer := t.peer
	if why := peer.outOfReach(); why != "" {
		t.skip("It cannot be compared with %s. %s", peer.subject, why)
		return
	}

	here := t.reached()
	there := peer.reached()
	t.cite(here)
	if here.is(protocol.TaskNotFound) != there.is(protocol.TaskNotFound) {
		t.flagAt(here.errorPlace(), "An unknown task gave %s here, and %s on %s", here.outcome(), there.outcome(), peer.subject)
	}
	if !t.Send || peer.finished().lack != "" {
		return
	}

	get := about(peer.finished().taskID, protocol.GetTask)
	here = t.ask(get)
	there = asker{peer, t.topic}.ask(get)
	if t.heard(there) && t.heard(here) && gist(here) != gist(there) {
		t.flag(here, "A task that was made on %s is %s there, and %s here", peer.subject, gist(there), gist(here))
	}
}

// gist is what must be the same of a task, however it is spelt.
func gist(a *answer) string {
	if a.refused() {
		return "not given"
	}
	task := a.event()
	return fmt.Sprintf("%s with %s in context %q", task.Status.State, human.Count(len(task.Artifacts), "artifact"), quote(task.ContextID))
}
