// Package search finds a phrase in frames, whatever its case and however their JSON spells it.
package search

import (
	"strings"
	"unicode/utf8"

	"github.com/charlievieth/strcase"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Query is a phrase to find. Its zero value matches everything.
type Query struct {
	phrase string
	prefilter
}

// NewQuery makes a query of what was typed.
func NewQuery(typed string) Query {
	phrase := strings.TrimSpace(strings.ToValidUTF8(typed, ""))
	return Query{phrase: phrase, prefilter: newPrefilter(phrase)}
}

func (q Query) String() string { return q.phrase }

// MatchesText reports whether a plain text has the phrase.
func (q Query) MatchesText(text string) bool {
	return strcase.Contains(text, q.phrase)
}

// MatchesFrame reports whether a frame has the phrase, as it is or once its escapes are undone.
func (q Query) MatchesFrame(frame string) bool {
	if q.MatchesText(frame) {
		return true
	}

	hasEscapes := strings.IndexByte(frame, '\\') >= 0
	return hasEscapes && q.MatchesText(jsondoc.Unescape(frame))
}

// Snippet is a match with a little of the text around it, on one line.
type Snippet struct {
	Before string
	Match  string
	After  string
}

func (s Snippet) String() string { return s.Before + s.Match + s.After }

// How much of a text is shown around the match, in bytes.
const (
	maxBefore = 30
	maxAfter  = 90
)

// Snippet quotes a text that has the phrase. In JSON it quotes only the string that has the match.
func (q Query) Snippet(text string) Snippet {
	start := strcase.Index(text, q.phrase)
	if start < 0 {
		text = jsondoc.Unescape(text)
		start = strcase.Index(text, q.phrase)
	}
	if start < 0 {
		start = 0
	}

	rest, _ := strcase.CutPrefix(text[start:], q.phrase)
	end := len(text) - len(rest)

	return Snippet{
		Before: contextLine(contextBefore(text[:start])),
		Match:  human.Line(text[start:end], 200),
		After:  contextLine(contextAfter(rest)),
	}
}

// contextBefore returns the end of the text before a match, back to the start of its JSON string at most.
func contextBefore(text string) string {
	const stringStart = `":"`

	tail := text[max(len(text)-maxBefore, 0):]
	if i := strings.LastIndex(tail, stringStart); i >= 0 {
		return tail[i+len(stringStart):]
	}
	if len(tail) == len(text) {
		return tail
	}

	// The cut may have split a character.
	return "…" + strings.TrimLeftFunc(tail, func(r rune) bool { return r == utf8.RuneError })
}

// contextAfter returns the start of the text after a match, up to the end of its JSON string at most.
func contextAfter(text string) string {
	head := text[:min(maxAfter, len(text))]
	head, _, _ = strings.Cut(head, `"}`)
	head, _, _ = strings.Cut(head, `","`)
	return head
}

// contextLine turns raw JSON from beside a match into one line of visible text.
func contextLine(raw string) string {
	text := jsondoc.Unescape(strings.ToValidUTF8(raw, ""))
	return human.Line(text, 400)
}
