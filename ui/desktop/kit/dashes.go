package kit

import (
	"image"

	"fyne.io/fyne/v2/canvas"

	"a2adesk/ui/desktop/theme"
)

const (
	dashLength = 4
	dashPitch  = 7
)

// Dashes draws a horizontal dashed line that fills an area. It is one picture, since a rectangle for each dash
// would cost Fyne a hundred draws.
func (p *Pen) Dashes(r Rect, c theme.Color) {
	width := int(round(r.W))
	if width <= 0 {
		return
	}

	line := p.dashes.next()
	ink := c.Resolve(drawState.variant)

	drawn, _ := line.Image.(*image.NRGBA)
	if drawn == nil || drawn.Rect.Dx() != width || drawn.NRGBAAt(0, 0) != ink {
		drawn = image.NewNRGBA(image.Rect(0, 0, width, 1))
		for x := range width {
			if x%dashPitch < dashLength {
				drawn.SetNRGBA(x, 0, ink)
			}
		}

		line.Image = drawn
		line.ScaleMode = canvas.ImageScalePixels
		line.Refresh()
		drawState.changed = true
	}

	p.Object(line, r)
}
