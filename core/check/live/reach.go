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

var reachProbe = probe{Rule: finding.Rule{
	ID: "live-interface", Severity: finding.Error, Section: "§8.3.1", Legacy: "§5.6",
	Demand: "Each interface answers in the binding and version that it declares.",
	Fix:    "Correct the interface's URL, binding or version in the card, or serve it there.",
}, try: tryReach}

// reach asks what every agent can answer without doing any work.
func (k asker) reach() *answer { return k.ask(aboutNoTask(protocol.GetTask)) }

func tryReach(t *trial) {
	a := t.reached()
	if flaw := t.reachFlaw(); flaw != "" {
		t.flag(a, "%s", flaw)
	} else {
		t.heard(a)
	}
}

// outOfReach says why nothing more can be tried on the interface, if it cannot.
func (s *session) outOfReach() string {
	if s.reachFlaw() != "" {
		return "The interface does not answer as the card declares."
	}
	return s.reached().obstacle
}

// reachFlaw says how the first answer shows that the interface is not there, if it does.
func (s *session) reachFlaw() string {
	a := s.reached()
	binding := s.target.Binding
	why := fault.From(a.err)
	body := a.last()
	switch {
	case a.signIn, errors.Is(a.err, errOverdue), s.ctx.Err() != nil && a.obstacle != "":
		return ""
	case why != nil && (a.isDown() || why.Code == fault.Unreachable || why.Code == client.NotA2ASocket || why.Code == fault.Interrupted && a.exchange.Status == 0):
		return why.Message
	case a.obstacle != "":
		return ""
	case binding == card.Site && a.exchange.Status < http.StatusInternalServerError:
		return ""
	case binding == card.Site, body.Kind() != jsondoc.Object, s.isEnveloped() != (body.Get("jsonrpc") != nil) && !s.isBareReply(body):
		return fmt.Sprintf("The answer (%s) is not one of the %s binding", a.exchange.StatusLine(), binding.Title())
	case a.named() == protocol.MethodNotFound, a.named() == protocol.VersionNotSupported, a.code() == "UNIMPLEMENTED":
		return fmt.Sprintf("Getting a task as in A2A %s gave %s", s.target.Version, a.outcome())
	}

	return ""
}

// isBareReply reports whether a body is JSON-RPC in all but its version, which another rule is about.
func (s *session) isBareReply(body place) bool {
	return s.isEnveloped() && body.Get("id") != nil && (body.Get("error") != nil || body.Get("result") != nil)
}
