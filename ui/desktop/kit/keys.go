package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// FunctionKeys holds what keys such as F10 do while no popup is open, wherever the focus is.
var FunctionKeys = map[fyne.KeyName]func(){}

// HandleKeys makes Escape and the function keys work even when nothing has the focus.
func HandleKeys(canvas fyne.Canvas) {
	canvas.SetOnTypedKey(func(key *fyne.KeyEvent) { windowKey(key) })
}

// windowKey deals with the keys that mean the same everywhere: Escape closes the popup that is on top.
func windowKey(key *fyne.KeyEvent) bool {
	top := Window().Canvas().Overlays().Top()
	if popup, ours := top.(*Popup); ours && key.Name == fyne.KeyEscape {
		popup.Close()
	} else if picker != nil && key.Name == fyne.KeyEscape {
		picker.Hide()
	} else if action := FunctionKeys[key.Name]; action != nil && top == nil {
		action()
	} else {
		return false
	}

	return true
}

// sharedKey deals with the keys that are no control's own, and reports whether this was one.
func (b *Base) sharedKey(key *fyne.KeyEvent) bool {
	return asksForMenu(key) && b.showMenu() || windowKey(key) || b.turnPage(key)
}

// WithMenu gives the keyboard's menu key some items for any control in a view.
func WithMenu[V View](view V, items func() []MenuItem) V {
	view.base().menu = items
	return view
}

// showMenu offers the view's own items, and those of the nearest view around it that has any.
func (b *Base) showMenu() bool {
	var items []MenuItem
	for at := b; at != nil; at = at.parent {
		if at.menu != nil {
			items = append(items, at.menu()...)
			if at != b {
				break
			}
		}
	}

	ShowMenu(b.self, items...)
	return len(items) > 0
}

// turnPage scrolls the nearest view around this one that has more to show.
func (b *Base) turnPage(key *fyne.KeyEvent) bool {
	if key.Name != fyne.KeyPageUp && key.Name != fyne.KeyPageDown {
		return false
	}
	scroll, _ := b.enclosingScroll()
	return scroll != nil && (scroll.bar.typedKey(key) || scroll.turnPage(key))
}

func asksForMenu(key *fyne.KeyEvent) bool {
	driver, hasKeyboard := fyne.CurrentApp().Driver().(desktop.Driver)
	return key.Name == desktop.KeyMenu || key.Name == fyne.KeyF10 && hasKeyboard && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

func activates(key *fyne.KeyEvent) bool {
	return key.Name == fyne.KeySpace || key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter
}
