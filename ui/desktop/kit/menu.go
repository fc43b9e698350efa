package kit

import (
	"cmp"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

const (
	minMenuWidth       = 140
	maxMenuWidth       = 480
	maxMenuRows        = 24
	maxMenuLabelLength = 120
	// maxMeasuredItems is how many items are measured to find a menu's width.
	maxMeasuredItems = 200
)

// MenuItem is one line of a menu.
type MenuItem struct {
	Label string
	// Note is shown at the right.
	Note string
	// NoteColor is theme.None for the usual one.
	NoteColor theme.Color
	// Action is nil for an item that cannot be picked.
	Action func()
	// StartsGroup draws a line above the item, to start a group.
	StartsGroup bool
	// Checked marks the current choice.
	Checked bool
}

// ShowMenu shows a menu below a view.
func ShowMenu(anchor View, items ...MenuItem) {
	showMenu(areaInWindow(anchor), 0, -1, items)
}

// ShowMenuAt shows a menu at a position in the window, such as the pointer's.
func ShowMenuAt(position fyne.Position, items ...MenuItem) {
	showMenu(Rect{X: position.X, Y: position.Y}, 0, -1, items)
}

// showMenu shows a menu with one item selected, or none for -1. With no items it shows nothing and
// returns nils.
func showMenu(anchor Rect, minWidth float32, selected int, items []MenuItem) (*Popup, *List) {
	if len(items) == 0 {
		return nil, nil
	}

	for i := range items {
		items[i].Label = human.Line(items[i].Label, maxMenuLabelLength)
	}

	list := NewList(func(p *Pen, i int, r Rect) { drawMenuItem(p, r, items[i], i == 0) })
	list.Inset = 4
	list.MaxRows = maxMenuRows
	list.count = len(items)
	list.selected = selected
	list.hideFocusRing = true

	labelOf := func(i int) string { return items[i].Label }
	list.OnTypedRune = newTypeAhead(labelOf, len(items), list.pick)

	content := Column(0, Grow(list)).Pad(0, 4)
	popup := showPopup(content, max(menuWidth(items), minWidth), &anchor)
	list.Reveal(max(selected, 0))

	list.OnActivated = func(i int) {
		if action := items[i].Action; action != nil {
			popup.Close()
			action()
		}
	}

	return popup, list
}

func menuWidth(items []MenuItem) float32 {
	const padding = 48

	var widest float32
	for _, item := range items[:min(len(items), maxMeasuredItems)] {
		width := TextWidth(item.Label, theme.Body) + TextWidth(item.Note, theme.Caption)
		widest = max(widest, width)
	}

	return clamp(widest+padding, minMenuWidth, maxMenuWidth)
}

func drawMenuItem(p *Pen, r Rect, item MenuItem, isFirst bool) {
	r = r.Inset(theme.Spacing, 0)
	if item.StartsGroup && !isFirst {
		p.Fill(Rect{r.X, r.Y, r.W, 1}, theme.Border, 0)
	}
	if item.Checked {
		p.Icon(r.CutRight(14), IconCheck, 12, theme.Accent)
	}

	noteWidth := p.TextRight(r, item.Note, theme.Caption.WithColor(cmp.Or(item.NoteColor, theme.Muted)))
	r.CutRight(noteWidth)

	style := theme.Body
	if item.Action == nil {
		style = theme.MutedBody
	}
	p.Text(r, item.Label, style)
}

// newTypeAhead returns a handler for typed characters. It calls onFound with the first label that
// starts with what has been typed since the last pause of a second.
func newTypeAhead(labelOf func(index int) string, count int, onFound func(index int)) func(rune) {
	var prefix string
	var lastTyped time.Time

	return func(r rune) {
		if time.Since(lastTyped) > time.Second {
			prefix = ""
		}
		prefix += strings.ToLower(string(r))
		lastTyped = time.Now()

		for i := range count {
			if strings.HasPrefix(strings.ToLower(labelOf(i)), prefix) {
				onFound(i)
				return
			}
		}
	}
}
