package answer

import (
	"slices"

	"a2adesk/core/spec/protocol"
)

// heard recognises a turn's remarks in a history, without keeping them. Checkpoints store its fields by name.
type heard struct {
	Count int
	// First is the hash of the first remark, and All that of all of them in order.
	First uint64
	All   uint64
	// SentID is the id of the user's message.
	SentID string
	// Answered is the hash of the question that it answers. Some servers file that after it in the history.
	Answered uint64
	// FromHistory holds the hash, with its id, of each remark that was taken from a history.
	FromHistory map[uint64]bool
}

func (h *heard) add(message *protocol.Message) {
	hash := hashMessage(message)
	if h.Count == 0 {
		h.First = hash
	}

	h.Count++
	h.All = h.All*hashPrime + hash
}

// isStartOf reports whether some remarks begin with exactly those that were heard.
func (h *heard) isStartOf(remarks []protocol.Message) bool {
	if len(remarks) < h.Count {
		return false
	}

	var again heard
	for i := range remarks[:h.Count] {
		again.add(&remarks[i])
	}

	return again.All == h.All
}

// remarksIn returns the agent's messages since the user's last one.
func (h *heard) remarksIn(history []protocol.Message) []protocol.Message {
	start := len(history)
	for start > 0 && !history[start-1].FromUser {
		start--
	}

	remarks := history[start:]
	if len(remarks) > 0 && h.Answered != 0 && hashMessage(&remarks[0]) == h.Answered {
		remarks = remarks[1:]
	}

	isEmpty := func(message protocol.Message) bool { return len(message.Parts) == 0 }
	if slices.ContainsFunc(remarks, isEmpty) {
		return slices.DeleteFunc(slices.Clone(remarks), isEmpty)
	}
	return remarks
}

// isFromEarlierTurn reports whether a history does not yet have the message that answers a question.
func (h *heard) isFromEarlierTurn(history []protocol.Message) bool {
	if h.Answered == 0 || len(history) == 0 {
		return false
	}

	return !slices.ContainsFunc(history, func(message protocol.Message) bool { return message.ID == h.SentID })
}

func (h *heard) isFirst(message protocol.Message) bool { return hashMessage(&message) == h.First }

// These are the constants of the FNV hash. Checkpoints store hashes, so they cannot have a random seed.
const (
	hashOffset = 14695981039346656037
	hashPrime  = 1099511628211
	// maxHashedBytes is how much of a text is hashed, with its length.
	maxHashedBytes = 64
)

// hashMessage leaves out the content of data, whose keys may change their order.
func hashMessage(message *protocol.Message) uint64 {
	hash := uint64(hashOffset)
	for i := range message.Parts {
		part := &message.Parts[i]
		hash = (hash ^ uint64(part.Kind)) * hashPrime

		if part.Kind == protocol.TextPart {
			hash = mix(hash, part.Content)
		}
	}

	return hash
}

func hashWithID(message *protocol.Message) uint64 { return mix(hashMessage(message), message.ID) }

func mix(hash uint64, text string) uint64 {
	for i := range min(len(text), maxHashedBytes) {
		hash = (hash ^ uint64(text[i])) * hashPrime
	}

	return (hash ^ uint64(len(text))) * hashPrime
}
