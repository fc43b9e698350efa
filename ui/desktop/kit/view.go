// Package kit is the widgets that the window is made of.
//
// A view says how tall it is for a width, and draws itself with a Pen. After any change, all that
// is on screen is drawn again and the pens pass on only the differences. Views out of sight are
// never drawn, so cost follows the size of the window rather than of its content, and no view
// has a minimum size with which an agent's text could widen the window.
//
// Constructors touch no shared state, except NewInput's, so a background job may build a view.
// All else is for the UI thread.
package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// View is a widget of this kit. Types become one by embedding Base and calling Init.
type View interface {
	fyne.Widget
	// Width is the width that the view would like.
	Width() float32
	HeightFor(width float32) float32
	Draw(p *Pen, size fyne.Size)
	SetShown(shown bool)
	base() *Base
}

// Base is the part that all views share.
type Base struct {
	widget.BaseWidget
	self   View
	pen    Pen
	parent *Base

	grows      bool
	fixedWidth float32
	menu       func() []MenuItem
}

// Init must be called once, with the view that embeds the base.
func (b *Base) Init(self View) {
	b.self, b.pen.owner = self, b
	b.ExtendBaseWidget(self)
}

func (b *Base) base() *Base { return b }

// Width is nothing, for a view that takes what it is given.
func (b *Base) Width() float32 { return 0 }

// HeightFor is nothing, for a view that takes what it is given.
func (b *Base) HeightFor(float32) float32 { return 0 }

// MinSize is nothing: views shrink, cut or scroll.
func (b *Base) MinSize() fyne.Size { return fyne.Size{} }

// Refresh says that the view has changed.
func (b *Base) Refresh() { invalidate() }

// Show shows the view.
func (b *Base) Show() { b.SetShown(true) }

// Hide hides the view, which then takes no room.
func (b *Base) Hide() { b.SetShown(false) }

// SetShown shows or hides the view.
func (b *Base) SetShown(shown bool) { update(&b.Hidden, !shown) }

// CreateRenderer implements fyne.Widget. The state stays in the view, since Fyne drops idle renderers.
func (b *Base) CreateRenderer() fyne.WidgetRenderer { return renderer{b} }

// Grow makes a view take the room that is left in its row or column.
func Grow[V View](view V) V {
	view.base().grows = true
	return view
}

// Fixed gives a view a width.
func Fixed[V View](width float32, view V) V {
	view.base().fixedWidth = width
	return view
}

// Hidden returns the view, hidden until it is shown.
func Hidden[V View](view V) V {
	view.base().Hidden = true
	return view
}

func update[T comparable](field *T, value T) {
	if *field != value {
		*field = value
		invalidate()
	}
}

type renderer struct{ *Base }

func (r renderer) Objects() []fyne.CanvasObject { return r.pen.objects }
func (r renderer) Destroy()                     {}

// Layout draws the view when Fyne itself resizes it. Otherwise its parent's pen does.
func (r renderer) Layout(fyne.Size) {
	if frame.depth == 0 {
		r.draw()
	}
}

// frame is the state of drawing, which is global because the UI thread is.
var frame struct {
	// epoch counts changes, and so dates the measurements that views keep.
	epoch     uint64
	scheduled bool
	depth     int
	changed   bool
	variant   fyne.ThemeVariant
}

func invalidate() {
	frame.epoch++
	if !frame.scheduled {
		frame.scheduled = true
		loop.Post(Redraw)
	}
}

// Redraw draws every window now, instead of when the current event is over.
func Redraw() {
	frame.scheduled = false
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		defer dropStrayFocus(window.Canvas())

		for _, object := range append([]fyne.CanvasObject{window.Content()}, window.Canvas().Overlays().List()...) {
			if root, ours := object.(View); ours {
				frame.changed = false
				// Refreshing the root itself would make Fyne upload every image again.
				root.base().draw()
				if frame.changed && len(root.base().pen.objects) > 0 {
					window.Canvas().Refresh(root.base().pen.objects[0])
				}
			}
		}
	}
}

func (b *Base) draw() {
	if frame.depth == 0 {
		frame.variant = theme.Variant(fyne.CurrentApp().Settings())
	}
	if b.parent == nil {
		b.pen.top, b.pen.bottom = 0, b.Size().Height
	}

	frame.depth++
	b.pen.begin()
	b.self.Draw(&b.pen, b.Size())
	b.pen.end()
	frame.depth--
}
