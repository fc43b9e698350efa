package kit

import (
	"sort"

	"fyne.io/fyne/v2"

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
	text       string
	spans      []span
	lineHeight float32

	// lineStarts holds the offset of each line when the text is wrapped to wrapWidth.
	lineStarts []int32
	wrapWidth  float32

	// anchor and cursor are the offsets at which the selection began and ends.
	anchor   int
	cursor   int
	overLink bool
}

// NewText makes a Text in one style.
func NewText(text string, style theme.Style) *Text {
	var rich RichText
	rich.Add(text, style)
	return rich.View()
}

// SetText replaces the text, and hides the view if the text is empty.
func (t *Text) SetText(text string, style theme.Style) {
	t.SetShown(text != "")

	replacement := NewText(text, style)
	if replacement.text == t.text && t.spans[0].style == style {
		return
	}

	t.text = replacement.text
	t.spans = replacement.spans
	t.lineHeight = replacement.lineHeight
	t.lineStarts = nil
	t.anchor = 0
	t.cursor = 0
	invalidate()
}

// Width implements View. It is the width of the text on one line.
func (t *Text) Width() float32 {
	var width float32
	start := 0
	for _, span := range t.spans {
		widths := runeWidthsOf(span.style)
		for _, r := range t.text[start:span.end] {
			width += widths.of(r)
			if width > maxTextWidth {
				return width
			}
		}

		start = span.end
	}

	return width + 2
}

// HeightFor implements View.
func (t *Text) HeightFor(width float32) float32 {
	return float32(t.wrapTo(width)) * t.lineHeight
}

// wrapTo wraps the text to a width, unless that is already done, and returns the number of lines.
func (t *Text) wrapTo(width float32) int {
	width = round(width)
	if t.lineStarts == nil || t.wrapWidth != width {
		t.lineStarts = wrap(t.text, t.spans, max(width, minWrapWidth))
		t.wrapWidth = width
	}
	return len(t.lineStarts)
}

// eachPiece calls visit for each part of a line that lies in one span.
func (t *Text) eachPiece(line int, visit func(offset int, text string, s span)) {
	start := int(t.lineStarts[line])
	end := len(t.text)
	if line+1 < len(t.lineStarts) {
		end = int(t.lineStarts[line+1])
	}
	if end > start && t.text[end-1] == '\n' {
		end--
	}

	firstSpan := sort.Search(len(t.spans), func(i int) bool { return t.spans[i].end > start })
	for i := firstSpan; start < end; i++ {
		pieceEnd := min(t.spans[i].end, end)
		visit(start, t.text[start:pieceEnd], t.spans[i])
		start = pieceEnd
	}
}

// Draw implements View.
func (t *Text) Draw(p *Pen, size fyne.Size) {
	lineCount := t.wrapTo(size.Width)
	if t.focused {
		p.Rectangle(Bounds(size).Inset(-3, -1), theme.None, theme.Accent, 4)
	}

	firstInSight := max(int(p.top/t.lineHeight), 0)
	for line := firstInSight; line < lineCount; line++ {
		r := Rect{0, float32(line) * t.lineHeight, size.Width, t.lineHeight}
		if r.Y >= p.bottom {
			break
		}

		t.eachPiece(line, func(offset int, text string, s span) {
			t.drawSelection(p, r, offset, text, s.style)
			if text != "" {
				r.X += p.unclippedText(r, text, s.style)
			}
		})
	}
}

// drawSelection highlights the selected part of a piece of text, which starts at an offset.
func (t *Text) drawSelection(p *Pen, r Rect, offset int, text string, style theme.Style) {
	start, end := t.selection()
	if start == end || end <= offset || start >= offset+len(text) {
		return
	}

	widthUpTo := func(position int) float32 {
		prefix := text[:clamp(position-offset, 0, len(text))]
		return fyne.MeasureText(prefix, style.Size, style.Font).Width
	}

	left := widthUpTo(start)
	right := widthUpTo(end)
	p.Fill(Rect{r.X + left, r.Y, right - left, r.H}, theme.Accent.WithOpacity(0.3), 0)
}

// hitTest returns the offset nearest to a position, and the action of the link there, if any.
func (t *Text) hitTest(position fyne.Position) (offset int, link func()) {
	// A click on the last few pixels of a character counts as one after it.
	const slack = 3

	if position.Y < 0 {
		return 0, nil
	}

	line := int(position.Y / t.lineHeight)
	if line >= t.wrapTo(t.Size().Width) {
		return len(t.text), nil
	}

	offset = int(t.lineStarts[line])
	x := position.X // Relative to the current piece.
	t.eachPiece(line, func(pieceOffset int, text string, s span) {
		if x < 0 {
			return
		}

		offset = pieceOffset + runeWidthsOf(s.style).bytesThatFit(text, x+slack)
		width := TextWidth(text, s.style)
		if x < width {
			link = s.onTapped
		}
		x -= width
	})

	return offset, link
}
