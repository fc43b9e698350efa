package snippet

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// isVisible reports whether a character may stand for itself in code. The joiners are part of emoji and of Persian.
func isVisible(r rune) bool { return unicode.IsPrint(r) || r == '\u200c' || r == '\u200d' }

func isAllVisible(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isVisible(r) })
}

var shortEscapes = map[rune]string{'\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

// quoteWith returns a string literal on one line. A byte that is not UTF-8 becomes U+FFFD, as it does in a send.
func quoteWith(text string, quote rune, escape func(rune) string) string {
	var out strings.Builder
	out.WriteRune(quote)

	for _, r := range text {
		switch {
		case r == quote:
			out.WriteString(`\` + string(r))
		case shortEscapes[r] != "":
			out.WriteString(shortEscapes[r])
		case isVisible(r):
			out.WriteRune(r)
		default:
			out.WriteString(escape(r))
		}
	}

	out.WriteRune(quote)
	return out.String()
}

// escapeWhole is for Python and Go.
func escapeWhole(r rune) string {
	if r > 0xffff {
		return fmt.Sprintf(`\U%08x`, r)
	}

	return fmt.Sprintf(`\u%04x`, r)
}

// escapeUTF16 is for JavaScript and JSON.
func escapeUTF16(r rune) string {
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return escapeWhole(high) + escapeWhole(low)
	}

	return escapeWhole(r)
}

// lighterQuote returns the quote that needs fewer escapes.
func lighterQuote(text string) rune {
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		return '\''
	}

	return '"'
}

func quotePython(text string) string { return quoteWith(text, lighterQuote(text), escapeWhole) }

// QuoteJavaScript returns a string literal that holds any text.
func QuoteJavaScript(text string) string { return quoteWith(text, lighterQuote(text), escapeUTF16) }

func quoteJSON(text string) string { return quoteWith(text, '"', escapeUTF16) }

func quoteGo(text string) string {
	if strings.ContainsAny(text, `"\`) && fitsInBackquotes(text) {
		return "`" + text + "`"
	}

	return quoteWith(text, '"', escapeWhole)
}

func fitsInBackquotes(text string) bool {
	return isAllVisible(text) && !strings.ContainsAny(text, "`\ufffd")
}
