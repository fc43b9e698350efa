package kit

import (
	"math"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Popup shows a view above the window until Escape or a click beside it.
type Popup struct {
	Base
	content View
	width   float32
	// anchor is what the popup hangs from. Without one it is a dialog, in the upper middle.
	anchor *Rect
	panel  Rect
	// beside, if it is set, is told of the click that closed the popup.
	beside func(fyne.Position)
	// Keep, if it is set, says that a click beside the popup would throw work away, and so must not close it.
	Keep func() bool
	// Submit, if it is set, is what the key that sends does while the popup is on top.
	Submit func()
	// OnClosed, if it is set, is called however the popup is closed.
	OnClosed func()
}

// showPopup scrolls content that is taller than the window, unless a part of it grows, and so can shrink.
func showPopup(content *Box, width float32, anchor *Rect) *Popup {
	p := &Popup{content: content, width: width, anchor: anchor}
	if !content.givesWay() {
		p.content = NewScroll(content).UpTo(math.MaxFloat32)
	}

	p.Init(p)
	offerTip(tip{})
	canvas := Window().Canvas()
	p.Resize(canvas.Size())
	canvas.Overlays().Add(p)
	Focus(content)
	return p
}

func areaOf(view View) *Rect {
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(view.base().self)
	return &Rect{at.X, at.Y, view.Size().Width, view.Size().Height}
}

// ShowBelow hangs a popup from a view.
func ShowBelow(anchor View, content *Box, width float32) *Popup {
	return showPopup(content, width, areaOf(anchor))
}

// ShowDialog shows a popup over the dimmed window.
func ShowDialog(content *Box, width float32) *Popup { return showPopup(content, width, nil) }

// Close takes the popup away, and the focus goes back to where it was.
func (p *Popup) Close() {
	offerTip(tip{})
	Window().Canvas().Overlays().Remove(p)
	if p.OnClosed != nil {
		p.OnClosed()
	}
	invalidate()
}

// Draw implements View.
func (p *Popup) Draw(pen *Pen, size fyne.Size) {
	const margin = 8
	r := Rect{W: min(p.width, size.Width-2*margin)}
	r.H = min(p.content.HeightFor(r.W), size.Height-2*margin)
	if p.anchor == nil {
		pen.Fill(Whole(size), theme.Shade, 0)
		r.X = (size.Width - r.W) / 2
		r.Y = min(size.Height/6, (size.Height-r.H)/2)
	} else {
		r.X = p.anchor.X
		r.Y = p.anchor.Y + p.anchor.H + 4
		if r.Y+r.H > size.Height-margin {
			r.Y = max(p.anchor.Y-r.H-4, margin)
		}
		if r.X+r.W > size.Width-margin {
			r.X = max(p.anchor.X+p.anchor.W-r.W, margin)
		}
	}

	p.panel = r
	for spread := float32(1); spread <= 4; spread++ {
		pen.Fill(Rect{r.X, r.Y + 2, r.W, r.H}.Inset(-spread, -spread), theme.Shade.Opacity(0.035), theme.Radius+spread+2)
	}

	pen.Frame(r, theme.Surface, theme.Border, theme.Radius+2)
	pen.Child(p.content, r)
	if Window().Canvas().Overlays().Top() == p {
		drawTip(pen, size)
	}
}

// Tapped closes the popup if the click was beside it.
func (p *Popup) Tapped(event *fyne.PointEvent) {
	if !p.panel.Contains(event.Position) && (p.Keep == nil || !p.Keep()) {
		p.Close()
		if p.beside != nil {
			p.beside(event.Position)
		}
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (p *Popup) TappedSecondary(event *fyne.PointEvent) { p.Tapped(event) }

// Confirm asks before something is destroyed.
func Confirm(title, consequence, verb string, confirmed func()) {
	var dialog *Popup
	dialog = ShowDialog(Column(12,
		NewText(human.Line(title, 200), theme.Heading), NewText(consequence, theme.Quiet),
		Row(theme.Gap, Spacer(), NewButton(Secondary, "Cancel", func() { dialog.Close() }), NewButton(Danger, verb, func() {
			dialog.Close()
			confirmed()
		})),
	).Pad(20, 18), 420)
}
