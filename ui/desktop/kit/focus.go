package kit

import (
	"slices"

	"a2adesk/ui/desktop/fynefix"

	"fyne.io/fyne/v2"
)

// focuser is a view that takes the keyboard, perhaps through a widget inside it.
type focuser interface{ focusTarget() fyne.Focusable }

// Focus gives the keyboard to the first control in a view that is on screen.
func Focus(view View) {
	Redraw() // Fyne only focuses what is in its tree.
	if target := firstControl(view); target != nil && !isStray(view.base()) {
		for b := baseOf(target); b != nil; b = b.parent {
			fynefix.RestoreRenderer(&b.BaseWidget)
		}
		Window().Canvas().Focus(target)
	}
}

func firstControl(view View) fyne.Focusable {
	if control, ok := view.(focuser); ok && control.focusTarget() != nil {
		return control.focusTarget()
	}

	for _, object := range view.base().pen.objects {
		if child, ours := object.(View); ours {
			if target := firstControl(child); target != nil {
				return target
			}
		}
	}

	return nil
}

// HasFocus reports whether the keyboard is with a control inside a view.
func HasFocus(view View) bool {
	b := baseOf(Window().Canvas().Focused())
	for b != nil && b != view.base() {
		b = b.parent
	}
	return b != nil
}

// baseOf returns the view that a control belongs to, or nil if it is not the kit's.
func baseOf(control fyne.Focusable) *Base {
	if ours, isOurs := control.(interface{ base() *Base }); isOurs {
		return ours.base()
	}
	return nil
}

// holdsControl reports whether Tab stops anywhere in a view, drawn or not.
func holdsControl(view View) bool {
	switch self := view.base().self.(type) {
	case *Box:
		return self.Visible() && slices.ContainsFunc(self.children, holdsControl)
	case *Scroll:
		return self.Visible() && (self.bar.end() > 0 || holdsControl(self.content))
	}
	return view.Visible() && firstControl(view) != nil
}

// dropStrayFocus takes the keyboard from a control that has been hidden or replaced, which Fyne
// would go on typing into.
func dropStrayFocus(canvas fyne.Canvas) {
	if focused := baseOf(canvas.Focused()); focused != nil && isStray(focused) {
		canvas.Unfocus()
	}
}

func isStray(b *Base) bool {
	for ; b.parent != nil; b = b.parent {
		box, inBox := b.parent.self.(*Box)
		if b.Hidden || inBox && !slices.ContainsFunc(box.children, func(child View) bool { return child.base() == b }) {
			return true
		}
	}
	return false
}

// enclosingScroll returns the nearest Scroll around the view, and where in its content the view starts.
func (b *Base) enclosingScroll() (scroll *Scroll, top float32) {
	for ; b.parent != nil; b = b.parent {
		if scroll, found := b.parent.self.(*Scroll); found {
			return scroll, top
		}
		top += b.Position().Y
	}
	return nil, 0
}

// control is the focus and hover state of a view that takes keys and clicks.
type control struct {
	Base
	focused, hovered bool
}

// FocusGained implements fyne.Focusable.
func (c *control) FocusGained() {
	update(&c.focused, true)
	c.bringIntoSight(-30, min(c.Size().Height, 120)+24) // With its label, and any message under it.
}

// bringIntoSight scrolls all that is around the view to a stretch of it.
func (b *Base) bringIntoSight(from, to float32) {
	if scroll, top := b.enclosingScroll(); scroll != nil {
		scroll.reveal(top+from, top+to)
		shift := top - float32(scroll.bar.offset)
		scroll.bringIntoSight(from+shift, to+shift)
	}
}

// FocusLost implements fyne.Focusable.
func (c *control) FocusLost() { update(&c.focused, false) }

// TypedRune implements fyne.Focusable.
func (c *control) TypedRune(rune) {}

// selfEnabling completes fyne.Disableable for a view that knows by itself whether Tab stops at it.
type selfEnabling struct{}

func (selfEnabling) Enable()  {}
func (selfEnabling) Disable() {}
