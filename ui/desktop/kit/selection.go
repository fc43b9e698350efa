package kit

import (
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// selection is the one Text that has the selection. A click gives no Text the focus, so
// the window's shortcuts act on this.
var selection struct {
	text      *Text
	pressedAt time.Time
}

// HandleSelection makes Copy and Select All work on the text that was last clicked.
func HandleSelection(canvas fyne.Canvas) {
	Bind(canvas, &fyne.ShortcutCopy{}, func() {
		if t := selection.text; t != nil && t.anchor != t.cursor {
			Copy(t.selected())
		}
	})

	Bind(canvas, &fyne.ShortcutSelectAll{}, func() {
		if t := selection.text; t != nil {
			t.anchor = 0
			t.cursor = len(t.text)
			invalidate()
		}
	})
}

func (t *Text) selected() string { return t.text[min(t.anchor, t.cursor):max(t.anchor, t.cursor)] }

// MouseDown starts a selection, or selects a word on a second click.
func (t *Text) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}

	offset, _ := t.hit(event.Position)
	again := selection.text == t && t.cursor == offset && time.Since(selection.pressedAt) < 400*time.Millisecond
	if previous := selection.text; previous != nil {
		previous.anchor = previous.cursor
	}

	selection.text = t
	selection.pressedAt = time.Now()
	t.anchor = offset
	t.cursor = offset
	if again {
		inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
		t.anchor = len(strings.TrimRightFunc(t.text[:offset], inWord))
		t.cursor = len(t.text) - len(strings.TrimLeftFunc(t.text[offset:], inWord))
	}

	invalidate()
}

// MouseUp implements desktop.Mouseable.
func (t *Text) MouseUp(*desktop.MouseEvent) {}

// Dragged extends the selection, and scrolls to keep its end in sight.
func (t *Text) Dragged(event *fyne.DragEvent) {
	at := event.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(t))
	offset, _ := t.hit(at)
	update(&t.cursor, offset)
	if scroll, top := t.enclosingScroll(); scroll != nil {
		scroll.reveal(top+at.Y, top+at.Y)
	}
}

// DragEnd implements fyne.Draggable.
func (t *Text) DragEnd() {}

// Tapped follows a link.
func (t *Text) Tapped(event *fyne.PointEvent) {
	if _, link := t.hit(event.Position); link != nil {
		link()
	}
}

// TappedSecondary offers to copy.
func (t *Text) TappedSecondary(event *fyne.PointEvent) {
	items := []MenuItem{{Label: "Copy all", Action: func() { Copy(t.text) }}}
	if selected := t.selected(); selected != "" {
		items = append([]MenuItem{{Label: "Copy", Action: func() { Copy(selected) }}}, items...)
	}
	ShowMenuAt(event.AbsolutePosition, items...)
}

// MouseIn implements desktop.Hoverable.
func (t *Text) MouseIn(event *desktop.MouseEvent) { t.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (t *Text) MouseMoved(event *desktop.MouseEvent) {
	_, link := t.hit(event.Position)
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
