package kit

// tabSpacing is the space between tabs, which have no padding of their own.
const tabSpacing = 20

// Switch is a row of tabs or segments, of which one is on.
type Switch struct {
	*Box
	buttons  []*Button
	selected int
}

// NewSwitch makes a switch whose buttons have the look Tab or Segment. When the user picks one, the
// switch turns it on and then calls onPicked.
func NewSwitch(look ButtonLook, labels []string, onPicked func(index int)) *Switch {
	var spacing float32
	if look == Tab {
		spacing = tabSpacing
	}

	s := &Switch{Box: Row(spacing)}
	for i, label := range labels {
		button := NewButton(look, label, func() {
			s.Select(i)
			onPicked(i)
		})
		button.on = i == 0

		s.buttons = append(s.buttons, button)
		s.Add(button)
	}

	return s
}

// WithSelected turns on a button other than the first, while the switch is being built.
func (s *Switch) WithSelected(index int) *Switch {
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

// Button returns one of the buttons, so that it can be relabelled or hidden.
func (s *Switch) Button(index int) *Button { return s.buttons[index] }
