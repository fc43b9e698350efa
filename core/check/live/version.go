package live

import (
	"net/http"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var versionProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-version-unsupported",
			Severity: finding.Error,
			Section:  "§3.6.2",
			Demand:   "A version that the interface does not speak gives VersionNotSupportedError.",
			Fix:      "Check A2A-Version before acting on a request.",
		},
		try: tryUnsupportedVersion,
	},
	{
		Rule: finding.Rule{
			ID:       "live-version-missing",
			Severity: finding.Error,
			Section:  "§3.6.2",
			Demand:   "A request without a version is taken as 0.3.",
			Fix:      "Without A2A-Version, answer as 0.3 would, or with VersionNotSupportedError.",
		},
		try: tryMissingVersion,
	},
	{
		// This is a MUST, but only a warning: the official SDKs break it, and clients should send no patch number.
		Rule: finding.Rule{
			ID:       "live-version-patch",
			Severity: finding.Warning,
			Section:  "§3.6",
			Demand:   "A patch number plays no part in choosing the version.",
			Fix:      "Compare only the major and minor numbers of A2A-Version.",
		},
		try: tryPatchVersion,
	},
}

// callWithVersion is the baseline call with another A2A-Version header. An empty version removes the header.
func callWithVersion(version string) testCall {
	return unknownTaskCall(protocol.GetTask).withEdit(func(r *client.Request) {
		r.Header.Del("A2A-Version")
		if version != "" {
			r.Header.Set("A2A-Version", version)
		}
	})
}

func tryUnsupportedVersion(t *trial) {
	resp := t.do(callWithVersion("99.0").expecting(protocol.VersionNotSupported))
	if !t.requireResponse(resp) {
		return
	}

	// A WebSocket's version is settled by the upgrade, which cannot give an A2A error.
	upgradeRefused := t.target.Binding == card.WebSocket && resp.exchange.Status != http.StatusSwitchingProtocols
	if !upgradeRefused {
		t.checkError("A request in version 99.0", resp)
	}
}

// tryMissingVersion makes a call that 0.3 does not have, so that only 1.0 would look for the task.
func tryMissingVersion(t *trial) {
	call := callWithVersion("")
	call.skipReview = true // The agent may respond in 0.3.

	resp := t.do(call)
	if !t.requireResponse(resp) || !matchesBaseline(t, resp) {
		return
	}

	hasV1Error := resp.errorName() != "" || resp.lastNode().Get("error").Get("status") != nil
	if hasV1Error || !resp.refused() {
		t.reportAt(resp.errorNode(), "A 1.0 request without A2A-Version was carried out as 1.0, and gave %s",
			resp.outcome())
	}
}

func tryPatchVersion(t *trial) {
	version := t.target.Version + ".1"
	resp := t.do(callWithVersion(version).expecting(""))

	if t.requireResponse(resp) && !matchesBaseline(t, resp) {
		t.reportAt(resp.errorNode(), "A request in version %s gave %s, where %s gave %s",
			version, resp.outcome(), t.target.Version, t.baseline().outcome())
	}
}

// matchesBaseline reports whether a variant of the baseline call had the same outcome.
func matchesBaseline(t *trial, resp *response) bool {
	return resp.outcome() == t.baseline().outcome()
}
