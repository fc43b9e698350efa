package run

import (
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Row is a line of the timeline with the verdict on its results.
type Row struct {
	timeline.Row
	Verdict Verdict
}

// Rows returns up to count rows, starting at a position. It may read the store and validate results.
func (r *Run) Rows(from, count int) ([]Row, error) {
	count = min(count, r.storedTotals().Rows-from)

	positions := make([]int, max(count, 0))
	for i := range positions {
		positions[i] = from + i
	}

	return r.RowsAt(positions)
}

// RowsAt returns the rows at some positions, which must exist. It may read the store and validate results.
func (r *Run) RowsAt(positions []int) ([]Row, error) {
	reader := entryReader{run: r}
	decoder := r.NewDecoder()

	rows := make([]Row, 0, len(positions))
	for _, position := range positions {
		r.mu.Lock()
		nextPosition := min(position+1, r.timeline.Rows-1)
		index := r.timeline.EntryOfRow(position)
		nextIndex := r.timeline.EntryOfRow(nextPosition)
		chunked := r.timeline.Chunked(index)
		r.mu.Unlock()

		entry, err := reader.read(index)
		if err != nil {
			return rows, err
		}

		event := timeline.Decode(decoder, entry)
		row := Row{Row: timeline.NewRow(index, entry, event, chunked)}
		if chunked == nil {
			next, _ := reader.read(nextIndex) // If it cannot be read, its own row reports that.
			row.Until = max(next.At, entry.At)
		}
		if needsVerdict(&row.Row) {
			row.Verdict = r.checkResults(row.Results...)
		}

		rows = append(rows, row)
	}

	return rows, nil
}

// needsVerdict is false for what we sent, for a model's own work, and for progress, a question or a failure.
func needsVerdict(row *timeline.Row) bool {
	switch row.Kind {
	case timeline.SentRow, timeline.ThoughtRow, timeline.ToolCallRow, timeline.ToolResultRow:
		return false
	case timeline.StatusRow:
		return row.State == protocol.Completed || len(row.Event.Artifacts) > 0
	default:
		return true
	}
}

// RowOfEntry returns the position of the row that shows an entry.
func (r *Run) RowOfEntry(entry int) int {
	r.mu.Lock()
	defer r.mu.Unlock()

	row, _ := r.timeline.RowOfEntry(entry)
	return row
}

// Chunk returns one of the frames that were joined into the row that starts at an entry.
func (r *Run) Chunk(entry, chunk int) (timeline.Entry, error) {
	r.mu.Lock()
	index := r.timeline.EntryOfChunk(entry, chunk)
	r.mu.Unlock()

	return r.readEntry(index)
}

// Outcome returns the agent's message, or the task as its events have left it.
func (r *Run) Outcome() *protocol.Event {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.timeline.Outcome()
}

// Answer returns what the agent has answered so far. It takes time in proportion to the number of results.
func (r *Run) Answer() answer.Answer {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.timeline.Answer()
}

// Turns returns the run's messages, each with what the agent said to it.
func (r *Run) Turns() []timeline.Turn {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.timeline.AllTurns(r.isLiveLocked())
}

// MessageOf returns the masked copy of a turn's message, or nil if it has none. It may read the store.
func (r *Run) MessageOf(turn timeline.Turn) (*protocol.Message, error) {
	if !turn.HasMessage {
		return nil, nil
	}

	entry, err := r.readEntry(turn.Entry)
	return timeline.Decode(r.NewDecoder(), entry).Message, err
}

// Artifacts returns the task's artifacts with all their parts, including thoughts and tool calls.
func (r *Run) Artifacts() []answer.Result {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.timeline.Artifacts()
}

// joinedTexts returns the texts that were joined from chunks.
func (r *Run) joinedTexts() []timeline.JoinedText {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.timeline.JoinedTexts()
}
