package run

import (
	"context"
	"slices"

	"a2adesk/core/base/search"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Finder lists the rows of a run that pass a filter, as the run grows. It is for one goroutine at a time.
type Finder struct {
	query search.Query
	kinds []timeline.RowKind

	reader  reader
	decoder *protocol.Decoder
	next    int
	rows    []int
}

// Find makes a finder of the rows that have a phrase and, if any kinds are given, are of one of them.
// A row with a flaw in its frame counts as a finding too.
func (r *Run) Find(query search.Query, kinds ...timeline.RowKind) *Finder {
	return &Finder{query: query, kinds: kinds, reader: reader{run: r}, decoder: r.Setup.Target.Decoder()}
}

// stride is how many entries one call looks at, so that the first rows show at once.
const stride = 30_000

// More looks further, and returns all the rows so far, in order, which it never changes afterwards.
func (f *Finder) More(ctx context.Context) (rows []int, caughtUp bool, err error) {
	r := f.reader.run
	total := r.standing().Entries
	for end := min(f.next+stride, total); f.next < end && ctx.Err() == nil; f.next++ {
		entry, err := f.reader.entry(f.next)
		if err != nil {
			return f.rows, true, err
		}
		if f.query.In(entry.Raw) {
			f.consider(entry)
		}
	}

	if f.next == total && f.query != (search.Query{}) && f.wants(timeline.ArtifactRow) {
		for _, joined := range r.joined() {
			if f.query.InText(joined.Text) {
				f.add(r.RowOf(joined.Entry))
			}
		}
	}

	return f.rows, f.next == total, ctx.Err()
}

func (f *Finder) wants(kind timeline.RowKind) bool {
	return len(f.kinds) == 0 || slices.Contains(f.kinds, kind)
}

func (f *Finder) consider(entry timeline.Entry) {
	r := f.reader.run
	r.mu.Lock()
	row, begins := r.timeline.RowOfEntry(f.next)
	r.mu.Unlock()

	if begins && len(f.kinds) == 0 {
		f.add(row)
		return
	}

	if !begins && (entry.Kind != timeline.Received || f.query == search.Query{}) {
		return
	}

	event := timeline.Decode(f.decoder, entry)
	if !begins && event.Kind == protocol.ArtifactEvent {
		r.mu.Lock()
		row = r.timeline.RowOfChunk(f.next, event.Artifacts[0].ID)
		r.mu.Unlock()
	}

	if f.wants(timeline.KindOf(entry, &event)) || len(event.Findings) > 0 && f.wants(timeline.FindingRow) {
		f.add(row)
	}
}

func (f *Finder) add(row int) {
	if n := len(f.rows); n == 0 || f.rows[n-1] < row {
		f.rows = append(f.rows, row)
	} else if at, listed := slices.BinarySearch(f.rows, row); !listed {
		f.rows = slices.Concat(f.rows[:at], []int{row}, f.rows[at:])
	}
}

func (r *Run) joined() []timeline.Joined {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeline.Joined()
}
