package protocol

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
)

func TestEveryRequestThatWeWriteIsRecognised(t *testing.T) {
	operations := []Operation{
		Send, Stream, GetTask, CancelTask, Subscribe, ListTasks,
		CreatePush, GetPush, ListPush, DeletePush, GetExtendedCard,
	}
	awkwardIDs := rapid.SampledFrom([]string{"..", "a:cancel", "a/b", "tasks", "%41"})
	taskIDs := rapid.OneOf(rapid.StringN(1, 10, -1), awkwardIDs)

	rapid.Check(t, func(t *rapid.T) {
		call := Call{Operation: rapid.SampledFrom(operations).Draw(t, "operation"), Push: PushConfig{ID: "config"}}
		if !slices.Contains([]Operation{Send, Stream, ListTasks, GetExtendedCard}, call.Operation) {
			call.TaskID = taskIDs.Draw(t, "task")
		}

		version := rapid.SampledFrom([]Version{V10, V03}).Draw(t, "version")
		tenant := rapid.SampledFrom([]string{"", "acme"}).Draw(t, "tenant")

		body, _ := call.JSONRPC("7", version, tenant)
		route, _ := call.REST(version, tenant)
		method, message, _ := call.GRPC(version, tenant)
		rest, _ := RecognizeREST(route.Method, route.Path)

		for binding, got := range []Request{RecognizeJSONRPC(body), rest, RecognizeGRPC(method, message)} {
			if got.Operation != call.Operation || got.TaskID != call.TaskID || got.Versions[0] != version {
				t.Fatalf("binding %d gave %+v for %s, %s %s", binding, got, body, route.Method, route.Path)
			}
		}
	})
}

func TestRequestsThatAreOldOrMalformed(t *testing.T) {
	for body, want := range map[string]Request{
		`{"id":1.0,"method":"tasks/sendSubscribe"}`:   {Operation: Stream, Versions: []Version{V01}, ID: "1.0"},
		`{"params":{"id":5},"method":"tasks/cancel"}`: {Operation: CancelTask, Versions: dialects[1:], TaskID: "5"},
		`{"id":"a","method":"GetTask","params":[]}`:   {Operation: GetTask, Versions: []Version{V10}, ID: `"a"`},
		`{"id":1,"method":"Webhook"}`:                 {ID: "1"},
		`{"id":1}`:                                    {ID: "1"},
		`[{"id":1,"method":"GetTask"}]`:               {},
		`{"id":1,"method":"GetTask"`:                  {},
	} {
		got := RecognizeJSONRPC(body)
		isSame := got.Operation == want.Operation && got.ID == want.ID && got.TaskID == want.TaskID
		if !isSame || !slices.Equal(got.Versions, want.Versions) {
			t.Errorf("%s gave %+v", body, got)
		}
	}

	paths := map[string]bool{"/message:send": true, "/v1/tasks/a/b": true, "/health": false, "/a/b/tasks": false}
	for path, wantsA2A := range paths {
		if got, isA2A := RecognizeREST("PUT", path); got.Operation != 0 || isA2A != wantsA2A {
			t.Errorf("%s gave %+v, %v", path, got, isA2A)
		}
	}
}

func TestEveryErrorThatWeWriteIsReadAsItself(t *testing.T) {
	for _, known := range knownErrors {
		wire := WireErrorOf(&fault.Fault{Code: known.code, Message: `"why"`, WireCode: known.number})

		for _, frame := range []string{wire.JSONRPC("1", V10), wire.JSONRPC("", V03), wire.REST(V10), wire.REST(V03)} {
			if _, got := ParseResult(frame); got == nil || got.WireCode != known.number || got.Message != `"why"` {
				t.Errorf("%s was read as %#v", frame, got)
			}
		}
	}
}
