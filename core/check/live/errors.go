package live

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const errorDomain = "a2a-protocol.org"

var errorProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-error-shape",
			Severity: finding.Error,
			Section:  "§3.3.2, §9.5, §11.6",
			Legacy:   "§6.12",
			Demand:   "An error has a code and a message, and each of its details has an @type.",
			Fix: "Give a numeric code and a message under error, " +
				"and any details as an array of objects with @type.",
		},
		legacyBindings: rpcBindings,
		stage:          stageReview,
		try:            reviewErrorShapes,
	},
	{
		Rule: finding.Rule{
			ID:       "live-error-info",
			Severity: finding.Error,
			Section:  "§10.6, §11.6",
			Demand: "On REST and gRPC, an A2A error carries an ErrorInfo with its reason and the domain " +
				errorDomain + ".",
			Fix: "Add a google.rpc.ErrorInfo to the details, since several errors share each status.",
		},
		bindings: []card.Binding{card.REST, card.GRPC},
		stage:    stageReview,
		try:      reviewErrorInfo,
	},
	{
		// Only a note, since the specification names ErrorInfo as one of the types that an agent should use.
		Rule: finding.Rule{
			ID:       "live-rpc-error-info",
			Severity: finding.Info,
			Section:  "§9.5",
			Demand:   "On JSON-RPC too, an A2A error carries an ErrorInfo.",
			Fix:      "Add a google.rpc.ErrorInfo to its data, with its reason and the domain " + errorDomain + ".",
		},
		bindings: rpcBindings,
		stage:    stageReview,
		try:      reviewErrorInfo,
	},
	{
		Rule: finding.Rule{
			ID:       "live-error-mapping",
			Severity: finding.Error,
			Section:  "§5.4",
			Demand:   "Each A2A error has the code or status that the specification maps it to.",
			Fix:      "Use the table of error code mappings.",
		},
		stage: stageReview,
		try:   reviewMappings,
	},
	{
		Rule: finding.Rule{
			ID:       "live-task-not-found",
			Severity: finding.Error,
			Section:  "§3.3.2, §3.1.3, §3.1.5, §3.1.6",
			Legacy:   "§8.2",
			Demand:   "Getting, cancelling or subscribing to an unknown task gives TaskNotFoundError.",
			Fix:      "Look the task up first, and answer with that error.",
		},
		try: tryUnknownTask,
	},
}

func reviewErrorShapes(t *trial) {
	t.review("No error came.", func(resp *response) bool {
		if !resp.refused() {
			return false
		}

		object := resp.lastNode().child("error")
		if object.Kind() != jsondoc.Object {
			t.reportAt(object, "An error does not come as an object under error")
			return true
		}

		if code := object.child("code"); code.Kind() != jsondoc.Number {
			t.reportAt(code, "An error has no numeric code")
		}
		if message := object.child("message"); message.Str() == "" {
			t.reportAt(message, "An error has no message")
		}
		if !t.isLegacy() {
			checkErrorDetails(t, resp.errorDetails())
		}

		return true
	})
}

func checkErrorDetails(t *trial, details node) {
	if details.isSet() && details.Kind() != jsondoc.Array {
		t.reportAt(details, "An error's details are a JSON %s, not an array", details.Kind())
	}

	for _, detail := range details.items() {
		if detail.Get("@type").Str() == "" {
			t.reportAt(detail, "A detail of an error has no @type")
		}
	}
}

func reviewErrorInfo(t *trial) {
	t.review("No error of A2A's own came.", func(resp *response) bool {
		name := resp.a2aError()
		if name == "" {
			return false
		}

		info := resp.errorInfo()
		reason := info.child("reason")
		domain := info.child("domain")
		wantReason := errorMappings[name].reason

		switch {
		case !info.isSet():
			t.reportAt(resp.errorDetails(), "An A2A error came without an ErrorInfo")
		case reason.Str() != wantReason:
			t.reportAt(reason, "%s has the reason %q, not %s", name, excerpt(reason.Text()), wantReason)
		case domain.Str() != errorDomain:
			t.reportAt(domain, "An ErrorInfo has the domain %q, not %s", excerpt(domain.Text()), errorDomain)
		}

		return true
	})
}

func reviewMappings(t *trial) {
	t.review("No error gave a reason to compare its code with.", func(resp *response) bool {
		reason := resp.errorInfo().Get("reason").Str()
		name := protocol.NewAgentError("", 0, reason, "").Code
		if !isA2AError(name) {
			return false
		}

		code := resp.errorCode()
		allowed := allowedCodes(t.target.Binding, name)
		if !slices.Contains(allowed, code) {
			t.reportAt(resp.errorNode().child("code"), "%s came as %s, not %s", name, excerpt(code), allowed[0])
		}

		return true
	})
}

func tryUnknownTask(t *trial) {
	t.checkError("Getting an unknown task", t.baseline())
	t.expectError("Cancelling an unknown task", unknownTaskCall(protocol.CancelTask))
	if t.card().Streaming {
		t.expectError("Subscribing to an unknown task", unknownTaskCall(protocol.Subscribe))
	}
}
