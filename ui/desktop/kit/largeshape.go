package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// Without a graphics card, each pixel of a rectangle runs Fyne's code for corners, borders and shadows, and panels
// took a third of every frame. A line is much cheaper. So a large shape is a thick line, with thin rectangles for
// its edges. They overlap, which only an opaque colour allows.

const (
	minLargeArea = 20_000
	minLargeSide = 40
	// sideWidth is the width of the rectangles that hide the soft sides of the line.
	sideWidth = 4
)

func isLargeAndOpaque(r Rect, fill, border theme.Color, radius float32) bool {
	isLarge := r.W*r.H >= minLargeArea && min(r.W, r.H) >= minLargeSide+4*radius
	return isLarge && fill.IsOpaque() && (border.IsZero() || border.IsOpaque())
}

func (p *Pen) largeRectangle(r Rect, fill, border theme.Color, radius float32) {
	r = Rect{round(r.X), round(r.Y), round(r.W), round(r.H)}

	hasBorder := !border.IsZero()
	if hasBorder || radius > 0 {
		// The middle covers the inner half of each end.
		endHeight := 2 * (radius + 1)
		p.wholeRectangle(Rect{r.X, r.Y, r.W, endHeight}, fill, border, radius)
		p.wholeRectangle(Rect{r.X, r.Y + r.H - endHeight, r.W, endHeight}, fill, border, radius)
		r = r.Inset(0, endHeight/2)
	}

	middle := p.clipToSight(r)
	if middle.H <= 0 {
		return
	}

	p.thickLine(middle.Inset(sideWidth/2, 0), fill)
	p.wholeRectangle(Rect{middle.X, middle.Y, sideWidth, middle.H}, fill, theme.None, 0)
	p.wholeRectangle(Rect{middle.X + middle.W - sideWidth, middle.Y, sideWidth, middle.H}, fill, theme.None, 0)

	if hasBorder {
		p.wholeRectangle(Rect{middle.X, middle.Y, 1, middle.H}, border, theme.None, 0)
		p.wholeRectangle(Rect{middle.X + middle.W - 1, middle.Y, 1, middle.H}, border, theme.None, 0)
	}
}

// thickLine fills an area, to within a pixel at its sides. The line is upright, since Fyne skips one whose centre
// is scrolled out of sight.
func (p *Pen) thickLine(r Rect, fill theme.Color) {
	centre := r.X + r.W/2

	line := p.lines.next()
	setColor(&line.StrokeColor, fill)
	setProperty(&line.StrokeWidth, r.W)
	setProperty(&line.Position1, fyne.NewPos(centre, round(r.Y)))
	setProperty(&line.Position2, fyne.NewPos(centre, round(r.Y)+round(r.H)))
	p.objects = append(p.objects, line)
}
