package kit

import (
	"slices"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/fynefix"
)

// focuser is a view that can take the focus, itself or through a widget inside it.
type focuser interface {
	// focusTarget returns the widget to focus, or nil if there is none at the moment.
	focusTarget() fyne.Focusable
}

// Focus gives the focus to the first control in a view that is on screen.
func Focus(view View) {
	Redraw() // Fyne only focuses what has been drawn.

	target := firstControl(view)
	if target == nil || isStray(view.base()) {
		return
	}

	for b := baseOf(target); b != nil; b = b.parent {
		fynefix.RestoreRenderer(&b.BaseWidget)
	}
	Window().Canvas().Focus(target)
}

// firstControl returns the first drawn control in a view that can take the focus, or nil.
func firstControl(view View) fyne.Focusable {
	if control, ok := view.(focuser); ok {
		if target := control.focusTarget(); target != nil {
			return target
		}
	}

	for _, object := range view.base().pen.objects {
		child, isView := object.(View)
		if !isView {
			continue
		}
		if target := firstControl(child); target != nil {
			return target
		}
	}

	return nil
}

// HasFocus reports whether the focused control is inside a view.
func HasFocus(view View) bool {
	for b := baseOf(Window().Canvas().Focused()); b != nil; b = b.parent {
		if b == view.base() {
			return true
		}
	}
	return false
}

// baseOf returns the view that a control belongs to, or nil if it is not one of the kit's.
func baseOf(control fyne.Focusable) *Base {
	if view, ok := control.(interface{ base() *Base }); ok {
		return view.base()
	}
	return nil
}

// hasTabStop reports whether Tab stops anywhere in a view, whether or not it is drawn.
func hasTabStop(view View) bool {
	switch self := view.base().self.(type) {
	case *Box:
		return self.Visible() && self.containsTabStop()
	case *Scroll:
		return self.Visible() && (self.bar.canScroll() || hasTabStop(self.content))
	default:
		return view.Visible() && firstControl(view) != nil
	}
}

// dropStrayFocus takes the focus from a control that has been hidden or removed. Fyne would go on
// sending keys to it.
func dropStrayFocus(canvas fyne.Canvas) {
	focused := baseOf(canvas.Focused())
	if focused != nil && isStray(focused) {
		canvas.Unfocus()
	}
}

// isStray reports whether a view, or any view around it, has been hidden or removed from its box.
func isStray(b *Base) bool {
	for ; b.parent != nil; b = b.parent {
		if b.Hidden {
			return true
		}
		if box, ok := b.parent.self.(*Box); ok && !box.hasChild(b) {
			return true
		}
		if adaptive, ok := b.parent.self.(*Adaptive); ok && adaptive.shown.base() != b {
			return true
		}
	}
	return false
}

func (b *Box) hasChild(view *Base) bool {
	return slices.ContainsFunc(b.children, func(child View) bool { return child.base() == view })
}

// control is the base of a view that takes keys and clicks.
type control struct {
	Base
	focused bool
	hovered bool
}

// FocusGained implements fyne.Focusable. It scrolls the control into sight, with the label above it
// and any message below it.
func (c *control) FocusGained() {
	const (
		labelHeight   = 30
		messageHeight = 24
		maxRevealed   = 120
	)

	update(&c.focused, true)
	c.scrollIntoSight(-labelHeight, min(c.Size().Height, maxRevealed)+messageHeight)
}

// FocusLost implements fyne.Focusable.
func (c *control) FocusLost() { update(&c.focused, false) }

// TypedRune implements fyne.Focusable.
func (c *control) TypedRune(r rune) {
	for outer := c.parent; outer != nil; outer = outer.parent {
		if outer.onStrayRune != nil {
			outer.onStrayRune(r)
			return
		}
	}
}

// WithStrayTyping hands on what is typed while a button, a text or the like in a view has the focus.
func WithStrayTyping[V View](view V, onTyped func(rune)) V {
	view.base().onStrayRune = onTyped
	return view
}

// autoTabStop completes fyne.Disableable for a view whose Disabled method decides, from the view's
// content, whether Tab skips it.
type autoTabStop struct{}

func (autoTabStop) Enable() {}

func (autoTabStop) Disable() {}
