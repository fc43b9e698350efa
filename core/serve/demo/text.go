package demo

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// pattern is a regexp that is compiled on first use, so that commands which run no demo start sooner.
type pattern func() *regexp.Regexp

func newPattern(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// anyWordPattern matches any of some alternatives, separated by "|", as whole words in any case.
func anyWordPattern(alternatives string) pattern {
	return newPattern(`(?i)\b(?:` + alternatives + `)\b`)
}

var wordPattern = newPattern(`\p{L}[\p{L}\p{M}'’-]*`)

func splitWords(text string) []string {
	return wordPattern().FindAllString(text, -1)
}

var fillerWords = []string{
	"from", "to", "on", "for", "and", "until", "the", "in", "i",
	"yes", "no", "not", "ok", "please", "any", "anywhere", "what", "hello",
}

// isFiller reports whether a text has no words but filler words.
func isFiller(text string) bool {
	for _, word := range splitWords(text) {
		if !slices.Contains(fillerWords, strings.ToLower(word)) {
			return false
		}
	}
	return true
}

// normalize returns a text in lower case, without accents.
func normalize(text string) string {
	removeAccents := transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn)))
	unaccented, _, _ := transform.String(removeAccents, text)

	return strings.ToLower(unaccented)
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`, "&", `\&`)

// escapeMarkdown keeps the user's words from being read as Markdown.
func escapeMarkdown(text string) string {
	return markdownEscaper.Replace(text)
}
