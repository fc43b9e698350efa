// Package kit holds the widgets that the window is made of.
//
// A view reports its height for a given width, and draws itself with a Pen. After any change,
// everything on screen is drawn again, and the pens pass only the differences to Fyne. Views out of
// sight are never drawn, so the cost depends on the size of the window rather than of its content.
// No view has a minimum size, so an agent's text cannot widen the window.
//
// Constructors other than NewInput touch no shared state, so a background job may build a view.
// Everything else must run on the UI thread.
package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"a2adesk/core/base/variable"
)

// View is a widget of this kit. A type becomes one by embedding Base, calling Init and defining Draw.
type View interface {
	fyne.Widget
	// Width returns the view's preferred width.
	Width() float32
	// HeightFor returns the height that the view needs at a width.
	HeightFor(width float32) float32
	// Draw draws the view at a size.
	Draw(p *Pen, size fyne.Size)
	// SetShown shows or hides the view.
	SetShown(shown bool)

	base() *Base
}

// Base is the part that all views share.
type Base struct {
	widget.BaseWidget
	self View
	pen  Pen
	// parent is the view that last drew this one.
	parent *Base

	grows      bool
	fixedWidth float32
	menuItems  func() []MenuItem
	// onStrayRune, if it is set, takes the letters that a control in the view has no use for.
	onStrayRune func(rune)
	// variables is nil unless this view says which variables the inputs inside it may use.
	variables func() *variable.Set
	// highlighted is the phrase that is marked in the texts inside this view.
	highlighted string
}

// Init must be called once, with the view that embeds the base.
func (b *Base) Init(self View) {
	b.self = self
	b.pen.owner = b
	b.ExtendBaseWidget(self)
}

func (b *Base) base() *Base { return b }

// Width returns zero, for a view that takes the width it is given.
func (b *Base) Width() float32 { return 0 }

// HeightFor returns zero, for a view that takes the height it is given.
func (b *Base) HeightFor(float32) float32 { return 0 }

// MinSize returns zero: a view shrinks, truncates or scrolls to fit.
func (b *Base) MinSize() fyne.Size { return fyne.Size{} }

// Refresh schedules a redraw, after the view has changed.
func (b *Base) Refresh() { invalidate() }

// Show shows the view.
func (b *Base) Show() { b.SetShown(true) }

// Hide hides the view, which then takes no space.
func (b *Base) Hide() { b.SetShown(false) }

// SetShown shows or hides the view.
func (b *Base) SetShown(shown bool) { update(&b.Hidden, !shown) }

// CreateRenderer implements fyne.Widget. All state stays in the view, since Fyne drops idle renderers.
func (b *Base) CreateRenderer() fyne.WidgetRenderer { return renderer{b} }

// Grow makes a view take the space that is left in its row or column.
func Grow[V View](view V) V {
	view.base().grows = true
	return view
}

// FixedWidth gives a view a fixed width.
func FixedWidth[V View](width float32, view V) V {
	view.base().fixedWidth = width
	return view
}

// Hidden makes a view start out hidden.
func Hidden[V View](view V) V {
	view.base().Hidden = true
	return view
}

// renderer gives Fyne the objects that a view's pen has drawn.
type renderer struct{ *Base }

func (r renderer) Objects() []fyne.CanvasObject { return r.pen.objects }

func (r renderer) Destroy() {}

// Layout draws the view if Fyne itself has resized it. During a draw, its parent's pen does that.
func (r renderer) Layout(fyne.Size) {
	if drawState.depth == 0 {
		r.draw()
	}
}
