package kit

import (
	"slices"
	"unicode/utf8"

	"github.com/charlievieth/strcase/bytcase"
)

// Highlight marks a phrase, in any case, in all the texts and tables in the scroll. An empty one removes the marks.
func (s *Scroll) Highlight(phrase string) { update(&s.highlighted, phrase) }

// RevealHighlight scrolls to the first place that Highlight has marked, and reports whether there is one.
func (s *Scroll) RevealHighlight() bool {
	if s.highlighted == "" {
		return false
	}
	Redraw()

	match := firstMatch(s, s.highlighted)
	if match.view == nil {
		return revealInCode(s, s.highlighted)
	}

	area, found := locate(s.content, s.content.Size(), match.view)
	if !found {
		return false
	}

	top := area.Y + match.view.expose(match.place, area.W)
	Redraw() // The content may have become taller.

	// Some of what comes before and after the match is shown too.
	margin := s.Size().Height / 3
	s.revealRange(top-margin, top+margin)
	return true
}

// Highlighted returns the phrase that a view which draws its own text should mark, or "".
func (p *Pen) Highlighted() string { return p.highlighted }

// phraseRevealer is a view that draws its own text, and can scroll to a phrase in it.
type phraseRevealer interface {
	RevealPhrase(phrase string) (found bool)
}

// revealInCode has the first such view in an area that holds a phrase show it, and reports whether there is one.
func revealInCode(area View, phrase string) bool {
	if !area.Visible() {
		return false
	}
	if revealer, ok := area.base().self.(phraseRevealer); ok {
		return revealer.RevealPhrase(phrase)
	}

	children, _ := childrenOf(area)
	return slices.ContainsFunc(children, func(child View) bool { return revealInCode(child, phrase) })
}

func firstMatch(area View, phrase string) point {
	var match point
	for _, view := range selectablesIn(area) {
		view.eachPassage(func(index int, ps *passage, _ string) bool {
			if offset := bytcase.Index(ps.text, []byte(phrase)); offset >= 0 {
				match = point{view: view, place: place{passage: index, offset: offset}}
			}
			return match.view == nil
		})

		if match.view != nil {
			break
		}
	}

	return match
}

// matchesOnLine returns the occurrences of a phrase that are on or near a line.
func (ps *passage) matchesOnLine(line int, phrase string) []textRange {
	if phrase == "" {
		return nil
	}

	// A match may begin on the line before, and a letter's other case may take more bytes.
	reach := len(phrase) * utf8.UTFMax
	start, end := ps.lineRange(line)
	start = ps.runeStart(max(start-reach, 0))
	end = ps.runeStart(end + reach)

	var matches []textRange
	for {
		before, after, found := bytcase.Cut(ps.text[start:end], []byte(phrase))
		if !found {
			return matches
		}

		match := textRange{start: start + len(before), end: end - len(after)}
		matches = append(matches, match)
		start = match.end
	}
}
