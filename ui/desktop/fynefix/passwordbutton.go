package fynefix

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// HidePasswordButton keeps a password entry from showing Fyne's button that reveals the text.
//
// Fyne adds that button to any password entry that has no action item. We give it an empty one.
func HidePasswordButton(entry *widget.Entry) {
	entry.ActionItem = &fyne.Container{}
}
