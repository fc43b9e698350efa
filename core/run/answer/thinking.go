package answer

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// thinking times a model's thoughts. Checkpoints store its fields by name.
type thinking struct {
	Spans []span
	// IsUnderWay is set if the last thing that came was a thought.
	IsUnderWay bool
	// Since is when anything else last came.
	Since time.Duration
}

// span is the time that went into the thoughts which began at an entry.
type span struct {
	Entry int
	Took  time.Duration
}

// add takes in the new parts of an event.
func (t *thinking) add(parts []protocol.Part, from *origin) {
	for _, part := range parts {
		if from.isCopy || framework.RoleOf(part) != framework.Thought {
			t.pause(from.At)
			continue
		}

		if !t.IsUnderWay {
			t.IsUnderWay = true
			t.Spans = append(t.Spans, span{Entry: from.Entry})
		}
		t.Spans[len(t.Spans)-1].Took = from.At - t.Since
	}
}

func (t *thinking) pause(at time.Duration) {
	t.IsUnderWay = false
	t.Since = at
}

// time sets how long each of some thoughts took.
func (t *thinking) time(thoughts []Thought) {
	compareEntry := func(s span, entry int) int { return cmp.Compare(s.Entry, entry) }

	for i := range thoughts {
		if index, found := slices.BinarySearchFunc(t.Spans, thoughts[i].Entry, compareEntry); found {
			thoughts[i].Took = t.Spans[index].Took
		}
	}
}
