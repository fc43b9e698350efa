package content

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	// pageBytes is the size from which a page ends with its line. Each token on a page takes memory for its colour.
	pageBytes = 64 << 10
	// maxPageBytes is where a page ends inside a line.
	maxPageBytes = pageBytes + pageBytes/4
)

// pagesOf yields laid-out text a page at a time, in a buffer that it reuses.
func pagesOf(layout jsondoc.Layout) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var page []byte
		for piece := range layout.Pieces {
			if len(page) >= pageBytes && strings.HasPrefix(piece, "\n") {
				if !yield(page) {
					return
				}
				page = page[:0]
				piece = piece[1:]
			}

			for len(page)+len(piece) > maxPageBytes {
				end := runeStart(piece, maxPageBytes-len(page))
				if !yield(append(page, piece[:end]...)) {
					return
				}
				page = page[:0]
				piece = piece[end:]
			}

			page = append(page, piece...)
		}

		yield(page)
	}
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

// pagedJSON shows one page of JSON. It keeps only the original text, and lays it out again to turn the page.
type pagedJSON struct {
	layout jsondoc.Layout
	count  int
	// current counts from 0.
	current int

	caption *kit.Label
	body    *kit.Box
}

// newPagedJSON shows JSON in a panel, under a pager if it has more than one page.
func newPagedJSON(layout jsondoc.Layout) kit.View {
	p := &pagedJSON{layout: layout}

	var first string
	for page := range pagesOf(layout) {
		if p.count == 0 {
			first = string(page)
		}
		p.count++
	}

	if p.count == 1 {
		return panel(kit.NewJSON(first))
	}

	p.caption = kit.NewLabel(p.describePage(), theme.Caption)
	p.body = kit.Column(0, kit.NewJSON(first))
	return kit.Column(4, p.newPager(), panel(p.body))
}

func (p *pagedJSON) newPager() kit.View {
	link := func(label string, page func() int) kit.View {
		return kit.NewButton(kit.SmallLink, label, func() { p.turnTo(page()) })
	}

	return kit.Row(12,
		link("First", func() int { return 0 }),
		link("Previous", func() int { return p.current - 1 }),
		link("Next", func() int { return p.current + 1 }),
		link("Last", func() int { return p.count - 1 }),
		p.caption,
	)
}

func (p *pagedJSON) describePage() string {
	return fmt.Sprintf("Page %s of %s", human.Number(p.current+1), human.Number(p.count))
}

func (p *pagedJSON) turnTo(wanted int) {
	if wanted < 0 || wanted >= p.count || wanted == p.current {
		return
	}
	p.current = wanted

	loop.Go(func(context.Context) func() {
		view := kit.NewJSON(p.readPage(wanted))
		return func() {
			if p.current == wanted {
				p.body.Set(view)
				p.caption.SetText(p.describePage())
			}
		}
	})
}

func (p *pagedJSON) readPage(index int) string {
	for page := range pagesOf(p.layout) {
		if index == 0 {
			return string(page)
		}
		index--
	}
	return ""
}
