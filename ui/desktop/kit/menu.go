package kit

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// MenuItem is one line of a menu.
type MenuItem struct {
	Label, Note string
	// Action is nil for a line that cannot be picked.
	Action func()
	// Ruled starts a group, and Checked marks the choice that is in force.
	Ruled, Checked bool
}

// ShowMenu hangs a menu from a view.
func ShowMenu(anchor View, items ...MenuItem) { showMenu(areaOf(anchor), 0, -1, items) }

// ShowMenuAt shows a menu at the pointer.
func ShowMenuAt(at fyne.Position, items ...MenuItem) { showMenu(&Rect{X: at.X, Y: at.Y}, 0, -1, items) }

func showMenu(anchor *Rect, width float32, current int, items []MenuItem) (*Popup, *List) {
	if len(items) == 0 {
		return nil, nil
	}

	for i := range items {
		item := &items[i]
		item.Label = human.Line(item.Label, 120)
		if i < 200 {
			width = max(width, min(Measure(item.Label, theme.Body)+Measure(item.Note, theme.Caption)+48, 480))
		}
	}

	list := NewList(func(p *Pen, i int, r Rect) {
		r = r.Inset(theme.Gap, 0)
		style := theme.Body
		if items[i].Action == nil {
			style = theme.Quiet
		}
		if items[i].Ruled && i > 0 {
			p.Fill(Rect{r.X, r.Y, r.W, 1}, theme.Border, 0)
		}
		if items[i].Checked {
			p.Icon(r.CutRight(14), IconCheck, 12, theme.Accent)
		}

		r.CutRight(p.TextRight(r, items[i].Note, theme.Caption))
		p.Text(r, items[i].Label, style)
	})

	list.Inset = 4
	list.MaxRows = 18
	list.count = len(items)
	list.selected = current
	list.byMouse = true
	list.Typed = typeAhead(func(i int) string { return items[i].Label }, len(items), list.pick)
	popup := showPopup(Column(0, Grow(list)).Pad(0, 4), max(width, 140), anchor)
	list.Reveal(max(current, 0))

	list.OnActivated = func(i int) {
		if action := items[i].Action; action != nil {
			popup.Close()
			action()
		}
	}

	return popup, list
}

// typeAhead finds the first label that starts with what has just been typed.
func typeAhead(label func(int) string, count int, found func(int)) func(rune) {
	var typed string
	var last time.Time
	return func(r rune) {
		if time.Since(last) > time.Second {
			typed = ""
		}

		typed = typed + strings.ToLower(string(r))
		last = time.Now()
		for i := range count {
			if strings.HasPrefix(strings.ToLower(label(i)), typed) {
				found(i)
				return
			}
		}
	}
}
