package kit

import "fyne.io/fyne/v2"

// MenuBar is a row of titles, each with a menu. Left and Right move between them.
type MenuBar struct {
	*Box
	titles []*Button
	items  func(menu int) []MenuItem
}

// NewMenuBar makes a bar whose items are asked for as each menu opens.
func NewMenuBar(titles []string, items func(menu int) []MenuItem) *MenuBar {
	b := &MenuBar{Box: Flow(0), items: items}
	for i, title := range titles {
		b.titles = append(b.titles, NewButton(Segment, title, func() { b.Open(i) }).ForMouse())
		b.Add(b.titles[i])
	}
	return b
}

// Open shows one of the menus.
func (b *MenuBar) Open(menu int) {
	title := b.titles[menu]
	title.SetOn(true)
	popup, list := showMenu(areaOf(title), 0, -1, b.items(menu))
	popup.OnClosed = func() { title.SetOn(false) }

	popup.beside = func(at fyne.Position) {
		for other, button := range b.titles {
			if other != menu && areaOf(button).Contains(at) {
				b.Open(other)
			}
		}
	}

	list.OnKey = func(key *fyne.KeyEvent) bool {
		step, moves := map[fyne.KeyName]int{fyne.KeyLeft: len(b.titles) - 1, fyne.KeyRight: 1}[key.Name]
		if moves {
			popup.Close()
			b.Open((menu + step) % len(b.titles))
		}
		return moves
	}
}
