package live

import (
	"cmp"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var rpcProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-rpc-parse-error", Severity: finding.Error, Section: "§9.5", Legacy: "§8.1",
		Demand: "A request that is not JSON gives -32700.", Fix: "Catch the parser's failure, and answer with a JSON-RPC error whose id is null.",
	}, on: enveloped, try: tryBadJSON},
	{Rule: finding.Rule{
		ID: "live-rpc-invalid-request", Severity: finding.Error, Section: "§9.5", Legacy: "§8.1",
		Demand: "JSON that is not a JSON-RPC 2.0 request gives -32600.", Fix: "Check jsonrpc and method before the parameters.",
	}, on: enveloped, try: tryBadEnvelope},
	{Rule: finding.Rule{
		ID: "live-rpc-unknown-method", Severity: finding.Error, Section: "§9.5", Legacy: "§8.1",
		Demand: "An unknown method gives -32601.", Fix: "Answer -32601 to any method that is not served.",
	}, on: enveloped, try: tryUnknownMethod},
	{Rule: finding.Rule{
		ID: "live-rpc-invalid-params", Severity: finding.Error, Section: "§9.5, §3.3.2", Legacy: "§8.1",
		Demand: "A request without a required parameter gives -32602.", Fix: "Validate the parameters before using them.",
	}, on: enveloped, try: tryBadParams},
	{Rule: finding.Rule{
		ID: "live-rpc-envelope", Severity: finding.Error, Section: "§9.1, §9.3", Legacy: "§6.11.2",
		Demand: "Each reply is JSON-RPC 2.0, with the request's id and either a result or an error.",
		Fix:    `Answer with {"jsonrpc": "2.0", "id": …} and one of result and error, in every event of a stream too.`,
	}, on: enveloped, stage: reviewing, try: reviewEnvelopes},
	{Rule: finding.Rule{
		ID: "live-rpc-content-type", Severity: finding.Error, Section: "§9.1", Legacy: "§3.2.1",
		Demand: "JSON-RPC replies are application/json.", Fix: "Set Content-Type on errors as well as on results.",
	}, on: bindings{card.JSONRPC}, stage: reviewing, try: reviewRPCContentTypes},
	{Rule: finding.Rule{
		ID: "live-rest-content-type", Severity: finding.Warning, Section: "§11.1",
		Demand: "REST replies are application/a2a+json.", Fix: "Use that type, at least for a client that asks for it.",
	}, on: bindings{card.REST}, try: tryRESTContentType},
	{Rule: finding.Rule{
		ID: "live-unknown-fields", Severity: finding.Warning, Section: "§5.7",
		Demand: "Unknown fields in a request are ignored.", Fix: "Let the parser skip them, so that newer clients can call.",
	}, on: inJSON, try: tryUnknownFields},
}

// withMember asks for no task, with one member of the envelope replaced or, given nil, left out.
func withMember(key string, value *jsondoc.Value) question {
	return aboutNoTask(protocol.GetTask).withBody(func(body *jsondoc.Value) *jsondoc.Value { return body.With(key, value) })
}

func tryBadJSON(t *trial) {
	q := aboutNoTask(protocol.GetTask).edited(func(r *client.Request) { r.Body = `{"jsonrpc":"2.0","method":` })
	q.malformed = true
	t.expect("A request that is cut short", q.wanting(protocol.ParseError))
}

func tryBadEnvelope(t *trial) {
	versioned := withMember("jsonrpc", jsondoc.NewString("1.0"))
	nameless := withMember("method", nil)
	versioned.malformed = true
	nameless.malformed = true
	t.expect(`A request with "jsonrpc": "1.0"`, versioned.wanting(protocol.InvalidRequest))
	t.expect("A request without a method", nameless.wanting(protocol.InvalidRequest))
}

func tryUnknownMethod(t *trial) {
	t.expect("An unknown method", withMember("method", jsondoc.NewString("NoSuchMethod")).wanting(protocol.MethodNotFound))
}

func tryBadParams(t *trial) {
	t.expect("Getting a task without an id", withMember("params", jsondoc.NewObject()).wanting(protocol.InvalidParams))
}

func reviewEnvelopes(t *trial) {
	t.review("No reply came.", func(a *answer) bool {
		request, _ := jsondoc.Parse(a.request.Body)
		for _, f := range a.frames {
			reply := a.root(f)
			if reply.Kind() != jsondoc.Object {
				t.flagAt(reply, "A reply is not a JSON object")
				continue
			}

			if version := reply.child("jsonrpc"); version.Str() != "2.0" {
				t.flagAt(version, `A reply does not have "jsonrpc": "2.0"`)
			}

			if id := reply.child("id"); id.Value == nil {
				t.flagAt(id, "A reply has no id")
			} else if id.Str() != request.Get("id").Str() && (id.isSet() || !a.malformed) {
				t.flagAt(id, "A reply does not have the id of its request")
			}

			if hasResult, hasError := reply.Get("result") != nil, reply.Get("error") != nil; hasResult == hasError {
				t.flagAt(reply, "A reply to %s has %s", a.Operation, map[bool]string{true: "both a result and an error", false: "neither a result nor an error"}[hasResult])
			}
		}

		return true
	})
}

const eventStream = "text/event-stream"

func reviewRPCContentTypes(t *trial) {
	t.review("No reply came.", func(a *answer) bool {
		if got := a.mediaType(); got != "application/json" && (got != eventStream || !a.Operation.Streams()) {
			t.flagAt(a.head(), "A JSON-RPC reply came as %s", typeName(got))
		}
		return true
	})
}

func typeName(mediaType string) string { return cmp.Or(quote(mediaType), "no type") }

func tryRESTContentType(t *trial) {
	const wanted = "application/a2a+json"
	a := t.ask(aboutNoTask(protocol.GetTask).edited(func(r *client.Request) { r.Header.Set("Accept", wanted+", application/json;q=0.9") }))
	if t.heard(a) && a.mediaType() != wanted {
		t.flagAt(a.head(), "The reply came as %s, though %s was asked for", typeName(a.mediaType()), wanted)
	}
}

// tryUnknownFields cancels, since on REST that has a body and yet sends no message.
func tryUnknownFields(t *trial) {
	plain := aboutNoTask(protocol.CancelTask)
	padded := t.ask(plain.withBody(func(body *jsondoc.Value) *jsondoc.Value {
		return t.withParams(body, func(params *jsondoc.Value) *jsondoc.Value {
			return params.With("fieldOfALaterVersion", jsondoc.NewBool(true))
		})
	}))

	if !t.heard(padded) || padded.is(protocol.TaskNotFound) {
		return
	}

	if usual := t.ask(plain); t.heard(usual) && usual.outcome() != padded.outcome() {
		t.flagAt(padded.errorPlace(), "A request with an unknown field gave %s, and without it %s", padded.outcome(), usual.outcome())
	} else {
		t.skip("The request gives %s with or without an unknown field.", usual.outcome())
	}
}

// withParams changes a request's parameters, wherever the binding has them.
func (s *session) withParams(body *jsondoc.Value, change func(params *jsondoc.Value) *jsondoc.Value) *jsondoc.Value {
	if s.isEnveloped() {
		return body.With("params", change(body.Get("params")))
	}
	return change(body)
}
