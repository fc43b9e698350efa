package syntax

import (
	"strconv"
	"strings"
)

type yamlState struct {
	// depth counts the open brackets.
	depth int
	// parent is the column of the last key or dash.
	parent int
	// inBlock is set from a | or > until a line is indented no further than the parent.
	inBlock bool
}

// InBlock reports whether the scanner is in the header or the text of a YAML block scalar.
func (s *Scanner) InBlock() bool { return s.state.yaml.inBlock }

func scanYAML(text string, s *state) (int, Kind) {
	if text[0] == '\n' {
		if s.closer == "" {
			s.close()
		}
		return 1, Space
	}

	if s.yaml.inBlock && s.column == 0 {
		indent := lengthWhile(text, isBlank)
		s.yaml.inBlock = indent > s.yaml.parent || indent == lineLength(text)
		if s.yaml.inBlock {
			s.begin(String, "")
		}
	}

	if s.open != Space {
		return scanOpen(text, 0, s.closer == `"`, s)
	}

	column := s.column
	length, kind := scanYAMLToken(text, s)
	isDash := kind == Punctuation && text[0] == '-'
	if s.yaml.depth == 0 && (kind == Key || isDash) {
		s.yaml.parent = column
	}

	return length, kind
}

func scanYAMLToken(text string, s *state) (int, Kind) {
	inFlow := s.yaml.depth > 0

	switch c := text[0]; {
	case isBlank(c):
		return lengthWhile(text, isBlank), Space
	case c == '#' && !s.inWord:
		s.begin(Comment, "")
		return scanOpen(text, 1, false, s)
	case c == '"' || c == '\'':
		return scanQuoted(text, c == '"', s)
	case c == '{' || c == '[':
		s.yaml.depth++
		return 1, Bracket
	case inFlow && isBracket(c):
		s.yaml.depth--
		return 1, Bracket
	case inFlow && (c == ',' || c == ':'), (c == '-' || c == ':') && endsWord(text[1:]):
		return 1, Punctuation
	case !inFlow && (c == '|' || c == '>'):
		s.yaml.inBlock = true
		return 1 + lengthWhile(text[1:], isInBlockHeader), Punctuation
	default:
		return scanYAMLScalar(text, inFlow)
	}
}

// scanYAMLScalar reads a key or a value that has no quotes.
func scanYAMLScalar(text string, inFlow bool) (int, Kind) {
	length := 1

	for at := 1; at < len(text); at++ {
		c := text[at]
		if c == ':' && endsWord(text[at+1:]) {
			return length, Key
		}

		startsComment := c == '#' && isBlank(text[at-1])
		if c == '\n' || startsComment || (inFlow && (c == ',' || isBracket(c))) {
			break
		}
		if !isBlank(c) {
			length = at + 1
		}
	}

	return length, yamlScalarKind(text[:length])
}

func yamlScalarKind(scalar string) Kind {
	switch scalar {
	case "true", "false", "null", "~":
		return Keyword
	case "---", "...":
		return Comment
	}

	digits := strings.TrimLeft(scalar, "+-.")
	if digits == "" || !isDigit(digits[0]) {
		return String
	}
	if _, err := strconv.ParseFloat(scalar, 64); err != nil {
		return String
	}
	return Number
}

func endsWord(rest string) bool { return rest == "" || rest[0] == '\n' || isBlank(rest[0]) }

func isInBlockHeader(c byte) bool { return c == '+' || c == '-' || isDigit(c) }
