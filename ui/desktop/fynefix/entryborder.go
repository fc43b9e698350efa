package fynefix

import "fyne.io/fyne/v2"

// HideEntryBorder hides an entry's own background and border, given its renderer.
//
// Fyne has no option to leave them out. We rely on their being the renderer's first two objects.
func HideEntryBorder(renderer fyne.WidgetRenderer) {
	objects := renderer.Objects()
	objects[0].Hide()
	objects[1].Hide()
}
