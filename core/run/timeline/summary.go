package timeline

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// sources say how a status arrived, where that was not in the response to the message.
var sources = map[protocol.Operation]string{
	protocol.GetTask: "Polled",
	protocol.Webhook: "Pushed",
}

// summarise puts a row that has its results on one line.
func (r *Row) summarise() string {
	switch {
	case r.Kind == StatusRow && r.Chunks == 0:
		return summariseStatus(r.Entry.Operation, &r.Event)
	case r.Kind == SentRow:
		return cmp.Or(summariseMessage(r.Event.Message), r.Entry.Operation.String(), "A request that is not A2A")
	case len(r.Results) == 0:
		return "A message with no parts"
	case r.Kind == ArtifactRow:
		artifact := r.Main()
		return artifact.Title + answer.Separator + artifact.Outline()
	default:
		return answer.Summarise(r.Main().Parts)
	}
}

func summariseStatus(operation protocol.Operation, event *protocol.Event) string {
	var pieces []string
	if source := sources[operation]; source != "" {
		pieces = append(pieces, source)
	}

	if event.Kind == protocol.TaskEvent && operation == protocol.Subscribe {
		pieces = append(pieces, "Subscribed")
	}
	if event.Kind == protocol.TaskEvent && event.TaskID != "" {
		pieces = append(pieces, "Task "+human.ShortID(event.TaskID))
	}
	if len(event.Artifacts) > 0 {
		pieces = append(pieces, human.Count(len(event.Artifacts), "artifact"))
	}

	if words := summariseWords(event); words != "" {
		pieces = append(pieces, human.Line(words, answer.MaxSummaryLength))
	}

	return strings.Join(pieces, answer.Separator)
}

// summariseWords returns what a status says: its question, its text, or else its other parts or its framework's error.
func summariseWords(event *protocol.Event) string {
	message := wordsOf(event)
	if message == nil {
		var facts framework.Facts
		facts.Read(event.Metadata)
		return facts.Error
	}

	if event.Status.State.IsWaiting() {
		return cmp.Or(question.FromMessage(message).Summary(), summariseMessage(message))
	}

	content := protocol.Message{Parts: framework.WithRole(message.Parts, framework.Content)}
	return cmp.Or(content.Text(), summariseMessage(message))
}

func summariseMessage(message *protocol.Message) string {
	if message == nil {
		return ""
	}
	return answer.Summarise(message.Parts)
}
