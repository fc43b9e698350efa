package timeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// output is an artifact, or the row of some tokens, to which chunks may still be appended.
type output struct {
	answer.Result
	// artifact is as its first frame had it.
	artifact protocol.Artifact
	// tail holds the content of the last part, once something has been appended to that part.
	tail   strings.Builder
	chunks rowIndex
	// joined is set once a chunk has been appended.
	joined bool
	// ended is set once the last chunk has come.
	ended bool
	// isDraft is set if its framework has said that it will be sent again, whole.
	isDraft bool
	// final is set once it has been read from the finished task.
	final  bool
	doubt  doubt
	replay replay
}

func (o *output) snapshot() answer.Result {
	result := o.Result
	result.Parts = slices.Clone(o.Parts)
	return result
}

// join adds parts. Adjacent text is concatenated with no separator, and so are chunks of the same file.
func (o *output) join(parts []protocol.Part, appending bool) {
	if appending {
		o.joined = true
	}

	for _, part := range parts {
		last := len(o.Parts) - 1
		if last >= 0 && canConcatenate(o.Parts[last], part, appending) {
			o.extendLastPart(part.Content)
			continue
		}

		o.Parts = append(o.Parts, part)
		o.tail = strings.Builder{}
	}
}

// addedBy returns the parts that an update adds to an artifact, which is nil if it is new. It reports whether the
// update extends the artifact: by appending, or by saying all its text again, as a closing copy does.
func (o *output) addedBy(update *protocol.Event) (added []protocol.Part, extends bool) {
	parts := update.Artifacts[0].Parts
	if o == nil || update.Append {
		return parts, o != nil
	}

	isGrowingText := o.ID != "" && o.Chunks > 0 && (o.joined || !o.ended) && slices.ContainsFunc(o.Parts, isText)
	if !isGrowingText {
		return parts, false
	}

	// A copy may put its thoughts first, or leave them out.
	thoughts, _ := cutPrefix(framework.WithRole(parts, framework.Thought), framework.WithRole(o.Parts, framework.Thought))
	known := withoutThoughts(o.Parts)
	said := answer.JoinTexts(withoutThoughts(parts))

	rest, isPrefix := cutPrefix(said, known)
	if !isPrefix && len(known) == 1 && len(said) > 0 && answer.Holds(known, said[0]) {
		return slices.Concat(thoughts, said[1:]), true // It differs only in the space around it.
	}
	if !isPrefix {
		return parts, false
	}

	return slices.Concat(thoughts, rest), true
}

// noteContent dates an artifact that began with a thought from its first content.
func (o *output) noteContent(added []protocol.Part, at time.Duration) {
	wasThought := len(o.Parts) == 1 && framework.RoleOf(o.Parts[0]) == framework.Thought
	if wasThought && len(framework.WithRole(added, framework.Content)) > 0 {
		o.At = at
	}
}

func isText(part protocol.Part) bool { return part.Kind == protocol.TextPart }

func withoutThoughts(parts []protocol.Part) []protocol.Part {
	isThought := func(part protocol.Part) bool { return framework.RoleOf(part) == framework.Thought }
	return slices.DeleteFunc(slices.Clone(parts), isThought)
}

// restate replaces an artifact's parts with those of a copy. Thoughts that the copy leaves out are kept.
func (o *output) restate(artifact protocol.Artifact) {
	var thoughts []protocol.Part
	if len(framework.WithRole(artifact.Parts, framework.Thought)) == 0 {
		thoughts = framework.WithRole(o.Parts, framework.Thought)
	}

	o.artifact = artifact
	o.Title = cmp.Or(artifact.Name, o.Title)
	o.Description = cmp.Or(artifact.Description, o.Description)

	o.Parts = nil
	o.join(slices.Concat(thoughts, artifact.Parts), false)
}

// addToken joins a token, or a copy of some, to their row. It reports whether the entry starts that row.
func (r *results) addToken(token answer.Unread, at answer.Position) (isRow bool) {
	isRow = token.GrownRow == at.Entry

	o := r.chunked[token.GrownRow]
	if o == nil {
		o = &output{Result: answer.Result{Title: "Text", Entry: token.GrownRow}, joined: true}
		if !isRow {
			r.recordChunk(o, token.GrownRow, at.At)
		}

		if r.chunked == nil {
			r.chunked = map[int]*output{}
		}
		r.chunked[token.GrownRow] = o
	}

	o.Parts = append(o.Parts[:0], *token.Grown)
	r.recordChunk(o, at.Entry, at.At)

	return isRow
}

func (o *output) extendLastPart(content string) {
	last := &o.Parts[len(o.Parts)-1]
	if o.tail.Len() == 0 {
		o.tail.WriteString(last.Content)
	}

	o.IsJoined = true
	o.tail.WriteString(content)
	last.Content = o.tail.String()
}

func canConcatenate(last, next protocol.Part, appending bool) bool {
	if last.Kind != protocol.FilePart || next.Kind != protocol.FilePart {
		return answer.ContinuesText(last, next)
	}

	isSameFile := next.Filename == last.Filename && (next.MediaType == "" || next.MediaType == last.MediaType)
	return appending && isSameFile && !startsImage(next.Content)
}

func startsImage(content string) bool {
	const (
		pngSignature  = "\x89PNG"
		jpegSignature = "\xff\xd8\xff"
	)
	return strings.HasPrefix(content, pngSignature) || strings.HasPrefix(content, jpegSignature)
}

// JoinedText is a text that came in chunks, so that no single frame holds all of it.
type JoinedText struct {
	// Entry is where its row begins.
	Entry int    `json:"entry"`
	Text  string `json:"text"`
}

// JoinedTexts returns the texts that came in chunks, in order, including those that have been replaced.
func (t *Timeline) JoinedTexts() []JoinedText {
	entries := slices.Sorted(maps.Keys(t.results.chunked))

	var texts []JoinedText
	for _, entry := range entries {
		o := t.results.chunked[entry]
		if !o.joined {
			continue
		}

		for _, part := range o.Parts {
			if part.Kind == protocol.TextPart {
				texts = append(texts, JoinedText{Entry: entry, Text: part.Content})
			}
		}
	}

	return texts
}

// HasJoined reports whether any text came in chunks or tokens.
func (t *Timeline) HasJoined() bool { return t.results.joined }
