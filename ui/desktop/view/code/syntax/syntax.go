// Package syntax splits text into the tokens that give it colour. It accepts any text, valid or not, and a scan can
// be resumed from a copy of its Scanner, so only the text that is shown has to be read.
package syntax

import (
	"strings"
	"unicode/utf8"
)

// Lookahead is how far past a token's start the text can affect that token. A longer one comes in several parts.
const Lookahead = 1024

// Kind is what a token is.
type Kind uint8

// The kinds of token.
const (
	// Space is blanks, or one line feed.
	Space Kind = iota
	// Word is any text that has no other kind.
	Word
	Punctuation
	Bracket
	Key
	String
	Number
	Keyword
	Comment
	// Removed is a line that a diff takes out.
	Removed
)

// Token is a part of a text. Only a Space can hold a line feed.
type Token struct {
	Start int
	End   int
	Kind  Kind
}

// Language is a way to split text.
type Language struct {
	// scan returns the length and kind of the token that starts text, which is not empty.
	scan func(text string, s *state) (int, Kind)
}

// The languages that can be edited. Named has those that are only shown.
var (
	Plain = &Language{scan: scanPlain}
	JSON  = &Language{scan: scanJSON}
	YAML  = &Language{scan: scanYAML}
)

// state is what a language remembers between tokens.
type state struct {
	// column counts bytes from the start of the line.
	column int
	// open is the kind of a token that has yet to end, or Space if there is none.
	open Kind
	// closer ends the open token. If it is empty, the end of the line does.
	closer string
	// inWord is set if the last token was neither a space nor the start of a line.
	inWord bool

	yaml yamlState
}

// Scanner is a position in a text, with all that is needed to go on from there.
type Scanner struct {
	Offset   int
	language *Language
	state    state
}

// Scanner returns a scanner at the start of a text.
func (l *Language) Scanner() Scanner { return Scanner{language: l} }

// Column returns how many bytes the scanner is from the start of its line.
func (s *Scanner) Column() int { return s.state.column }

// Next reads the token at the scanner's offset, which must be before the end of the text.
func (s *Scanner) Next(text string) Token {
	end := min(s.Offset+Lookahead-utf8.UTFMax, len(text))
	for limit := min(end+utf8.UTFMax-1, len(text)); end < limit && !utf8.RuneStart(text[end]); {
		end++
	}

	length, kind := s.language.scan(text[s.Offset:end], &s.state)
	token := Token{Start: s.Offset, End: s.Offset + length, Kind: kind}

	s.Offset = token.End
	s.state.inWord = kind != Space
	s.state.column += length
	if text[token.End-1] == '\n' {
		s.state.column = 0
	}

	return token
}

func scanPlain(text string, _ *state) (int, Kind) {
	if text[0] == '\n' {
		return 1, Space
	}
	return lineLength(text), Word
}

// scanOpen reads on in the open token, from an offset to its closer or to the end of the line.
func scanOpen(text string, from int, hasEscapes bool, s *state) (int, Kind) {
	kind := s.open

	for at := from; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\n':
			return at, kind
		case c == '\\' && hasEscapes:
			if at+1 == len(text) && at > 0 {
				return at, kind // The next part starts with the whole escape.
			}
			if at+1 < len(text) && text[at+1] != '\n' {
				at++
			}
		case s.closer != "" && c == s.closer[0] && strings.HasPrefix(text[at:], s.closer):
			end := at + len(s.closer)
			s.close()
			return end, kind
		}
	}

	return len(text), kind
}

func (s *state) begin(kind Kind, closer string) {
	s.open = kind
	s.closer = closer
}

func (s *state) close() { s.begin(Space, "") }

func lineLength(text string) int {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return end
	}
	return len(text)
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isBracket(c byte) bool { return c == '{' || c == '}' || c == '[' || c == ']' }

// lengthWhile returns how many bytes at the start of text pass a test.
func lengthWhile(text string, test func(byte) bool) int {
	for i := range len(text) {
		if !test(text[i]) {
			return i
		}
	}
	return len(text)
}

// startsWithColon reports whether a colon is next, after any blanks.
func startsWithColon(text string) bool {
	return strings.HasPrefix(text[lengthWhile(text, isBlank):], ":")
}
