package suite

import (
	"math"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// taskOutput is all the text and data that a run's task produced.
type taskOutput struct {
	text string
	data []*jsondoc.Value
}

// outputOf gathers a run's results and its last status message. Text that is a JSON object or array
// counts as data too.
func outputOf(r *run.Run) taskOutput {
	var texts []string
	var data []*jsondoc.Value

	for _, result := range r.Results(math.MaxInt) {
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

	statusText := r.Snapshot().Status.Message.Text()
	if !slices.Contains(texts, statusText) {
		texts = append(texts, statusText)
	}

	return taskOutput{text: strings.TrimSpace(strings.Join(texts, "\n")), data: data}
}
