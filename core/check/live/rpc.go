package live

import (
	"cmp"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const eventStreamType = "text/event-stream"

var rpcProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-rpc-parse-error",
			Severity: finding.Error,
			Section:  "§9.5",
			Legacy:   "§8.1",
			Demand:   "A request that is not JSON gives -32700.",
			Fix:      "Catch the parser's failure, and answer with a JSON-RPC error whose id is null.",
		},
		bindings:  rpcBindings,
		needsSend: true,
		try:       tryBadJSON,
	},
	{
		Rule: finding.Rule{
			ID:       "live-rpc-invalid-request",
			Severity: finding.Error,
			Section:  "§9.5",
			Legacy:   "§8.1",
			Demand:   "JSON that is not a JSON-RPC 2.0 request gives -32600.",
			Fix:      "Check jsonrpc and method before the parameters.",
		},
		bindings:  rpcBindings,
		needsSend: true,
		try:       tryBadEnvelope,
	},
	{
		Rule: finding.Rule{
			ID:       "live-rpc-unknown-method",
			Severity: finding.Error,
			Section:  "§9.5",
			Legacy:   "§8.1",
			Demand:   "An unknown method gives -32601.",
			Fix:      "Answer -32601 to any method that is not served.",
		},
		bindings:  rpcBindings,
		needsSend: true,
		try:       tryUnknownMethod,
	},
	{
		Rule: finding.Rule{
			ID:       "live-rpc-invalid-params",
			Severity: finding.Error,
			Section:  "§9.5, §3.3.2",
			Legacy:   "§8.1",
			Demand:   "A request without a required parameter gives -32602.",
			Fix:      "Validate the parameters before using them.",
		},
		bindings:  rpcBindings,
		needsSend: true,
		try:       tryBadParams,
	},
	{
		Rule: finding.Rule{
			ID:       "live-rpc-envelope",
			Severity: finding.Error,
			Section:  "§9.1, §9.3",
			Legacy:   "§6.11.2",
			Demand:   "Each reply is JSON-RPC 2.0, with the request's id and either a result or an error.",
			Fix: `Answer with {"jsonrpc": "2.0", "id": …} and one of result and error, ` +
				`in every event of a stream too.`,
		},
		bindings: rpcBindings,
		stage:    stageReview,
		try:      reviewEnvelopes,
	},
	{
		Rule: finding.Rule{
			ID:       "live-rpc-content-type",
			Severity: finding.Error,
			Section:  "§9.1",
			Legacy:   "§3.2.1",
			Demand:   "JSON-RPC replies are application/json.",
			Fix:      "Set Content-Type on errors as well as on results.",
		},
		bindings: []card.Binding{card.JSONRPC},
		stage:    stageReview,
		try:      reviewRPCContentTypes,
	},
	{
		Rule: finding.Rule{
			ID:       "live-rest-content-type",
			Severity: finding.Warning,
			Section:  "§11.1",
			Demand:   "REST replies are application/a2a+json.",
			Fix:      "Use that type, at least for a client that asks for it.",
		},
		bindings: []card.Binding{card.REST},
		try:      tryRESTContentType,
	},
	{
		Rule: finding.Rule{
			ID:       "live-unknown-fields",
			Severity: finding.Warning,
			Section:  "§5.7",
			Demand:   "Unknown fields in a request are ignored.",
			Fix:      "Let the parser skip them, so that newer clients can call.",
		},
		bindings:  jsonBindings,
		needsSend: true,
		try:       tryUnknownFields,
	},
}

// callWithMember gets an unknown task, with one member of the envelope replaced. A nil value removes the member.
func callWithMember(key string, value *jsondoc.Value) testCall {
	return unknownTaskCall(protocol.GetTask).withBody(func(body *jsondoc.Value) *jsondoc.Value {
		return body.With(key, value)
	})
}

func tryBadJSON(t *trial) {
	call := unknownTaskCall(protocol.GetTask).withEdit(func(r *client.Request) {
		r.Body = `{"jsonrpc":"2.0","method":`
	})
	call.malformed = true

	t.expectError("A request that is cut short", call.expecting(protocol.ParseError))
}

func tryBadEnvelope(t *trial) {
	wrongVersion := callWithMember("jsonrpc", jsondoc.NewString("1.0"))
	wrongVersion.malformed = true
	t.expectError(`A request with "jsonrpc": "1.0"`, wrongVersion.expecting(protocol.InvalidRequest))

	noMethod := callWithMember("method", nil)
	noMethod.malformed = true
	t.expectError("A request without a method", noMethod.expecting(protocol.InvalidRequest))
}

func tryUnknownMethod(t *trial) {
	call := callWithMember("method", jsondoc.NewString("NoSuchMethod"))
	t.expectError("An unknown method", call.expecting(protocol.MethodNotFound))
}

func tryBadParams(t *trial) {
	call := callWithMember("params", jsondoc.NewObject())
	t.expectError("Getting a task without an id", call.expecting(protocol.InvalidParams))
}

func reviewEnvelopes(t *trial) {
	t.review("No reply came.", func(resp *response) bool {
		request, _ := jsondoc.Parse(resp.request.Body)
		requestID := request.Get("id").Str()

		for _, f := range resp.frames {
			checkEnvelope(t, resp, resp.frameNode(f), requestID)
		}

		return true
	})
}

func checkEnvelope(t *trial, resp *response, reply node, requestID string) {
	if reply.Kind() != jsondoc.Object {
		t.reportAt(reply, "A reply is not a JSON object")
		return
	}

	if version := reply.child("jsonrpc"); version.Str() != "2.0" {
		t.reportAt(version, `A reply does not have "jsonrpc": "2.0"`)
	}

	id := reply.child("id")
	isAllowedNull := resp.malformed && !id.isSet()
	if id.Value == nil {
		t.reportAt(id, "A reply has no id")
	} else if id.Str() != requestID && !isAllowedNull {
		t.reportAt(id, "A reply does not have the id of its request")
	}

	hasResult := reply.Get("result") != nil
	hasError := reply.Get("error") != nil
	if hasResult && hasError {
		t.reportAt(reply, "A reply to %s has both a result and an error", resp.Operation)
	} else if !hasResult && !hasError {
		t.reportAt(reply, "A reply to %s has neither a result nor an error", resp.Operation)
	}
}

func reviewRPCContentTypes(t *trial) {
	t.review("No reply came.", func(resp *response) bool {
		mediaType := resp.mediaType()
		isStream := mediaType == eventStreamType && resp.Operation.IsStreaming()
		if mediaType != "application/json" && !isStream {
			t.reportAt(resp.headerNode(), "A JSON-RPC reply came as %s", describeMediaType(mediaType))
		}

		return true
	})
}

func describeMediaType(mediaType string) string {
	return cmp.Or(excerpt(mediaType), "no type")
}

func tryRESTContentType(t *trial) {
	const want = "application/a2a+json"

	call := unknownTaskCall(protocol.GetTask).withEdit(func(r *client.Request) {
		r.Header.Set("Accept", want+", application/json;q=0.9")
	})

	resp := t.do(call)
	if !t.requireResponse(resp) {
		return
	}

	if got := resp.mediaType(); got != want {
		t.reportAt(resp.headerNode(), "The reply came as %s, though %s was asked for", describeMediaType(got), want)
	}
}

// tryUnknownFields uses CancelTask, which has a body on REST and yet sends no message.
func tryUnknownFields(t *trial) {
	plainCall := unknownTaskCall(protocol.CancelTask)
	extendedCall := plainCall.withParams(t.session, func(params *jsondoc.Value) *jsondoc.Value {
		return params.With("fieldOfALaterVersion", jsondoc.NewBool(true))
	})

	extended := t.do(extendedCall)
	if !t.requireResponse(extended) || extended.isError(protocol.TaskNotFound) {
		return
	}

	plain := t.do(plainCall)
	if !t.requireResponse(plain) {
		return
	}

	if plain.outcome() == extended.outcome() {
		t.skip("The request gives %s with or without an unknown field.", plain.outcome())
		return
	}

	t.reportAt(extended.errorNode(), "A request with an unknown field gave %s, and without it %s",
		extended.outcome(), plain.outcome())
}
