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

// mark fills the background of the part of the piece that is in a range.
func (pc *piece) mark(p *Pen, line Rect, marked textRange, color theme.Color) {
	start := clamp(marked.start-pc.offset, 0, len(pc.text))
	end := clamp(marked.end-pc.offset, 0, len(pc.text))
	if start >= end {
		return
	}

	// Rounding both edges leaves no gap between the marks of two pieces.
	from := round(line.X + pc.edgeAt(start))
	to := round(line.X + pc.edgeAt(end))
	left := min(from, to)
	p.Fill(Rect{left, line.Y, max(from, to) - left, line.H}, color, 0)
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
