package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// piece is a part of a line that has one style and one direction.
type piece struct {
	span
	// offset is where the piece starts in the passage.
	offset int
	text   string
	isRTL  bool

	left  float32
	width float32
}

// placeSideBySide measures and places pieces, and returns their total width.
func placeSideBySide(pieces []piece) float32 {
	var left float32
	for i := range pieces {
		pc := &pieces[i]
		pc.left = left
		pc.width = fyne.MeasureText(pc.text, pc.style.Size, pc.style.Font).Width
		left += pc.width
	}
	return left
}

func (pc *piece) draw(p *Pen, line Rect) {
	line.CutLeft(pc.left)
	p.leftToRightText(line, pc.glyphs(), pc.style)
}

// markRange fills the background of the parts of a line that are in a range. Parts that touch become one fill,
// since zooming would show a seam between two.
func markRange(p *Pen, line Rect, pieces []piece, marked textRange, color theme.Color) {
	var fills []Rect
	for _, pc := range pieces {
		start := clamp(marked.start-pc.offset, 0, len(pc.text))
		end := clamp(marked.end-pc.offset, 0, len(pc.text))
		if start >= end {
			continue
		}

		left := line.X + min(pc.edgeAt(start), pc.edgeAt(end))
		right := line.X + max(pc.edgeAt(start), pc.edgeAt(end))
		if last := len(fills) - 1; last >= 0 && left < fills[last].X+fills[last].W+1 {
			fills[last].W = right - fills[last].X
		} else {
			fills = append(fills, Rect{left, line.Y, right - left, line.H})
		}
	}

	for _, fill := range fills {
		p.Fill(fill, color, 0)
	}
}

// edgeAt returns the distance from the line's left edge to an offset in the piece.
func (pc *piece) edgeAt(offset int) float32 {
	width := fyne.MeasureText(pc.text[:offset], pc.style.Size, pc.style.Font).Width
	if pc.isRTL {
		return pc.left + pc.width - width
	}
	return pc.left + width
}

// offsetAt returns the offset in the piece that is nearest to a distance from its left edge.
func (pc *piece) offsetAt(x float32) int {
	// A click on the last few pixels of a character counts as one after it.
	const slack = 3

	if pc.isRTL {
		x = pc.width - x
	}
	if x+slack >= pc.width {
		return len(pc.text)
	}

	// Letters that join are narrower together than apart.
	widths := runeWidthsOf(pc.style)
	return widths.bytesThatFit(pc.text, (x+slack)*widths.sum(pc.text)/pc.width)
}
