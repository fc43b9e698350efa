package live

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const errorDomain = "a2a-protocol.org"

var errorProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-error-shape", Severity: finding.Error, Section: "§3.3.2, §9.5, §11.6", Legacy: "§6.12",
		Demand: "An error has a code and a message, and each of its details has an @type.",
		Fix:    "Give a numeric code and a message under error, and any details as an array of objects with @type.",
	}, legacyOn: enveloped, stage: reviewing, try: reviewErrorShapes},
	{Rule: finding.Rule{
		ID: "live-error-info", Severity: finding.Error, Section: "§10.6, §11.6",
		Demand: "On REST and gRPC, an A2A error carries an ErrorInfo with its reason and the domain " + errorDomain + ".",
		Fix:    "Add a google.rpc.ErrorInfo to the details, since several errors share each status.",
	}, on: bindings{card.REST, card.GRPC}, stage: reviewing, try: reviewErrorInfo},
	{Rule: finding.Rule{
		ID: "live-error-mapping", Severity: finding.Error, Section: "§5.4",
		Demand: "Each A2A error has the code or status that the specification maps it to.", Fix: "Use the table of error code mappings.",
	}, stage: reviewing, try: reviewMappings},
	{Rule: finding.Rule{
		ID: "live-task-not-found", Severity: finding.Error, Section: "§3.3.2, §3.1.3, §3.1.5, §3.1.6", Legacy: "§8.2",
		Demand: "Getting, cancelling or subscribing to an unknown task gives TaskNotFoundError.", Fix: "Look the task up first, and answer with that error.",
	}, try: tryUnknownTask},
}

func reviewErrorShapes(t *trial) {
	t.review("No error came.", func(a *answer) bool {
		if !a.refused() {
			return false
		}

		object := a.last().child("error")
		if object.Kind() != jsondoc.Object {
			t.flagAt(object, "An error does not come as an object under error")
			return true
		}

		if code := object.child("code"); code.Kind() != jsondoc.Number {
			t.flagAt(code, "An error has no numeric code")
		}
		if message := object.child("message"); message.Str() == "" {
			t.flagAt(message, "An error has no message")
		}
		if !t.isLegacy() {
			t.judgeDetails(a.details())
		}

		return true
	})
}

func (t *trial) judgeDetails(details place) {
	if details.isSet() && details.Kind() != jsondoc.Array {
		t.flagAt(details, "An error's details are a JSON %s, not an array", details.Kind())
	}

	for _, detail := range details.items() {
		if detail.Get("@type").Str() == "" {
			t.flagAt(detail, "A detail of an error has no @type")
		}
	}
}

// meant returns the A2A error that an answer stands for, even if only its status tells.
func (a *answer) meant() fault.Code {
	if mappings[a.wants].reason != "" && a.is(a.wants) {
		return a.wants
	}
	if a.refused() && mappings[a.named()].reason != "" {
		return a.named()
	}
	return ""
}

func reviewErrorInfo(t *trial) {
	t.review("No error of A2A's own came.", func(a *answer) bool {
		name := a.meant()
		info := a.errorInfo()
		switch reason, domain := info.child("reason"), info.child("domain"); {
		case name == "":
			return false
		case !info.isSet():
			t.flagAt(a.details(), "%s came without an ErrorInfo", name)
		case reason.Str() != mappings[name].reason:
			t.flagAt(reason, "%s has the reason %q, not %s", name, quote(reason.Text()), mappings[name].reason)
		case domain.Str() != errorDomain:
			t.flagAt(domain, "An ErrorInfo has the domain %q, not %s", quote(domain.Text()), errorDomain)
		}

		return true
	})
}

func reviewMappings(t *trial) {
	t.review("No error gave a reason to compare its code with.", func(a *answer) bool {
		name := protocol.Refusal("", 0, a.errorInfo().Get("reason").Str(), "").Code
		if mappings[name].reason == "" {
			return false
		}
		if codes := t.codesFor(name); !slices.Contains(codes, a.code()) {
			t.flagAt(a.errorPlace().child("code"), "%s came as %s, not %s", name, quote(a.code()), codes[0])
		}
		return true
	})
}

func tryUnknownTask(t *trial) {
	t.judge("Getting an unknown task", t.reached())
	t.expect("Cancelling an unknown task", aboutNoTask(protocol.CancelTask))
	if t.card().Streaming {
		t.expect("Subscribing to an unknown task", aboutNoTask(protocol.Subscribe))
	}
}
