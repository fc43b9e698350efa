package kit

import (
	"bytes"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/theme"
)

const (
	// maxTextWidth is wider than any pane, so there is no need to measure past it.
	maxTextWidth = 4000
	minWrapWidth = 40
)

// Text shows text of any length. It wraps, and can be selected.
type Text struct {
	control
	autoTabStop
	body     passage
	overLink bool
}

// NewText makes a Text in one style.
func NewText(text string, style theme.Style) *Text {
	var rich RichText
	return rich.Add(text, style).View()
}

// SetText replaces the text, and hides the view if the text is empty. A text that only grows keeps its selection.
func (t *Text) SetText(text string, style theme.Style) {
	t.SetShown(text != "")

	replacement := plainPassage(text, style)
	hasGrown := bytes.HasPrefix(replacement.text, t.body.text)
	hasOtherStyle := slices.ContainsFunc(t.body.spans, func(s span) bool { return s.style != style })
	if hasGrown && replacement.Len() == t.body.Len() && !hasOtherStyle {
		return
	}

	if !hasGrown {
		dropSelectionEndingIn(t)
	}
	t.body = replacement
	invalidate()
}

// ReplaceFrom replaces the text from an offset on with copies of some texts. It does not wrap the rest again.
// Like the chained methods of a Box, it does not schedule a redraw.
func (t *Text) ReplaceFrom(offset int, texts ...*RichText) { t.body.replaceFrom(offset, texts) }

// Width implements View. It is the width of the text on one line.
func (t *Text) Width() float32 { return t.body.width(maxTextWidth) }

// HeightFor implements View.
func (t *Text) HeightFor(width float32) float32 { return float32(t.wrapTo(width)) * t.body.lineHeight }

func (t *Text) wrapTo(width float32) int { return t.body.wrapTo(max(round(width), minWrapWidth)) }

// Draw implements View.
func (t *Text) Draw(p *Pen, size fyne.Size) {
	if t.focused {
		p.Rectangle(Bounds(size).Inset(-3, -1), theme.None, theme.Accent, 4)
	}

	t.body.draw(p, Bounds(size), t.wrapTo(size.Width), selectedRange(t, 0))
}

func (t *Text) eachPassage(visit func(index int, ps *passage, separator string) bool) {
	visit(0, &t.body, "")
}

func (t *Text) hitTest(position fyne.Position) (at place, link func()) {
	t.wrapTo(t.Size().Width)
	offset, link := t.body.hitTest(position, t.Size().Width)
	return place{offset: offset}, link
}

func (t *Text) expose(at place, width float32) (top float32) {
	t.wrapTo(width)
	return float32(t.body.lineAt(at.offset)) * t.body.lineHeight
}

// MouseDown starts a selection.
func (t *Text) MouseDown(event *desktop.MouseEvent) { pressText(t, event) }

// MouseUp implements desktop.Mouseable.
func (t *Text) MouseUp(*desktop.MouseEvent) { endSelecting() }

// Dragged extends the selection. In a popup there is no dragCatcher to do it.
func (t *Text) Dragged(event *fyne.DragEvent) { dragSelection(event.AbsolutePosition) }

// DragEnd implements fyne.Draggable.
func (t *Text) DragEnd() { endSelecting() }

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
	copyText := MenuItem{Label: "Copy this text", Action: func() { Copy(t.body.String()) }}
	showSelectionMenu(t, event.AbsolutePosition, copyText)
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
