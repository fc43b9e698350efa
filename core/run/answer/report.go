package answer

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxVerbLength     = 24
	maxProgressLength = 120
)

var (
	// progressOpenings and progressEndings mark a report that does not start with an English verb in -ing.
	progressOpenings = []string{
		"Let me check", "Let me look", "One moment", "Just a moment", "Please wait", "正在", "กำลัง",
	}
	progressEndings = []string{"中", "しています", "しています。"}

	// notVerbs are common first words that end in -ing.
	notVerbs = []string{
		"Anything", "Beijing", "During", "Evening", "Everything", "Morning", "Nothing", "Something", "Spring",
	}
	// finiteVerbs show that the word before them is a subject, as in "Parking is free".
	finiteVerbs = []string{"is", "was", "has", "will", "costs", "starts", "begins", "ends", "opens", "takes"}
)

// IsProgress reports whether a text is worded as a report of work under way, such as "Looking up the weather".
func IsProgress(text string) bool {
	if endsInEllipsis(text) {
		return true
	}
	if len(text) > maxProgressLength || endsInSpace(text) {
		return false
	}

	text = withoutEmoji(text)
	opens := func(opening string) bool { return strings.HasPrefix(text, opening) }
	ends := func(ending string) bool { return strings.HasSuffix(text, ending) }
	isStockPhrase := slices.ContainsFunc(progressOpenings, opens) || slices.ContainsFunc(progressEndings, ends)

	return isStockPhrase || startsWithGerund(text)
}

// isLog reports whether a text is lines of progress, which fit together as tokens do.
func isLog(text string) bool {
	for line := range strings.Lines(text) {
		report, isWhole := strings.CutSuffix(line, "\n")
		if !isWhole || !IsProgress(report) {
			return false
		}
	}

	return true
}

func startsWithGerund(text string) bool {
	verb, rest, hasMore := strings.Cut(text, " ")
	if !hasMore || len(verb) <= len("Bring") || len(verb) >= maxVerbLength || !strings.HasSuffix(verb, "ing") {
		return false
	}

	second, _, _ := strings.Cut(rest, " ")
	return isCapitalised(verb) && !slices.Contains(notVerbs, verb) && !slices.Contains(finiteVerbs, second)
}

// withoutEmoji removes a picture from the start of a text, as in "🔍 Searching".
func withoutEmoji(text string) string {
	if !unicode.Is(unicode.So, firstRune(text)) {
		return text
	}

	return strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
