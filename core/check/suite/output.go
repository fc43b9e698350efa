package suite

import (
	"fmt"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// observed is what came of a turn, with its true values.
type observed struct {
	run      *run.Run
	snapshot run.Snapshot
	output   taskOutput
	// tools and usage are this turn's own.
	tools []answer.ToolCall
	usage framework.Usage
}

// observe takes the task's answer from before the turn, which is empty unless the turn answered its question.
func observe(r *run.Run, snapshot run.Snapshot, before answer.Answer) observed {
	said := r.UnmaskedAnswer()
	o := observed{run: r, snapshot: snapshot, output: outputOf(said)}

	// A call that waited for this turn counts in it too, unless it was rejected.
	for i, call := range said.Tools {
		isNew := i >= len(before.Tools)
		if isNew || (before.Tools[i].Result == "" && call.Result != "" && call.Approval != answer.Rejected) {
			o.tools = append(o.tools, call)
		}
	}

	o.usage = framework.Usage{
		Input:  said.Usage.Input - before.Usage.Input,
		Output: said.Usage.Output - before.Usage.Output,
		Total:  said.Usage.Total - before.Usage.Total,
	}

	return o
}

// taskOutput is all that a run's task produced for the user. It has no thought, tool call or progress.
type taskOutput struct {
	text string
	data []*jsondoc.Value
	// files has the links too.
	files []protocol.Part
}

// outputOf gathers a task's answer, masked or not, with its question or its reason for failing. Text that is
// a JSON object or array counts as data too.
func outputOf(said answer.Answer) taskOutput {
	var output taskOutput
	var texts []string

	for _, part := range said.Parts() {
		switch part.Kind {
		case protocol.TextPart:
			texts = append(texts, part.Content)
			if value := jsonIn(part.Content); value.Len() > 0 {
				output.data = append(output.data, value)
			}
		case protocol.DataPart:
			if value, _ := jsondoc.Parse(part.Content); value != nil {
				output.data = append(output.data, value)
			}
		case protocol.FilePart, protocol.LinkPart:
			output.files = append(output.files, part)
		default:
		}
	}

	if said.Question != nil || said.Failure != "" {
		texts = append(texts, said.Line())
	}

	output.text = strings.TrimSpace(strings.Join(texts, "\n"))
	return output
}

// jsonIn returns the object or array that is all of a text, with or without the code fence that models put round it.
func jsonIn(text string) *jsondoc.Value {
	text = strings.TrimSpace(text)
	if fenced, isFenced := strings.CutPrefix(text, "```"); isFenced {
		text = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```"))
	}

	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}

	value, _ := jsondoc.Parse(text)
	return value
}

// dataText returns the data's values, one a line, without their keys.
func (o taskOutput) dataText() string {
	var text strings.Builder

	var add func(value *jsondoc.Value)
	add = func(value *jsondoc.Value) {
		for _, child := range value.Children {
			add(child)
		}

		if kind := value.Kind(); kind == jsondoc.String || kind == jsondoc.Number {
			text.WriteString(value.Text() + "\n")
		}
	}

	for _, document := range o.data {
		add(document)
	}

	return strings.TrimSpace(text.String())
}

// describeData is the evidence for a value that is missing.
func (o taskOutput) describeData() string {
	if o.data == nil {
		return "No data. " + o.text
	}

	masked := make([]*jsondoc.Value, len(o.data))
	for i, document := range o.data {
		masked[i] = secret.Mask(nil).Value(document)
	}

	return fmt.Sprint(masked)
}
