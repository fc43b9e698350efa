package kit

// Switch is a row of tabs or segments, of which one is on.
type Switch struct {
	*Box
	buttons  []*Button
	selected int
}

// NewSwitch makes a switch whose buttons have the look Tab or Segment. Picked is called when the
// user picks one, which is then already on.
func NewSwitch(look Look, labels []string, picked func(index int)) *Switch {
	s := &Switch{Box: Row(map[Look]float32{Tab: 20}[look])}
	for i, label := range labels {
		button := NewButton(look, label, func() {
			s.Select(i)
			picked(i)
		})

		button.on = i == 0
		s.buttons = append(s.buttons, button)
		s.Add(button)
	}

	return s
}

// Starting turns a button on while the switch is being built.
func (s *Switch) Starting(index int) *Switch {
	s.buttons[0].on = false
	s.buttons[index].on = true
	s.selected = index
	return s
}

// Select turns a button on, or none if the index is -1.
func (s *Switch) Select(index int) {
	s.selected = index
	for i, button := range s.buttons {
		button.SetOn(i == index)
	}
}

// Selected returns the index of the button that is on.
func (s *Switch) Selected() int { return s.selected }

// Button returns one of the buttons, to relabel or hide it.
func (s *Switch) Button(index int) *Button { return s.buttons[index] }
