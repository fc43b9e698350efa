package kit

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/theme"
)

// Measure returns the width of one line of text.
func Measure(text string, style theme.Style) float32 {
	if text == "" {
		return 0
	}
	return float32(math.Ceil(float64(fyne.MeasureText(text, style.Size, style.Font).Width)))
}

// advances holds the width of each character of a font. Adding them up ignores kerning, but is a
// thousand times faster than shaping, which is what lets megabytes wrap at once.
type advances struct {
	style theme.Style
	ascii [utf8.RuneSelf]float32
	other map[rune]float32
}

var advancesByStyle = map[theme.Style]*advances{}

func advancesOf(style theme.Style) *advances {
	style.Color = theme.Color{}
	if advancesByStyle[style] == nil {
		advancesByStyle[style] = &advances{style: style, other: map[rune]float32{}}
	}
	return advancesByStyle[style]
}

func (a *advances) of(r rune) float32 {
	if r < utf8.RuneSelf && a.ascii[r] != 0 {
		return a.ascii[r]
	}
	return a.measure(r)
}

// maxMeasured bounds the shaping that a text of ever new characters can cause.
const maxMeasured = 8000

func (a *advances) measure(r rune) float32 {
	width, known := a.other[r]
	if !known && r >= utf8.RuneSelf && len(a.other) > maxMeasured {
		return a.style.Size
	}

	if !known {
		// Never nothing, so that a line holds a bounded number of characters.
		width = max(fyne.MeasureText(string(r), a.style.Size, a.style.Font).Width, 0.5)
		a.other[r] = width
		if r < utf8.RuneSelf {
			a.ascii[r] = width
		}
	}

	return width
}

// within returns how many bytes of the text fit in a width.
func (a *advances) within(text string, width float32) int {
	for i, r := range text {
		width -= a.of(r)
		if width < 0 {
			return i
		}
	}
	return len(text)
}

// fit cuts text to a width, with an ellipsis.
func fit(text string, style theme.Style, width float32) string {
	a := advancesOf(style)
	if a.within(text, width*1.5) == len(text) && Measure(text, style) <= width+1 {
		return text
	}

	width -= a.of('…')
	if width < 0 {
		return ""
	}
	return text[:a.within(text, width)] + "…"
}

// wrapLines breaks text of one style into lines.
func wrapLines(text string, style theme.Style, width float32) []string {
	starts := wrap(text, []Span{{End: len(text), Style: style}}, width)
	lines := make([]string, len(starts))
	for i, start := range slices.Backward(starts) {
		lines[i] = strings.TrimRight(text[start:], " ")
		text = text[:start]
	}
	return lines
}

// wrap returns where each line of styled text starts. It breaks after a space or a slash if it can.
func wrap(text string, spans []Span, width float32) []int32 {
	starts := []int32{0}
	start := 0
	afterSpace := 0
	at := 0
	var used, usedAtSpace float32

	for _, span := range spans {
		a := advancesOf(span.Style)
		for at < span.End {
			r := rune(text[at])
			size := 1
			if r >= utf8.RuneSelf {
				r, size = utf8.DecodeRuneInString(text[at:])
			}

			switch advance := a.of(r); {
			case r == '\n':
				start = at + 1
				used = 0
				starts = append(starts, int32(start))
			case r == ' ' && used < width:
				used += advance
				afterSpace = at + 1
				usedAtSpace = used
			case used+advance <= width || at == start:
				used += advance
				if r == '/' {
					afterSpace = at + 1
					usedAtSpace = used
				}
			case afterSpace > start && usedAtSpace > width/3:
				start = afterSpace
				used = used - usedAtSpace + advance
				starts = append(starts, int32(start))
			default:
				start = at
				used = advance
				starts = append(starts, int32(start))
			}

			at += size
		}
	}

	return starts
}
