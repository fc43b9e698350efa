package kit

import "fyne.io/fyne/v2"

// MenuBar is a row of titles, each with a menu. Left and Right move between the menus.
type MenuBar struct {
	*Box
	titles  []*Button
	itemsOf func(menu int) []MenuItem
}

// NewMenuBar makes a menu bar. It calls itemsOf each time a menu opens.
func NewMenuBar(titles []string, itemsOf func(menu int) []MenuItem) *MenuBar {
	b := &MenuBar{Box: Flow(0), itemsOf: itemsOf}
	for i, title := range titles {
		button := NewButton(Segment, title, func() { b.Open(i) }).WithoutTabStop()
		b.titles = append(b.titles, button)
		b.Add(button)
	}
	return b
}

// Open shows one of the menus, unless it has no items.
func (b *MenuBar) Open(menu int) { b.open(menu) }

// openBeside shows the nearest menu that has items, in the direction of a step.
func (b *MenuBar) openBeside(menu, step int) {
	count := len(b.titles)
	for range count {
		menu = (menu + step + count) % count
		if b.open(menu) {
			return
		}
	}
}

// open reports whether the menu has any items to show.
func (b *MenuBar) open(menu int) bool {
	title := b.titles[menu]

	popup, list := showMenu(areaInWindow(title), 0, -1, b.itemsOf(menu))
	if popup == nil {
		return false
	}

	title.SetOn(true)
	popup.OnClosed = func() { title.SetOn(false) }

	popup.onTappedOutside = func(position fyne.Position) {
		for other, button := range b.titles {
			if other != menu && areaInWindow(button).Contains(position) {
				b.Open(other)
			}
		}
	}

	list.OnKey = func(key *fyne.KeyEvent) bool {
		var step int
		switch key.Name {
		case fyne.KeyLeft:
			step = -1
		case fyne.KeyRight:
			step = 1
		default:
			return false
		}

		popup.Close()
		b.openBeside(menu, step)
		return true
	}

	return true
}
