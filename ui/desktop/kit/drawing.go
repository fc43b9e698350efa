package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// Drawing is a view that a single function draws.
type Drawing struct {
	Base
	preferredSize fyne.Size
	drawFunc      func(*Pen, Rect)
}

// NewDrawing makes a drawing with a preferred size.
func NewDrawing(width, height float32, draw func(p *Pen, r Rect)) *Drawing {
	d := &Drawing{preferredSize: fyne.NewSize(width, height), drawFunc: draw}
	d.Init(d)
	return d
}

// Separator returns a hairline across a column.
func Separator() View {
	return NewDrawing(0, 1, func(p *Pen, r Rect) { p.Fill(r, theme.Border, 0) })
}

// Width implements View.
func (d *Drawing) Width() float32 { return d.preferredSize.Width }

// HeightFor implements View.
func (d *Drawing) HeightFor(float32) float32 { return d.preferredSize.Height }

// Draw implements View.
func (d *Drawing) Draw(p *Pen, size fyne.Size) { d.drawFunc(p, Bounds(size)) }
