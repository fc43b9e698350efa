package kit

import (
	"math"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Popup shows a view above the window's content, until Escape or a click outside it.
type Popup struct {
	Base
	// HasUnsavedWork, if it is set, reports whether closing would lose work. If so, a click outside is ignored.
	HasUnsavedWork func() bool
	// OnSubmit, if it is set, is called for the send shortcut while the popup is on top.
	OnSubmit func()
	// OnClosed, if it is set, is called however the popup is closed.
	OnClosed func()

	content View
	width   float32
	// anchor is the area that the popup is shown below. It is nil for a dialog.
	anchor *Rect
	// panel is where the content was last drawn. The popup itself covers the whole window.
	panel Rect
	// onTappedOutside, if it is set, is called with the click that closed the popup.
	onTappedOutside func(fyne.Position)
}

// ShowPopupBelow shows a popup below a view, or above it if there is no space.
func ShowPopupBelow(anchor View, content *Box, width float32) *Popup {
	area := areaInWindow(anchor)
	return showPopup(content, width, &area)
}

// ShowDialog shows a popup in the upper middle of the window, and dims the rest.
func ShowDialog(content *Box, width float32) *Popup { return showPopup(content, width, nil) }

func showPopup(content *Box, width float32, anchor *Rect) *Popup {
	p := &Popup{content: content, width: width, anchor: anchor}
	if !content.hasFlexibleHeight() { // It cannot shrink to fit a short window, so it must scroll.
		p.content = NewScroll(content).WithMaxHeight(math.MaxFloat32)
	}
	p.Init(p)

	hideTooltip()
	canvas := Window().Canvas()
	p.Resize(canvas.Size())
	canvas.Overlays().Add(p)
	Focus(content)

	return p
}

// areaInWindow returns the area of a view, relative to the window.
func areaInWindow(view View) Rect {
	position := fyne.CurrentApp().Driver().AbsolutePositionForObject(view.base().self)
	size := view.Size()
	return Rect{position.X, position.Y, size.Width, size.Height}
}

// Close removes the popup. The focus returns to where it was.
func (p *Popup) Close() {
	hideTooltip()
	Window().Canvas().Overlays().Remove(p)

	if p.OnClosed != nil {
		p.OnClosed()
	}
	invalidate()
}

// Draw implements View.
func (p *Popup) Draw(pen *Pen, size fyne.Size) {
	p.panel = p.panelArea(size)

	if p.anchor == nil {
		pen.Fill(Bounds(size), theme.Shade, 0)
	}
	drawShadow(pen, p.panel)
	pen.Rectangle(p.panel, theme.Surface, theme.Border, theme.Radius+2)
	pen.Child(p.content, p.panel)

	if Window().Canvas().Overlays().Top() == p {
		drawFloating(pen, size)
		drawTooltip(pen, size)
	}
}

// panelArea returns where the content goes in a window.
func (p *Popup) panelArea(window fyne.Size) Rect {
	const (
		margin        = 8
		anchorSpacing = 4
	)

	var r Rect
	r.W = min(p.width, window.Width-2*margin)
	r.H = min(p.content.HeightFor(r.W), window.Height-2*margin)

	if p.anchor == nil {
		r.X = (window.Width - r.W) / 2
		r.Y = min(window.Height/6, (window.Height-r.H)/2)
		return r
	}

	r.X = p.anchor.X
	if r.X+r.W > window.Width-margin { // Align the right edges instead.
		r.X = max(p.anchor.X+p.anchor.W-r.W, margin)
	}

	r.Y = p.anchor.Y + p.anchor.H + anchorSpacing
	if r.Y+r.H > window.Height-margin { // Go above the anchor instead.
		r.Y = max(p.anchor.Y-r.H-anchorSpacing, margin)
	}

	return r
}

func drawShadow(p *Pen, r Rect) {
	r.Y += 2
	for spread := float32(1); spread <= 4; spread++ {
		p.Fill(r.Inset(-spread, -spread), theme.Shade.WithOpacity(0.035), theme.Radius+spread+2)
	}
}

// Tapped closes the popup if the click was outside it.
func (p *Popup) Tapped(event *fyne.PointEvent) {
	if p.panel.Contains(event.Position) {
		return
	}
	if p.HasUnsavedWork != nil && p.HasUnsavedWork() {
		return
	}

	p.Close()
	if p.onTappedOutside != nil {
		p.onTappedOutside(event.Position)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (p *Popup) TappedSecondary(event *fyne.PointEvent) { p.Tapped(event) }

// Confirm asks before something is destroyed. The verb is the label of the button that goes ahead.
func Confirm(title, consequence, verb string, onConfirmed func()) {
	ask(Danger, title, consequence, verb, onConfirmed)
}

// Ask is Confirm for something that destroys nothing.
func Ask(title, consequence, verb string, onConfirmed func()) {
	ask(Primary, title, consequence, verb, onConfirmed)
}

func ask(look ButtonLook, title, consequence, verb string, onConfirmed func()) {
	var dialog *Popup
	cancel := NewButton(Secondary, "Cancel", func() { dialog.Close() })
	confirm := NewButton(look, verb, func() {
		dialog.Close()
		onConfirmed()
	})

	content := Column(12,
		NewText(human.Line(title, 200), theme.Heading),
		NewText(consequence, theme.MutedBody),
		Row(theme.Spacing, Spacer(), cancel, confirm),
	)
	dialog = ShowDialog(content.Pad(20, 18), 420)
}
