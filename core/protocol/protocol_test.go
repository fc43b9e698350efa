package protocol

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/jsondoc"
	"a2adesk/core/schema/schematest"
)

func decode(result string) Event {
	return new(Decoder).Decode(`{"jsonrpc":"2.0","id":1,"result":` + result + `}`)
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
		`{"result":null}`:            {Unreadable, "frame-unknown-kind"},
		`{"result":{"statusUpdate":{"status":{"state":"dreaming"}}}}`:                                  {StatusEvent, "frame-unknown-state"},
		`{"result":{"statusUpdate":{"status":{"state":"working","timestamp":"2027-01-02T10:00:00"}}}}`: {StatusEvent, "frame-timestamp"},
		`{"result":{"message":{"parts":[{"video":1}]}}}`:                                               {MessageEvent, "frame-bad-part"},
		`{"result":{"message":{"parts":"hi"}}}`:                                                        {MessageEvent, "frame-wrong-type"},
		`{"result":` + strings.Repeat("[", 100_000):                                                    {Unreadable, "frame-not-json"},
	} {
		if got := new(Decoder).Decode(frame); got.Kind != want.kind || len(got.Findings) != 1 || got.Findings[0].Rule != want.rule {
			t.Errorf("%.80s: got kind %d with %v, want %v", frame, got.Kind, got.Findings, want)
		}
	}
}

func TestErrorsKeepTheirName(t *testing.T) {
	got := new(Decoder).Decode(`{"error":{"code":-32001,"message":"gone","data":{"id":"t"}},"result":null}`)
	if f := got.Fault; got.Kind != ErrorEvent || f.Code != TaskNotFound || f.Message != "gone" || f.WireCode != -32001 || f.Details[0] != `{"id":"t"}` {
		t.Errorf("got %+v", f)
	}
}

func TestWhatIsSentArrivesUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := Message{ID: "m", FromUser: true, TaskID: rapid.String().Draw(t, "task"), Parts: []Part{
			{Kind: TextPart, Content: rapid.String().Draw(t, "text")},
			{Kind: DataPart, Content: schematest.Value(2).Draw(t, "data").String()},
			{Kind: FilePart, Content: string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")), Filename: "f", MediaType: "a/b"},
		}}
		request := Call{Operation: Send, Message: sent}.JSONRPC("1", rapid.SampledFrom([]Version{V10, V03}).Draw(t, "version"), "")
		if diff := cmp.Diff(&sent, new(Decoder).DecodeSent(request)); diff != "" || !json.Valid([]byte(request)) {
			t.Fatalf("%s\n%s", request, diff)
		}
	})
}

func TestRequestsFollowTheirVersion(t *testing.T) {
	call := Call{Operation: Send, ReturnImmediately: true, Message: Message{ID: "m", FromUser: true, Parts: []Part{{Kind: DataPart, Content: "{}", MediaType: "a/b"}}}}
	for version, want := range map[Version]string{
		V10: `"method":"SendMessage","params":{"tenant":"x","message":{"messageId":"m","role":"ROLE_USER","parts":[{"data":{},"mediaType":"a/b"}]},"configuration":{"returnImmediately":true}}}`,
		V03: `"method":"message/send","params":{"message":{"kind":"message","messageId":"m","role":"user","parts":[{"kind":"data","data":{},"metadata":{"mimeType":"a/b"}}]},` +
			`"configuration":{"acceptedOutputModes":[],"blocking":false}}}`,
	} {
		if got := call.JSONRPC("1", version, "x"); got != `{"jsonrpc":"2.0","id":"1",`+want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, pair := range sameEvents {
		f.Add(`{"result":` + pair[0] + `}`)
		f.Add(`{"result":` + pair[1] + `}`)
	}
	f.Fuzz(func(t *testing.T, frame string) {
		switch event := new(Decoder).Decode(frame); event.Kind {
		case Unreadable:
			if len(event.Findings) == 0 {
				t.Error("an unreadable frame has no finding")
			}
		case ErrorEvent:
		default:
			if _, err := jsondoc.Parse(string(event.AppendJSON(nil))); err != nil && !strings.Contains(err.Error(), "nested deeper") {
				t.Errorf("%s is not JSON: %v", event.AppendJSON(nil), err)
			}
		}
	})
}
