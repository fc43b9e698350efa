package timeline

import (
	"maps"
	"slices"
	"strings"
)

// Clone returns a timeline that can be folded on without changing this one. The two share their strings and events.
func (t *Timeline) Clone() *Timeline {
	clone := *t
	clone.Findings = slices.Clone(t.Findings)
	clone.news = nil
	clone.rows = t.rows.clone()
	clone.results = t.results.clone()
	clone.turns.Earlier = slices.Clone(t.turns.Earlier)
	clone.spans = t.Spans()
	clone.said = t.said.Clone()
	clone.exchanges = t.exchanges.clone()
	clone.seen = t.seen.clone()

	return &clone
}

func (s seenEvents) clone() seenEvents {
	s.set = maps.Clone(s.set)
	s.list = slices.Clone(s.list)
	s.remarks = slices.Clone(s.remarks)
	s.match.heard = slices.Clone(s.match.heard)
	s.match.held = slices.Clone(s.match.held)

	return s
}

func (x rowIndex) clone() rowIndex {
	x.Runs = slices.Clone(x.Runs)
	return x
}

func (r results) clone() results {
	clones := map[*output]*output{}
	cloneOnce := func(o *output) *output {
		if clones[o] == nil {
			clones[o] = o.clone()
		}
		return clones[o]
	}

	r.byID = maps.Clone(r.byID)
	r.unnamed = slices.Clone(r.unnamed)

	r.outputs = slices.Clone(r.outputs)
	for i, o := range r.outputs {
		r.outputs[i] = cloneOnce(o)
	}

	r.chunked = maps.Clone(r.chunked)
	for entry, o := range r.chunked {
		r.chunked[entry] = cloneOnce(o)
	}

	return r
}

func (o *output) clone() *output {
	clone := *o
	clone.Parts = slices.Clone(o.Parts)
	clone.tail = strings.Builder{} // The next chunk fills it again from the last part.
	clone.chunks = o.chunks.clone()
	clone.replay.received = slices.Clone(o.replay.received)

	return &clone
}

func (x exchanges) clone() exchanges {
	x.all = slices.Clone(x.all)
	for i, original := range x.all {
		clone := *original
		clone.frames = original.frames.clone()
		x.all[i] = &clone

		if operation := slices.Index(x.latest[:], original); operation >= 0 {
			x.latest[operation] = &clone
		}
	}

	return x
}
