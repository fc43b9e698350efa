// Package question reads what an agent asks for in the middle of a task, and words the answer in
// the convention that the agent used.
package question

import (
	"cmp"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Question is the content of an input-required status.
type Question struct {
	Text string
	// Contract describes the answer. It is nil if the agent only asks in words.
	Contract *card.Contract
	// Initial holds the values that the agent has filled in already.
	Initial *jsondoc.Value
	// Rejections are the agent's reasons for refusing the last answer.
	Rejections []schema.Problem

	structured bool
	id         *jsondoc.Value
}

// Of reads a status message, which may be nil.
func Of(message *protocol.Message) Question {
	q := Question{Text: message.Text()}
	if message == nil {
		return q
	}

	for _, part := range message.Parts {
		if part.Kind != protocol.DataPart {
			continue
		}

		data, _ := jsondoc.Parse(part.Content)
		metadata, _ := jsondoc.Parse(part.Metadata)
		switch tag := metadata.Get(card.StructuredInput); {
		case tag.Get("type").Str() == "input_schema":
			q.Contract = card.NewContract(data, card.Inline)
			q.structured = true
			q.id = tag.Get("id")
		case tag.Get("type").Str() == "validation_error":
			q.Rejections = rejections(data)
		case data.Get("type").Str() == "form" && data.Get("form").Kind() == jsondoc.Object:
			converted, _ := schema.Convert(data.Get("form"), true)
			q.Contract = card.NewContract(converted, card.Inline)
			if initial := data.Get("form_data"); len(initial.Members()) > 0 {
				q.Initial = initial
			}
			q.Text = cmp.Or(q.Text, data.Get("instructions").Str())
		}
	}

	return q
}

// rejections reads JSON Schema's basic output format.
func rejections(output *jsondoc.Value) []schema.Problem {
	var problems []schema.Problem
	for _, unit := range cmp.Or(output.Get("errors"), output).Items() {
		problems = append(problems, schema.Problem{
			Pointer: unit.Get("instanceLocation").Str(),
			Message: cmp.Or(unit.Get("error"), unit.Get("message"), unit).Text(),
		})
	}

	if len(problems) == 0 {
		problems = []schema.Problem{{Message: output.Text()}}
	}

	return problems
}

// Answer wraps the data of an answer. ByPerson is only for data that a person filled in for this question.
func (q Question) Answer(data *jsondoc.Value, byPerson bool) protocol.Part {
	part := q.Contract.Part(data)
	if q.structured {
		tag := jsondoc.NewObject(jsondoc.Pair("type", jsondoc.NewString("structured_input")), jsondoc.Pair("id", q.id))
		if byPerson {
			tag = tag.With("answered_by", jsondoc.NewString("person"))
		}
		part.Metadata = jsondoc.NewObject(jsondoc.Pair(card.StructuredInput, tag)).String()
	}
	return part
}
