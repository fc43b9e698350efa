package grpcjson

import (
	"bufio"
	"bytes"
	"strings"
	"testing"

	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/schematest"
)

// requestWithLargeData puts a value in a large data part, between two other parts.
func requestWithLargeData(value string) string {
	data := `{"padding":"` + strings.Repeat("x", jsondoc.LargeBytes) + `","v":[` + value + `]}`
	return `{"message":{"messageId":"m","parts":[{"text":"a"},{"data":` + data + `,"mediaType":"b"},{"text":"c"}]}}`
}

// The protobuf library is the oracle.
func TestLargeDataIsEncodedAsTheLibraryWould(test *testing.T) {
	method := streaming(test)
	rapid.Check(test, func(t *rapid.T) {
		request := requestWithLargeData(schematest.Value(3).Draw(t, "value").String())

		var want, got a2apb.SendMessageRequest
		if err := protojson.Unmarshal([]byte(request), &want); err != nil {
			t.Skip(err)
		}

		message, err := method.EncodeRequest(request)
		if err != nil && strings.Contains(err.Error(), "would arrive as") {
			t.Skip(err)
		}
		if err != nil {
			t.Fatal(err)
		}

		var encoded bytes.Buffer
		out := bufio.NewWriter(&encoded)
		message.Write(out)
		_ = out.Flush()

		err = proto.Unmarshal(encoded.Bytes(), &got)
		if err != nil || !proto.Equal(&got, &want) || message.Len() != encoded.Len() {
			t.Fatalf("%d bytes were announced and %d written: %v", message.Len(), encoded.Len(), err)
		}
	})
}

func TestLargeDataThatProtobufWouldChangeIsRefused(t *testing.T) {
	for value, want := range map[string]string{
		`9007199254740993`: "would arrive as 9007199254740992",
		`1e400`:            "cannot hold the number 1e400",
		`"\ud800"`:         "cannot hold the string",
		"\"\xff\"":         "not UTF-8",
		"{\"\xff\":1}":     "not UTF-8",
	} {
		_, err := streaming(t).EncodeRequest(requestWithLargeData(value))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", value, err, want)
		}
	}
}
