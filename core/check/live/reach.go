package live

import (
	"errors"
	"fmt"
	"net/http"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var reachProbe = probe{
	Rule: finding.Rule{
		ID:       "live-interface",
		Severity: finding.Error,
		Section:  "§8.3.1",
		Legacy:   "§5.6",
		Demand:   "Each interface answers in the binding and version that it declares.",
		Fix:      "Correct the interface's URL, binding or version in the card, or serve it there.",
	},
	try: tryReach,
}

func getUnknownTask(c caller) *response {
	return c.do(unknownTaskCall(protocol.GetTask))
}

func tryReach(t *trial) {
	resp := t.baseline()
	if problem := interfaceProblem(t.session); problem != "" {
		t.report(resp, "%s", problem)
		return
	}

	t.requireResponse(resp)
}

// unreachableReason says why nothing more can be tested on the interface. It is empty if testing can go on.
func unreachableReason(s *session) string {
	if interfaceProblem(s) != "" {
		return "The interface does not answer as the card declares."
	}
	return s.baseline().skipReason
}

// interfaceProblem says how the baseline response shows that the interface is not served as the card declares.
// It is empty if the response does not show that.
func interfaceProblem(s *session) string {
	resp := s.baseline()

	wasCancelled := s.ctx.Err() != nil && resp.skipReason != ""
	if resp.needsSignIn || errors.Is(resp.err, errTimedOut) || wasCancelled {
		return ""
	}

	if failure := fault.From(resp.err); failure != nil && isNotServed(resp, failure) {
		return failure.Message
	}
	if resp.skipReason != "" {
		return ""
	}

	binding := s.target.Binding
	if !matchesBinding(s, resp) {
		return fmt.Sprintf("The answer (%s) is not one of the %s binding", resp.exchange.StatusLine(), binding.Title())
	}
	if binding == card.Site {
		return ""
	}

	name := resp.errorName()
	if name == protocol.MethodNotFound || name == protocol.VersionNotSupported || resp.errorCode() == "UNIMPLEMENTED" {
		return fmt.Sprintf("Getting a task as in A2A %s gave %s", s.target.Version, resp.outcome())
	}

	return ""
}

// isNotServed reports whether a failure means that no agent is listening at the interface's address.
func isNotServed(resp *response, failure *fault.Fault) bool {
	droppedBeforeStatus := failure.Code == fault.Interrupted && resp.exchange.Status == 0

	return resp.broke ||
		failure.Code == fault.Unreachable ||
		failure.Code == client.NotA2ASocket ||
		droppedBeforeStatus
}

// matchesBinding reports whether a response has the general shape of the session's binding.
func matchesBinding(s *session, resp *response) bool {
	if s.target.Binding == card.Site {
		return resp.exchange.Status < http.StatusInternalServerError
	}

	body := resp.lastNode()
	if body.Kind() != jsondoc.Object {
		return false
	}

	hasVersion := body.Get("jsonrpc") != nil
	if !s.usesJSONRPC() {
		return !hasVersion
	}

	// A reply that lacks only its version still counts as JSON-RPC. Another rule reports the version.
	hasOutcome := body.Get("error") != nil || body.Get("result") != nil
	looksLikeReply := body.Get("id") != nil && hasOutcome

	return hasVersion || looksLikeReply
}
