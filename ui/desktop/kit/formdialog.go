package kit

import "a2adesk/ui/desktop/theme"

// FormDialog describes a dialog that stays open, showing the error, if what it asks for cannot be done.
type FormDialog struct {
	Title string
	// Verb is the label of the button that goes ahead.
	Verb   string
	Width  float32
	Fields []View
	// Submit reads the fields. It must call done on the UI thread, with nil to close the dialog.
	Submit func(done func(err error, actions ...View))
}

// Show shows the dialog. Enter in any of the inputs submits it.
func (d FormDialog) Show(inputs ...*Input) *Popup {
	var popup *Popup
	errorArea := Column(0)
	isBusy := false

	done := func(err error, actions ...View) {
		isBusy = false
		errorArea.Set(ErrorNotice(err, actions...))

		if err == nil {
			popup.Close()
		}
	}
	submit := func() {
		if !isBusy {
			isBusy = true
			d.Submit(done)
		}
	}

	for _, input := range inputs {
		input.OnSubmitted = submit
	}

	cancel := NewButton(Secondary, "Cancel", func() { popup.Close() })
	buttons := Row(theme.Spacing, Spacer(), cancel, NewButton(Primary, d.Verb, submit)).PadEach(4, 0, 0, 0)
	body := Column(theme.Spacing, NewLabel(d.Title, theme.Heading)).Add(d.Fields...).Add(errorArea, buttons)

	popup = ShowDialog(body.Pad(20, 18), d.Width)
	popup.HasUnsavedWork = func() bool { return true }
	popup.OnSubmit = submit

	return popup
}
