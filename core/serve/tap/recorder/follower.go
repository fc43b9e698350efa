package recorder

import (
	"hash/maphash"
	"slices"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// These bound how far apart two streams may be, for one to take over without a doubt.
const (
	maxComparedEvents = 4096
	maxSpareBytes     = 1 << 20
)

// follower is a stream whose frames are set aside.
type follower struct {
	call *call
	// led has the hashes of the latest events that the leader has brought since this stream began.
	led []uint64
	// heard has those of its own.
	heard []uint64
	// spare has the last few of those events.
	spare      []timeline.Entry
	spareBytes int
}

func (f *follower) hear(entry timeline.Entry, hash uint64) {
	f.heard = appendHash(f.heard, hash)
	f.spare = append(f.spare, entry)
	f.spareBytes += len(entry.Raw)

	for len(f.spare) > 1 && (f.spareBytes > maxSpareBytes || len(f.spare) > len(f.heard)) {
		f.spareBytes -= len(f.spare[0].Raw)
		f.spare[0] = timeline.Entry{}
		f.spare = f.spare[1:]
	}
}

// lead returns by how many events the follower is ahead of the leader, which is negative if it is behind. It lays
// the two lists over each other where the most events agree.
func (f *follower) lead() (ahead int, isAligned bool) {
	if len(f.heard) == 0 { // Its first event will show where it is.
		return -len(f.led), len(f.led) > 0
	}

	longest := 0
	for shift := 1 - len(f.heard); shift < len(f.led); shift++ {
		led := f.led[max(shift, 0):]
		heard := f.heard[max(-shift, 0):]

		common := min(len(led), len(heard))
		if common > longest && slices.Equal(led[:common], heard[:common]) {
			longest = common
			ahead = len(heard) - len(led)
		}
	}

	if longest > 0 {
		return ahead, true
	}

	return len(f.heard), false
}

func appendHash(hashes []uint64, hash uint64) []uint64 {
	return append(hashes[max(len(hashes)+1-maxComparedEvents, 0):], hash)
}

var hashSeed = maphash.MakeSeed()

// hashOf is the same for an event on every binding and in every version.
func hashOf(event *protocol.Event) uint64 {
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	maphash.WriteComparable(&hash, event.Status.State)

	for _, message := range []*protocol.Message{event.Message, event.Status.Message} {
		if message != nil {
			maphash.WriteComparable(&hash, message.ID)
			hashParts(&hash, message.Parts)
		}
	}
	for i := range event.Artifacts {
		maphash.WriteComparable(&hash, event.Artifacts[i].ID)
		hashParts(&hash, event.Artifacts[i].Parts)
	}

	return hash.Sum64()
}

// hashParts leaves out the content of data, whose keys gRPC reorders.
func hashParts(hash *maphash.Hash, parts []protocol.Part) {
	for i := range parts {
		maphash.WriteComparable(hash, parts[i].Kind)
		if parts[i].Kind != protocol.DataPart {
			maphash.WriteComparable(hash, parts[i].Content)
		}
	}
}
