package timeline

import (
	"slices"
	"time"

	"a2adesk/core/spec/protocol"
)

// Result is something that the agent produced: an artifact, a message, or its last status message.
// Checkpoints store its fields by name.
type Result struct {
	// ID is set only for an artifact.
	ID          string
	Title       string
	Description string
	Parts       []protocol.Part
	IsArtifact  bool
	// Entry is the entry at which it began.
	Entry int
	// Chunks counts the frames that were joined.
	Chunks int
	// LastAt is when the last chunk came.
	LastAt time.Duration
}

// Size returns the size of the content in bytes.
func (r Result) Size() int64 {
	var size int64
	for _, part := range r.Parts {
		size += int64(len(part.Content))
	}
	return size
}

// results collects what the agent has produced.
type results struct {
	outputs []*output
	// byID maps an artifact's id to its index in outputs.
	byID map[string]int
	// unnamed holds the indexes of the artifacts that came without an id.
	unnamed []int
	// chunked holds each artifact that came in chunks, by its first entry, even after it is replaced.
	chunked map[int]*output
	// lastMessage counts as a result if there is no other, or if it came with the task's final state.
	lastMessage        Result
	lastMessageIsFinal bool
	// joined is set once a chunk has been appended to any artifact.
	joined bool
}

func (r *results) addMessage(message *protocol.Message, index int) {
	result := Result{Title: "Message", Parts: message.Parts, Entry: index}
	r.outputs = append(r.outputs, &output{Result: result})
}

func (r *results) includesLastMessage() bool {
	return r.lastMessage.Parts != nil && (len(r.outputs) == 0 || r.lastMessageIsFinal)
}

// ResultCount returns the number of results.
func (t *Timeline) ResultCount() int {
	if t.results.includesLastMessage() && t.Status.State.IsTerminal() {
		return len(t.results.outputs) + 1
	}
	return len(t.results.outputs)
}

// Results returns up to limit results, in the order they began.
func (t *Timeline) Results(limit int) []Result {
	all := make([]Result, min(limit, t.ResultCount()))
	for i := range all {
		all[i] = t.ResultAt(i)
	}
	return all
}

// ResultAt returns one of the results.
func (t *Timeline) ResultAt(position int) Result {
	if position < len(t.results.outputs) {
		return t.results.outputs[position].snapshot()
	}

	return t.results.lastMessage
}

// PositionOf returns where a result is among the results, or -1 if it has been replaced or is only progress.
func (t *Timeline) PositionOf(result Result) int {
	if position, known := t.results.byID[result.ID]; known && result.IsArtifact {
		if t.results.outputs[position].Entry == result.Entry {
			return position
		}
	}

	for position, o := range t.results.outputs {
		if o.Entry == result.Entry && o.IsArtifact == result.IsArtifact && (o.ID == result.ID || result.ID == "") {
			return position
		}
	}

	if !result.IsArtifact && t.results.lastMessage.Entry == result.Entry && t.ResultCount() > len(t.results.outputs) {
		return len(t.results.outputs)
	}

	return -1
}

// ResultBytes returns the size of the results, including those that have been replaced.
func (t *Timeline) ResultBytes() int64 {
	var size int64
	for _, o := range t.results.chunked {
		size += o.Size()
	}

	for _, o := range t.results.outputs {
		counted := t.results.chunked[o.Entry] == o
		if !counted {
			size += o.Size()
		}
	}

	return size
}

// Outcome returns the last event if it was a whole task or a message. Otherwise it builds the task
// from the events so far.
func (t *Timeline) Outcome() *protocol.Event {
	if t.outcome != nil {
		return t.outcome
	}

	task := &protocol.Event{
		Kind:      protocol.TaskEvent,
		TaskID:    t.TaskID,
		ContextID: t.ContextID,
		Status:    t.Status,
	}
	for _, o := range t.results.outputs {
		if o.IsArtifact {
			artifact := o.artifact
			artifact.Parts = slices.Clone(o.Parts)
			task.Artifacts = append(task.Artifacts, artifact)
		}
	}

	return task
}

// ChunkedArtifact returns the artifact whose chunks start at an entry, or nil.
func (t *Timeline) ChunkedArtifact(entry int) *Result {
	if o := t.results.chunked[entry]; o != nil {
		return new(o.snapshot())
	}
	return nil
}
