package jsondoc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Unescape undoes JSON's escapes wherever they are in a text, which need not be whole or valid.
func Unescape(text string) string {
	var plain strings.Builder
	plain.Grow(len(text))
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			plain.WriteString(text)
			return plain.String()
		}

		plain.WriteString(text[:at])
		char, size := decodeEscape(text[at:])
		text = text[at+size:]
		if utf16.IsSurrogate(char) && len(text) > 1 && text[0] == '\\' {
			low, lowSize := decodeEscape(text)
			char = utf16.DecodeRune(char, low)
			text = text[lowSize:]
		}
		plain.WriteRune(char)
	}
}

// JSON's two-character escapes: the character after the backslash, and at the same index what it stands for.
const (
	escapeLetters = `"\/bfnrt`
	escapedChars  = "\"\\/\b\f\n\r\t"
)

// decodeEscape decodes the escape at the start of text. A backslash that starts no valid escape stands for itself.
func decodeEscape(text string) (char rune, size int) {
	if i := strings.IndexByte(escapeLetters, text[1]); i >= 0 {
		return rune(escapedChars[i]), 2
	}

	if text[1] == 'u' && len(text) >= 6 {
		if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
			return rune(code), 6
		}
	}
	return '\\', 1
}

// EscapeControls makes JSON safe for a terminal: it escapes the control characters that JSON itself lets through.
func EscapeControls(json string) string {
	var done strings.Builder

	// Those characters are DEL (0x7f) and the C1 controls, whose UTF-8 starts with 0xc2.
	mayHaveControls := strings.IndexByte(json, 0xc2) >= 0 || strings.IndexByte(json, 0x7f) >= 0
	for mayHaveControls {
		at := strings.IndexFunc(json, func(r rune) bool { return r >= 0x7f && unicode.IsControl(r) })
		if at < 0 {
			break
		}

		control, size := utf8.DecodeRuneInString(json[at:])
		fmt.Fprintf(&done, `%s\u%04x`, json[:at], control)
		json = json[at+size:]
	}

	json = done.String() + json
	if !utf8.ValidString(json) {
		return strings.ToValidUTF8(json, "\ufffd")
	}

	return json
}
