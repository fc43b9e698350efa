package answer

// Agents send tokens and sentences of progress in the same kind of event, and few mark which is which. This file
// tells them apart by their wording: tokens fit together, and sentences of progress each start afresh.

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// minWordLength is the length from which a text without spaces is more likely a word than a piece of one.
	minWordLength = 5
	// minUnspacedPhrase is the length in characters of a phrase in a script that has no spaces.
	minUnspacedPhrase = 6
	// minDistinctLength is the length from which a text is unlikely to come twice in a row by chance.
	minDistinctLength = 8
)

// continuesFirstPiece reports whether a text carries on from one that so far stands alone.
func continuesFirstPiece(first, next string) bool {
	if endsInEllipsis(first) && lastRune(first) != ' ' && !startsWithSpace(next) {
		return false
	}
	if endsInSpace(first) || startsWithSpace(next) {
		return !IsProgress(first) || !startsAfresh(first, next)
	}

	start := firstRune(next)
	if strings.ContainsRune(",.;:!?)'’-，。、！？", start) && start != firstRune(first) {
		return true
	}

	if isPhrase(first) {
		return continuesPhrase(first, next)
	}

	return !isWordOfProgress(first, next)
}

// startsAfresh reports whether a text is a model's first token, which may have a space before it, rather than the
// rest of some words that only look like progress.
func startsAfresh(progress, next string) bool {
	word := strings.TrimSpace(next)
	if !unicode.IsUpper(firstRune(word)) {
		return false
	}

	return endsInEllipsis(progress) || (!endsSentence(progress) && !isPhrase(word))
}

// continuesPhrase reports whether a text carries on from some words, with no space between them.
func continuesPhrase(phrase, next string) bool {
	last := lastRune(phrase)
	start := firstRune(next)

	switch {
	case strings.ContainsRune("$([/，、", last):
		return true
	case isUnspaced(last):
		return !IsProgress(phrase) && !IsProgress(next)
	default:
		isMidWord := unicode.IsLetter(last) && unicode.IsLower(start) && !IsProgress(phrase)
		isMidNumber := unicode.IsDigit(last) && unicode.IsDigit(start)
		return (isMidWord || isMidNumber) && unicode.IsUpper(firstRune(phrase))
	}
}

// isMidSentence reports whether nothing shows that a sentence ends between two texts.
func isMidSentence(text, next string) bool {
	return !endsSentence(text) && unicode.IsLower(firstRune(next))
}

// isWordOfProgress reports whether a single word, such as "Thinking" or "10%", stands apart from the next text.
func isWordOfProgress(word, next string) bool {
	length := utf8.RuneCountInString(word)
	start := firstRune(word)

	switch {
	case unicode.IsDigit(start):
		return strings.ContainsAny(word, "%/") || isPhrase(next) && isCapitalised(next)
	case !unicode.IsLetter(start):
		return word == next && length > 2
	case endsSentence(word) || (word == next && length > 2):
		return true
	case length >= len("Started") && (strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed")):
		return true
	case length < minWordLength:
		return isPhrase(next) && isCapitalised(next)
	case unicode.IsUpper(start):
		return unicode.IsUpper(firstRune(next))
	default:
		return unicode.IsLetter(firstRune(next)) && !isUnspaced(start)
	}
}

// continuesTokens reports whether a text carries on from tokens. WordByWord is set if none of those was a phrase.
func continuesTokens(tokens, next string, wordByWord bool) bool {
	if startsWithSpace(next) {
		return true
	}
	if !unicode.IsUpper(firstRune(next)) {
		isOutOfStep := wordByWord && isPhrase(next) && (strings.Contains(next, " ") || IsProgress(next))
		return !isOutOfStep || endsInSpace(tokens) || !endsSentence(tokens)
	}
	if IsProgress(next) && (wordByWord || endsInEllipsis(next)) {
		return false
	}
	if endsInSpace(tokens) {
		return true
	}

	// Prose has a space before a new sentence. Code has none after a dot.
	last := lastRune(tokens)
	endsWord := unicode.IsLower(last) || unicode.IsDigit(last)
	startsSentence := isPhrase(next) || (endsSentence(tokens) && isCapitalised(next))
	mayBeOver := endsWord || endsSentence(tokens)
	return !startsSentence || !mayBeOver || strings.Contains(tokens, "`")
}

// finishesTokens reports whether the message of a task's last status is the last of some tokens.
func finishesTokens(tokens, last string) bool {
	start := firstRune(last)
	if endsSentence(tokens) && unicode.IsLetter(start) && !isUnspaced(start) { // As in "done" or "OK".
		return false
	}

	if startsWithSpace(last) || !isCapitalised(last) {
		return !isPhrase(last) || !endsSentence(tokens)
	}

	return endsInSpace(tokens) && !endsSentence(tokens) && !isPhrase(last)
}

// restates reports whether a text says all of an earlier one again, as a closing copy does, or as each event of an
// agent that sends its text so far. IsWhole is set if the text is known not to be a token.
func restates(earlier, next string, pieces int, isWhole bool) bool {
	if len(next) < len(earlier) {
		earlier = strings.TrimSpace(earlier)
	}
	if earlier == "" || len(next) < len(earlier) {
		return false
	}

	isDistinct := len(earlier) >= minDistinctLength || isPhrase(strings.TrimSpace(earlier))
	if pieces > 1 && (isDistinct || isWhole) {
		trimmed := strings.TrimSpace(earlier)
		hasLostStart := !startsWithSpace(next) && strings.HasSuffix(strings.TrimSpace(next), trimmed)
		return strings.HasPrefix(next, earlier) || strings.HasPrefix(next, trimmed) || hasLostStart
	}

	rest, isPrefix := strings.CutPrefix(next, earlier)
	switch {
	case !isPrefix:
		return false
	case rest == "":
		return isWhole
	case unicode.IsDigit(lastRune(earlier)) && unicode.IsDigit(firstRune(rest)): // As in "step 1" and "step 10".
		return false
	default:
		isWord := unicode.IsUpper(firstRune(earlier)) || (unicode.IsLetter(firstRune(earlier)) && len(earlier) > 2)
		return isWord && !IsProgress(next)
	}
}

// isStatement reports whether a text is a full sentence that is not worded as progress.
func isStatement(text string) bool {
	return endsSentence(text) && isPhrase(strings.TrimSpace(text)) && !IsProgress(text)
}

// isPhrase reports whether a text is several words, with no space around it.
func isPhrase(text string) bool {
	if text == "" || startsWithSpace(text) || endsInSpace(text) {
		return false
	}
	if strings.Contains(text, " ") {
		return true
	}

	return isUnspaced(firstRune(text)) && utf8.RuneCountInString(text) >= minUnspacedPhrase
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// isCapitalised reports whether a text starts with a capital that is not part of an abbreviation.
func isCapitalised(text string) bool {
	first, size := utf8.DecodeRuneInString(text)
	second := firstRune(text[size:])
	return (unicode.IsUpper(first) || isUnspaced(first)) && (unicode.IsLower(second) || isUnspaced(second) || second == ' ')
}

func endsSentence(text string) bool {
	return strings.ContainsRune(".!?。！？", lastRune(strings.TrimRight(text, " \n")))
}

func endsInEllipsis(text string) bool {
	text = strings.TrimRight(text, " \n")
	return len(text) > len("...") && (strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…"))
}

func startsWithSpace(text string) bool { return unicode.IsSpace(firstRune(text)) }

func endsInSpace(text string) bool { return unicode.IsSpace(lastRune(text)) }

// firstRune and lastRune return zero for an empty text.
func firstRune(text string) rune {
	for _, r := range text {
		return r
	}
	return 0
}

func lastRune(text string) rune {
	if text == "" {
		return 0
	}

	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
