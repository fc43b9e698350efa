package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// FunctionKeys holds the actions of keys such as F10. They work wherever the focus is, as long as
// no popup is open.
var FunctionKeys = map[fyne.KeyName]func(){}

// HandleKeys makes Escape and the function keys work even when nothing has the focus.
func HandleKeys(canvas fyne.Canvas) {
	canvas.SetOnTypedKey(func(key *fyne.KeyEvent) { handleWindowKey(key) })
}

// handleCommonKey handles the keys that work the same in every control, and reports whether it did.
func (b *Base) handleCommonKey(key *fyne.KeyEvent) bool {
	if isMenuKey(key) && b.showContextMenu() {
		return true
	}
	return handleWindowKey(key) || b.handlePageKey(key)
}

// handleWindowKey closes the top popup for Escape, or runs a function key's action. It reports
// whether it did either.
func handleWindowKey(key *fyne.KeyEvent) bool {
	top := Window().Canvas().Overlays().Top()

	if popup, isPopup := top.(*Popup); isPopup && key.Name == fyne.KeyEscape {
		popup.Close()
		return true
	}

	action := FunctionKeys[key.Name]
	if action == nil || top != nil {
		return false
	}

	action()
	return true
}

// handlePageKey scrolls the nearest enclosing Scroll that can scroll, for Page Up or Page Down. It
// reports whether it did.
func (b *Base) handlePageKey(key *fyne.KeyEvent) bool {
	if !isPageKey(key) {
		return false
	}

	scroll, _ := b.enclosingScroll()
	if scroll == nil {
		return false
	}
	return scroll.bar.handleKey(key) || scroll.handlePageKey(key)
}

// WithMenu sets the items that the keyboard's menu key offers for any control in a view.
func WithMenu[V View](view V, items func() []MenuItem) V {
	view.base().menuItems = items
	return view
}

// showContextMenu shows the view's own menu items, then those of the nearest enclosing view that
// has a menu. It reports whether there were any.
func (b *Base) showContextMenu() bool {
	var items []MenuItem
	if b.menuItems != nil {
		items = append(items, b.menuItems()...)
	}
	items = append(items, b.OuterMenuItems()...)

	ShowMenu(b.self, items...)
	return len(items) > 0
}

// OuterMenuItems returns the items of the nearest enclosing view that has a menu.
func (b *Base) OuterMenuItems() []MenuItem {
	for outer := b.parent; outer != nil; outer = outer.parent {
		if outer.menuItems != nil {
			return outer.menuItems()
		}
	}
	return nil
}

// isMenuKey reports whether a key is the menu key or Shift+F10.
func isMenuKey(key *fyne.KeyEvent) bool {
	if key.Name == desktop.KeyMenu {
		return true
	}
	return key.Name == fyne.KeyF10 && isShiftDown()
}

func isShiftDown() bool {
	driver, isDesktop := fyne.CurrentApp().Driver().(desktop.Driver)
	return isDesktop && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

func isPageKey(key *fyne.KeyEvent) bool {
	return key.Name == fyne.KeyPageUp || key.Name == fyne.KeyPageDown
}

func isEnterKey(key *fyne.KeyEvent) bool {
	return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter
}

func isActivationKey(key *fyne.KeyEvent) bool {
	return key.Name == fyne.KeySpace || isEnterKey(key)
}
