package fynefix

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// EntryScroll returns the scroll around an entry's text, given its renderer.
//
// Fyne does not say how far an entry is scrolled. We rely on the scroll's being the renderer's third object.
func EntryScroll(renderer fyne.WidgetRenderer) *container.Scroll {
	scroll, _ := renderer.Objects()[2].(*container.Scroll)
	return scroll
}

// EntryRowStarts returns the offset, in runes, at which each row of an entry's wrapped text starts.
//
// Fyne tells only where the cursor is, so we move that for a moment. Past the last row, it gives an offset of 0.
func EntryRowStarts(entry *widget.Entry) []int {
	defer keepCursor(entry)()
	entry.CursorColumn = 0

	starts := []int{0}
	for {
		entry.CursorRow = len(starts)

		start := entry.CursorTextOffset()
		if start == 0 {
			return starts
		}
		starts = append(starts, start)
	}
}

// EntryPosition returns where a cursor would be in an entry's text, before that is scrolled.
func EntryPosition(entry *widget.Entry, row, column int) fyne.Position {
	defer keepCursor(entry)()
	entry.CursorRow = row
	entry.CursorColumn = column

	return entry.CursorPosition()
}

func keepCursor(entry *widget.Entry) (restore func()) {
	row := entry.CursorRow
	column := entry.CursorColumn

	return func() {
		entry.CursorRow = row
		entry.CursorColumn = column
	}
}
