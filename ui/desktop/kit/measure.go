package kit

import (
	"math"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/frozen"
	"a2adesk/ui/desktop/theme"
)

// TextWidth returns the width of one line of text, rounded up.
func TextWidth(text string, style theme.Style) float32 {
	if text == "" {
		return 0
	}

	// Fyne's cache keeps the text, and would keep any longer one that it is a part of.
	size := fyne.MeasureText(strings.Clone(text), style.Size, style.Font)
	return float32(math.Ceil(float64(size.Width)))
}

// runeWidths caches the width of each character of a font. Adding these up ignores kerning, but it
// is a thousand times faster than shaping the text, so that megabytes wrap at once.
type runeWidths struct {
	style theme.Style
	// ascii repeats the most used part of all, for speed. Zero means not yet measured.
	ascii [utf8.RuneSelf]float32
	all   map[rune]float32
}

// maxCachedRunes bounds the shaping that a text with very many distinct characters can cause.
const maxCachedRunes = 8000

var runeWidthsByStyle = map[theme.Style]*runeWidths{}

func runeWidthsOf(style theme.Style) *runeWidths {
	style.Color = theme.None // All colours share one cache.

	widths := runeWidthsByStyle[style]
	if widths == nil {
		widths = &runeWidths{style: style, all: map[rune]float32{}}
		runeWidthsByStyle[style] = widths
	}
	return widths
}

// of returns the width of a character.
func (w *runeWidths) of(r rune) float32 {
	if r < utf8.RuneSelf && w.ascii[r] != 0 {
		return w.ascii[r]
	}
	return w.measure(r)
}

func (w *runeWidths) measure(r rune) float32 {
	if width, ok := w.all[r]; ok {
		return width
	}

	isASCII := r < utf8.RuneSelf
	if !isASCII && len(w.all) > maxCachedRunes {
		return w.style.Size
	}

	// No width is zero, so that a line holds a bounded number of characters.
	size := fyne.MeasureText(string(r), w.style.Size, w.style.Font)
	width := max(size.Width, 0.5)

	w.all[r] = width
	if isASCII {
		w.ascii[r] = width
	}
	return width
}

// sum returns the width of a text, without kerning.
func (w *runeWidths) sum(text string) float32 {
	var width float32
	for _, r := range text {
		width += w.of(r)
	}
	return width
}

// bytesThatFit returns the length of the longest prefix of text that fits in a width and splits no grapheme.
func (w *runeWidths) bytesThatFit(text string, width float32) int {
	for i, r := range text {
		width -= w.of(r)
		if width < 0 {
			return graphemeStart(frozen.Bytes(text), i)
		}
	}
	return len(text)
}

// truncate shortens text to fit in a width, ending it with an ellipsis.
func truncate(text string, style theme.Style, width float32) string {
	widths := runeWidthsOf(style)

	// The estimate spares TextWidth from shaping a text that is far too long.
	mayFit := widths.bytesThatFit(text, width*1.5) == len(text)
	if mayFit && TextWidth(text, style) <= width+1 {
		return text
	}

	width -= widths.of('…')
	if width < 0 {
		return ""
	}
	return text[:widths.bytesThatFit(text, width)] + "…"
}
