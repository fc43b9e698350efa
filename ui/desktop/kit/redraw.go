package kit

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/fynefix"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// drawState is global because the UI thread is.
var drawState struct {
	// epoch counts changes to views. A cached measurement is only valid in the epoch that made it.
	epoch uint64
	// scheduled is set while a redraw is waiting for the UI thread.
	scheduled bool
	// depth is the number of nested draws in progress.
	depth int
	// changed is set when a pen changes a canvas object.
	changed bool
	variant fyne.ThemeVariant

	releaser fynefix.MemoryReleaser
}

// update sets a field of a view, and schedules a redraw if that changed it.
func update[T comparable](field *T, value T) {
	if *field != value {
		*field = value
		invalidate()
	}
}

// invalidate discards cached measurements and schedules a redraw.
func invalidate() {
	drawState.epoch++
	if !drawState.scheduled {
		drawState.scheduled = true
		loop.Post(Redraw)
	}
}

// Redraw draws every window at once, instead of after the current event.
func Redraw() {
	drawState.scheduled = false

	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		canvas := window.Canvas()
		layers := append([]fyne.CanvasObject{window.Content()}, canvas.Overlays().List()...)
		for _, layer := range layers {
			if view, ok := layer.(View); ok {
				redrawRoot(canvas, view.base())
			}
		}

		dropStrayFocus(canvas)
	}
}

// redrawRoot draws a window's content or one of its popups, and has Fyne repaint if anything changed.
func redrawRoot(canvas fyne.Canvas, root *Base) {
	drawState.changed = false
	root.draw()

	// Refreshing any object repaints the window. Refreshing the root itself would also make Fyne
	// upload every image again.
	if drawState.changed && len(root.pen.objects) > 0 {
		canvas.Refresh(root.pen.objects[0])
		drawState.releaser.NoteFrame(canvas, root.pen.objects[0])
	}
}

func (b *Base) draw() {
	if drawState.depth == 0 {
		drawState.variant = theme.Variant(fyne.CurrentApp().Settings())
	}
	if b.parent == nil {
		b.pen.top = 0
		b.pen.bottom = b.Size().Height
	}

	drawState.depth++
	b.pen.begin()
	b.self.Draw(&b.pen, b.Size())
	b.pen.end()
	drawState.depth--
}
