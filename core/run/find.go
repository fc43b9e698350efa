package run

import (
	"context"
	"slices"

	"a2adesk/core/base/search"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// entriesPerScan is how many entries a Finder looks at in one call, so that the first rows show at once.
const entriesPerScan = 30_000

// Finder lists the rows of a run that pass a filter, as the run grows. It is not safe for concurrent use.
type Finder struct {
	run   *Run
	query search.Query
	kinds []timeline.RowKind

	reader    entryReader
	decoder   *protocol.Decoder
	nextEntry int
	rows      []int
}

// NewFinder returns a Finder for the rows that match a query and, if any kinds are given, are of one of them.
// A row whose frame has a flaw also counts as a finding row.
func (r *Run) NewFinder(query search.Query, kinds ...timeline.RowKind) *Finder {
	return &Finder{
		run:     r,
		query:   query,
		kinds:   kinds,
		reader:  entryReader{run: r},
		decoder: r.NewDecoder(),
	}
}

// Scan scans the next entries, and returns all the rows found so far, in order. Later calls do not change
// a slice that it has returned.
func (f *Finder) Scan(ctx context.Context) (rows []int, caughtUp bool, err error) {
	total := f.run.storedTotals().Entries
	end := min(f.nextEntry+entriesPerScan, total)

	for f.nextEntry < end && ctx.Err() == nil {
		entry, err := f.reader.read(f.nextEntry)
		if err != nil {
			return f.rows, true, err
		}

		if f.query.MatchesFrame(entry.Raw) {
			f.addMatchingEntry(f.nextEntry, entry)
		}
		f.nextEntry++
	}

	caughtUp = f.nextEntry == total
	if caughtUp && f.hasQuery() {
		f.scanJoinedTexts()
	}

	return f.rows, caughtUp, ctx.Err()
}

// scanJoinedTexts finds the matches that span several chunks.
func (f *Finder) scanJoinedTexts() {
	for _, joined := range f.run.joinedTexts() {
		if f.query.MatchesText(joined.Text) && f.wantsRowAt(joined.Entry) {
			f.addRow(f.run.RowOfEntry(joined.Entry))
		}
	}
}

// wantsRowAt reports whether the row that starts at an entry is of a wanted kind.
func (f *Finder) wantsRowAt(index int) bool {
	if len(f.kinds) == 0 {
		return true
	}

	rows, _ := f.run.RowsAt([]int{f.run.RowOfEntry(index)}) // If it cannot be read, the list reports that.
	return len(rows) > 0 && f.wants(rows[0].Kind)
}

func (f *Finder) hasQuery() bool { return f.query != search.Query{} }

func (f *Finder) wants(kind timeline.RowKind) bool {
	return len(f.kinds) == 0 || slices.Contains(f.kinds, kind)
}

// addMatchingEntry adds the row of an entry that matches the query, if it is of a wanted kind.
func (f *Finder) addMatchingEntry(index int, entry timeline.Entry) {
	r := f.run

	r.mu.Lock()
	row, startsRow := r.timeline.RowOfEntry(index)
	r.mu.Unlock()

	if startsRow && len(f.kinds) == 0 {
		f.addRow(row)
		return
	}

	// An entry without a row of its own counts only if it is a received frame in which a phrase was found.
	isFrameWithPhrase := entry.Kind == timeline.Received && f.hasQuery()
	if !startsRow && !isFrameWithPhrase {
		return
	}

	event := timeline.Decode(f.decoder, entry)
	if !startsRow {
		artifactID := ""
		if event.Kind == protocol.ArtifactEvent {
			artifactID = event.Artifacts[0].ID
		}

		r.mu.Lock()
		row = r.timeline.RowOfChunk(index, artifactID)
		r.mu.Unlock()
	}

	isWantedFinding := len(event.Findings) > 0 && f.wants(timeline.FindingRow)
	if isWantedFinding || f.wants(timeline.RowKindOf(entry, &event)) {
		f.addRow(row)
	}
}

// addRow keeps the rows sorted and distinct.
func (f *Finder) addRow(row int) {
	if len(f.rows) == 0 || f.rows[len(f.rows)-1] < row {
		f.rows = append(f.rows, row)
		return
	}

	if i, found := slices.BinarySearch(f.rows, row); !found {
		f.rows = slices.Concat(f.rows[:i], []int{row}, f.rows[i:]) // A copy, because callers hold the old slice.
	}
}
