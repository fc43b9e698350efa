package timeline

import (
	"hash/maphash"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// seen knows statuses and messages again when an agent replays them, as some do to a new subscriber.
type seen struct {
	// replaying is set from a subscription's start until its first news.
	replaying bool
	// Hashes wait in the list until a repeat is possible, which spares an unbroken stream the map.
	list []uint64
	set  map[uint64]bool
	// forgot is set while the list lacks its start.
	forgot bool
}

// remembered is how long the list may get before Forget has any effect.
const remembered = 1 << 14

// Forget lets go of the statuses that have been seen, if they are many and none has been able to repeat.
// It is for a caller that can fold the entries again.
func (t *Timeline) Forget() {
	if s := &t.seen; len(s.list) > remembered && s.set == nil {
		s.list = nil
		s.forgot = true
	}
}

// NeedsRecall reports whether Recall must come before an entry of an operation is added.
func (t *Timeline) NeedsRecall(operation protocol.Operation) bool {
	return t.seen.forgot && (operation == protocol.Subscribe || operation == protocol.Webhook)
}

// Recall takes what has been seen from a fold of the same entries, and keeps it from then on.
func (t *Timeline) Recall(whole *Timeline) {
	t.seen = whole.seen
	if t.seen.set == nil {
		t.seen.set = map[uint64]bool{}
	}
}

var seed = maphash.MakeSeed()

// repeats remembers an event, and reports whether it has come before.
func (s *seen) repeats(operation protocol.Operation, event *protocol.Event) bool {
	message := event.Status.Message
	id := ""
	if event.Message != nil {
		message = event.Message
	}
	if message != nil {
		id = message.ID
	}

	hash := maphash.Comparable(seed, [...]string{string(event.Status.State), event.Status.Timestamp, id, message.Text()})
	// With neither an id nor a time, the same words may be meant anew, above all a question.
	named := id != "" || event.Status.Timestamp != ""
	mayRepeat := named && (operation == protocol.Webhook || operation == protocol.Subscribe) ||
		operation == protocol.Subscribe && s.replaying && !event.Status.State.Waiting()
	if !mayRepeat {
		s.list = append(s.list, hash)
		return false
	}

	if s.set == nil {
		s.set = map[uint64]bool{}
	}

	for _, earlier := range s.list {
		s.set[earlier] = true
	}

	repeated := s.set[hash]
	s.list, s.set[hash], s.replaying = nil, true, s.replaying && (repeated || event.Kind == protocol.TaskEvent)
	return repeated
}

// samePart does not mind the order of keys, which gRPC does not keep.
func samePart(a, b protocol.Part) bool {
	if a.Kind != protocol.DataPart || b.Kind != protocol.DataPart || a.Content == b.Content {
		return a.Kind == b.Kind && a.Content == b.Content
	}
	first, _ := jsondoc.Parse(a.Content)
	second, _ := jsondoc.Parse(b.Content)
	return jsondoc.Equal(first, second)
}

// after returns what is left of parts once they have begun with start, however either is cut into pieces.
func after(start, parts []protocol.Part) (rest []protocol.Part, begins bool) {
	rest = slices.Clone(parts)
	for _, want := range start {
		divisible := want.Kind == protocol.TextPart || want.Kind == protocol.FilePart
		for want.Content != "" {
			switch {
			case len(rest) == 0 || rest[0].Kind != want.Kind:
				return nil, false
			case samePart(want, rest[0]):
				want.Content = ""
				rest = rest[1:]
			case divisible && strings.HasPrefix(want.Content, rest[0].Content):
				want.Content = want.Content[len(rest[0].Content):]
				rest = rest[1:]
			case divisible && strings.HasPrefix(rest[0].Content, want.Content):
				want.Content, rest[0].Content = "", rest[0].Content[len(want.Content):]
			default:
				return nil, false
			}
		}
	}

	return slices.DeleteFunc(rest, func(p protocol.Part) bool { return p.Content == "" }), true
}

// replay is an artifact being sent again from its start.
type replay struct{ heard, toCome []protocol.Part }

// replays reports whether a chunk only says again what the artifact holds. If a replay turns out to
// differ, the chunk becomes the whole artifact as it has been sent this time.
func (o *output) replays(chunk *protocol.Event) bool {
	parts := chunk.Artifacts[0].Parts
	if !chunk.Append {
		o.replay = replay{toCome: o.Parts}
	}
	if len(o.replay.toCome) == 0 {
		return false
	}

	heard := append(o.replay.heard, parts...) //nolint:gocritic // It goes back into the replay, or replaces it.
	if toCome, begins := after(parts, o.replay.toCome); begins && (!chunk.LastChunk || len(toCome) == 0) {
		o.replay = replay{heard, toCome}
		return true
	}

	o.replay = replay{}
	if rest, begins := after(o.Parts, heard); begins {
		chunk.Revise(rest, true)
	} else {
		chunk.Revise(heard, false)
	}

	return false
}

func (r *results) forgetReplays() {
	for _, o := range r.outputs {
		o.replay = replay{}
	}
}
