package question

import (
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

func data(content, tag string) protocol.Part {
	part := protocol.Part{Kind: protocol.DataPart, Content: content}
	if tag != "" {
		part.Metadata = `{"` + card.StructuredInput + `":` + tag + `}`
	}
	return part
}

func TestStructuredInput(t *testing.T) {
	q := FromMessage(&protocol.Message{Parts: []protocol.Part{
		{Content: "How many?"},
		data(`{"type":"integer"}`, `{"type":"input_schema","id":"r1"}`),
		data(`{"valid":false,"errors":[{"instanceLocation":"/n","error":"too many"}]}`, `{"type":"validation_error"}`),
	}})

	if q.Text != "How many?" || q.Contract.Doc.String() != `{"type":"integer"}` || q.Rejections[0].String() != "/n: too many" {
		t.Errorf("got %+v", q)
	}

	for byPerson, tag := range map[bool]string{
		true:  `{"type":"structured_input","id":"r1","answered_by":"person"}`,
		false: `{"type":"structured_input","id":"r1"}`,
	} {
		if got := q.Answer(jsondoc.NewInt(3), byPerson); got != data("3", tag) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestFormConvention(t *testing.T) {
	q := FromMessage(&protocol.Message{Parts: []protocol.Part{
		data(`{"type":"form","form":{"type":"object","properties":{"n":{}}},"form_data":{"n":1},"instructions":"Check it"}`, ""),
	}})
	if got := q.Answer(q.Initial, true); q.Text != "Check it" || !q.Contract.IsEnforced() || got != data(`{"n":1}`, "") {
		t.Errorf("got %+v, answered as %+v", q, got)
	}
}
