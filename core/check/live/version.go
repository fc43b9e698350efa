package live

import (
	"net/http"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var versionProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-version-unsupported", Severity: finding.Error, Section: "§3.6.2",
		Demand: "A version that the interface does not speak gives VersionNotSupportedError.", Fix: "Check A2A-Version before acting on a request.",
	}, try: tryUnsupportedVersion},
	{Rule: finding.Rule{
		ID: "live-version-missing", Severity: finding.Error, Section: "§3.6.2",
		Demand: "A request without a version is taken as 0.3.",
		Fix:    "Without A2A-Version, answer as 0.3 would, or with VersionNotSupportedError.",
	}, try: tryMissingVersion},
	{Rule: finding.Rule{ // It is a MUST, but the official SDKs break it, and clients should send no patch number.
		ID: "live-version-patch", Severity: finding.Warning, Section: "§3.6",
		Demand: "A patch number plays no part in choosing the version.", Fix: "Compare only the major and minor numbers of A2A-Version.",
	}, try: tryPatchVersion},
}

// inVersion asks for no task in a version, or in none.
func inVersion(version string) question {
	return aboutNoTask(protocol.GetTask).edited(func(r *client.Request) {
		r.Header.Del("A2A-Version")
		if version != "" {
			r.Header.Set("A2A-Version", version)
		}
	})
}

func tryUnsupportedVersion(t *trial) {
	a := t.ask(inVersion("99.0").wanting(protocol.VersionNotSupported))
	// A WebSocket's version is settled by the upgrade, which has no error of A2A's to give.
	if t.heard(a) && (t.target.Binding != card.WebSocket || a.exchange.Status == http.StatusSwitchingProtocols) {
		t.judge("A request in version 99.0", a)
	}
}

// tryMissingVersion makes a call that 0.3 does not have, so that only 1.0 would look for the task.
func tryMissingVersion(t *trial) {
	q := inVersion("")
	q.aside = true // It may be answered in 0.3.
	a := t.ask(q)
	if t.heard(a) && t.answersAsUsual(a) && (a.named() != "" || a.last().Get("error").Get("status") != nil || !a.refused()) {
		t.flagAt(a.errorPlace(), "A 1.0 request without A2A-Version was carried out as 1.0, and gave %s", a.outcome())
	}
}

func tryPatchVersion(t *trial) {
	version := t.target.Version + ".1"
	if a := t.ask(inVersion(version).wanting("")); t.heard(a) && !t.answersAsUsual(a) {
		t.flagAt(a.errorPlace(), "A request in version %s gave %s, where %s gave %s", version, a.outcome(), t.target.Version, t.reached().outcome())
	}
}

// answersAsUsual reports whether a variant of the first request went as that did.
func (s *session) answersAsUsual(a *answer) bool { return a.outcome() == s.reached().outcome() }
