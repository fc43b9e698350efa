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
	{
		Rule: finding.Rule{
			ID:       "live-extended-card-auth",
			Severity: finding.Error,
			Section:  "§13.3",
			Legacy:   "§7.10",
			Demand:   "The extended card is given only to those who have signed in.",
			Fix:      "Check credentials, by a scheme of the public card, before giving it.",
		},
		anonymous: true,
		try:       tryAnonymousExtendedCard,
	},
	{
		Rule: finding.Rule{
			ID:       "live-auth-enforced",
			Severity: finding.Error,
			Section:  "§7.4, §3.3.2",
			Legacy:   "§4.4",
			Demand:   "If the card requires sign-in, a request without credentials is refused.",
			Fix:      "Authenticate every request before looking at it.",
		},
		anonymous: true,
		try:       tryAnonymousCall,
	},
	{
		Rule: finding.Rule{
			ID:       "live-auth-challenge",
			Severity: finding.Warning,
			Section:  "§7.4, §3.3.2",
			Legacy:   "§4.4",
			Demand:   "A 401 says how to sign in.",
			Fix:      "Add a WWW-Authenticate header that names the scheme.",
		},
		bindings:  jsonBindings,
		anonymous: true,
		try:       tryChallenge,
	},
}

const reasonUnclearRefusal = "Without credentials it gave %s, which does not say whether they are needed."

// callAnonymously makes a call without credentials. If it cannot, it skips the trial and returns nil.
func callAnonymously(t *trial, call testCall) *response {
	usesMutualTLS := slices.ContainsFunc(t.card().Schemes, func(s card.Scheme) bool { return s.Kind == card.MutualTLS })
	if usesMutualTLS && !t.baseline().needsSignIn {
		t.skip("A client certificate goes with the connection, so a request cannot go without it.")
		return nil
	}

	resp := t.do(call.withEdit(func(r *client.Request) { *r = r.WithoutCredentials() }))
	t.linkTraffic(resp)

	agentAskedForSignIn := resp.needsSignIn && resp.exchange.Status != 0
	if agentAskedForSignIn || t.requireResponse(resp) {
		return resp
	}

	return nil
}

// getTaskAnonymously is callAnonymously for an agent whose card says that every call needs sign-in.
func getTaskAnonymously(t *trial) *response {
	requirements := t.card().Requirements
	isOptional := slices.ContainsFunc(requirements, func(r card.Requirement) bool { return len(r) == 0 })
	if len(requirements) == 0 || isOptional {
		t.skip("The card requires no sign-in.")
		return nil
	}

	return callAnonymously(t, unknownTaskCall(protocol.GetTask))
}

func tryAnonymousExtendedCard(t *trial) {
	if !t.card().Extended {
		t.skip("The card declares no extended card.")
		return
	}

	resp := callAnonymously(t, extendedCardCall())
	if resp == nil || resp.needsSignIn {
		return
	}

	if resp.refused() {
		t.skip(reasonUnclearRefusal, resp.outcome())
		return
	}

	t.report(resp, "The extended card was given without credentials")
}

func tryAnonymousCall(t *trial) {
	resp := getTaskAnonymously(t)
	if resp == nil || resp.needsSignIn {
		return
	}

	// JSON-RPC has no code for missing credentials, so an agent may use its own.
	if resp.refused() && !resp.isError(protocol.TaskNotFound) {
		t.skip(reasonUnclearRefusal, resp.outcome())
		return
	}

	t.reportAt(resp.errorNode(), "Getting a task without credentials gave %s, not a call to sign in", resp.outcome())
}

func tryChallenge(t *trial) {
	resp := getTaskAnonymously(t)
	if resp == nil {
		return
	}

	if resp.exchange.Status != http.StatusUnauthorized {
		t.skip("A request without credentials did not give a 401.")
		return
	}

	if resp.header("WWW-Authenticate") == "" {
		t.reportAt(resp.headerNode(), "The 401 has no WWW-Authenticate header")
	}
}
