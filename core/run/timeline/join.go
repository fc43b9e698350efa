package timeline

import (
	"maps"
	"slices"
	"strings"

	"a2adesk/core/spec/protocol"
)

// output is a result to which chunks may still be appended.
type output struct {
	Result
	// artifact is as its first frame had it.
	artifact protocol.Artifact
	// tail holds the content of the last part, once something has been appended to that part.
	tail   strings.Builder
	chunks rowIndex
	// joined is set once a chunk has been appended.
	joined bool
	// ended is set once the last chunk has come.
	ended bool
	// final is set once it has been read from the finished task.
	final  bool
	doubt  doubt
	replay replay
}

func (o *output) snapshot() Result {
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

func (o *output) extendLastPart(content string) {
	last := &o.Parts[len(o.Parts)-1]
	if o.tail.Len() == 0 {
		o.tail.WriteString(last.Content)
	}

	o.tail.WriteString(content)
	last.Content = o.tail.String()
}

func canConcatenate(last, next protocol.Part, appending bool) bool {
	sameMediaType := next.MediaType == "" || next.MediaType == last.MediaType
	if last.Kind != next.Kind || !sameMediaType {
		return false
	}

	if next.Kind == protocol.FilePart {
		return appending && next.Filename == last.Filename && !startsImage(next.Content)
	}
	return next.Kind == protocol.TextPart
}

func startsImage(content string) bool {
	const (
		pngSignature  = "\x89PNG"
		jpegSignature = "\xff\xd8\xff"
	)
	return strings.HasPrefix(content, pngSignature) || strings.HasPrefix(content, jpegSignature)
}

// JoinParts returns an artifact's parts as they are shown, with adjacent text concatenated.
func JoinParts(parts []protocol.Part) []protocol.Part {
	var o output
	o.join(parts, false)
	return o.Parts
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

// HasJoined reports whether any chunk has been appended to an artifact.
func (t *Timeline) HasJoined() bool { return t.results.joined }
