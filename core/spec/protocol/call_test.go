package protocol

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/schematest"
)

func TestWhatIsSentArrivesUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := Message{ID: "m", FromUser: true, TaskID: rapid.String().Draw(t, "task"), Extensions: []string{"e"}, References: []string{"r"}, Parts: []Part{
			{Kind: TextPart, Content: rapid.String().Draw(t, "text")},
			{Kind: DataPart, Content: `{"data":` + schematest.Value(2).Draw(t, "data").String() + `}`},
			{Kind: FilePart, Content: "\x00" + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")), Filename: "f", MediaType: "a/b"},
			{Kind: LinkPart, Content: "https://example.com/f"},
		}}

		version := rapid.SampledFrom([]Version{V10, V03, V01}).Draw(t, "version")
		bare := Bare03
		if version == V10 {
			bare = Bare
		}
		if version != V10 { // Its protobuf has no field for them.
			sent.References = nil
		}

		call := Call{Operation: Send, Message: sent, Options: Options{FileBytes: RawBytes}}
		enveloped, _ := call.JSONRPC("1", version, "")
		route, _ := call.REST(version, "")
		_, message, _ := call.GRPC(version, "")
		for request, framing := range map[string]Framing{enveloped: Enveloped, route.Body: bare, message: bare} {
			if diff := cmp.Diff(&sent, (&Decoder{Framing: framing}).DecodeRequest(request)); diff != "" || !json.Valid([]byte(request)) {
				t.Fatalf("%s\n%s", request, diff)
			}
		}
	})
}

func TestRequestsFollowTheirVersion(t *testing.T) {
	call := Call{
		Operation: Send, ReturnImmediately: true, Message: Message{ID: "m", FromUser: true, ContextID: "c", Parts: []Part{
			{Kind: DataPart, Content: "{}", MediaType: "a/b"},
		}},
		Options: Options{HistoryLength: new(0)}, Push: PushConfig{URL: "u", Scheme: "Bearer", Credentials: "k"},
	}

	for version, want := range map[Version]string{
		V10: `"SendMessage","params":{"tenant":"x","message":{"messageId":"m","role":"ROLE_USER","contextId":"c","parts":[{"data":{},"mediaType":"a/b"}]},` +
			`"configuration":{"historyLength":0,"taskPushNotificationConfig":{"url":"u","authentication":{"scheme":"Bearer","credentials":"k"}},"returnImmediately":true}}}`,
		V03: `"message/send","params":{"message":{"kind":"message","messageId":"m","role":"user","contextId":"c","parts":[{"kind":"data","data":{},"metadata":{"mimeType":"a/b"}}]},` +
			`"configuration":{"acceptedOutputModes":[],"historyLength":0,"pushNotificationConfig":{"url":"u","authentication":{"schemes":["Bearer"],"credentials":"k"}},"blocking":false}}}`,
		V01: `"tasks/send","params":{"id":"m","sessionId":"c","message":{"messageId":"m","role":"user","contextId":"c","parts":[{"type":"data","data":{},"metadata":{"mimeType":"a/b"}}]},` +
			`"historyLength":0,"pushNotification":{"url":"u","authentication":{"schemes":["Bearer"],"credentials":"k"}}}}`,
	} {
		if got, _ := call.JSONRPC("1", version, "x"); got != `{"jsonrpc":"2.0","id":"1","method":`+want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}

func TestAnIDCannotChangeARoute(t *testing.T) {
	for id, want := range map[string]string{"a/b?c%d": "a%2Fb%3Fc%25d", "..": "%2E%2E", "t:cancel": "t%3Acancel", "é #": "%C3%A9%20%23"} {
		call := Call{Operation: GetTask, TaskID: id, Options: Options{HistoryLength: new(2)}}
		current, _ := call.REST(V10, "my/tenant")
		legacy, _ := call.REST(V03, "")
		site, _ := call.Site()
		got := fmt.Sprint(current.Path, "?", current.Query.Encode(), " ", legacy.Path, " ", site.Path)
		if got != strings.ReplaceAll("/my%2Ftenant/tasks/ID?historyLength=2 /v1/tasks/ID /a2a/tasks/ID", "ID", want) {
			t.Errorf("%s: got %s", id, got)
		}
	}
}

func TestWhatABindingCannotCarryIsRefused(t *testing.T) {
	list := Call{Operation: Send, Message: Message{Parts: []Part{{Kind: DataPart, Content: "[1]"}}}}
	_, rest := list.REST(V03, "")
	_, site := Call{Operation: Send, Message: Message{Parts: []Part{{Kind: FilePart}}}}.Site()
	_, cancel := Call{Operation: CancelTask}.Site()
	_, old := Call{Operation: ListTasks}.JSONRPC("1", V01, "")
	for want, err := range map[string]error{"not a JSON array": rest, "no files": site, "no CancelTask": cancel, "0.1 has no ListTasks": old} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestRequestMetadataGoesBesideTheMessageOnEveryBinding(t *testing.T) {
	const metadata = `{"user":"u-1","n":1.50}`

	for _, operation := range []Operation{Send, Stream} {
		call := Call{Operation: operation, Message: Message{ID: "m", Parts: []Part{{}}}, RequestMetadata: metadata}

		for _, version := range []Version{V10, V03, V01} {
			enveloped, _ := call.JSONRPC("1", version, "")
			route, _ := call.REST(version, "")
			_, message, _ := call.GRPC(version, "")

			for _, params := range []string{jsondoc.MustParse(enveloped).Get("params").String(), route.Body, message} {
				sent := jsondoc.MustParse(params)
				if sent.Get("metadata").String() != metadata || sent.At("/message/metadata") != nil {
					t.Errorf("%s %s: got %s", version, operation, params)
				}
			}
		}
	}
}
