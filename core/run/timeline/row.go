package timeline

import (
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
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
	ThoughtRow
	ToolCallRow
	ToolResultRow
)

var rowKindNames = [...]string{
	SentRow:     "sent",
	StatusRow:   "status",
	MessageRow:  "message",
	ArtifactRow: "artifact",
	FindingRow:  "finding",
	ErrorRow:    "error",
	GapRow:      "gap",

	ThoughtRow:    "thought",
	ToolCallRow:   "tool call",
	ToolResultRow: "tool result",
}

func (k RowKind) String() string { return rowKindNames[k] }

// Row is one line of the timeline, with the details that are shown when it is selected.
type Row struct {
	Kind RowKind
	// State is the state that a StatusRow reports.
	State   protocol.State
	Summary string
	// Results are the row's content. Thoughts, tool calls and tool results are each a result of their own.
	Results []answer.Result
	// Chunks counts the frames that were joined into the row. It may be zero for a row of one frame.
	Chunks int

	// Index is the number of the row's first entry.
	Index int
	Entry Entry
	Event protocol.Event
	// Until is when the next row began, or when the last chunk came.
	Until time.Duration
}

// RowKindOf returns the kind of an entry's row.
func RowKindOf(entry Entry, event *protocol.Event) RowKind {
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
		return kindOfParts(event.Message.Parts, MessageRow)
	case event.Kind == protocol.ArtifactEvent:
		return kindOfParts(event.Artifacts[0].Parts, ArtifactRow)
	case event.Kind == protocol.StatusEvent && isRemark(event):
		return kindOfParts(event.Status.Message.Parts, StatusRow)
	default:
		return StatusRow
	}
}

// kindOfParts returns the kind of a row that has some parts. If any of them is content, that is the plain kind.
func kindOfParts(parts []protocol.Part, plain RowKind) RowKind {
	kind := plain
	for _, part := range parts {
		role := framework.RoleOf(part)
		if role == framework.Content {
			return plain
		}
		if kind == plain || role != framework.Thought {
			kind = kindsByRole[role]
		}
	}

	return kind
}

var kindsByRole = map[framework.Role]RowKind{
	framework.Thought:    ThoughtRow,
	framework.ToolCall:   ToolCallRow,
	framework.ToolResult: ToolResultRow,
}

// NewRow describes an entry. Chunked is the artifact or the text whose chunks start at that entry, or nil.
func NewRow(index int, entry Entry, event protocol.Event, chunked *answer.Result) Row {
	row := Row{
		Kind:  RowKindOf(entry, &event),
		Index: index,
		Entry: entry,
		Event: event,
		Until: entry.At,
	}

	switch row.Kind {
	case GapRow, ErrorRow:
		row.Summary = event.Fault.Message
	case FindingRow:
		if count := len(event.Findings); count > 0 {
			row.Summary = event.Findings[count-1].Message
		}
	default:
		row.describeContent(chunked)
	}

	row.Summary = human.Line(row.Summary, answer.MaxSummaryLength)
	return row
}

func (r *Row) describeContent(chunked *answer.Result) {
	results := resultsOf(&r.Event, r.Index)
	if chunked != nil {
		results = []answer.Result{*chunked}
		r.Chunks = chunked.Chunks
		r.Until = chunked.LastAt

		if chunked.IsArtifact() { // Its first chunk may have been only a thought.
			r.Kind = kindOfParts(chunked.Parts, ArtifactRow)
		}
	}

	for _, result := range results {
		r.Results = append(r.Results, answer.SplitByRole(result)...)
	}
	if r.Kind == StatusRow {
		r.State = r.Event.Status.State
	}

	r.Summary = r.summarise()
}

// Main returns the result that a row is chiefly about. The row must have results.
func (r *Row) Main() answer.Result {
	for _, result := range r.Results {
		if kindOfParts(result.Parts, r.Kind) == r.Kind {
			return result
		}
	}

	return r.Results[0]
}

// resultsOf returns the message and the artifacts of an event.
func resultsOf(event *protocol.Event, index int) []answer.Result {
	var all []answer.Result

	title := "Message"
	if event.Status.Message != nil {
		title = "Status message"
	}
	if message := wordsOf(event); message != nil && len(message.Parts) > 0 {
		all = append(all, answer.Result{Title: title, Parts: message.Parts, Entry: index})
	}

	var folded results
	folded.addSnapshot(&protocol.Event{Artifacts: event.Artifacts}, taskCopy{Position: answer.Position{Entry: index}})
	for _, o := range folded.outputs {
		all = append(all, o.Result)
	}

	return all
}

// wordsOf returns an event's message. A settled task that has no other words may have them in its history.
func wordsOf(event *protocol.Event) *protocol.Message {
	message := messageOf(event)
	if message != nil || !event.Status.State.IsSettled() || len(event.History) == 0 || len(event.Artifacts) > 0 {
		return message
	}

	if last := &event.History[len(event.History)-1]; !last.FromUser {
		return last
	}
	return nil
}
