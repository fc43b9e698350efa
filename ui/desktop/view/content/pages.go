package content

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charlievieth/strcase/bytcase"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

const (
	// pageBytes is the size from which a page ends with its line. Each line on a page takes memory.
	pageBytes = 256 << 10
	// maxPageBytes is where a page ends inside a line.
	maxPageBytes = pageBytes + pageBytes/4
)

// textPage is a part of a long text.
type textPage struct {
	// text is only valid until the next page is read.
	text []byte
	// firstLine counts from 1.
	firstLine int
}

// pagesOf yields a text that comes in pieces a page at a time. A line feed between two pages is in neither.
func pagesOf(pieces iter.Seq[string]) iter.Seq[textPage] {
	return func(yield func(textPage) bool) {
		current := textPage{firstLine: 1}

		for piece := range pieces {
			for {
				end, isFull := pageEnd(piece, len(current.text))
				current.text = append(current.text, piece[:end]...)
				if !isFull {
					break
				}
				if !yield(current) {
					return
				}

				rest, endsLine := strings.CutPrefix(piece[end:], "\n")
				current.firstLine += bytes.Count(current.text, []byte("\n"))
				if endsLine {
					current.firstLine++
				}
				current.text = current.text[:0]
				piece = rest
			}
		}

		yield(current)
	}
}

// pageEnd returns how much of a piece goes on a page that has some bytes already, and whether that fills the page.
func pageEnd(piece string, used int) (end int, isFull bool) {
	if used+len(piece) <= pageBytes {
		return len(piece), false
	}

	from := max(pageBytes-used, 0)
	room := maxPageBytes - used
	if length := strings.IndexByte(piece[from:min(room, len(piece))], '\n'); length >= 0 {
		return from + length, true
	}
	if len(piece) > room {
		return runeStart(piece, room), true
	}
	return len(piece), false
}

// runeStart returns the start of the character at an offset.
func runeStart(text string, offset int) int {
	for start := offset; start >= 0 && start > offset-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			return start
		}
	}
	return offset
}

// pagedText shows one page of a text. It keeps only the original, and lays that out again to turn the page.
type pagedText struct {
	pages iter.Seq[textPage]
	count int
	// current counts from 0.
	current int

	caption *kit.Label
	viewer  *code.Editor
}

// newPagedText shows a text in a viewer, under a pager if it has more than one page. Findings are marked only in a
// text of one page, since a part of JSON has no pointers.
func newPagedText(language *syntax.Language, pieces iter.Seq[string], findings []finding.Finding) kit.View {
	p := &pagedText{pages: pagesOf(pieces)}

	for page := range p.pages {
		if p.count == 0 {
			p.viewer = code.NewViewer(language, string(page.text))
		}
		p.count++
	}

	if p.count == 1 {
		return p.viewer.WithProblems(code.FindingProblems(p.viewer.Text(), findings))
	}

	p.viewer.FindElsewhere = p.find
	p.caption = kit.NewLabel(p.describePage(), theme.Caption)
	return kit.Column(4, p.newPager(), p.viewer)
}

func (p *pagedText) newPager() kit.View {
	link := func(label string, page func() int) kit.View {
		return kit.NewButton(kit.SmallLink, label, func() { p.turnTo(page(), func() {}) })
	}

	return kit.Row(12,
		link("First", func() int { return 0 }),
		link("Previous", func() int { return p.current - 1 }),
		link("Next", func() int { return p.current + 1 }),
		link("Last", func() int { return p.count - 1 }),
		p.caption,
	)
}

func (p *pagedText) describePage() string {
	return fmt.Sprintf("Page %s of %s", human.Number(p.current+1), human.Number(p.count))
}

func (p *pagedText) turnTo(wanted int, onShown func()) {
	if wanted < 0 || wanted >= p.count {
		return
	}
	p.current = wanted

	loop.Go(func(context.Context) func() {
		text, firstLine := p.readPage(wanted)

		return func() {
			if p.current == wanted {
				p.viewer.NumberedFrom(firstLine).SetText(text)
				p.caption.SetText(p.describePage())
				onShown()
			}
		}
	})
}

func (p *pagedText) readPage(index int) (text string, firstLine int) {
	for page := range p.pages {
		if index == 0 {
			return string(page.text), page.firstLine
		}
		index--
	}
	return "", 1
}

// find turns to the next page that holds a query, or the previous one. It goes round at either end.
func (p *pagedText) find(query string, backwards bool) {
	from := p.current

	loop.Go(func(context.Context) func() {
		var holding []int
		index := 0
		for page := range p.pages {
			if bytcase.Contains(page.text, []byte(query)) {
				holding = append(holding, index)
			}
			index++
		}
		if len(holding) == 0 || query == "" {
			return nil
		}

		next, isOnThisPage := slices.BinarySearch(holding, from)
		if backwards {
			next += len(holding) - 1
		} else if isOnThisPage {
			next++
		}

		return func() { p.turnTo(holding[next%len(holding)], func() { p.viewer.ResumeFind(backwards) }) }
	})
}
