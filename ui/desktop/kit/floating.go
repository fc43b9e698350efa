package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// floating is the panel that the focused control shows above everything else, such as a list of completions. Like
// the tooltip it is drawn by the top layer, because a Popup would take the keys from that control.
var floating struct {
	owner  *Base
	panel  View
	anchor func() Rect
}

// float shows a panel below an area of the control, or above it if there is no space. Nil hides the panel.
func (b *Base) float(panel View, anchor func() Rect) {
	if panel == nil && floating.owner != b {
		return
	}

	floating.owner = b
	floating.panel = panel
	floating.anchor = anchor
	invalidate()
}

func drawFloating(p *Pen, window fyne.Size) {
	const margin = 8

	if floating.panel == nil || baseOf(Window().Canvas().Focused()) != floating.owner {
		return
	}

	anchor := floating.owner.inWindow(floating.anchor())
	r := Rect{W: min(floating.panel.Width(), window.Width-2*margin)}
	r.H = floating.panel.HeightFor(r.W)
	r.X = clamp(anchor.X, margin, window.Width-margin-r.W)
	r.Y = anchor.Y + anchor.H
	if r.Y+r.H > window.Height-margin {
		r.Y = anchor.Y - r.H
	}

	drawShadow(p, r)
	p.Rectangle(r, theme.Surface, theme.Border, theme.Radius)
	p.Child(floating.panel, r)
}
