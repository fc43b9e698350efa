package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/theme"
)

// Viewport is the base of a control in another package that takes keys, and that draws and scrolls its own content.
type Viewport struct {
	control
	// Passive keeps Focus from choosing this control. A click or Tab still does.
	Passive bool

	bar *scrollBar
}

// Init must be called once, with the view that embeds the viewport.
func (v *Viewport) Init(self View) {
	v.bar = newScrollBar()
	v.Base.Init(self)
}

func (v *Viewport) focusTarget() fyne.Focusable {
	if v.Passive {
		return nil
	}
	return v.self.(fyne.Focusable)
}

// TakeFocus focuses the control, which must have been drawn.
func (v *Viewport) TakeFocus() {
	for b := &v.Base; b != nil; b = b.parent {
		fynefix.RestoreRenderer(&b.BaseWidget)
	}
	Window().Canvas().Focus(v.self.(fyne.Focusable))
}

// FocusGained implements fyne.Focusable. It leaves a tall control where it is if part of that is in sight.
func (v *Viewport) FocusGained() {
	if min(v.pen.bottom, v.Size().Height)-max(v.pen.top, 0) < theme.RowHeight {
		v.control.FocusGained()
	}
	update(&v.focused, true)
}

// IsFocused reports whether the control has the focus.
func (v *Viewport) IsFocused() bool { return v.focused }

// HandleWindowKey handles Escape and the function keys, and reports whether it did.
func (v *Viewport) HandleWindowKey(key *fyne.KeyEvent) bool { return handleWindowKey(key) }

// IsMenuKey reports whether a key asks for the context menu.
func (v *Viewport) IsMenuKey(key *fyne.KeyEvent) bool { return isMenuKey(key) }

// SetContentHeight must be called at the start of each draw.
func (v *Viewport) SetContentHeight(height float64, size fyne.Size) { v.bar.setSizes(height, size) }

// DrawScrollBar must be called at the end of each draw.
func (v *Viewport) DrawScrollBar(p *Pen, size fyne.Size) { v.bar.drawAtEdge(p, size) }

// Offset returns how far the content is scrolled.
func (v *Viewport) Offset() float64 { return float64(round(float32(v.bar.offset))) }

// ScrollTo scrolls the content.
func (v *Viewport) ScrollTo(offset float64) { v.bar.scrollTo(offset) }

// Reveal brings a vertical range of the content into sight, by scrolling the viewport and each Scroll around it.
func (v *Viewport) Reveal(top, bottom float64) {
	v.bar.reveal(top, bottom)

	top = max(top-v.bar.offset, 0)
	bottom = min(bottom-v.bar.offset, v.bar.viewHeight)
	v.scrollIntoSight(float32(top), float32(bottom))
}

// Scrolled implements fyne.Scrollable, which is also what makes Fyne clip the content. At either end, the pane
// around the viewport scrolls instead.
func (v *Viewport) Scrolled(event *fyne.ScrollEvent) {
	before := v.bar.offset
	if v.bar.canScroll() {
		v.handleWheel(v.bar, event)
	}
	if v.bar.offset == before {
		v.forwardWheel(event)
	}
}

// ShowTooltip explains an area of the control after a delay. An empty text hides the tooltip.
func (v *Viewport) ShowTooltip(area Rect, text string) {
	requestTooltip(tooltip{text: text, area: v.InWindow(area)})
}

// HideTooltip hides the tooltip, or keeps it from showing.
func (v *Viewport) HideTooltip() { hideTooltip() }

// InWindow returns where an area of the control is in the window.
func (v *Viewport) InWindow(area Rect) Rect { return v.inWindow(area) }

func (b *Base) inWindow(area Rect) Rect {
	for ; b.parent != nil; b = b.parent {
		area.X += b.Position().X
		area.Y += b.Position().Y
	}
	return area
}

// IsShiftDown reports whether Shift is held, which a key's event does not say.
func IsShiftDown() bool { return isShiftDown() }

// Sight returns the top and the bottom of the part of the view that is on screen. They may lie outside the view.
func (p *Pen) Sight() (top, bottom float32) { return p.top, p.bottom }

// WholeText draws one line at the left of an area, however wide it is, and returns its width.
func (p *Pen) WholeText(r Rect, text string, style theme.Style) float32 {
	return p.unclippedText(r, text, style)
}

// FieldBox draws the background and border that an Input has.
func (p *Pen) FieldBox(r Rect, focused, invalid bool) { p.fieldBox(r, focused, invalid) }
