package run

import (
	"fmt"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// reader fetches a run's entries, from memory or a block of the journal at a time.
type reader struct {
	run   *Run
	first int
	block []timeline.Entry
}

func (rd *reader) entry(index int) (timeline.Entry, error) {
	if index >= rd.first && index < rd.first+len(rd.block) {
		return rd.block[index-rd.first], nil
	}

	r := rd.run
	r.mu.Lock()
	if offset := index - (r.timeline.Entries - len(r.recent)); offset >= 0 && offset < len(r.recent) {
		defer r.mu.Unlock()
		return r.recent[offset], nil
	}
	r.mu.Unlock()

	block, err := r.manager.journal.Entries(r.ID, index)
	if err != nil {
		return timeline.Entry{}, err
	}

	rd.first = index
	rd.block = block
	if len(block) == 0 {
		return timeline.Entry{}, fmt.Errorf("run %s has no entry %d", r.ID, index)
	}

	return block[0], nil
}

// Row is a line of the timeline with the verdict on its results.
type Row struct {
	timeline.Row
	Verdict Verdict
}

// Rows returns up to count rows from a position on. It may read the store and validate results.
func (r *Run) Rows(from, count int) ([]Row, error) {
	positions := make([]int, max(min(count, r.standing().Rows-from), 0))
	for i := range positions {
		positions[i] = from + i
	}
	return r.RowsAt(positions)
}

// RowsAt is Rows for any positions that the run has.
func (r *Run) RowsAt(positions []int) ([]Row, error) {
	rd := reader{run: r}
	decoder := r.Setup.Target.Decoder()
	rows := make([]Row, 0, len(positions))
	for _, position := range positions {
		r.mu.Lock()
		index := r.timeline.EntryOfRow(position)
		nextIndex := r.timeline.EntryOfRow(min(position+1, r.timeline.Rows-1))
		grown := r.timeline.Grown(index)
		r.mu.Unlock()

		entry, err := rd.entry(index)
		if err != nil {
			return rows, err
		}

		row := Row{Row: timeline.NewRow(index, entry, timeline.Decode(decoder, entry), grown)}
		if grown == nil {
			next, _ := rd.entry(nextIndex) // Its own row says why it cannot be read.
			row.Until = max(next.At, entry.At)
		}

		if row.Kind != timeline.SentRow && (row.Kind != timeline.StatusRow || row.State == protocol.Completed || len(row.Event.Artifacts) > 0) {
			row.Verdict = r.checker.check(row.Results...)
		}

		rows = append(rows, row)
	}

	return rows, nil
}

// RowOf returns the position of the row that shows an entry.
func (r *Run) RowOf(entry int) int {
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
	return (&reader{run: r}).entry(index)
}

// FirstMessage returns the message that started the run. If that has to be read back from the
// record, the values that were masked there are left out, so that a mask is never sent.
func (r *Run) FirstMessage() (*protocol.Message, error) {
	if out, held := r.Original(); held {
		return &out.Message, nil
	}

	entry, err := (&reader{run: r}).entry(0)
	if err != nil {
		return nil, err
	}

	message := timeline.Decode(r.Setup.Target.Decoder(), entry).Message
	if message == nil {
		return nil, fault.New(fault.Usage, "This run did not begin with a message")
	}

	isMasked := func(_ string, value *jsondoc.Value) bool { return strings.Contains(value.Str(), secret.Masked) }
	for i, part := range message.Parts {
		if data, _ := jsondoc.Parse(part.Content); part.Kind == protocol.DataPart {
			message.Parts[i].Content = data.Without(isMasked).String()
		}
	}

	return message, nil
}

// Outcome returns the agent's message, or the task as its events have left it.
func (r *Run) Outcome() *protocol.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeline.Outcome()
}

// Results returns up to limit of the things that the agent produced.
func (r *Run) Results(limit int) []timeline.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeline.Results(limit)
}
