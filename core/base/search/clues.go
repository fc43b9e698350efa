package search

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charlievieth/strcase/bytcase"
)

// clues are the pieces of a phrase that are quickest to look for.
type clues struct {
	// anchor is the longest piece that JSON writers leave as it is, and caseless the longest piece of that with no letter.
	anchor, caseless string
	// wide is the first character beyond ASCII, or zero.
	wide rune
}

func cluesTo(phrase string) (c clues) {
	longest := func(text string, splits func(rune) bool) string {
		return slices.MaxFunc(append(strings.FieldsFunc(text, splits), ""), func(a, b string) int { return len(a) - len(b) })
	}
	c.anchor = longest(phrase, oftenEscaped)
	c.caseless = longest(c.anchor, unicode.IsLetter)

	for _, r := range phrase {
		if r > unicode.MaxASCII {
			c.wide = r
			break
		}
	}

	return c
}

func oftenEscaped(r rune) bool {
	return r > unicode.MaxASCII || r < ' ' || strings.ContainsRune("\"\\/<>&'+=`", r)
}

// MayBeIn is a quick test of many frames at once. If it fails, the phrase is in none of them.
func (q Query) MayBeIn(frames []byte) bool {
	switch {
	case q.wide != 0 && !bytcase.ContainsRune(frames, q.wide) && !bytes.Contains(frames, []byte(`\u`)):
		return false
	case !bytes.Contains(frames, []byte(q.caseless)) || !bytcase.Contains(frames, []byte(q.anchor)):
		return escapesOddly(frames)
	}
	return q.anchor == q.phrase || bytes.IndexByte(frames, '\\') >= 0 || bytcase.Contains(frames, []byte(q.phrase))
}

// escapesOddly reports whether some JSON has an escape that could hide an anchor, such as \u0041.
func escapesOddly(frames []byte) bool {
	for {
		_, rest, found := bytes.Cut(frames, []byte(`\u00`))
		frames = rest
		if !found || len(rest) < 2 {
			return false
		}
		if rest[0] > '7' {
			continue
		}
		if code, err := strconv.ParseUint(string(rest[:2]), 16, 8); err == nil && !oftenEscaped(rune(code)) {
			return true
		}
	}
}
