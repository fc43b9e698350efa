package callers

import (
	"net/http"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// checkForm reports what makes a call malformed.
func (v *verdict) checkForm() {
	isEnveloped := v.Target.Framing() == protocol.Enveloped
	isJSONRPC := isEnveloped && (v.Method == http.MethodPost || v.Target.Binding == card.WebSocket)

	// Anything else may be a route of the agent's own.
	if v.Operation == 0 && (!isJSONRPC || !isAt(v.URL, v.Target.URL)) {
		return
	}
	if v.Target.Binding == card.Site || v.Operation == protocol.Console {
		return
	}

	if v.request == nil && (isJSONRPC || v.Operation.SendsMessage()) {
		if err := jsondoc.Check(v.Body); err != nil {
			v.report(ruleMalformed, "", "The caller's request is not JSON: %v", err)
			return
		}
	}

	if isJSONRPC {
		v.checkEnvelope()
	}

	switch v.Operation {
	case protocol.Send, protocol.Stream:
		v.checkMessage(isEnveloped)
	case protocol.GetTask, protocol.CancelTask, protocol.Subscribe:
		if v.TaskID == "" {
			v.report(ruleMalformed, "", "The caller's %s names no task", v.Operation)
		}
	}
}

func (v *verdict) checkEnvelope() {
	// A socket also carries notifications of its own binding.
	if v.Operation == 0 && v.Target.Binding == card.WebSocket {
		return
	}

	if jsondoc.KindOf(v.Body) != jsondoc.Object {
		v.report(ruleMalformed, "", "The caller's request is a JSON %s, and not an object", jsondoc.KindOf(v.Body))
		return
	}

	if gjson.Get(v.Body, "jsonrpc").Str != "2.0" {
		v.report(ruleMalformed, "/jsonrpc", `The caller's request lacks "jsonrpc": "2.0"`)
	}

	if v.Operation != 0 {
		if !gjson.Get(v.Body, "id").Exists() {
			v.report(ruleMalformed, "/id", "The caller's request has no id, and so asks for no answer")
		}
		return
	}

	method := gjson.Get(v.Body, "method").Str
	if method == "" {
		v.report(ruleMalformed, "/method", "The caller's request names no method")
	} else if len(v.Agent.Card.Extensions) == 0 { // An extension may add methods.
		v.report(ruleMalformed, "/method", "The caller's method %q is not one of A2A", human.Line(method, 80))
	}
}

func (v *verdict) checkMessage(isEnveloped bool) {
	pointer := "/message"
	if isEnveloped {
		pointer = "/params/message"
	}

	if v.request == nil {
		v.report(ruleMalformed, pointer, "The caller's %s has no message", v.Operation)
		return
	}

	if v.request.ID == "" && v.Target.Dialect() != protocol.V01 {
		v.report(ruleMalformed, pointer+"/messageId", "The caller's message has no messageId")
	}
	if v.request.Role == "" {
		v.report(ruleMalformed, pointer+"/role", "The caller's message has no role")
	}
	if len(v.request.Parts) == 0 {
		v.report(ruleMalformed, pointer+"/parts", "The caller's message has no parts")
	}

	for _, flaw := range v.request.Findings[:min(len(v.request.Findings), maxProblems)] {
		if flaw.Severity == finding.Error {
			v.report(ruleMalformed, pointer, "The caller's message is malformed. %s", flaw.Message)
		}
	}
}
