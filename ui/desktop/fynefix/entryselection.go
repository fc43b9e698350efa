package fynefix

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// ClearSelection deselects an entry's text. Call it before SetText.
//
// Fyne keeps the selection when the text is replaced, and the next key is then lost. It has no
// method to deselect, so we press the right arrow.
func ClearSelection(entry *widget.Entry) {
	if entry.SelectedText() != "" {
		entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
	}
}
