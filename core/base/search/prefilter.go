package search

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/charlievieth/strcase/bytcase"
)

// prefilter holds the pieces of a phrase that are quickest to search for in raw JSON.
type prefilter struct {
	// anchor is the longest piece that JSON encoders do not escape.
	anchor string
	// caseless is the longest piece of the anchor that has no letters.
	caseless string
	// nonASCII is the first character beyond ASCII, or zero.
	nonASCII rune
}

func newPrefilter(phrase string) prefilter {
	var p prefilter
	p.anchor = longestField(phrase, isOftenEscaped)
	p.caseless = longestField(p.anchor, unicode.IsLetter)

	for _, r := range phrase {
		if r > unicode.MaxASCII {
			p.nonASCII = r
			break
		}
	}

	return p
}

// longestField returns the longest stretch of text that has no separator.
func longestField(text string, isSeparator func(rune) bool) string {
	longest := ""
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(field) > len(longest) {
			longest = field
		}
	}
	return longest
}

func isOftenEscaped(r rune) bool {
	return r > unicode.MaxASCII || r < ' ' || strings.ContainsRune("\"\\/<>&'+=`", r)
}

// MayMatch is a quick test of many frames at once. If it returns false, the phrase is in none of them.
func (q Query) MayMatch(frames []byte) bool {
	lacksRune := q.nonASCII != 0 && !bytcase.ContainsRune(frames, q.nonASCII)
	if lacksRune && !bytes.Contains(frames, []byte(`\u`)) {
		return false
	}

	hasAnchor := bytes.Contains(frames, []byte(q.caseless)) && bytcase.Contains(frames, []byte(q.anchor))
	if !hasAnchor {
		return hasUnusualEscape(frames)
	}

	if q.anchor == q.phrase || bytes.IndexByte(frames, '\\') >= 0 {
		return true
	}
	return bytcase.Contains(frames, []byte(q.phrase))
}

// hasUnusualEscape reports whether some JSON has an escape that could hide an anchor, such as \u0041.
func hasUnusualEscape(frames []byte) bool {
	for {
		_, rest, found := bytes.Cut(frames, []byte(`\u00`))
		if !found || len(rest) < 2 {
			return false
		}

		frames = rest
		if rest[0] > '7' { // Beyond ASCII.
			continue
		}

		code, err := strconv.ParseUint(string(rest[:2]), 16, 8)
		if err == nil && !isOftenEscaped(rune(code)) {
			return true
		}
	}
}
