package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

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

	s.options = make([]MenuItem, len(labels))
	s.current = current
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
	r := Whole(size)
	style := theme.Body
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
	case s.sharedKey(key):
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
