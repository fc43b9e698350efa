package human

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible replaces the characters that could control a terminal or reorder text with visible ones.
// It keeps line feeds and tabs.
func Visible(text string) string {
	if isPlainASCII(text) { // The usual case, which is several times as fast without decoding.
		return text
	}

	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.Map(visibleRune, text)
}

// isPlainASCII reports whether text has only printable ASCII characters and line feeds.
func isPlainASCII(text string) bool {
	for i := range len(text) {
		c := text[i]
		if (c < ' ' || c > '~') && c != '\n' {
			return false
		}
	}
	return true
}

func visibleRune(r rune) rune {
	switch {
	case r >= ' ' && r <= '~', r == '\n', r == '\t':
		return r
	case r < ' ':
		return '␀' + r // Unicode's Control Pictures are in the order of the ASCII controls.
	case unicode.IsControl(r), isBidiControl(r):
		return unicode.ReplacementChar
	default:
		return r
	}
}

// isBidiControl reports whether r is a bidirectional embedding, override or isolate.
func isBidiControl(r rune) bool {
	return (r >= 0x202a && r <= 0x202e) || (r >= 0x2066 && r <= 0x2069)
}

// Line fits text on one visible line of at most limit characters. Its cost does not grow with the text.
func Line(text string, limit int) string {
	if len(text) <= limit && isPlainASCII(text) && !strings.Contains(text, "\n") {
		return text
	}

	for offset := range text {
		if offset >= limit*utf8.UTFMax {
			text = text[:offset] + "…"
			break
		}
	}

	if len(text) > limit {
		if runes := []rune(text); len(runes) > limit {
			text = string(runes[:limit-1]) + "…"
		}
	}

	return Visible(strings.Map(flattenWhitespace, text))
}

func flattenWhitespace(r rune) rune {
	if r == '\n' || r == '\r' || r == '\t' {
		return ' '
	}
	return r
}

// ShortID abbreviates a long id, such as "3f9c…a21e".
func ShortID(id string) string {
	runes := []rune(id)
	if len(runes) <= 14 {
		return id
	}
	return string(runes[:4]) + "…" + string(runes[len(runes)-4:])
}

var abbreviations = []string{"API", "HTML", "HTTP", "IP", "JSON", "SQL", "URI", "URL", "UUID"}

// Label turns a key such as "checkIn" or "max_price" into "Check in" or "Max price".
func Label(key string) string {
	var label []rune
	runes := []rune(key)
	for i, r := range runes {
		startsWord := i > 0 && unicode.IsUpper(r) && unicode.IsLower(runes[i-1])
		switch {
		case i == 0:
			label = append(label, unicode.ToUpper(r))
		case r == '_' || r == '-':
			label = append(label, ' ')
		case startsWord && i+1 < len(runes) && unicode.IsLower(runes[i+1]):
			label = append(label, ' ', unicode.ToLower(r))
		case startsWord: // An abbreviation keeps its capitals.
			label = append(label, ' ', r)
		default:
			label = append(label, r)
		}
	}

	words := strings.Split(string(label), " ")
	for i, word := range words {
		if upper := strings.ToUpper(word); slices.Contains(abbreviations, upper) {
			words[i] = upper
		}
	}

	return strings.Join(words, " ")
}

// ShellQuote quotes text as one shell argument, for a command that the user may paste.
func ShellQuote(text string) string {
	if text != "" && !strings.ContainsFunc(text, needsShellQuotes) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func needsShellQuotes(r rune) bool {
	if r > unicode.MaxASCII {
		return true
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:", r)
}
