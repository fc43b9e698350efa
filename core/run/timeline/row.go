package timeline

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// RowKind says what a row is about.
type RowKind uint8

// The kinds of row.
const (
	SentRow RowKind = iota
	StatusRow
	MessageRow
	ArtifactRow
	FindingRow
	ErrorRow
	GapRow
)

func (k RowKind) String() string {
	return [...]string{"sent", "status", "message", "artifact", "finding", "error", "gap"}[k]
}

// Row is one line of the timeline, with all that selecting it shows.
type Row struct {
	Kind RowKind
	// State is the state that a StatusRow reports.
	State   protocol.State
	Summary string
	Results []Result

	// Index is the number of the row's first entry.
	Index int
	Entry Entry
	Event protocol.Event
	// Until is when the next row began, or when the last chunk came.
	Until time.Duration
}

const summaryLength = 240

// heardBy says how a status came, where that was not on the answer to the message.
var heardBy = map[protocol.Operation]string{protocol.GetTask: "Polled · ", protocol.Webhook: "Pushed · "}

// KindOf says what an entry's row is about.
func KindOf(entry Entry, event *protocol.Event) RowKind {
	switch {
	case entry.Kind == Sent:
		return SentRow
	case entry.Kind == Gap && event.Fault != nil:
		return GapRow
	case event.Kind == protocol.ErrorEvent:
		return ErrorRow
	case event.Kind == protocol.Unreadable:
		return FindingRow
	case event.Kind == protocol.MessageEvent:
		return MessageRow
	case event.Kind == protocol.ArtifactEvent:
		return ArtifactRow
	}

	return StatusRow
}

// NewRow describes an entry. Grown is the artifact that was joined from it, or nil.
func NewRow(index int, entry Entry, event protocol.Event, grown *Result) Row {
	row := Row{Kind: KindOf(entry, &event), Index: index, Entry: entry, Event: event, Until: entry.At}
	add := func(title string, message *protocol.Message) {
		if message != nil && len(message.Parts) > 0 {
			row.Results = append(row.Results, Result{Title: title, Parts: message.Parts, Entry: index})
		}
	}

	switch row.Kind {
	case SentRow:
		add("Message", event.Message)
		row.Summary = cmp.Or(summariseMessage(event.Message), entry.Operation.String())
	case GapRow, ErrorRow:
		row.Summary = event.Fault.Message
	case FindingRow:
		if n := len(event.Findings); n > 0 {
			row.Summary = event.Findings[n-1].Message
		}
	case MessageRow:
		add("Message", event.Message)
		row.Summary = cmp.Or(summariseMessage(event.Message), "A message with no parts")
	case ArtifactRow:
		row.Results = artifactsOf(event, index)
		if grown != nil {
			row.Results[0] = *grown
			row.Until = grown.LastAt
		}
		row.Summary = row.Results[0].Title + " · " + row.Results[0].Outline()
	case StatusRow:
		add("Status message", event.Status.Message)
		row.State = event.Status.State
		row.Results = append(row.Results, artifactsOf(event, index)...)
		row.Summary = strings.TrimSuffix(heardBy[entry.Operation]+summariseStatus(event), " · ")
		if entry.Operation == protocol.Subscribe && event.Kind == protocol.TaskEvent {
			row.Summary = "Subscribed · " + row.Summary
		}
	}

	row.Summary = human.Line(row.Summary, summaryLength)
	return row
}

func artifactsOf(event protocol.Event, index int) []Result {
	var r results
	r.addSnapshot(&protocol.Event{Artifacts: event.Artifacts}, index)
	all := make([]Result, len(r.outputs))
	for i, o := range r.outputs {
		all[i] = o.Result
	}
	return all
}

func summariseStatus(event protocol.Event) string {
	var pieces []string
	if event.Kind == protocol.TaskEvent && event.TaskID != "" {
		pieces = append(pieces, "Task "+human.ShortID(event.TaskID))
	}
	if len(event.Artifacts) > 0 {
		pieces = append(pieces, human.Count(len(event.Artifacts), "artifact"))
	}
	if said := cmp.Or(event.Status.Message.Text(), summariseMessage(event.Status.Message)); said != "" {
		pieces = append(pieces, human.Line(said, summaryLength))
	}

	return strings.Join(pieces, " · ")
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
	for _, part := range parts[:min(len(parts), 8)] {
		switch part.Kind {
		case protocol.DataPart:
			pieces = append(pieces, summariseData(part.Content))
		case protocol.FilePart:
			pieces = append(pieces, cmp.Or(part.Filename, "file")+" ("+human.Bytes(int64(len(part.Content)))+")")
		case protocol.TextPart, protocol.LinkPart:
			pieces = append(pieces, human.Line(part.Content, summaryLength))
		}
	}

	return human.Line(strings.Join(pieces, " · "), summaryLength)
}

// maxOutlined is the largest data that is parsed just to describe it.
const maxOutlined = 256 << 10

func summariseData(content string) string {
	var pairs []string
	if len(content) <= maxOutlined {
		data, _ := jsondoc.Parse(content)
		for _, m := range data.Members()[:min(len(data.Members()), 30)] {
			pairs = append(pairs, m.Key+": "+human.Line(m.Value.Text(), summaryLength))
		}
	}
	return cmp.Or(strings.Join(pairs, ", "), human.Line(content, summaryLength))
}

// Outline says what a result is made of, such as "text, 38 chunks, 1.2 KB" or "data, 3 items".
func (r Result) Outline() string {
	if len(r.Parts) != 1 {
		return fmt.Sprintf("%s, %s", human.Count(len(r.Parts), "part"), human.Bytes(r.Size()))
	}

	part := r.Parts[0]
	words := []string{[...]string{"text", "data", cmp.Or(part.MediaType, "file"), "link"}[part.Kind]}
	if r.Chunks > 1 {
		words = append(words, human.Count(r.Chunks, "chunk"))
	}

	if part.Kind == protocol.DataPart && len(part.Content) <= maxOutlined {
		data, _ := jsondoc.Parse(part.Content)
		for _, m := range append([]jsondoc.Member{{Value: data}}, data.Members()...) {
			// A list with a few members beside it is what the data is about.
			if m.Value.Kind() == jsondoc.Array && len(data.Members()) <= 4 {
				return "data, " + human.Count(m.Value.Len(), "item")
			}
		}
	}

	return strings.Join(append(words, human.Bytes(r.Size())), ", ")
}
