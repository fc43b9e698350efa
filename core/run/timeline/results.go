package timeline

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/spec/protocol"
)

// Result is something that the agent produced: an artifact, a message, or its last status message.
type Result struct {
	// ID is an artifact's.
	ID          string
	Title       string
	Description string
	Parts       []protocol.Part
	IsArtifact  bool
	// Entry is where it began.
	Entry int
	// Chunks counts the frames that were joined, of which the last came at LastAt.
	Chunks int
	LastAt time.Duration
}

// Size counts the bytes of the content.
func (r Result) Size() (size int64) {
	for _, part := range r.Parts {
		size += int64(len(part.Content))
	}
	return size
}

// output is a result that may still grow.
type output struct {
	Result
	artifact protocol.Artifact // As its first frame had it.
	tail     strings.Builder   // The content of the last part, once something has been joined to it.
	chunks   rowIndex
	joined   bool // A chunk has been added to it.
	ended    bool // Its last chunk has come.
	replay   replay
}

// join adds parts, running text onto text and bytes onto the same file with nothing between.
func (o *output) join(parts []protocol.Part, appending bool) {
	o.joined = o.joined || appending
	for _, part := range parts {
		if len(o.Parts) == 0 || !continues(o.Parts[len(o.Parts)-1], part, appending) {
			o.Parts = append(o.Parts, part)
			o.tail = strings.Builder{}
			continue
		}

		last := &o.Parts[len(o.Parts)-1]
		if o.tail.Len() == 0 {
			o.tail.WriteString(last.Content)
		}

		o.tail.WriteString(part.Content)
		last.Content = o.tail.String()
	}
}

func continues(last, next protocol.Part, appending bool) bool {
	sameFile := appending && next.Kind == protocol.FilePart && (next.Filename == last.Filename) &&
		!strings.HasPrefix(next.Content, "\x89PNG") && !strings.HasPrefix(next.Content, "\xff\xd8\xff")
	return last.Kind == next.Kind && (next.Kind == protocol.TextPart || sameFile) &&
		(next.MediaType == "" || next.MediaType == last.MediaType)
}

// Join returns an artifact's parts as they are shown, with its pieces of text run together.
func Join(parts []protocol.Part) []protocol.Part {
	var o output
	o.join(parts, false)
	return o.Parts
}

func (o *output) snapshot() Result {
	result := o.Result
	result.Parts = slices.Clone(o.Parts)
	return result
}

type results struct {
	outputs []*output
	byID    map[string]int
	// unnamed holds the places of the artifacts that came without an id.
	unnamed []int
	// grown holds each artifact that came in chunks, by its first entry, even after it is replaced.
	grown map[int]*output
	// lastWords stands in when there is no other result, and is added when it ends the task.
	lastWords  Result
	finalWords bool
	// joined is set once a chunk has been added to an artifact.
	joined bool
}

func (r *results) addMessage(message *protocol.Message, index int) {
	r.outputs = append(r.outputs, &output{Result: Result{Title: "Message", Parts: message.Parts, Entry: index}})
}

func (r *results) showsWords() bool {
	return r.lastWords.Parts != nil && (len(r.outputs) == 0 || r.finalWords)
}

// HasArtifacts reports whether any artifact has come.
func (t *Timeline) HasArtifacts() bool { return len(t.results.byID) > 0 }

// ResultCount counts the results.
func (t *Timeline) ResultCount() int {
	if t.results.showsWords() && t.Status.State.Terminal() {
		return len(t.results.outputs) + 1
	}
	return len(t.results.outputs)
}

// Results returns up to limit results, in the order they began.
func (t *Timeline) Results(limit int) []Result {
	all := make([]Result, min(limit, t.ResultCount()))
	for i := range all {
		if i < len(t.results.outputs) {
			all[i] = t.results.outputs[i].snapshot()
		} else {
			all[i] = t.results.lastWords
		}
	}
	return all
}

// Outcome returns the last event if it was a whole task or a message, and otherwise the task as its events have left it.
func (t *Timeline) Outcome() *protocol.Event {
	if t.whole != nil {
		return t.whole
	}

	task := &protocol.Event{Kind: protocol.TaskEvent, TaskID: t.TaskID, ContextID: t.ContextID, Status: t.Status}
	for _, o := range t.results.outputs {
		if o.IsArtifact {
			artifact := o.artifact
			artifact.Parts = slices.Clone(o.Parts)
			task.Artifacts = append(task.Artifacts, artifact)
		}
	}

	return task
}

// Grown returns the artifact that was joined from chunks starting at an entry, or nil.
func (t *Timeline) Grown(entry int) *Result {
	if o := t.results.grown[entry]; o != nil {
		return new(o.snapshot())
	}
	return nil
}

// EntryOfChunk returns the entry of one chunk of the row that starts at an entry.
func (t *Timeline) EntryOfChunk(entry, chunk int) int {
	if o := t.results.grown[entry]; o != nil && chunk < o.Chunks {
		return o.chunks.at(chunk)
	}
	return entry
}
