package kit

// Fold returns a button that shows and hides some details, and the way to do so without it.
func Fold(label string, details *Box) (toggle View, unfold func(open bool)) {
	button := NewButton(Plain, label, nil)
	unfold = func(open bool) {
		details.SetShown(open)
		button.SetIcon(Disclosure(open))
	}

	button.OnTapped = func() { unfold(!details.Visible()) }
	return Row(0, button), unfold
}
