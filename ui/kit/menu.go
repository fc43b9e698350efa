package kit

import (
	"strings"
	"time"

	"a2adesk/core/human"
	"a2adesk/ui/theme"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// MenuItem is one line of a menu.
type MenuItem struct {
	Label, Note string
	// Action is nil for a line that cannot be picked.
	Action func()
}

// ShowMenu hangs a menu from a view.
func ShowMenu(anchor View, items ...MenuItem) { showMenu(areaOf(anchor), 0, -1, items) }

// ShowMenuAt shows a menu at the pointer.
func ShowMenuAt(at fyne.Position, items ...MenuItem) { showMenu(&Rect{X: at.X, Y: at.Y}, 0, -1, items) }

func showMenu(anchor *Rect, width float32, current int, items []MenuItem) {
	if len(items) == 0 {
		return
	}
	for i := range items {
		item := &items[i]
		if item.Label = human.Line(item.Label, 120); i < 200 {
			width = max(width, min(Measure(item.Label, theme.Body)+Measure(item.Note, theme.Caption)+48, 480))
		}
	}
	list := NewList(func(p *Pen, i int, r Rect) {
		r, style := r.Inset(theme.Gap, 0), theme.Body
		if items[i].Action == nil {
			style = theme.Quiet
		}
		r.CutRight(p.TextRight(r, items[i].Note, theme.Caption))
		p.Text(r, items[i].Label, style)
	})
	list.Inset, list.MaxRows, list.count, list.selected, list.byMouse = 4, 12, len(items), current, true
	list.Typed = typeAhead(func(i int) string { return items[i].Label }, len(items), list.pick)
	popup := showPopup(Column(0, list).Pad(0, 4), max(width, 140), anchor)
	list.Reveal(max(current, 0))
	list.OnActivated = func(i int) {
		if action := items[i].Action; action != nil {
			popup.Close()
			action()
		}
	}
}

// typeAhead finds the first label that starts with what has just been typed.
func typeAhead(label func(int) string, count int, found func(int)) func(rune) {
	var typed string
	var last time.Time
	return func(r rune) {
		if time.Since(last) > time.Second {
			typed = ""
		}
		typed, last = typed+strings.ToLower(string(r)), time.Now()
		for i := range count {
			if strings.HasPrefix(strings.ToLower(label(i)), typed) {
				found(i)
				return
			}
		}
	}
}

// Select is a box that picks one of a list.
type Select struct {
	control
	// OnPicked is called when the user picks an option.
	OnPicked func(index int)

	options []MenuItem
	current int
	label   string
	// blank shows the label as the absence of a value.
	blank, invalid bool
	typed          func(rune)
}

// NewSelect makes a select with no options.
func NewSelect(picked func(index int)) *Select {
	s := &Select{OnPicked: picked, current: -1}
	s.Init(s)
	return s
}

// SetOptions sets the options and shows the current one, or the placeholder if that is -1.
func (s *Select) SetOptions(labels []string, current int, placeholder string) {
	if len(labels) != len(s.options) || s.typed == nil {
		s.typed = typeAhead(func(i int) string { return s.options[i].Label }, len(labels), s.pick)
	}
	s.options, s.current = make([]MenuItem, len(labels)), current
	for i, label := range labels {
		s.options[i] = MenuItem{Label: label, Action: func() { s.pick(i) }}
	}
	if current >= 0 {
		placeholder = labels[current]
	}
	update(&s.label, human.Line(placeholder, 120))
	s.SetBlank(current < 0)
}

// SetBlank shows the current option as the absence of a value.
func (s *Select) SetBlank(blank bool) { update(&s.blank, blank) }

// SetInvalid turns the frame red, or back.
func (s *Select) SetInvalid(invalid bool) { update(&s.invalid, invalid) }

func (s *Select) pick(index int) {
	if index >= 0 && index < len(s.options) {
		s.OnPicked(index)
	}
}

func (s *Select) focusTarget() fyne.Focusable { return s }

// Width implements View.
func (s *Select) Width() float32 { return max(Measure(s.label, theme.Body)+40, 90) }

// HeightFor implements View.
func (s *Select) HeightFor(float32) float32 { return theme.ControlHeight }

// Draw implements View.
func (s *Select) Draw(p *Pen, size fyne.Size) {
	r, style := Whole(size), theme.Body
	p.field(r, s.focused, s.invalid)
	if s.blank {
		style = theme.Quiet
	}
	p.Icon(r.CutRight(28), IconDown, 12, theme.Muted)
	r.CutLeft(theme.Gap)
	p.Text(r, s.label, style)
}

// Tapped opens the list.
func (s *Select) Tapped(*fyne.PointEvent) {
	Window().Canvas().Focus(s)
	showMenu(areaOf(s), s.Size().Width, s.current, s.options)
}

// TypedKey opens the list, or steps through it.
func (s *Select) TypedKey(key *fyne.KeyEvent) {
	switch {
	case escape(key):
	case activates(key):
		s.Tapped(nil)
	case key.Name == fyne.KeyDown:
		s.pick(s.current + 1)
	case key.Name == fyne.KeyUp:
		s.pick(s.current - 1)
	}
}

// TypedRune picks the option that starts with what is typed.
func (s *Select) TypedRune(r rune) {
	if r != ' ' {
		s.typed(r)
	}
}

// Cursor implements desktop.Cursorable.
func (s *Select) Cursor() desktop.Cursor { return desktop.PointerCursor }
