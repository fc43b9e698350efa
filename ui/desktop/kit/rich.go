package kit

import (
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/theme"
)

// span is a part of a Text in one style. It starts where the previous span ends.
type span struct {
	end   int
	style theme.Style
	// onTapped is nil unless the span is a link.
	onTapped func()
}

// RichText builds a Text of several styles. Its zero value is ready to use.
type RichText struct {
	text  strings.Builder
	spans []span
}

// Add appends text. Invisible characters that could mislead are made visible.
func (r *RichText) Add(text string, style theme.Style) *RichText { return r.Link(text, style, nil) }

// Link is like Add, but the text can be clicked unless onTapped is nil.
func (r *RichText) Link(text string, style theme.Style, onTapped func()) *RichText {
	text = human.Visible(text)
	text = strings.ReplaceAll(text, "\t", "    ")
	r.text.WriteString(text)

	if len(r.spans) > 0 && onTapped == nil {
		last := &r.spans[len(r.spans)-1]
		if last.onTapped == nil && last.style == style {
			last.end = r.text.Len()
			return r
		}
	}

	r.spans = append(r.spans, span{end: r.text.Len(), style: style, onTapped: onTapped})
	return r
}

// String returns the text without its styles.
func (r *RichText) String() string { return r.text.String() }

// View returns a Text that shows what has been added.
func (r *RichText) View() *Text {
	if len(r.spans) == 0 {
		r.Add("", theme.Body)
	}

	t := &Text{text: r.text.String(), spans: r.spans}
	for _, span := range t.spans {
		t.lineHeight = max(t.lineHeight, span.style.LineHeight())
	}

	t.Init(t)
	return t
}
