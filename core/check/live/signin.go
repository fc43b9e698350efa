package live

import (
	"net/http"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var signInProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-extended-card-auth", Severity: finding.Error, Section: "§13.3", Legacy: "§7.10",
		Demand: "The extended card is given only to those who have signed in.", Fix: "Check credentials, by a scheme of the public card, before giving it.",
	}, unsigned: true, try: tryUnsignedExtendedCard},
	{Rule: finding.Rule{
		ID: "live-auth-enforced", Severity: finding.Error, Section: "§7.4, §3.3.2", Legacy: "§4.4",
		Demand: "If the card requires sign-in, a request without credentials is refused.", Fix: "Authenticate every request before looking at it.",
	}, unsigned: true, try: tryUnsigned},
	{Rule: finding.Rule{
		ID: "live-auth-challenge", Severity: finding.Warning, Section: "§7.4, §3.3.2", Legacy: "§4.4",
		Demand: "A 401 says how to sign in.", Fix: "Add a WWW-Authenticate header that names the scheme.",
	}, on: inJSON, unsigned: true, try: tryChallenge},
}

// askUnsigned asks without credentials. It returns nil, and skips, if that cannot be done.
func (t *trial) askUnsigned(q question) *answer {
	if slices.ContainsFunc(t.card().Schemes, func(s card.Scheme) bool { return s.Kind == card.MutualTLS }) && !t.reached().signIn {
		t.skip("A client certificate goes with the connection, so a request cannot go without it.")
		return nil
	}

	a := t.ask(q.edited(func(r *client.Request) { *r = r.Unsigned() }))
	t.cite(a)
	if (!a.signIn || a.exchange.Status == 0) && !t.heard(a) {
		return nil
	}

	return a
}

// askAsStranger is askUnsigned for an agent that should refuse any call.
func (t *trial) askAsStranger() *answer {
	ways := t.card().Requirements
	if len(ways) == 0 || slices.ContainsFunc(ways, func(together card.Requirement) bool { return len(together) == 0 }) {
		t.skip("The card requires no sign-in.")
		return nil
	}
	return t.askUnsigned(aboutNoTask(protocol.GetTask))
}

func tryUnsignedExtendedCard(t *trial) {
	if !t.card().Extended {
		t.skip("The card declares no extended card.")
		return
	}

	switch a := t.askUnsigned(extendedCard); {
	case a == nil || a.signIn:
	case a.refused():
		t.skip("Without credentials it gave %s, which does not say whether they are needed.", a.outcome())
	default:
		t.flag(a, "The extended card was given without credentials")
	}
}

func tryUnsigned(t *trial) {
	switch a := t.askAsStranger(); {
	case a == nil || a.signIn:
	case a.refused() && !a.is(protocol.TaskNotFound): // JSON-RPC has no code for this, so an agent may use its own.
		t.skip("Without credentials it gave %s, which does not say whether they are needed.", a.outcome())
	default:
		t.flagAt(a.errorPlace(), "Getting a task without credentials gave %s, not a call to sign in", a.outcome())
	}
}

func tryChallenge(t *trial) {
	switch a := t.askAsStranger(); {
	case a == nil:
	case a.exchange.Status != http.StatusUnauthorized:
		t.skip("A request without credentials did not give a 401.")
	case a.header("WWW-Authenticate") == "":
		t.flagAt(a.head(), "The 401 has no WWW-Authenticate header")
	}
}
