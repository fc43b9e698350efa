package kit

import (
	"bytes"
	"sort"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// Alignment is where a line lies in a width that it does not fill.
type Alignment uint8

// The alignments. A paragraph in a script such as Arabic starts at the right.
const (
	AlignStart Alignment = iota
	AlignCentre
	AlignRight
)

// passage is wrapped text: all of a Text, or one cell of a Table.
type passage struct {
	RichText
	lineHeight float32
	alignment  Alignment

	// lineStarts holds the offset of each line when the text is wrapped to wrapWidth.
	lineStarts []int32
	wrapWidth  float32
	// isWrapped is false while lineStarts has only the first lines.
	isWrapped bool
}

func newPassage(text RichText) passage {
	return passage{RichText: text, lineHeight: text.lineHeight()}
}

func plainPassage(text string, style theme.Style) passage {
	var rich RichText
	return newPassage(*rich.Add(text, style))
}

// replaceFrom replaces the text from an offset on, and keeps the lines that this cannot affect.
func (ps *passage) replaceFrom(offset int, texts []*RichText) {
	// A line's end depends on the word that did not fit, which may itself have been broken.
	const affectedLines = 2

	ps.lineStarts = ps.lineStarts[:max(ps.lineAt(offset)-affectedLines, 0)]
	ps.isWrapped = false

	ps.cutAt(offset)
	kept := len(ps.spans)
	for _, text := range texts {
		ps.appendRich(text)
	}

	// Coloured code has thousands of spans. If the first is as tall as any, only the new ones need to be read.
	if kept > 0 && ps.spans[0].style.LineHeight() == ps.lineHeight {
		added := RichText{spans: ps.spans[kept-1:]}
		ps.lineHeight = max(ps.lineHeight, added.lineHeight())
	} else {
		ps.lineHeight = ps.RichText.lineHeight()
	}
}

// wrapTo wraps what is not yet wrapped to a width, and returns the number of lines.
func (ps *passage) wrapTo(width float32) int {
	if ps.wrapWidth != width || len(ps.lineStarts) == 0 {
		ps.wrapWidth = width
		ps.lineStarts = append(ps.lineStarts[:0], 0)
		ps.isWrapped = false
	}

	for !ps.isWrapped {
		next := ps.nextLineStart(int(ps.lineStarts[len(ps.lineStarts)-1]), width)
		if next < 0 {
			ps.isWrapped = true
		} else {
			ps.lineStarts = append(ps.lineStarts, int32(next))
		}
	}

	return len(ps.lineStarts)
}

// lineAt returns the line that holds an offset.
func (ps *passage) lineAt(offset int) int {
	return sort.Search(len(ps.lineStarts), func(i int) bool { return int(ps.lineStarts[i]) > offset }) - 1
}

// lineRange returns the offsets of a line, without its line feed.
func (ps *passage) lineRange(line int) (start, end int) {
	start = int(ps.lineStarts[line])
	end = len(ps.text)
	if line+1 < len(ps.lineStarts) {
		end = int(ps.lineStarts[line+1])
	}

	if end > start && ps.text[end-1] == '\n' {
		end--
	}
	return start, end
}

// pieces returns the pieces of a line from left to right, placed in a width.
func (ps *passage) pieces(line int, width float32) []piece {
	start, end := ps.lineRange(line)
	if ps.alignment != AlignStart {
		end = start + len(bytes.TrimRight(ps.text[start:end], " "))
	}

	// Each text is a copy. Fyne's caches keep it, and would otherwise keep the whole passage.
	var pieces []piece
	for offset, i := start, ps.spanAt(start); offset < end; i++ {
		pieceEnd := min(ps.spans[i].end, end)
		if pieceEnd > offset {
			pieces = append(pieces, piece{span: ps.spans[i], offset: offset, text: string(ps.text[offset:pieceEnd])})
		}
		offset = pieceEnd
	}

	isRTL := ps.isRightToLeftAt(start)
	pieces = inVisualOrder(pieces, isRTL)
	spare := max(width-placeSideBySide(pieces), 0)

	var shift float32
	switch {
	case ps.alignment == AlignCentre:
		shift = spare / 2
	case ps.alignment == AlignRight || isRTL:
		shift = spare
	}

	for i := range pieces {
		pieces[i].left += shift
	}
	return pieces
}

// draw draws those of the first lines that are on screen, in an area. The passage must be wrapped.
func (ps *passage) draw(p *Pen, area Rect, lineCount int, selected textRange) {
	first := max(int((p.top-area.Y)/ps.lineHeight), 0)

	for line := first; line < lineCount; line++ {
		r := Rect{area.X, area.Y + float32(line)*ps.lineHeight, area.W, ps.lineHeight}
		if r.Y >= p.bottom {
			break
		}

		pieces := ps.pieces(line, area.W)
		for _, match := range ps.matchesOnLine(line, p.highlighted) {
			markRange(p, r, pieces, match, theme.Warning.WithOpacity(0.4))
		}
		markRange(p, r, pieces, selected, theme.Accent.WithOpacity(0.3))

		for _, pc := range pieces {
			pc.draw(p, r)
		}

		isCutShort := line == lineCount-1 && lineCount < len(ps.lineStarts)
		if isCutShort && len(pieces) > 0 {
			last := pieces[len(pieces)-1]
			r.CutLeft(last.left + last.width)
			p.leftToRightText(r, "…", last.style)
		}
	}
}

// hitTest returns the offset nearest to a position in a width, and the action of the link there, if any.
func (ps *passage) hitTest(position fyne.Position, width float32) (offset int, link func()) {
	if position.Y < 0 {
		return 0, nil
	}

	line := int(position.Y / ps.lineHeight)
	if line >= len(ps.lineStarts) {
		return len(ps.text), nil
	}

	pieces := ps.pieces(line, width)
	if len(pieces) == 0 {
		return int(ps.lineStarts[line]), nil
	}

	beyond := sort.Search(len(pieces), func(i int) bool { return pieces[i].left > position.X })
	pc := pieces[max(beyond-1, 0)]

	x := position.X - pc.left
	if x >= 0 && x < pc.width {
		link = pc.onTapped
	}
	return pc.offset + pc.offsetAt(x), link
}
