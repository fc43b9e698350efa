package timeline

import (
	"maps"
	"slices"

	"a2adesk/core/spec/protocol"
)

// Joined is a text that came in chunks, and so is whole in no frame.
type Joined struct {
	// Entry is where its row begins.
	Entry int    `json:"entry"`
	Text  string `json:"text"`
}

// Joined returns those texts in order, even the ones that have been replaced.
func (t *Timeline) Joined() (texts []Joined) {
	for _, entry := range slices.Sorted(maps.Keys(t.results.grown)) {
		o := t.results.grown[entry]
		for _, part := range o.Parts {
			if part.Kind == protocol.TextPart && o.joined {
				texts = append(texts, Joined{entry, part.Content})
			}
		}
	}
	return texts
}

// HasJoined reports whether any chunk has been added to an artifact.
func (t *Timeline) HasJoined() bool { return t.results.joined }

// ResultBytes is how much the results hold, with those that have been replaced.
func (t *Timeline) ResultBytes() (size int64) {
	for _, o := range t.results.grown {
		size += o.Size()
	}

	for _, o := range t.results.outputs {
		if t.results.grown[o.Entry] != o {
			size += o.Size()
		}
	}
	return size
}

// RowOfEntry returns the row that shows an entry, or else the last row before it. It reports whether the row begins there.
func (t *Timeline) RowOfEntry(entry int) (row int, begins bool) { return t.rows.position(entry) }

// RowOfChunk returns the row into which a chunk of an artifact was joined, or else the last row before it.
func (t *Timeline) RowOfChunk(entry int, artifactID string) int {
	holds := func(o *output) bool {
		_, found := o.chunks.position(entry)
		return found
	}

	if o := t.results.find(artifactID); o != nil && holds(o) {
		entry = o.Entry
	} else if replaced := slices.DeleteFunc(slices.Collect(maps.Values(t.results.grown)), func(o *output) bool { return !holds(o) }); len(replaced) > 0 {
		entry = replaced[0].Entry
	}

	row, _ := t.rows.position(entry)
	return row
}
