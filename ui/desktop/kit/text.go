package kit

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// Span is a stretch of a Text, from the end of the span before it.
type Span struct {
	End   int
	Style theme.Style
	// Link is called when the span is clicked, if it is not nil.
	Link func()
}

// Rich is styled text in the making.
type Rich struct {
	text  strings.Builder
	spans []Span
}

// Add appends text, with the characters that could do harm made visible.
func (r *Rich) Add(text string, style theme.Style) *Rich { return r.Link(text, style, nil) }

// Link appends text that can be clicked.
func (r *Rich) Link(text string, style theme.Style, link func()) *Rich {
	r.text.WriteString(strings.ReplaceAll(human.Visible(text), "\t", "    "))
	if n := len(r.spans); n > 0 && link == nil && r.spans[n-1].Link == nil && r.spans[n-1].Style == style {
		r.spans[n-1].End = r.text.Len()
	} else {
		r.spans = append(r.spans, Span{r.text.Len(), style, link})
	}
	return r
}

// String returns the text without its styles.
func (r *Rich) String() string { return r.text.String() }

// View makes the Text.
func (r *Rich) View() *Text {
	if len(r.spans) == 0 {
		r.Add("", theme.Body)
	}

	t := &Text{text: r.text.String(), spans: r.spans}
	for _, span := range t.spans {
		t.lineHeight = max(t.lineHeight, span.Style.LineHeight())
	}

	t.Init(t)
	return t
}

// Text is text of any length that wraps and can be selected.
type Text struct {
	control
	selfEnabling
	text       string
	spans      []Span
	lineHeight float32

	starts  []int32 // Of each line, at the width wrapped.
	wrapped float32
	// anchor and cursor are the ends of the selection, in bytes.
	anchor, cursor int
	overLink       bool
}

// NewText makes a Text in one style.
func NewText(text string, style theme.Style) *Text { return new(Rich).Add(text, style).View() }

// SetText replaces the text, and hides the view if there is none.
func (t *Text) SetText(text string, style theme.Style) {
	t.SetShown(text != "")
	if fresh := NewText(text, style); fresh.text != t.text || t.spans[0].Style != style {
		t.text = fresh.text
		t.spans = fresh.spans
		t.lineHeight = fresh.lineHeight
		t.starts = nil
		t.anchor = 0
		t.cursor = 0
		invalidate()
	}
}

// Width is that of the text on one line, up to more than any pane has.
func (t *Text) Width() (width float32) {
	from := 0
	for _, span := range t.spans {
		a := advancesOf(span.Style)
		for _, r := range t.text[from:span.End] {
			width += a.of(r)
			if width > 4000 {
				return width
			}
		}

		from = span.End
	}

	return width + 2
}

func (t *Text) lines(width float32) []int32 {
	width = round(width)
	if t.starts == nil || t.wrapped != width {
		t.starts = wrap(t.text, t.spans, max(width, 40))
		t.wrapped = width
	}
	return t.starts
}

// HeightFor implements View.
func (t *Text) HeightFor(width float32) float32 { return float32(len(t.lines(width))) * t.lineHeight }

// pieces yields the parts of a line that each have one style.
func (t *Text) pieces(line int, yield func(from int, text string, span Span)) {
	from := int(t.starts[line])
	to := len(t.text)
	if line+1 < len(t.starts) {
		to = int(t.starts[line+1])
	}
	if to > from && t.text[to-1] == '\n' {
		to--
	}

	for i := sort.Search(len(t.spans), func(i int) bool { return t.spans[i].End > from }); from < to; i++ {
		end := min(t.spans[i].End, to)
		yield(from, t.text[from:end], t.spans[i])
		from = end
	}
}

// Draw implements View.
func (t *Text) Draw(p *Pen, size fyne.Size) {
	lines := len(t.lines(size.Width))
	if t.focused {
		p.Frame(Whole(size).Inset(-3, -1), theme.Color{}, theme.Accent, 4)
	}

	first := min(t.anchor, t.cursor)
	last := max(t.anchor, t.cursor)
	for line := max(int(p.top/t.lineHeight), 0); line < lines && float32(line)*t.lineHeight < p.bottom; line++ {
		r := Rect{0, float32(line) * t.lineHeight, size.Width, t.lineHeight}
		t.pieces(line, func(from int, text string, span Span) {
			width := func(end int) float32 {
				return fyne.MeasureText(text[:min(max(end-from, 0), len(text))], span.Style.Size, span.Style.Font).Width
			}
			if first < from+len(text) && last > from && first != last {
				p.Fill(Rect{r.X + width(first), r.Y, width(last) - width(first), r.H}, theme.Accent.Opacity(0.3), 0)
			}
			if text != "" {
				r.X += p.put(r, text, span.Style)
			}
		})
	}
}

// hit returns the offset nearest a position, and the link there, if any.
func (t *Text) hit(at fyne.Position) (offset int, link func()) {
	line := int(at.Y / t.lineHeight)
	if at.Y < 0 {
		return 0, nil
	}
	if line >= len(t.lines(t.Size().Width)) {
		return len(t.text), nil
	}

	offset = int(t.starts[line])
	t.pieces(line, func(from int, text string, span Span) {
		if at.X >= 0 {
			offset = from + advancesOf(span.Style).within(text, at.X+3)
			link = span.Link
			at.X -= Measure(text, span.Style)
			if at.X >= 0 {
				link = nil
			}
		}
	})

	return offset, link
}
