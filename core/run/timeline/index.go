package timeline

import "sort"

// rowIndex is an ascending list of entry numbers, kept as runs of consecutive numbers. A million
// status updates, or a million chunks, take one run. Checkpoints store its fields by name.
type rowIndex struct {
	Runs  []indexRun
	Count int
}

// indexRun is the start of a run: the list holds Entry at Position.
type indexRun struct {
	Position int
	Entry    int
}

func (r indexRun) entryAt(position int) int { return r.Entry + position - r.Position }

func (x *rowIndex) add(entry int) {
	last := len(x.Runs) - 1
	extendsLastRun := last >= 0 && x.Runs[last].entryAt(x.Count) == entry
	if !extendsLastRun {
		x.Runs = append(x.Runs, indexRun{Position: x.Count, Entry: entry})
	}
	x.Count++
}

func (x *rowIndex) at(position int) int {
	next := sort.Search(len(x.Runs), func(i int) bool { return x.Runs[i].Position > position })
	return x.Runs[next-1].entryAt(position)
}

// position finds the last number that is at most entry, and reports whether it equals entry.
func (x *rowIndex) position(entry int) (position int, found bool) {
	next := sort.Search(len(x.Runs), func(i int) bool { return x.Runs[i].Entry > entry })
	if next == 0 {
		return 0, false
	}

	end := x.Count
	if next < len(x.Runs) {
		end = x.Runs[next].Position
	}

	run := x.Runs[next-1]
	position = run.Position + entry - run.Entry
	if position >= end {
		return end - 1, false
	}
	return position, true
}

// EntryOfRow returns the entry that a row starts with.
func (t *Timeline) EntryOfRow(row int) int { return t.rows.at(row) }

// RowOfEntry returns the row that starts at an entry, or else the last row before it. It reports
// whether the row starts there.
func (t *Timeline) RowOfEntry(entry int) (row int, startsThere bool) {
	return t.rows.position(entry)
}

// EntryOfChunk returns the entry of one chunk of the row that starts at an entry.
func (t *Timeline) EntryOfChunk(entry, chunk int) int {
	if o := t.results.chunked[entry]; o != nil && chunk < o.Chunks {
		return o.chunks.at(chunk)
	}
	return entry
}

// RowOfChunk returns the row into which a token or a chunk of an artifact was joined, or else the last row before it.
func (t *Timeline) RowOfChunk(entry int, artifactID string) int {
	if o := t.results.findByChunk(entry, artifactID); o != nil {
		entry = o.Entry
	}

	row, _ := t.rows.position(entry)
	return row
}

// findByChunk returns the artifact that has an entry as one of its chunks, or nil.
func (r *results) findByChunk(entry int, artifactID string) *output {
	if current := r.find(artifactID); current != nil && current.hasChunk(entry) {
		return current
	}

	// It may be a token, or its artifact may have been replaced since.
	for _, o := range r.chunked {
		if o.hasChunk(entry) {
			return o
		}
	}

	return nil
}

func (o *output) hasChunk(entry int) bool {
	_, found := o.chunks.position(entry)
	return found
}
