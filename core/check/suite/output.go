package suite

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// taskOutput is all the text and data that a run's task produced.
type taskOutput struct {
	text string
	data []*jsondoc.Value
}

// outputOf gathers a run's results and its last status message, masked or not. Text that is a JSON object or array
// counts as data too.
func outputOf(results []timeline.Result, status protocol.Status) taskOutput {
	var texts []string
	var data []*jsondoc.Value

	for _, result := range results {
		for _, part := range result.Parts {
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
	}

	statusText := status.Message.Text()
	if !slices.Contains(texts, statusText) {
		texts = append(texts, statusText)
	}

	return taskOutput{text: strings.TrimSpace(strings.Join(texts, "\n")), data: data}
}
