package grpcjson

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	legacypb "github.com/a2aproject/a2a-go/a2apb"
	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/schematest"
)

func streaming(t testing.TB) *Method {
	t.Helper()
	method, err := FindMethod("http://host/lf.a2a.v1.A2AService/SendStreamingMessage")
	if err != nil {
		t.Fatal(err)
	}
	return method
}

// The protobuf library is the oracle: our JSON must read back as the message that it came from.
func TestAReplyReadsBackAsTheSameMessage(test *testing.T) {
	method := streaming(test)
	rapid.Check(test, func(t *rapid.T) {
		text := jsondoc.NewString(rapid.String().Draw(t, "text")).String()
		parts := `[{"text":` + text + `},{"data":` + schematest.Value(3).Draw(t, "data").String() + `,"metadata":{"":1e-9,"n":[null,{}]}},{"raw":"` +
			base64.StdEncoding.EncodeToString(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + `"}]`
		var sent, got a2apb.StreamResponse
		if protojson.Unmarshal([]byte(`{"task":{"id":`+text+`,"status":{"state":"TASK_STATE_WORKING","timestamp":"2027-01-02T10:00:00.120Z"},`+
			`"artifacts":[{"parts":`+parts+`},{}],"history":[{"role":"ROLE_USER","extensions":["a","b"]}]}}`), &sent) != nil {
			t.Skip("protobuf cannot hold it")
		}

		data, _ := proto.Marshal(&sent)
		if err := protojson.Unmarshal([]byte(method.DecodeReply(data)), &got); err != nil || !proto.Equal(&sent, &got) {
			t.Fatalf("%v: %s", err, method.DecodeReply(data))
		}
	})
}

func TestOddMessagesAreShownAndNotDropped(t *testing.T) {
	for message, want := range map[string]string{
		"\x0a\x04\x1a\x02\x08\x63":            `{"task":{"status":{"state":99}}}`,
		"\x48\x07":                            `{"unknownField9":7}`,
		"\x12\x09\x3a\x01a\x0a\x01m\x3a\x01b": `{"message":{"extensions":["a","b"],"messageId":"m"}}`,
		"\x0a\x09":                            "Not a protobuf message of the expected type: Cgk=",
		"\x08\x01":                            "Not a protobuf message of the expected type: CAE=",
	} {
		if got := streaming(t).DecodeReply([]byte(message)); got != want {
			t.Errorf("%q: got %s", message, got)
		}
	}
}

func TestANumberThatWouldBeRoundedIsRefused(t *testing.T) {
	request := func(number string) error {
		_, err := streaming(t).EncodeRequest(`{"message":{"parts":[{"data":{"n":[` + number + `]}}]}}`)
		return err
	}

	err := request("9007199254740993")
	if err == nil || !strings.Contains(err.Error(), "arrive as 9007199254740992") || request("9007199254740992,0.1,-0") != nil {
		t.Errorf("got %v", err)
	}
}

func FuzzReply(f *testing.F) {
	f.Add([]byte("\x12\x10\x2a\x0e\x22\x0c\x2a\x0a\x0a\x08\x0a\x01k\x12\x03\x1a\x01v"))
	method := streaming(f)
	f.Fuzz(func(t *testing.T, message []byte) {
		frame := method.DecodeReply(message)
		if _, err := jsondoc.Parse(frame); err != nil && !strings.HasPrefix(frame, "Not a protobuf") && !strings.Contains(err.Error(), "nested deeper") {
			t.Errorf("%s is not JSON: %v", frame, err)
		}
	})
}

func TestRequestAndPartMetadataReachBothVersionsDefinitions(t *testing.T) {
	call := protocol.Call{
		Operation:       protocol.Send,
		Message:         protocol.Message{Parts: []protocol.Part{{Metadata: `{"p":1}`}}},
		RequestMetadata: `{"r":2}`,
	}

	for version, received := range map[protocol.Version]proto.Message{
		protocol.V10: new(a2apb.SendMessageRequest),
		protocol.V03: new(legacypb.SendMessageRequest),
	} {
		path, request, _ := call.GRPC(version, "")
		method, err := FindMethod("http://host" + path)
		if err != nil {
			t.Fatal(err)
		}

		message, err := method.EncodeRequest(request)
		if err != nil {
			t.Fatal(err)
		}

		var wire bytes.Buffer
		out := bufio.NewWriter(&wire)
		message.Write(out)
		if err := errors.Join(out.Flush(), proto.Unmarshal(wire.Bytes(), received)); err != nil {
			t.Fatal(err)
		}

		got := jsondoc.MustParse(protojson.Format(received))
		if got.At("/metadata/r").Text() != "2" || got.At("/message/parts/0/metadata/p").Text() != "1" {
			t.Errorf("%s: got %s", version, got)
		}
	}
}
