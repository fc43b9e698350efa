package kit

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	classes "golang.org/x/text/unicode/bidi"

	"a2adesk/core/base/frozen"
)

// Fyne shapes each run of a text in its own direction, but draws the runs from left to right as they were written.
// So a line with a script such as Arabic is cut into pieces that are one run each, and we put those in order.

// maxDirectionSearch is how far from a line the start of its paragraph, and then a letter, are looked for.
const maxDirectionSearch = 4 << 10

func classOf(r rune) classes.Class {
	properties, _ := classes.LookupRune(r)
	return properties.Class()
}

func isRightToLeft(r rune) bool {
	const firstHebrew = 0x590

	return r >= firstHebrew && (classOf(r) == classes.R || classOf(r) == classes.AL)
}

func hasRightToLeft(text string) bool { return strings.ContainsFunc(text, isRightToLeft) }

// startsRightToLeft reports the direction of the first letter in a text's first paragraph.
func startsRightToLeft(text []byte) bool {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]

		if isRightToLeft(r) {
			return true
		}
		if r == '\n' || classOf(r) == classes.L {
			break
		}
	}
	return false
}

// isRightToLeftAt reports the direction of the paragraph that holds an offset. Code always runs from the left.
func (ps *passage) isRightToLeftAt(offset int) bool {
	start := max(offset-maxDirectionSearch, 0)
	if lineFeed := bytes.LastIndexByte(ps.text[start:offset], '\n'); lineFeed >= 0 {
		start += lineFeed + 1
	}

	opening := ps.text[start:min(start+maxDirectionSearch, len(ps.text))]
	isProse := func(s span) bool { return !s.style.Font.Monospace }
	return startsRightToLeft(opening) && slices.ContainsFunc(ps.spans, isProse)
}

// inVisualOrder cuts a line's pieces where their direction changes, and orders them from left to right.
func inVisualOrder(pieces []piece, isRTL bool) []piece {
	if !isRTL && !slices.ContainsFunc(pieces, func(pc piece) bool { return hasRightToLeft(pc.text) }) {
		return pieces
	}

	var line []rune
	for _, pc := range pieces {
		line = append(line, []rune(pc.text)...)
	}
	runeLevels := embeddingLevels(line, isRTL)

	var ordered []piece
	var levels []bidi.Level
	for _, pc := range pieces {
		for pc.text != "" {
			length, runeCount := leadingRun(pc.text, runeLevels)

			run := pc
			run.text = pc.text[:length]
			run.isRTL = runeLevels[0]%2 == 1
			ordered = append(ordered, run)
			levels = append(levels, runeLevels[0])

			pc.text = pc.text[length:]
			pc.offset += length
			runeLevels = runeLevels[runeCount:]
		}
	}

	reverseFromLevel(ordered, levels, 2)
	reverseFromLevel(ordered, levels, 1)
	return ordered
}

// embeddingLevels returns each rune's level in Unicode's bidirectional algorithm: 1 if it runs from the right,
// 2 if it runs from the left inside such text, and otherwise 0.
func embeddingLevels(line []rune, isRTL bool) []bidi.Level {
	direction := bidi.LeftToRight
	if isRTL {
		direction = bidi.RightToLeft
	}

	var paragraph bidi.Paragraph
	runs := paragraph.Segment(line, direction)

	levels := make([]bidi.Level, len(line))
	for i := range runs.NumRuns() {
		run := runs.Run(i)

		// The library joins a number at level 2 with the words at level 0 that follow it.
		end := run.End
		if !isRTL && run.Level == 2 {
			end = run.Start + numberLength(line[run.Start:run.End])
		}

		for at := run.Start; at < end; at++ {
			levels[at] = run.Level
		}
	}

	return levels
}

// numberLength returns how many runes the number at the start of a text has, with its signs and separators.
func numberLength(text []rune) int {
	length := 0
	for i, r := range text {
		switch classOf(r) {
		case classes.EN, classes.AN, classes.ET, classes.NSM:
			length = i + 1
		case classes.CS, classes.ES:
		default:
			return length
		}
	}
	return length
}

// leadingRun measures the start of a text that Fyne draws as one run. From the right, that is a word or a single
// other character, since punctuation and spaces may come from another font.
func leadingRun(text string, levels []bidi.Level) (length, runeCount int) {
	first, _ := utf8.DecodeRuneInString(text)
	isRTL := levels[0]%2 == 1

	for offset, r := range text {
		joins := !isRTL || (isRightToLeft(first) && unicode.IsLetter(first) && unicode.IsLetter(r))
		if offset > 0 && (levels[runeCount] != levels[0] || (!joins && !continuesCharacter(text, offset))) {
			return offset, runeCount
		}
		runeCount++
	}

	return len(text), runeCount
}

func continuesCharacter(text string, offset int) bool {
	return graphemeStart(frozen.Bytes(text), offset) < offset
}

// reverseFromLevel reverses each series of pieces whose level is at least a given one.
func reverseFromLevel(pieces []piece, levels []bidi.Level, lowest bidi.Level) {
	start := 0
	for end := 0; end <= len(pieces); end++ {
		if end == len(pieces) || levels[end] < lowest {
			slices.Reverse(pieces[start:end])
			slices.Reverse(levels[start:end])
			start = end + 1
		}
	}
}

// glyphs returns what to draw for a piece. A bracket that runs from the right faces the other way.
func (pc *piece) glyphs() string {
	if !pc.isRTL || utf8.RuneCountInString(pc.text) != 1 {
		return pc.text
	}
	return mirrored.Replace(pc.text)
}

var mirrored = strings.NewReplacer(
	"(", ")", ")", "(",
	"[", "]", "]", "[",
	"{", "}", "}", "{",
	"<", ">", ">", "<",
	"«", "»", "»", "«",
	"≤", "≥", "≥", "≤",
)
