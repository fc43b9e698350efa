package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Select is a drop-down that picks one of a list of options.
type Select struct {
	control
	// OnPicked is called when the user picks an option.
	OnPicked func(index int)

	options []MenuItem
	current int
	label   string
	// blank mutes the label, to show that it stands for no value.
	blank     bool
	invalid   bool
	typeAhead func(rune)
}

// NewSelect makes a select with no options.
func NewSelect(onPicked func(index int)) *Select {
	s := &Select{OnPicked: onPicked, current: -1}
	s.Init(s)
	return s
}

// SetOptions sets the options and shows the current one, or the placeholder if current is -1.
func (s *Select) SetOptions(labels []string, current int, placeholder string) {
	// A pick usually sets the options again, which must not forget what has been typed so far.
	if len(labels) != len(s.options) || s.typeAhead == nil {
		labelOf := func(i int) string { return s.options[i].Label }
		s.typeAhead = newTypeAhead(labelOf, len(labels), s.pick)
	}

	s.current = current
	s.options = make([]MenuItem, len(labels))
	for i, label := range labels {
		s.options[i] = MenuItem{Label: label, Action: func() { s.pick(i) }}
	}

	shown := placeholder
	if current >= 0 {
		shown = labels[current]
	}

	update(&s.label, human.Line(shown, maxMenuLabelLength))
	s.SetBlank(current < 0)
}

// SetBlank sets whether the label is muted, for an option that stands for no value.
func (s *Select) SetBlank(blank bool) { update(&s.blank, blank) }

// SetInvalid sets whether the border is red.
func (s *Select) SetInvalid(invalid bool) { update(&s.invalid, invalid) }

func (s *Select) pick(index int) {
	if index >= 0 && index < len(s.options) {
		s.OnPicked(index)
	}
}

func (s *Select) focusTarget() fyne.Focusable { return s }

// Width implements View.
func (s *Select) Width() float32 { return max(TextWidth(s.label, theme.Body)+40, 90) }

// HeightFor implements View.
func (s *Select) HeightFor(float32) float32 { return theme.ControlHeight }

// Draw implements View.
func (s *Select) Draw(p *Pen, size fyne.Size) {
	r := Bounds(size)
	p.fieldBox(r, s.focused, s.invalid)
	p.Icon(r.CutRight(28), IconDown, 12, theme.Muted)

	style := theme.Body
	if s.blank {
		style = theme.MutedBody
	}

	r.CutLeft(theme.Spacing)
	p.Text(r, s.label, style)
}

// Tapped opens the list of options.
func (s *Select) Tapped(*fyne.PointEvent) {
	Window().Canvas().Focus(s)
	showMenu(areaInWindow(s), s.Size().Width, s.current, s.options)
}

// TypedKey opens the list of options, or steps through them.
func (s *Select) TypedKey(key *fyne.KeyEvent) {
	if s.handleCommonKey(key) {
		return
	}

	switch {
	case isActivationKey(key):
		s.Tapped(nil)
	case key.Name == fyne.KeyDown:
		s.pick(s.current + 1)
	case key.Name == fyne.KeyUp:
		s.pick(s.current - 1)
	}
}

// TypedRune picks the first option that starts with what has been typed.
func (s *Select) TypedRune(r rune) {
	if r != ' ' {
		s.typeAhead(r)
	}
}

// Cursor implements desktop.Cursorable.
func (s *Select) Cursor() desktop.Cursor { return desktop.PointerCursor }
