package textedit

import (
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"golang.org/x/text/width"
)

const (
	// TabCells is the width of a tab.
	TabCells = 4
	// maxClusterBytes is more than the longest emoji. It bounds a pile of combining marks.
	maxClusterBytes = 48
)

// FirstCluster measures what a reader takes for the first character of a text, which must not be empty. It returns
// its size in bytes, and about how many cells of the monospace font it covers.
func FirstCluster(text string) (size, cells int) {
	first, size := utf8.DecodeRuneInString(text)
	next, _ := utf8.DecodeRuneInString(text[size:])

	switch {
	case first == '\t':
		return 1, TabCells
	case strings.HasPrefix(text, "\r\n"):
		return 2, 0
	case first == utf8.RuneError || size == len(text):
	case !standsAlone(first) || !standsAlone(next):
		size = clusterSize(text, size)
	}

	if size > utf8.UTFMax || isWide(first) {
		return size, 2
	}
	return size, 1
}

// clusterSize applies Unicode's rules to the valid start of a text, whose first code point has a size.
func clusterSize(text string, firstSize int) int {
	valid := firstSize
	for valid < min(len(text), maxClusterBytes) {
		r, size := utf8.DecodeRuneInString(text[valid:])
		if r == utf8.RuneError {
			break
		}
		valid += size
	}

	clusters := graphemes.FromString(text[:valid])
	clusters.Next()
	return max(len(clusters.Value()), firstSize)
}

// standsAlone reports whether a character is of the common ones that never join each other. Looking up the others
// is ten times as slow.
func standsAlone(r rune) bool {
	isGreekOrCyrillic := r >= 0x370 && r <= 0x482
	isKana := (r >= 0x3041 && r <= 0x3096) || (r >= 0x30a0 && r <= 0x30ff)
	return r < 0x300 || isGreekOrCyrillic || isKana || isIdeographOrHangul(r)
}

func isIdeographOrHangul(r rune) bool {
	return (r >= 0x4e00 && r <= 0x9fff) || (r >= 0xac00 && r <= 0xd7a3)
}

func isWide(r rune) bool {
	const firstWide = 0x1100
	if r < firstWide || isIdeographOrHangul(r) {
		return r >= firstWide
	}

	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

// cellsOf returns the width of a part of a row.
func cellsOf(text string) int {
	total := 0
	for text != "" {
		size, cells := FirstCluster(text)
		total += cells
		text = text[size:]
	}
	return total
}

// clusterStart returns the start of the character that holds an offset.
func (d *Document) clusterStart(offset int) int {
	start := int(d.rows()[d.rowIndex(offset)].start)
	for start < offset {
		size, _ := FirstCluster(d.text[start:])
		if start+size > offset {
			break
		}
		start += size
	}
	return start
}
