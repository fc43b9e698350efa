package protocol

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
)

func decode(result string) Event {
	return new(Decoder).Decode(Stream, `{"jsonrpc":"2.0","id":1,"result":`+result+`}`)
}

// Each 0.3 frame, then the same in 1.0.
var sameEvents = [][2]string{
	{
		`{"parts":[{"kind":"text","text":"a < b"}],"messageId":"m","role":"agent","contextId":"c","kind":"message"}`,
		`{"message":{"messageId":"m","role":"ROLE_AGENT","contextId":"c","parts":[{"text":"a < b"}]}}`,
	},
	{
		`{"kind":"status-update","taskId":"t","contextId":"c","final":true,"status":{"state":"input-required","timestamp":"2027-01-02T10:00:00Z"}}`,
		`{"statusUpdate":{"taskId":"t","contextId":"c","status":{"state":"TASK_STATE_INPUT_REQUIRED","timestamp":"2027-01-02T10:00:00Z"}}}`,
	},
	{
		`{"kind":"artifact-update","taskId":"t","append":true,"artifact":{"artifactId":"a","parts":[{"kind":"data","data":{"z":9007199254740993,"a":1}},` +
			`{"kind":"file","file":{"bytes":"aGk=","name":"f","mimeType":"text/plain"}},{"kind":"file","file":{"uri":"https://example.com/f"}}]}}`,
		`{"artifactUpdate":{"taskId":"t","artifact":{"artifactId":"a","parts":[{"data":{"z":9007199254740993,"a":1}},` +
			`{"raw":"aGk=","mediaType":"text/plain","filename":"f"},{"url":"https://example.com/f"}]},"append":true}}`,
	},
	{
		`{"kind":"task","id":"t","status":{"state":"canceled"},"history":[{"kind":"message","messageId":"m","role":"user","parts":[{"kind":"text","text":""}]}],"metadata":{"k":1}}`,
		`{"task":{"id":"t","status":{"state":"TASK_STATE_CANCELED"},"history":[{"messageId":"m","role":"ROLE_USER","parts":[{"text":""}]}],"metadata":{"k":1}}}`,
	},
	{ // GetTask answers with a bare task, and protobuf's JSON allows snake_case.
		`{"id":"t","context_id":"c","status":{"state":"TASK_STATE_CANCELLED"}}`,
		`{"task":{"id":"t","contextId":"c","status":{"state":"TASK_STATE_CANCELED"}}}`,
	},
}

func TestEveryVersionGivesTheSameEvent(t *testing.T) {
	for _, pair := range sameEvents {
		for _, frame := range pair {
			event := decode(frame)
			if got := string(event.AppendJSON(nil)); got != pair[1] || len(event.Findings) > 0 {
				t.Errorf("%s\n got %s\nwant %s\nfindings %v", frame, got, pair[1], event.Findings)
			}
		}
	}
}

func TestOddFramesBecomeFindings(t *testing.T) {
	for frame, want := range map[string]struct {
		kind EventKind
		rule string
	}{
		`[DONE]`:                     {Unreadable, "frame-not-json"},
		`{"result":{"task":{"id":"t`: {Unreadable, "frame-not-json"},
		`{"result":{"kind":"new"}}`:  {Unreadable, "frame-unknown-kind"},
		`{"task":{"id":"t","status":{"state":"working"}}}`: {TaskEvent, "frame-no-envelope"},
		`{"result":null}`: {Unreadable, "frame-unknown-kind"},
		`{"result":{"statusUpdate":{"status":{"state":"dreaming"}}}}`:                                  {StatusEvent, "frame-unknown-state"},
		`{"result":{"statusUpdate":{"status":{"state":"working","timestamp":"2027-01-02T10:00:00"}}}}`: {StatusEvent, "frame-timestamp"},
		`{"result":{"message":{"parts":[{"video":1}]}}}`:                                               {MessageEvent, "frame-bad-part"},
		`{"result":{"message":{"parts":"hi"}}}`:                                                        {MessageEvent, "frame-wrong-type"},
		`{"result":` + strings.Repeat("[", 100_000):                                                    {Unreadable, "frame-not-json"},
	} {
		if got := new(Decoder).Decode(Stream, frame); got.Kind != want.kind || len(got.Findings) != 1 || got.Findings[0].Rule != want.rule {
			t.Errorf("%.80s: got kind %d with %v, want %v", frame, got.Kind, got.Findings, want)
		}
	}
}

func TestErrorsKeepTheirName(t *testing.T) {
	got := new(Decoder).Decode(Stream, `{"error":{"code":-32001,"message":"gone","data":{"id":"t"}},"result":null}`)
	if f := got.Fault; got.Kind != ErrorEvent || f.Code != TaskNotFound || f.Message != "gone" || f.WireCode != -32001 || f.Details[0] != `{"id":"t"}` {
		t.Errorf("got %+v", f)
	}
}

func TestAnErrorIsTheSameOnEveryBinding(t *testing.T) {
	for _, frame := range []string{
		`{"code":-32001,"message":"gone"}`,
		`{"error":{"code":404,"status":"NOT_FOUND","message":"gone"}}`,
		`{"error":{"code":400,"message":"gone","details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":"TASK_NOT_FOUND"}]}}`,
		`{"type":"https://a2a-protocol.org/errors/task-not-found","title":"Task Not Found","status":404,"detail":"gone"}`,
	} {
		f := (&Decoder{Framing: Bare}).Decode(GetTask, frame).Fault
		if f == nil || f.Code != TaskNotFound || f.Message != "gone" || f.WireCode != -32001 || !IsError(frame) {
			t.Errorf("%s: got %+v", frame, f)
		}
	}

	if IsError(`{"error":"no such route"}`) || IsError(`{"detail":"Not Found"}`) {
		t.Error("a framework's error was taken for the agent's")
	}
}

func TestEachDialectIsReadAsTheSameEvent(t *testing.T) {
	for _, c := range []struct {
		framing     Framing
		frame, want string
	}{
		{Bare, `{"message":{"role":"ROLE_AGENT","parts":[{"data":{"data":1}}]}}`, `{"message":{"role":"ROLE_AGENT","parts":[{"data":{"data":1}}]}}`},
		{
			Bare03, `{"msg":{"role":"ROLE_AGENT","content":[{"data":{"data":{"data":1}}},{"file":{"fileWithBytes":"YWJjZGVmZ2g=","mimeType":"text/plain"}},{"file":{"file_with_uri":"u"}}]}}`,
			`{"message":{"role":"ROLE_AGENT","parts":[{"data":{"data":1}},{"raw":"YWJjZGVmZ2g=","mediaType":"text/plain"},{"url":"u"}]}}`,
		},
		{ // The Go SDK's second layer of base64.
			Bare03, `{"message":{"role":"ROLE_AGENT","content":[{"file":{"fileWithBytes":"YUdWc2JHOGg="}}]}}`,
			`{"message":{"role":"ROLE_AGENT","parts":[{"raw":"aGVsbG8h"}]}}`,
		},
		{Enveloped, `{"result":{"id":"t","status":{"state":"working"},"final":false}}`, `{"statusUpdate":{"taskId":"t","status":{"state":"TASK_STATE_WORKING"}}}`},
		{
			Enveloped, `{"result":{"id":"t","artifact":{"index":1,"append":true,"parts":[{"type":"text","text":"a"}]}}}`,
			`{"artifactUpdate":{"taskId":"t","artifact":{"artifactId":"artifact-1","parts":[{"text":"a"}]},"append":true}}`,
		},
		{
			Enveloped, `{"result":{"id":"t","sessionId":"s","status":{"state":"failed"}}}`,
			`{"task":{"id":"t","contextId":"s","status":{"state":"TASK_STATE_FAILED"}}}`,
		},
		{SiteReplies, `{"task_id":7,"status":"In Progress"}`, `{"task":{"id":"7","status":{"state":"TASK_STATE_WORKING"}}}`},
		{SiteReplies, `{"data":{"taskId":"t","state":"queued"}}`, `{"task":{"id":"t","status":{"state":"TASK_STATE_SUBMITTED"}}}`},
		{
			SiteReplies, `{"id":"t","status":"error","error":{"message":"no"}}`,
			`{"task":{"id":"t","status":{"state":"TASK_STATE_FAILED","message":{"role":"ROLE_AGENT","parts":[{"text":"no"}]}}}}`,
		},
		{SiteReplies, `{"price":3}`, `{"message":{"role":"ROLE_AGENT","parts":[{"data":{"price":3}}]}}`},
	} {
		if event := (&Decoder{Framing: c.framing}).Decode(Send, c.frame); string(event.AppendJSON(nil)) != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.frame, event.AppendJSON(nil), c.want)
		}
	}
}

func TestASiteResultKeepsItsOwnIDAndStatus(t *testing.T) {
	for frame, want := range map[string]string{
		`{"task_id":"t","status":"completed","result":{"n":1}}`: `{"n":1}`,
		`{"id":"order-1","status":"pending","total":3}`:         `{"id":"order-1","status":"pending","total":3}`,
		`{"result":"win","score":3}`:                            `{"result":"win","score":3}`,
		`plain words`:                                           `plain words`,
	} {
		decoder := Decoder{Framing: SiteReplies}
		got := decoder.Decode(GetResult, frame)
		if got.Status.State != Completed || got.TaskID != "" || got.Artifacts[0].Parts[0].Content != want {
			t.Errorf("%s: got %+v", frame, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for i, pair := range sameEvents {
		f.Add(`{"result":`+pair[0]+`}`, uint8(0), uint8(i))
		f.Add(pair[1], uint8(i), uint8(GetResult))
	}

	f.Fuzz(func(t *testing.T, frame string, framing, operation uint8) {
		decoder := Decoder{Framing: Framing(framing) % (SiteReplies + 1)}
		switch event := decoder.Decode(Operation(operation)%NumOperations, frame); event.Kind {
		case Unreadable:
			if len(event.Findings) == 0 {
				t.Error("an unreadable frame has no finding")
			}
		case ErrorEvent:
			if event.Fault == nil {
				t.Error("an error has no fault")
			}
		default:
			if _, err := jsondoc.Parse(string(event.AppendJSON(nil))); err != nil && !strings.Contains(err.Error(), "nested deeper") {
				t.Errorf("%s is not JSON: %v", event.AppendJSON(nil), err)
			}
		}
	})
}
