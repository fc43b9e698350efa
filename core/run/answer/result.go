package answer

import (
	"cmp"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// maxParsedBytes is the largest data part that is parsed just to describe it.
const maxParsedBytes = 256 << 10

// Source says how a result came.
type Source uint8

// The sources.
const (
	// FromRemarks is for messages, and for the status messages of a task that was still at work.
	FromRemarks Source = iota
	FromArtifact
	// FromEnding is for the message of the status that ended the task.
	FromEnding
)

// Result is something that the agent produced. Checkpoints store its fields by name.
type Result struct {
	Source Source
	// ID is set only for an artifact.
	ID          string
	Title       string
	Description string
	Author      string
	Parts       []protocol.Part
	// IsNamed is set for an artifact to which the agent gave a name.
	IsNamed bool
	// IsJoined is set for an artifact whose text came in pieces.
	IsJoined bool
	// SpansArtifacts is set if each piece was an artifact of its own. All else is then that of the first.
	SpansArtifacts bool
	// IsNote is set for a closing message, such as "Done", that comes beside other results.
	IsNote bool
	// IsSampled is set for tokens that were read from polled statuses, between which others may be missing.
	IsSampled bool
	// Entry is the entry at which it began.
	Entry int
	// At is when it began.
	At time.Duration
	// Chunks counts the frames that were joined.
	Chunks int
	// LastAt is when the last chunk came.
	LastAt time.Duration
}

// IsArtifact reports whether the result is one of the task's artifacts.
func (r Result) IsArtifact() bool { return r.Source == FromArtifact }

// Size returns the size of the content in bytes.
func (r Result) Size() int64 {
	var size int64
	for _, part := range r.Parts {
		size += int64(len(part.Content))
	}
	return size
}

// Outline says what a result is made of, such as "text, 38 chunks, 1.2 KB" or "data, 3 items".
func (r Result) Outline() string {
	if len(r.Parts) != 1 {
		return human.Count(len(r.Parts), "part") + ", " + human.Bytes(r.Size())
	}

	part := r.Parts[0]
	if list := mainList(part); list != nil {
		return "data, " + human.Count(list.Len(), "item")
	}

	words := []string{partTypeName(part)}
	if r.Chunks > 1 {
		words = append(words, human.Count(r.Chunks, "chunk"))
	}
	words = append(words, human.Bytes(r.Size()))
	return strings.Join(words, ", ")
}

func partTypeName(part protocol.Part) string {
	switch part.Kind {
	case protocol.DataPart:
		return "data"
	case protocol.FilePart:
		return cmp.Or(part.MediaType, "file")
	case protocol.LinkPart:
		return "link"
	default:
		return "text"
	}
}

// mainList returns the array that a data part is about, or nil. That is the data itself, or the
// first array in an object of only a few members.
func mainList(part protocol.Part) *jsondoc.Value {
	const maxMembers = 4

	if part.Kind != protocol.DataPart || len(part.Content) > maxParsedBytes {
		return nil
	}

	data, _ := jsondoc.Parse(part.Content)
	if data.Kind() == jsondoc.Array {
		return data
	}

	members := data.Members()
	if len(members) > maxMembers {
		return nil
	}
	for _, member := range members {
		if member.Value.Kind() == jsondoc.Array {
			return member.Value
		}
	}

	return nil
}
