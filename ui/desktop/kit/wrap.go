package kit

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"

	"a2adesk/ui/desktop/theme"
)

const zeroWidthJoiner = "\u200d"

// wrapLines breaks text of one style into lines.
func wrapLines(text string, style theme.Style, width float32) []string {
	wrapped := plainPassage(text, style)

	lines := make([]string, wrapped.wrapTo(width))
	for i := range lines {
		start, end := wrapped.lineRange(i)
		lines[i] = strings.TrimRight(string(wrapped.text[start:end]), " ")
	}
	return lines
}

// nextLineStart returns where the line after the one at an offset starts, or -1 if that is the last. It breaks
// after a space or a slash, unless that would leave the line less than a third full.
//
// The result depends on nothing before the offset, so wrapping can resume at any line.
func (r *RichText) nextLineStart(start int, width float32) int {
	var (
		lineWidth    float32
		breakOffset  int // Just after the last space or slash.
		widthAtBreak float32
	)

	offset := start
	for _, span := range r.spans[r.spanAt(start):] {
		widths := runeWidthsOf(span.style)

		for offset < span.end {
			char := rune(r.text[offset])
			size := 1
			if char >= utf8.RuneSelf {
				char, size = utf8.DecodeRune(r.text[offset:])
			}
			if char == '\n' {
				return offset + 1
			}

			charWidth := widths.of(char)
			mayOverhang := char == ' ' && lineWidth < width
			if lineWidth+charWidth > width && !mayOverhang && offset > start {
				if widthAtBreak > width/3 {
					offset = breakOffset
				}
				return start + breakBetweenGraphemes(r.text[start:], offset-start)
			}

			lineWidth += charWidth
			offset += size
			if char == ' ' || char == '/' {
				breakOffset = offset
				widthAtBreak = lineWidth
			}
		}
	}

	return -1
}

// breakBetweenGraphemes moves a break back to the start of its grapheme, unless that would leave the line empty.
func breakBetweenGraphemes(line []byte, offset int) int {
	if start := graphemeStart(line, offset); start > 0 {
		return start
	}
	return offset
}

// graphemeStart returns the start of the character, as a reader sees it, that holds the rune at an offset. One
// such character may be a letter and its accents, a flag, or several emoji joined into one.
func graphemeStart(text []byte, offset int) int {
	if offset == 0 || offset >= len(text) {
		return offset
	}

	before, _ := utf8.DecodeLastRune(text[:offset])
	after, size := utf8.DecodeRune(text[offset:])
	if standsAlone(before) && standsAlone(after) { // The usual case, and a hundred times as fast.
		return offset
	}

	var graphemes segmenter.Segmenter
	_ = graphemes.InitWithBytes(text[:offset+size]) // It fails only for text that is not UTF-8, which Visible has replaced.

	last := 0
	for each := graphemes.GraphemeIterator(); each.Next(); {
		// The library breaks after a joiner in the second of two joined emoji in a row.
		if start := each.Grapheme().OffsetInBytes; !bytes.HasSuffix(text[:start], []byte(zeroWidthJoiner)) {
			last = start
		}
	}
	return last
}

// standsAlone reports whether a rune is among the common ones that never join each other.
func standsAlone(r rune) bool {
	const firstCombiningMark = 0x300

	return r < firstCombiningMark || (unicode.IsLetter(r) && unicode.In(r, unicode.Han, unicode.Cyrillic))
}
