package kit

import (
	"sort"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// span is a part of a text in one style. It starts where the previous span ends.
type span struct {
	end   int
	style theme.Style
	// onTapped is nil unless the span is a link.
	onTapped func()
}

// RichText builds a Text of several styles. Its zero value is ready to use.
type RichText struct {
	text  []byte
	spans []span
}

// Add appends text. Invisible characters that could mislead are made visible.
func (r *RichText) Add(text string, style theme.Style) *RichText { return r.Link(text, style, nil) }

// Link is like Add, but the text can be clicked unless onTapped is nil.
func (r *RichText) Link(text string, style theme.Style, onTapped func()) *RichText {
	text = human.Visible(text)
	text = strings.ReplaceAll(text, "\t", "    ")

	r.text = append(r.text, text...)
	r.addSpan(span{end: len(r.text), style: style, onTapped: onTapped})
	return r
}

func (r *RichText) addSpan(s span) {
	if len(r.spans) > 0 && s.onTapped == nil {
		last := &r.spans[len(r.spans)-1]
		if last.onTapped == nil && last.style == s.style {
			last.end = s.end
			return
		}
	}

	r.spans = append(r.spans, s)
}

// appendRich appends a copy of another text.
func (r *RichText) appendRich(other *RichText) {
	start := len(r.text)
	r.text = append(r.text, other.text...)

	for _, s := range other.spans {
		s.end += start
		r.addSpan(s)
	}
}

// cutAt drops the text from an offset on.
func (r *RichText) cutAt(offset int) {
	r.text = r.text[:offset]
	if offset == 0 {
		r.spans = r.spans[:0]
		return
	}

	last := r.spanAt(offset - 1)
	r.spans = r.spans[:last+1]
	r.spans[last].end = offset
}

// spanAt returns the index of the span that holds the byte at an offset.
func (r *RichText) spanAt(offset int) int {
	return sort.Search(len(r.spans), func(i int) bool { return r.spans[i].end > offset })
}

// lineHeight returns the distance between lines, which the largest style decides.
func (r *RichText) lineHeight() float32 {
	if len(r.spans) == 0 {
		return theme.Body.LineHeight()
	}

	var largest theme.Style
	for i := range r.spans {
		largest.Size = max(largest.Size, r.spans[i].style.Size)
	}
	return largest.LineHeight()
}

// width returns the width of the text on one line. It stops measuring once that exceeds a limit.
func (r *RichText) width(limit float32) float32 {
	var width float32
	start := 0
	for _, span := range r.spans {
		widths := runeWidthsOf(span.style)
		for _, char := range string(r.text[start:span.end]) {
			width += widths.of(char)
			if width > limit {
				return width
			}
		}

		start = span.end
	}

	return width + 2
}

// Len returns the length of the text in bytes.
func (r *RichText) Len() int { return len(r.text) }

// String returns the text without its styles.
func (r *RichText) String() string { return string(r.text) }

// View returns a Text that shows what has been added. The Text takes it over, so add nothing afterwards.
func (r *RichText) View() *Text {
	t := &Text{body: newPassage(*r)}
	t.Init(t)
	return t
}
