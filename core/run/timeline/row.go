package timeline

import (
	"time"

	"a2adesk/core/base/human"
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

var rowKindNames = [...]string{
	SentRow:     "sent",
	StatusRow:   "status",
	MessageRow:  "message",
	ArtifactRow: "artifact",
	FindingRow:  "finding",
	ErrorRow:    "error",
	GapRow:      "gap",
}

func (k RowKind) String() string { return rowKindNames[k] }

// Row is one line of the timeline, with the details that are shown when it is selected.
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
		return MessageRow
	case event.Kind == protocol.ArtifactEvent:
		return ArtifactRow
	default:
		return StatusRow
	}
}

// NewRow describes an entry. Chunked is the artifact whose chunks start at that entry, or nil.
func NewRow(index int, entry Entry, event protocol.Event, chunked *Result) Row {
	row := Row{
		Kind:  RowKindOf(entry, &event),
		Index: index,
		Entry: entry,
		Event: event,
		Until: entry.At,
	}

	switch row.Kind {
	case SentRow:
		row.describeMessage(entry.Operation.String())
	case MessageRow:
		row.describeMessage("A message with no parts")
	case ArtifactRow:
		row.describeArtifact(chunked)
	case StatusRow:
		row.describeStatus()
	case GapRow, ErrorRow:
		row.Summary = event.Fault.Message
	case FindingRow:
		if count := len(event.Findings); count > 0 {
			row.Summary = event.Findings[count-1].Message
		}
	}

	row.Summary = human.Line(row.Summary, maxSummaryLength)
	return row
}

func (r *Row) describeMessage(fallbackSummary string) {
	r.addMessageResult("Message", r.Event.Message)

	r.Summary = summariseMessage(r.Event.Message)
	if r.Summary == "" {
		r.Summary = fallbackSummary
	}
}

func (r *Row) describeArtifact(chunked *Result) {
	r.Results = artifactResults(r.Event.Artifacts, r.Index)
	if chunked != nil {
		r.Results[0] = *chunked
		r.Until = chunked.LastAt
	}

	artifact := r.Results[0]
	r.Summary = artifact.Title + separator + artifact.Outline()
}

func (r *Row) describeStatus() {
	r.State = r.Event.Status.State
	r.addMessageResult("Status message", r.Event.Status.Message)
	r.Results = append(r.Results, artifactResults(r.Event.Artifacts, r.Index)...)
	r.Summary = summariseStatusRow(r.Entry.Operation, &r.Event)
}

func (r *Row) addMessageResult(title string, message *protocol.Message) {
	if message != nil && len(message.Parts) > 0 {
		r.Results = append(r.Results, Result{Title: title, Parts: message.Parts, Entry: r.Index})
	}
}

func artifactResults(artifacts []protocol.Artifact, index int) []Result {
	var folded results
	folded.addSnapshot(&protocol.Event{Artifacts: artifacts}, taskCopy{entry: index})

	all := make([]Result, len(folded.outputs))
	for i, o := range folded.outputs {
		all[i] = o.Result
	}
	return all
}
