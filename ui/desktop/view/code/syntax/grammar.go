package syntax

import (
	"strings"
	"unicode/utf8"
)

// grammar describes a programming language by its keywords, comments and strings, which is enough for colour.
type grammar struct {
	// keywords are separated by spaces.
	keywords   string
	ignoreCase bool
	// spans are tried in order.
	spans []span
}

// span is a comment or a string.
type span struct {
	kind   Kind
	opener string
	// closer is empty for a span that ends with its line.
	closer    string
	multiLine bool
	// raw is set if a backslash escapes nothing.
	raw bool
	// afterSpace is set if the opener counts only at the start of a word.
	afterSpace bool
}

func (g grammar) language() *Language {
	keywords := map[string]bool{}
	for keyword := range strings.FieldsSeq(g.keywords) {
		keywords[keyword] = true
	}

	return &Language{scan: func(text string, s *state) (int, Kind) {
		length, kind := g.scan(text, s)
		if kind != Word {
			return length, kind
		}

		word := text[:length]
		if g.ignoreCase {
			word = strings.ToLower(word)
		}
		if keywords[word] {
			return length, Keyword
		}
		return length, Word
	}}
}

func (g grammar) scan(text string, s *state) (int, Kind) {
	if s.open != Space {
		open := g.spanClosedBy(s.closer)
		if text[0] != '\n' {
			return scanOpen(text, 0, !open.raw, s)
		}
		if !open.multiLine {
			s.close()
		}
	}

	for _, span := range g.spans {
		if strings.HasPrefix(text, span.opener) && (!span.afterSpace || !s.inWord) {
			s.begin(span.kind, span.closer)
			return scanOpen(text, len(span.opener), !span.raw, s)
		}
	}

	switch c := text[0]; {
	case c == '\n':
		return 1, Space
	case isBlank(c):
		return lengthWhile(text, isBlank), Space
	case isDigit(c):
		return lengthWhile(text, isInNumber), Number
	case isInName(c):
		return lengthWhile(text, isInName), Word
	default:
		return 1, Punctuation
	}
}

func (g grammar) spanClosedBy(closer string) span {
	for _, span := range g.spans {
		if span.closer == closer {
			return span
		}
	}
	return span{}
}

func isInName(c byte) bool {
	lower := c | ('a' - 'A')
	return (lower >= 'a' && lower <= 'z') || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}

func isInNumber(c byte) bool { return isInName(c) || c == '.' }

// scanDiff gives each line the colour of its first character.
func scanDiff(text string, s *state) (int, Kind) {
	if text[0] == '\n' {
		return 1, Space
	}

	if s.column == 0 {
		switch text[0] {
		case '+':
			s.open = String
		case '-':
			s.open = Removed
		case '@':
			s.open = Comment
		default:
			s.open = Word
		}
	}

	return lineLength(text), s.open
}

// scanMarkup reads HTML and XML. Inside a tag, the closer is set although no token is open.
func scanMarkup(text string, s *state) (int, Kind) {
	inTag := s.closer == ">"

	switch c := text[0]; {
	case c == '\n':
		return 1, Space
	case s.open == Comment:
		return scanOpen(text, 0, false, s)
	case strings.HasPrefix(text, "<!--"):
		s.begin(Comment, "-->")
		return scanOpen(text, len("<!--"), false, s)
	case c == '<' && !endsWord(text[1:]):
		s.closer = ">"
		return 1 + lengthWhile(text[1:], func(c byte) bool { return c > ' ' && c != '>' }), Keyword
	case inTag && c == '>':
		s.close()
		return 1, Keyword
	case inTag && (c == '"' || c == '\''):
		inside := lengthWhile(text[1:], func(next byte) bool { return next != c && next != '\n' })
		if strings.HasPrefix(text[1+inside:], text[:1]) {
			return inside + 2, String
		}
		return inside + 1, String
	default:
		return max(lengthWhile(text, isInName), 1), Word
	}
}
