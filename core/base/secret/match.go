package secret

import (
	"slices"
	"strings"
)

// maxScannedEncodings is how many encodings are searched for one after another. More are looked up in a map,
// so that the time for a message with thousands of passwords does not grow with their square.
const maxScannedEncodings = 256

// matcher replaces a mask's secrets in text.
type matcher struct {
	mask Mask
	// byText and lengths are set only for a large mask. The longest length is first.
	byText  map[string]encoding
	lengths []int
}

func newMatcher(m Mask) *matcher {
	if len(m) <= maxScannedEncodings {
		return &matcher{mask: m}
	}

	indexed := &matcher{mask: m, byText: make(map[string]encoding, len(m))}
	for _, e := range m {
		indexed.byText[e.text] = e
		indexed.lengths = append(indexed.lengths, len(e.text))
	}
	indexed.lengths = slices.Compact(indexed.lengths)

	return indexed
}

// candidatesIn returns the encodings that may be in some text, the longest first.
func (m *matcher) candidatesIn(text string) Mask {
	if m.byText == nil {
		return m.mask
	}

	var found Mask
	for _, length := range m.lengths {
		for at := 0; at+length <= len(text); at++ {
			if e, ok := m.byText[text[at:at+length]]; ok {
				found = append(found, e)
			}
		}
	}

	slices.SortFunc(found, compareLongestFirst)
	return slices.Compact(found)
}

// replaceLong masks the distinctive secrets, wherever they are.
func (m *matcher) replaceLong(text string) string {
	for _, e := range m.candidatesIn(text) {
		if e.isDistinctive() {
			text = strings.ReplaceAll(text, e.text, e.replacement)
		}
	}

	return text
}

// replaceAll also masks the short secrets, where one is the whole text or a whole word of it.
func (m *matcher) replaceAll(text string) string {
	for _, e := range m.candidatesIn(text) {
		switch {
		case e.isDistinctive():
			text = strings.ReplaceAll(text, e.text, e.replacement)
		case text == e.text:
			return e.replacement
		case len(e.text) >= minWordLength:
			text = maskSpans(text, wordsEqualTo(text, e.text))
		}
	}

	return text
}

// replaceInFile masks the distinctive secrets in a file's base64, which stays valid.
func (m *matcher) replaceInFile(encoded string) string {
	const groupLength = 4

	for _, e := range m.candidatesIn(encoded) {
		if !e.isDistinctive() {
			continue
		}

		var masked strings.Builder
		copied := 0
		for {
			found := strings.Index(encoded[copied:], e.text)
			if found < 0 {
				break
			}

			start := copied + found
			end := start + len(e.text)
			masked.WriteString(encoded[copied : start-start%groupLength])
			masked.WriteString(base64Masked)
			copied = min(end+(groupLength-end%groupLength)%groupLength, len(encoded))
		}

		if copied > 0 {
			encoded = masked.String() + encoded[copied:]
		}
	}

	return encoded
}

// isSecret reports whether a whole value is one of the secrets.
func (m *matcher) isSecret(value string) bool {
	return slices.Contains(m.candidatesIn(value), textEncoding(value))
}

// wordsEqualTo returns the places where a secret is a whole word of some text.
func wordsEqualTo(text, secret string) []span {
	var spans []span
	for at := 0; ; {
		found := strings.Index(text[at:], secret)
		if found < 0 {
			return spans
		}

		match := span{start: at + found, end: at + found + len(secret)}
		if isWholeWord(text, match) {
			spans = append(spans, match)
			at = match.end
		} else {
			at = match.start + 1
		}
	}
}

var escapes = []string{`\n`, `\r`, `\t`}

// isWholeWord reports whether a range of text is not part of a longer word, number or id.
func isWholeWord(text string, word span) bool {
	charAt := func(at int) byte {
		if at < 0 || at >= len(text) {
			return ' '
		}
		return text[at]
	}

	joinsBefore := joins(charAt(word.start), charAt(word.start-1), charAt(word.start-2))
	joinsAfter := joins(charAt(word.end-1), charAt(word.end), charAt(word.end+1))

	// The last character of \n or of %20 belongs to that escape.
	before := text[:word.start]
	followsEscape := endsWithAny(before, escapes) || charAt(word.start-3) == '%'

	return (!joinsBefore || followsEscape) && !joinsAfter
}

// joins reports whether a word goes on past its edge, given the next two characters in that direction.
func joins(edge, next, beyond byte) bool {
	switch {
	case !isAlphanumeric(edge):
		return false
	case next == '-' || next == '_':
		return isAlphanumeric(beyond)
	case next == '.' || next == ',' || next == ':' || next == '/':
		return isDigit(rune(edge)) && isDigit(rune(beyond))
	default:
		return isAlphanumeric(next)
	}
}
