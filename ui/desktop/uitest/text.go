package uitest

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"a2adesk/ui/desktop/kit"
)

// visibleText is a piece of text on screen.
type visibleText struct {
	text string
	// position is a point inside the text, where a click would land.
	position fyne.Position
	width    float32
	// entry is the text entry that holds the text, if any.
	entry fyne.Focusable
}

// visibleTexts lists the texts in a window's top layer, and the names of its icon buttons.
func visibleTexts(window fyne.Window) []visibleText {
	layer := window.Canvas().Overlays().Top()
	if layer == nil {
		layer = window.Content()
	}
	if layer == nil {
		return nil
	}

	return appendTexts(nil, layer, fyne.Position{}, nil)
}

// appendTexts appends the texts in an object, whose parent is at origin and inside entry, if any.
func appendTexts(
	texts []visibleText,
	object fyne.CanvasObject,
	origin fyne.Position,
	entry fyne.Focusable,
) []visibleText {
	if !object.Visible() {
		return texts
	}

	topLeft := origin.Add(object.Position())
	inside := topLeft.AddXY(3, object.Size().Height/2)

	var children []fyne.CanvasObject
	switch object := object.(type) {
	case *canvas.Text:
		return append(texts, visibleText{text: object.Text, position: inside, width: object.Size().Width, entry: entry})
	case *kit.IconButton:
		return append(texts, visibleText{text: object.AccessibilityLabel(), position: inside})
	case *fyne.Container:
		children = object.Objects
	case fyne.Widget:
		if _, isEntry := object.(fyne.Tabbable); isEntry {
			entry, _ = object.(fyne.Focusable)
		}
		children = test.WidgetRenderer(object).Objects()
	}

	first := len(texts)
	for _, child := range children {
		texts = appendTexts(texts, child, topLeft, entry)
	}

	if _, isCode := object.(interface{ TakeFocus() }); isCode {
		return append(texts[:first], joinAdjacent(texts[first:])...)
	}
	return texts
}

// PositionOf returns where the first text on screen that equals the given one is.
func (u *User) PositionOf(text string) fyne.Position {
	u.Helper()

	for _, shown := range visibleTexts(u.Window) {
		if shown.text == text {
			return shown.position
		}
	}

	u.Fatalf("there is no %q; the window reads:\n%s", text, u.ScreenText())
	return fyne.Position{}
}

// joinAdjacent makes one text of the pieces of each row of code, which are drawn apart for their colours.
func joinAdjacent(pieces []visibleText) []visibleText {
	const tolerance = 2

	var rows []visibleText
	for _, piece := range pieces {
		if len(rows) > 0 {
			last := &rows[len(rows)-1]
			gap := piece.position.Subtract(last.position.AddXY(last.width, 0))

			if max(gap.X, -gap.X, gap.Y, -gap.Y) <= tolerance {
				last.text += piece.text
				last.width += gap.X + piece.width
				continue
			}
		}
		rows = append(rows, piece)
	}

	return rows
}
