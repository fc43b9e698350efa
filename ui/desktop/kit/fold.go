package kit

// Collapsible returns a toggle that shows and hides some details, and a function that does the same from code.
func Collapsible(label string, details *Box) (toggle View, setOpen func(open bool)) {
	button := NewButton(Plain, label, nil)
	setOpen = func(open bool) {
		details.SetShown(open)
		button.SetIcon(DisclosureIcon(open))
	}
	button.OnTapped = func() { setOpen(!details.Visible()) }

	return Row(0, button), setOpen
}
