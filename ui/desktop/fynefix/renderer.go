package fynefix

import "fyne.io/fyne/v2/widget"

// RestoreRenderer makes sure that Fyne has a renderer for a widget.
//
// Fyne drops a renderer that has been idle. It then cannot see the widget's children, and refuses
// to focus them. We ask for the minimum size, which creates the renderer again.
func RestoreRenderer(w *widget.BaseWidget) {
	w.MinSize()
}
