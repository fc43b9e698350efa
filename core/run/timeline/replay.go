package timeline

import (
	"slices"
	"strings"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// replay tracks an artifact that the agent is sending again from its start.
type replay struct {
	// received holds the parts that have been sent again so far.
	received []protocol.Part
	// remaining holds the parts of the artifact that have not.
	remaining []protocol.Part
	// startLength is how many of the received parts came in the first chunk.
	startLength int
}

// absorbReplay reports whether a chunk only repeats what the artifact holds. If a replay goes past
// the artifact's end, the chunk is revised to hold only the new parts. If a replay turns out to
// differ, the chunk is revised to hold the whole artifact as it has been sent this time.
func (o *output) absorbReplay(chunk *protocol.Event) bool {
	if !chunk.Append {
		o.replay = replay{remaining: o.Parts, startLength: len(chunk.Artifacts[0].Parts)}
	}
	if len(o.replay.remaining) == 0 {
		return false
	}

	parts := chunk.Artifacts[0].Parts
	received := append(o.replay.received, parts...) //nolint:gocritic // It goes back into the replay, or replaces it.
	remaining, matches := cutPrefix(o.replay.remaining, parts)
	endsEarly := chunk.LastChunk && len(remaining) > 0
	if matches && !endsEarly {
		o.replay.received = received
		o.replay.remaining = remaining
		return true
	}

	o.replay = replay{}
	if added, extends := cutPrefix(received, o.Parts); extends {
		chunk.ReplaceParts(added, true)
	} else {
		chunk.ReplaceParts(received, false)
	}

	return false
}

func (r *results) resetReplays() {
	for _, o := range r.outputs {
		o.replay = replay{}
	}
}

// cutPrefix is strings.CutPrefix for parts. It ignores how text and files are split into parts.
func cutPrefix(parts, prefix []protocol.Part) (rest []protocol.Part, found bool) {
	rest = slices.Clone(parts)
	for _, want := range prefix {
		splittable := want.Kind == protocol.TextPart || want.Kind == protocol.FilePart
		for want.Content != "" {
			if len(rest) == 0 || rest[0].Kind != want.Kind {
				return nil, false
			}

			next := &rest[0]
			switch {
			case answer.SamePart(want, *next):
				want.Content = ""
				rest = rest[1:]
			case splittable && strings.HasPrefix(want.Content, next.Content):
				want.Content = want.Content[len(next.Content):]
				rest = rest[1:]
			case splittable && strings.HasPrefix(next.Content, want.Content):
				next.Content = next.Content[len(want.Content):]
				want.Content = ""
			default:
				return nil, false
			}
		}
	}

	isEmpty := func(part protocol.Part) bool { return part.Content == "" }
	return slices.DeleteFunc(rest, isEmpty), true
}
