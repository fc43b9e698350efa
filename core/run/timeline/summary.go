package timeline

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

const (
	separator = " · "

	maxSummaryLength  = 240
	maxSummaryParts   = 8
	maxSummaryMembers = 30
	// maxParsedBytes is the largest data part that is parsed just to describe it.
	maxParsedBytes = 256 << 10
)

// sourcePrefixes say how a status arrived, where that was not in the response to the message.
var sourcePrefixes = map[protocol.Operation]string{
	protocol.GetTask: "Polled" + separator,
	protocol.Webhook: "Pushed" + separator,
}

func summariseStatusRow(operation protocol.Operation, event *protocol.Event) string {
	summary := sourcePrefixes[operation] + summariseStatus(event)
	summary = strings.TrimSuffix(summary, separator)
	if operation == protocol.Subscribe && event.Kind == protocol.TaskEvent {
		return "Subscribed" + separator + summary
	}
	return summary
}

func summariseStatus(event *protocol.Event) string {
	var pieces []string
	if event.Kind == protocol.TaskEvent && event.TaskID != "" {
		pieces = append(pieces, "Task "+human.ShortID(event.TaskID))
	}
	if len(event.Artifacts) > 0 {
		pieces = append(pieces, human.Count(len(event.Artifacts), "artifact"))
	}

	text := event.Status.Message.Text()
	if text == "" {
		text = summariseMessage(event.Status.Message)
	}
	if text != "" {
		pieces = append(pieces, human.Line(text, maxSummaryLength))
	}

	return strings.Join(pieces, separator)
}

func summariseMessage(message *protocol.Message) string {
	if message == nil {
		return ""
	}
	return Summarise(message.Parts)
}
