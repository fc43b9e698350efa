package kit

import (
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const doubleClickInterval = 400 * time.Millisecond

// lastClick records the Text that was clicked last, which is the only one that can have a selection.
// A click does not focus a Text, so the window's shortcuts act on this one.
var lastClick struct {
	text *Text
	time time.Time
}

// HandleSelection makes Copy and Select All work on the text that was clicked last.
func HandleSelection(canvas fyne.Canvas) {
	BindShortcut(canvas, &fyne.ShortcutCopy{}, func() {
		if t := lastClick.text; t != nil && t.anchor != t.cursor {
			Copy(t.selectedText())
		}
	})

	BindShortcut(canvas, &fyne.ShortcutSelectAll{}, func() {
		if t := lastClick.text; t != nil {
			t.anchor = 0
			t.cursor = len(t.text)
			invalidate()
		}
	})
}

// selection returns the ends of the selection, in order.
func (t *Text) selection() (start, end int) {
	return min(t.anchor, t.cursor), max(t.anchor, t.cursor)
}

func (t *Text) selectedText() string {
	start, end := t.selection()
	return t.text[start:end]
}

// MouseDown starts a selection. A double click selects a word.
func (t *Text) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}

	offset, _ := t.hitTest(event.Position)
	samePlace := lastClick.text == t && t.cursor == offset
	isDoubleClick := samePlace && time.Since(lastClick.time) < doubleClickInterval

	if previous := lastClick.text; previous != nil {
		previous.anchor = previous.cursor
	}
	lastClick.text = t
	lastClick.time = time.Now()

	if isDoubleClick {
		t.selectWordAt(offset)
	} else {
		t.anchor = offset
		t.cursor = offset
	}

	invalidate()
}

func (t *Text) selectWordAt(offset int) {
	before := strings.TrimRightFunc(t.text[:offset], isWordRune)
	after := strings.TrimLeftFunc(t.text[offset:], isWordRune)

	t.anchor = len(before)
	t.cursor = len(t.text) - len(after)
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_'
}

// MouseUp implements desktop.Mouseable.
func (t *Text) MouseUp(*desktop.MouseEvent) {}

// Dragged extends the selection, and scrolls to keep its end in sight.
func (t *Text) Dragged(event *fyne.DragEvent) {
	origin := fyne.CurrentApp().Driver().AbsolutePositionForObject(t)
	position := event.AbsolutePosition.Subtract(origin)

	offset, _ := t.hitTest(position)
	update(&t.cursor, offset)

	if scroll, top := t.enclosingScroll(); scroll != nil {
		scroll.revealRange(top+position.Y, top+position.Y)
	}
}

// DragEnd implements fyne.Draggable.
func (t *Text) DragEnd() {}

// Tapped follows the link under the pointer, if there is one.
func (t *Text) Tapped(event *fyne.PointEvent) {
	if _, link := t.hitTest(event.Position); link != nil {
		link()
	} else {
		t.forwardTap(event)
	}
}

// TappedSecondary offers to copy the selection or the whole text.
func (t *Text) TappedSecondary(event *fyne.PointEvent) {
	var items []MenuItem
	if selected := t.selectedText(); selected != "" {
		items = append(items, MenuItem{Label: "Copy", Action: func() { Copy(selected) }})
	}
	items = append(items, MenuItem{Label: "Copy all", Action: func() { Copy(t.text) }})

	ShowMenuAt(event.AbsolutePosition, items...)
}

// MouseIn implements desktop.Hoverable.
func (t *Text) MouseIn(event *desktop.MouseEvent) { t.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (t *Text) MouseMoved(event *desktop.MouseEvent) {
	_, link := t.hitTest(event.Position)
	t.overLink = link != nil
}

// MouseOut implements desktop.Hoverable.
func (t *Text) MouseOut() {}

// Cursor implements desktop.Cursorable.
func (t *Text) Cursor() desktop.Cursor {
	if t.overLink {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}
