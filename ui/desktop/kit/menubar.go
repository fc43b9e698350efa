package kit

import "fyne.io/fyne/v2"

// MenuBar is a row of titles, each with a menu. Left and Right move between the menus.
type MenuBar struct {
	*Box
	titles  []*Button
	itemsOf func(menu int) []MenuItem
}

// NewMenuBar makes a menu bar. It calls itemsOf each time a menu opens, which must return some items.
func NewMenuBar(titles []string, itemsOf func(menu int) []MenuItem) *MenuBar {
	b := &MenuBar{Box: Flow(0), itemsOf: itemsOf}
	for i, title := range titles {
		button := NewButton(Segment, title, func() { b.Open(i) }).WithoutTabStop()
		b.titles = append(b.titles, button)
		b.Add(button)
	}
	return b
}

// Open shows one of the menus.
func (b *MenuBar) Open(menu int) {
	title := b.titles[menu]
	title.SetOn(true)

	popup, list := showMenu(areaInWindow(title), 0, -1, b.itemsOf(menu))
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

		count := len(b.titles)
		popup.Close()
		b.Open((menu + step + count) % count)
		return true
	}
}
