// Package search finds a phrase in frames, whatever its case and however their JSON spells it.
package search

import (
	"strings"
	"unicode/utf8"

	"github.com/charlievieth/strcase"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Query is a phrase to find. Its zero value is found in everything.
type Query struct {
	phrase string
	clues
}

// For makes a query of what was typed.
func For(typed string) Query {
	phrase := strings.TrimSpace(strings.ToValidUTF8(typed, ""))
	return Query{phrase, cluesTo(phrase)}
}

func (q Query) String() string { return q.phrase }

// InText reports whether a plain text has the phrase.
func (q Query) InText(text string) bool { return strcase.Contains(text, q.phrase) }

// In reports whether a frame has the phrase, as it is or once its escapes are undone.
func (q Query) In(frame string) bool {
	return q.InText(frame) || strings.IndexByte(frame, '\\') >= 0 && q.InText(jsondoc.Unescaped(frame))
}

// Snippet is the phrase where it was found, with a little of what is around it, on one line.
type Snippet struct{ Before, Match, After string }

func (s Snippet) String() string { return s.Before + s.Match + s.After }

// How much of a text is shown around the phrase, in bytes.
const lead, trail = 30, 90

// Snippet quotes a text that has the phrase. In JSON it keeps to the string that has it.
func (q Query) Snippet(text string) Snippet {
	at := strcase.Index(text, q.phrase)
	if at < 0 {
		text = jsondoc.Unescaped(text)
		at = max(strcase.Index(text, q.phrase), 0)
	}

	rest, _ := strcase.CutPrefix(text[at:], q.phrase)
	before := text[max(at-lead, 0):at]
	after := rest[:min(trail, len(rest))]
	if start := strings.LastIndex(before, `":"`); start >= 0 {
		before = before[start+3:]
	} else if at > lead {
		before = "…" + strings.TrimLeftFunc(before, func(r rune) bool { return r == utf8.RuneError })
	}

	for _, end := range []string{`"}`, `","`} {
		after, _, _ = strings.Cut(after, end)
	}

	// The marks keep the spaces at either end from being trimmed.
	line := func(piece string) string {
		marked := human.Line("|"+jsondoc.Unescaped(strings.ToValidUTF8(piece, ""))+"|", 400)
		return strings.TrimSuffix(strings.TrimPrefix(marked, "|"), "|")
	}

	return Snippet{line(before), human.Line(text[at:len(text)-len(rest)], 200), line(after)}
}
