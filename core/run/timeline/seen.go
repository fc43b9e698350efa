package timeline

import (
	"hash/maphash"

	"a2adesk/core/spec/protocol"
)

// seenEvents recognises repeated statuses and messages. Some agents replay them to a new subscriber.
type seenEvents struct {
	// replaying is set from the start of a subscription until its first new event.
	replaying bool
	// Hashes stay in list until a repeat is possible, and then move to set. An unbroken stream
	// therefore never pays for the map.
	list []uint64
	set  map[uint64]bool
	// incomplete is set while the earliest hashes are missing.
	incomplete bool
}

// forgetThreshold is how many hashes the list must exceed before they can be dropped.
const forgetThreshold = 1 << 14

// DropHashes drops the hashes of the statuses seen so far, if there are many and no repeat has been
// possible yet. The caller must be able to fold the entries again.
func (t *Timeline) DropHashes() {
	if len(t.seen.list) > forgetThreshold && t.seen.set == nil {
		t.seen.list = nil
		t.seen.incomplete = true
	}
}

// NeedsHashes reports whether the dropped hashes must be restored before an entry of an operation is added.
func (t *Timeline) NeedsHashes(operation protocol.Operation) bool {
	return t.seen.incomplete && mayRedeliver(operation)
}

// RestoreHashes restores the dropped hashes from another fold of the same entries. They are never dropped again.
func (t *Timeline) RestoreHashes(refolded *Timeline) {
	t.seen = refolded.seen
	if t.seen.set == nil {
		t.seen.set = map[uint64]bool{}
	}
}

// mayRedeliver reports whether an operation can bring events that have been received before.
func mayRedeliver(operation protocol.Operation) bool {
	return operation == protocol.Subscribe || operation == protocol.Webhook
}

var hashSeed = maphash.MakeSeed()

// record remembers an event, and reports whether it repeats an earlier one.
func (s *seenEvents) record(operation protocol.Operation, event *protocol.Event) (repeated bool) {
	status := &event.Status
	message := event.Message
	if message == nil {
		message = status.Message
	}

	messageID := ""
	if message != nil {
		messageID = message.ID
	}

	identity := [...]string{string(status.State), status.Timestamp, messageID, message.Text()}
	hash := maphash.Comparable(hashSeed, identity)

	// Without an id or a timestamp, the same text may be a new event, especially if it is a question.
	identifiable := messageID != "" || status.Timestamp != ""
	inReplay := operation == protocol.Subscribe && s.replaying && !status.State.IsWaiting()
	mayRepeat := inReplay || (identifiable && mayRedeliver(operation))
	if !mayRepeat {
		s.list = append(s.list, hash)
		return false
	}

	s.moveListToSet()
	repeated = s.set[hash]
	s.set[hash] = true
	if !repeated && event.Kind != protocol.TaskEvent {
		s.replaying = false
	}

	return repeated
}

func (s *seenEvents) moveListToSet() {
	if s.set == nil {
		s.set = map[uint64]bool{}
	}
	for _, hash := range s.list {
		s.set[hash] = true
	}
	s.list = nil
}
