package request_test

import (
	"strings"
	"testing"

	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

func TestAPartKeepsItsOwnMetadataAndItsLabel(t *testing.T) {
	withURI := strings.NewReplacer("URI", card.StructuredInput).Replace
	asked := question.FromMessage(&protocol.Message{Parts: []protocol.Part{{
		Kind:     protocol.DataPart,
		Content:  `{"type":"object"}`,
		Metadata: withURI(`{"URI":{"type":"input_schema","id":"q1"}}`),
	}}})

	for own, want := range map[string]string{
		``:                  `{"URI":{"type":"structured_input","id":"q1"}}`,
		`{"a":1.0}`:         `{"a":1.0,"URI":{"type":"structured_input","id":"q1"}}`,
		`{"URI":{"b":[2]}}`: `{"URI":{"b":[2],"type":"structured_input","id":"q1"}}`,
		`{"URI":"mine"}`:    `{"URI":"mine"}`,
	} {
		parts := data("{}")
		parts[0].Metadata = withURI(own)

		sent := prepare(t, recipient(t, chat), request.Request{Parts: parts, TaskID: "t1", Question: &asked})
		part := sent.Outgoing.Message.Parts[0]
		if part.Metadata != withURI(want) {
			t.Errorf("%s was sent as %s", own, part.Metadata)
		}

		recovered := ""
		if value := request.OwnMetadata(part); value != nil {
			recovered = value.String()
		}
		if recovered != withURI(own) {
			t.Errorf("%s came back as %s", own, recovered)
		}
	}
}
