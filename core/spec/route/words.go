package route

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/russian"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Fold removes a text's case and accents, so that texts which differ only in those compare equal.
func Fold(text string) string {
	return removeAccents(strings.ToLower(strings.ToUpper(text)))
}

var removeMarks = runes.Remove(runes.In(unicode.Mn))

// removeAccents takes the accents off a text, and expands ligatures and similar characters.
func removeAccents(text string) string {
	if isASCII(text) {
		return text
	}

	folded, _, _ := transform.String(transform.Chain(norm.NFKD, removeMarks, norm.NFC), text)
	return strings.ReplaceAll(folded, "ß", "ss")
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isUnspaced reports whether a letter's script puts no spaces between words or, like Korean, before particles.
func isUnspaced(r rune) bool {
	const firstThai = 0xe00 // The other scripts come later.
	if r < firstThai {
		return false
	}
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}

func isASCIIUpper(r rune) bool { return r >= 'A' && r <= 'Z' }
func isASCIILower(r rune) bool { return r >= 'a' && r <= 'z' }

func isWordRune(r rune) bool {
	if r >= utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsMark(r)
	}
	return isASCIILower(r) || isASCIIUpper(r) || (r >= '0' && r <= '9')
}

// isCapitalized reports whether a word starts with an ASCII capital, and is not all capitals.
func isCapitalized(word string) bool {
	return isASCIIUpper(rune(word[0])) && word != strings.ToUpper(word)
}

// visitWords visits the words of a text that has no accents, with the offset of each. It splits camelCase.
// In a script that has no spaces, it treats each pair of adjacent letters as a word.
func visitWords(text string, visit func(word string, offset int)) {
	const noWord = -1

	start := noWord
	var previous rune
	for i, r := range text {
		isInWord := isWordRune(r)
		if start != noWord {
			length := i - start
			startsCamelWord := isASCIIUpper(r) && isASCIILower(previous) && length > 2
			switch {
			case r == '-' && length == 1 && (previous == 'e' || previous == 'E'): // E-mail is one word.
			case isUnspaced(r) && isUnspaced(previous):
				visit(text[start:i+utf8.RuneLen(r)], start)
				start = noWord
			case !isInWord || startsCamelWord || isUnspaced(r) != isUnspaced(previous):
				visit(text[start:i], start)
				start = noWord
			}
		}

		if start == noWord && isInWord {
			start = i
		}
		previous = r
	}

	if start != noWord {
		visit(text[start:], start)
	}
}

// visitSubjects visits the words of a text that are neither stop words nor vague.
func visitSubjects(text string, visit func(stem, word string)) {
	visitWords(removeAccents(text), func(word string, _ int) {
		if stem := significantStem(word, false); stem != "" && !vagueStems[stem] {
			visit(stem, strings.ToLower(word))
		}
	})
}

// isVague reports whether a name has only stop words and vague words.
func isVague(name string) bool {
	hasSubject := false
	visitSubjects(name, func(string, string) { hasSubject = true })
	return !hasSubject
}

// stemOf stems a word in lower case. British and American spellings get the same stem.
func stemOf(word string) string {
	if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Cyrillic, first) {
		return russian.Stem(word, true)
	}
	return english.Stem(strings.ReplaceAll(word, "z", "s"), true)
}

// significantStem returns a word's stem, or "" for a stop word, a single letter or a number.
// Initials such as IT and US are not stop words, unless the whole text is in capitals.
func significantStem(word string, textIsAllCaps bool) string {
	lower := strings.Replace(strings.ToLower(word), "-", "", 1)
	isNumber := strings.Trim(lower, "0123456789") == ""
	if isNumber || utf8.RuneCountInString(lower) < 2 {
		return ""
	}

	isInitials := !textIsAllCaps && len(word) == 2 && word == strings.ToUpper(word)
	if !isInitials && isStopWord(lower) {
		return ""
	}
	return stemOf(lower)
}

func isStopWord(word string) bool {
	return stopWords[word] || english.IsStopWord(word) || russian.IsStopWord(word)
}

// isSameWord reports whether two stems belong to one word. It catches what the stemmer misses, such as
// summary and summarise, or biglietto and biglietti.
func isSameWord(a, b string) bool {
	if a == b {
		return true
	}
	if len(a) > len(b) {
		a, b = b, a
	}

	shared := 0
	for shared < len(a) && a[shared] == b[shared] {
		shared++
	}
	if shared < 5 {
		return false
	}

	endingA := a[shared:]
	endingB := b[shared:]
	if endingA != "" {
		return foreignEndings[endingA] && foreignEndings[endingB]
	}
	return (shared >= 6 && len(endingB) <= 2) || foreignEndings[endingB]
}
