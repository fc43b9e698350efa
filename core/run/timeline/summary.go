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

// Summarise puts parts on one short line, such as "city: Seattle, nights: 3".
func Summarise(parts []protocol.Part) string {
	var pieces []string
	for _, part := range parts[:min(len(parts), maxSummaryParts)] {
		switch part.Kind {
		case protocol.DataPart:
			pieces = append(pieces, summariseData(part.Content))
		case protocol.FilePart:
			name := cmp.Or(part.Filename, "file")
			size := human.Bytes(int64(len(part.Content)))
			pieces = append(pieces, name+" ("+size+")")
		case protocol.TextPart, protocol.LinkPart:
			pieces = append(pieces, human.Line(part.Content, maxSummaryLength))
		}
	}

	return human.Line(strings.Join(pieces, separator), maxSummaryLength)
}

func summariseData(content string) string {
	var members []jsondoc.Member
	if len(content) <= maxParsedBytes {
		data, _ := jsondoc.Parse(content)
		members = data.Members()
	}
	if len(members) == 0 {
		return human.Line(content, maxSummaryLength)
	}

	var pairs []string
	for _, member := range members[:min(len(members), maxSummaryMembers)] {
		pairs = append(pairs, member.Key+": "+human.Line(member.Value.Text(), maxSummaryLength))
	}
	return strings.Join(pairs, ", ")
}

// Outline says what a result is made of, such as "text, 38 chunks, 1.2 KB" or "data, 3 items".
func (r Result) Outline() string {
	if len(r.Parts) != 1 {
		return human.Count(len(r.Parts), "part") + ", " + human.Bytes(r.Size())
	}

	part := r.Parts[0]
	if list := mainList(part); list != nil {
		return "data, " + human.Count(list.Len(), "item")
	}

	words := []string{partTypeName(part)}
	if r.Chunks > 1 {
		words = append(words, human.Count(r.Chunks, "chunk"))
	}
	words = append(words, human.Bytes(r.Size()))
	return strings.Join(words, ", ")
}

func partTypeName(part protocol.Part) string {
	switch part.Kind {
	case protocol.DataPart:
		return "data"
	case protocol.FilePart:
		return cmp.Or(part.MediaType, "file")
	case protocol.LinkPart:
		return "link"
	default:
		return "text"
	}
}

// mainList returns the array that a data part is about, or nil. That is the data itself, or the
// first array in an object of only a few members.
func mainList(part protocol.Part) *jsondoc.Value {
	const maxMembers = 4

	if part.Kind != protocol.DataPart || len(part.Content) > maxParsedBytes {
		return nil
	}

	data, _ := jsondoc.Parse(part.Content)
	if data.Kind() == jsondoc.Array {
		return data
	}

	members := data.Members()
	if len(members) > maxMembers {
		return nil
	}
	for _, member := range members {
		if member.Value.Kind() == jsondoc.Array {
			return member.Value
		}
	}

	return nil
}
