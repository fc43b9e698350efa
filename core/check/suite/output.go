package suite

import (
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// taskOutput is all the text and data that a run's task produced.
type taskOutput struct {
	text string
	data []*jsondoc.Value
}

// outputOf gathers a task's answer, masked or not, with its question or its reason for failing. Text that is
// a JSON object or array counts as data too.
func outputOf(said answer.Answer) taskOutput {
	var texts []string
	var data []*jsondoc.Value

	for _, part := range said.Parts() {
		switch part.Kind {
		case protocol.TextPart:
			texts = append(texts, part.Content)
			if value, _ := jsondoc.Parse(part.Content); value.Len() > 0 {
				data = append(data, value)
			}
		case protocol.DataPart:
			if value, _ := jsondoc.Parse(part.Content); value != nil {
				data = append(data, value)
			}
		default:
		}
	}

	if said.Question != nil || said.Failure != "" {
		texts = append(texts, said.Line())
	}

	return taskOutput{text: strings.TrimSpace(strings.Join(texts, "\n")), data: data}
}
