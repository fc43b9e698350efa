package syntax

func scanJSON(text string, s *state) (int, Kind) {
	switch c := text[0]; {
	case c == '\n':
		s.close()
		return 1, Space
	case s.open != Space:
		return scanOpen(text, 0, true, s)
	case c == '"':
		return scanQuoted(text, true, s)
	case isBlank(c):
		return lengthWhile(text, isBlank), Space
	case isBracket(c):
		return 1, Bracket
	case c == ',' || c == ':':
		return 1, Punctuation
	}

	word := text[:lengthWhile(text, isInJSONWord)]
	switch {
	case word[0] == '-' || isDigit(word[0]):
		return len(word), Number
	case word == "true" || word == "false" || word == "null":
		return len(word), Keyword
	default:
		return len(word), Word
	}
}

// scanQuoted reads from an opening quote. The string is a key if a colon follows it.
func scanQuoted(text string, hasEscapes bool, s *state) (int, Kind) {
	closer := `"` // A part of the text would keep all of it in memory.
	if text[0] == '\'' {
		closer = "'"
	}

	s.begin(String, closer)
	length, kind := scanOpen(text, 1, hasEscapes, s)
	if s.open == Space && startsWithColon(text[length:]) {
		return length, Key
	}
	return length, kind
}

func isInJSONWord(c byte) bool {
	return !isBlank(c) && !isBracket(c) && c != '\n' && c != ',' && c != ':' && c != '"'
}
