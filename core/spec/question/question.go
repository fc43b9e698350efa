// Package question reads what an agent asks for in the middle of a task, and encodes the answer in
// the convention that the agent used.
package question

import (
	"cmp"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Question is the content of an input-required status.
type Question struct {
	Text string
	// Contract describes the answer. It is nil if the agent asks only in words.
	Contract *card.Contract
	// Initial holds the values that the agent has filled in already.
	Initial *jsondoc.Value
	// Rejections are the agent's reasons for refusing the last answer.
	Rejections []schema.Problem
	// Pauses are the tool calls that wait for the user.
	Pauses []framework.Pause

	// isStructured is set if the agent used the structured input extension.
	isStructured bool
	// id is what that extension's answer must echo.
	id *jsondoc.Value
}

// FromMessage reads the question in a status message, which may be nil.
func FromMessage(message *protocol.Message) Question {
	if message == nil {
		return Question{}
	}

	spoken := protocol.Message{Parts: framework.WithRole(message.Parts, framework.Content)}
	q := Question{Text: spoken.Text()}

	for _, part := range message.Parts {
		if part.Kind == protocol.DataPart {
			q.readDataPart(part)
		}
	}

	q.describePauses()
	return q
}

// WordsOf returns a question's parts, other than its thoughts and tool calls.
func WordsOf(asked *protocol.Message) []protocol.Part {
	return slices.DeleteFunc(slices.Clone(asked.Parts), func(part protocol.Part) bool {
		_, isPause := framework.ReadPause(part)
		return isPause || framework.RoleOf(part) != framework.Content
	})
}

func (q *Question) readDataPart(part protocol.Part) {
	if pause, isPause := framework.ReadPause(part); isPause {
		q.Pauses = append(q.Pauses, pause)
		return
	}

	data, _ := jsondoc.Parse(part.Content)
	metadata, _ := jsondoc.Parse(part.Metadata)
	tag := metadata.Get(card.StructuredInput)
	tagType := tag.Get("type").Str()

	switch {
	case tagType == "input_schema":
		q.Contract = card.NewContract(data, card.Inline)
		q.isStructured = true
		q.id = tag.Get("id")
	case tagType == "validation_error":
		q.Rejections = parseRejections(data)
	case data.Get("type").Str() == "form" && data.Get("form").Kind() == jsondoc.Object:
		q.readForm(data)
	}
}

// readForm reads the convention {"type": "form", "form": …, "form_data": …, "instructions": …}.
func (q *Question) readForm(data *jsondoc.Value) {
	converted, _ := schema.Convert(data.Get("form"), true)
	q.Contract = card.NewContract(converted, card.Inline)

	if initial := data.Get("form_data"); initial.Kind() == jsondoc.Object && initial.Len() > 0 {
		q.Initial = initial
	}
	if q.Text == "" {
		q.Text = data.Get("instructions").Str()
	}
}

// parseRejections reads JSON Schema's basic output format, or a bare list of errors. Anything else
// becomes a single problem.
func parseRejections(output *jsondoc.Value) []schema.Problem {
	units := output.Get("errors")
	if units == nil {
		units = output
	}
	if len(units.Items()) == 0 {
		return []schema.Problem{{Message: output.Text()}}
	}

	var problems []schema.Problem
	for _, unit := range units.Items() {
		message := cmp.Or(unit.Get("error"), unit.Get("message"), unit)
		problems = append(problems, schema.Problem{
			Pointer: unit.Get("instanceLocation").Str(),
			Message: message.Text(),
		})
	}

	return problems
}

// Answer wraps an answer's data in a part. Set byPerson only if a person filled it in for this question.
func (q Question) Answer(data *jsondoc.Value, byPerson bool) protocol.Part {
	part := q.Contract.Part(data)
	if !q.isStructured {
		return part
	}

	tag := jsondoc.NewObject(
		jsondoc.Pair("type", jsondoc.NewString("structured_input")),
		jsondoc.Pair("id", q.id),
	)
	if byPerson {
		tag = tag.With("answered_by", jsondoc.NewString("person"))
	}

	part.Metadata = jsondoc.NewObject(jsondoc.Pair(card.StructuredInput, tag)).String()
	return part
}
