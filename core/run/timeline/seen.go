package timeline

import (
	"hash/maphash"
	"strings"

	"a2adesk/core/spec/protocol"
)

// seenEvents remembers a hash of each status, message and pushed chunk. An equal hash shows only that an
// event may be a repeat: repeats.go and remarks.go decide whether it is one.
type seenEvents struct {
	// replaying is set from the start of a subscription until it is known whether that replays the stream.
	replaying bool
	match     remarkMatch

	// Hashes stay out of set until a repeat is possible. An unbroken stream therefore never pays for the map.
	set map[uint64]bool
	// list holds the hashes that are not yet in set, other than those of remarks.
	list []uint64
	// remarks holds the hashes of the remarks in order, with a hole wherever some may have been missed.
	remarks []uint64
	// indexed is how many of the remarks are in set.
	indexed int
	// turnStart is the position in remarks at which the last message was sent.
	turnStart int
	// incomplete is set while the earliest hashes are missing.
	incomplete bool

	lastStamp stamp
	lastHash  uint64
	// stampsShared is set once two different remarks have had the same stamp, which then identifies nothing.
	stampsShared bool
	// trustedStamp is set once a remark has been dropped because of its stamp.
	trustedStamp bool
	// lastWasEqual is set if the last remark that could have been a repeat was equal to an earlier one.
	lastWasEqual bool
}

// hole stands for the remarks that may have been missed.
const hole = 0

// forgetThreshold is how many hashes there must be before they can be dropped.
const forgetThreshold = 1 << 14

// DropHashes drops the hashes of the statuses seen so far, if there are many and no repeat has been
// possible yet. The caller must be able to fold the entries again.
func (t *Timeline) DropHashes() {
	s := &t.seen
	if len(s.list)+len(s.remarks) > forgetThreshold && s.set == nil {
		s.list = s.list[:0]
		s.remarks = s.remarks[:0]
		s.incomplete = true
	}
}

// NeedsHashes reports whether the dropped hashes must be restored before an entry of an operation is added.
func (t *Timeline) NeedsHashes(operation protocol.Operation) bool {
	return t.seen.incomplete && (mayRepeatStatus(operation) || t.seen.replaying)
}

// RestoreHashes restores the dropped hashes from another fold of the same entries. They are never dropped again.
func (t *Timeline) RestoreHashes(refolded *Timeline) {
	t.seen = refolded.seen
	t.seen.index()
}

// mayRedeliver reports whether an operation can bring events that have been received before.
func mayRedeliver(operation protocol.Operation) bool {
	return operation == protocol.Subscribe || operation == protocol.Webhook
}

// mayRepeatStatus also covers a poll, since the agent's stored copy of a task may lag.
func mayRepeatStatus(operation protocol.Operation) bool {
	return mayRedeliver(operation) || operation == protocol.GetTask
}

// record remembers a hash, and reports whether it has been seen before.
func (s *seenEvents) record(hash uint64) (isEqual bool) {
	s.index()

	isEqual = s.set[hash]
	s.set[hash] = true
	return isEqual
}

// index brings the set up to date.
func (s *seenEvents) index() {
	if s.set == nil {
		s.set = map[uint64]bool{}
	}

	for _, hash := range s.list {
		s.set[hash] = true
	}
	for _, hash := range s.remarks[s.indexed:] {
		s.set[hash] = true
	}

	s.list = nil
	s.indexed = len(s.remarks)
}

// addHole notes that remarks may have been missed since the last one.
func (s *seenEvents) addHole() {
	if last := len(s.remarks) - 1; last < 0 || s.remarks[last] != hole {
		s.remarks = append(s.remarks, hole)
	}
}

// stamp is what an agent gives a status or a message that may tell it from another in the same words.
type stamp struct {
	messageID string
	timestamp string
}

func stampOf(event *protocol.Event) stamp {
	result := stamp{timestamp: event.Status.Timestamp}
	if message := messageOf(event); message != nil {
		result.messageID = message.ID
	}
	return result
}

// isPrecise is false for a time in whole seconds, since an agent sends many tokens in one.
func (s stamp) isPrecise() bool { return s.messageID != "" || strings.Contains(s.timestamp, ".") }

// messageOf returns an event's message or status message, or nil.
func messageOf(event *protocol.Event) *protocol.Message {
	if event.Message != nil {
		return event.Message
	}
	return event.Status.Message
}

var hashSeed = maphash.MakeSeed()

// hashStatus hashes a status or a message, with its stamp.
func hashStatus(event *protocol.Event) uint64 {
	hash := maphash.String(hashSeed, string(event.Status.State))
	hash = mix(hash, event.Status.Timestamp)

	if message := messageOf(event); message != nil {
		hash = mixParts(mix(hash, message.ID), message.Parts)
	}
	return hash
}

// hashChunk hashes an artifact update. Its metadata counts, since that may number the chunks.
func hashChunk(chunk *protocol.Event) uint64 {
	type header struct {
		id, metadata, eventMetadata string
		appends, isLast             bool
	}

	artifact := &chunk.Artifacts[0]
	key := header{artifact.ID, artifact.Metadata, chunk.Metadata, chunk.Append, chunk.LastChunk}
	return mixParts(maphash.Comparable(hashSeed, key), artifact.Parts)
}

// These are the constants of the FNV hash.
const (
	hashOffset = 14695981039346656037
	hashPrime  = 1099511628211
)

func mix(hash uint64, text string) uint64 { return hash*hashPrime + maphash.String(hashSeed, text) }

func mixParts(hash uint64, parts []protocol.Part) uint64 {
	for i := range parts {
		if part := &parts[i]; part.Kind == protocol.DataPart {
			hash = hash*hashPrime + hashData(part.Content)
		} else {
			hash = mix(hash, part.Content)
		}
	}
	return hash
}

// hashData hashes JSON without parsing it. It ignores spacing and the order of keys, which gRPC does not keep,
// by adding up the hashes of the stretches between braces and commas.
func hashData(json string) (sum uint64) {
	stretch := uint64(hashOffset)
	for i := range len(json) {
		switch c := json[i]; c {
		case ' ', '\t', '\r', '\n':
		case '{', '}', ',':
			sum += stretch ^ stretch>>29
			stretch = hashOffset
		default:
			stretch = (stretch ^ uint64(c)) * hashPrime
		}
	}
	return sum + stretch
}
