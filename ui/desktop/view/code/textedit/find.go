package textedit

import (
	"unicode/utf8"

	"github.com/charlievieth/strcase"
)

// Find returns each place where a text holds a query, in any case. The places do not overlap.
func Find(text, query string) []Range {
	if query == "" {
		return nil
	}

	var matches []Range
	length := utf8.RuneCountInString(query)
	for from := 0; from < len(text); {
		index := strcase.Index(text[from:], query)
		if index < 0 {
			break
		}

		// The same letter may take more bytes in another case.
		match := Range{Start: from + index, End: from + index}
		for range length {
			_, size := utf8.DecodeRuneInString(text[match.End:])
			match.End += size
		}

		matches = append(matches, match)
		from = match.End
	}

	return matches
}
