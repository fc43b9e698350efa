package jsondoc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Unescaped undoes JSON's escapes wherever they are in a text, which need not be whole or valid.
func Unescaped(text string) string {
	var plain strings.Builder
	plain.Grow(len(text))
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			plain.WriteString(text)
			return plain.String()
		}

		plain.WriteString(text[:at])
		char, size := escapeAt(text[at:])
		if utf16.IsSurrogate(char) && len(text) > at+size+1 && text[at+size] == '\\' {
			low, lowSize := escapeAt(text[at+size:])
			char = utf16.DecodeRune(char, low)
			size = size + lowSize
		}

		plain.WriteRune(char)
		text = text[at+size:]
	}
}

// escapeAt reads the escape that a text starts with. A backslash that starts none stands for itself.
func escapeAt(text string) (char rune, size int) {
	if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}

	if text[1] == 'u' && len(text) >= 6 {
		if code, err := strconv.ParseUint(text[2:6], 16, 16); err == nil {
			return rune(code), 6
		}
	}
	return '\\', 1
}

// Printable makes JSON safe for a terminal: it escapes the control characters that JSON itself lets through.
func Printable(json string) string {
	var done strings.Builder
	for strings.IndexByte(json, 0xc2) >= 0 || strings.IndexByte(json, 0x7f) >= 0 {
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
