package wish

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"a2adesk/core/serve/demo/trip/place"
)

var (
	wordPattern = newPattern(`[\p{L}\p{N}]+`)
	// nameGap is what may stand between the words of one name.
	nameGap = newPattern(`^(?:[ '-]|\. ?)$`)
	areaGap = newPattern(`^(?:,? ?\(?|, in |,? (?:in|na|no|nos|em) (?:the )?| ?[-/] ?)$`)

	beforePlace = ending(`to|in|into|from|at|for|near|visit|visiting|see|about|try|make it|leaving|` +
		`para|pra|pro|em|no|na|de|do|da|ao|a|ate|desde|visitar|conhecer|tal|(?:para|pra) [oa]`)
	// beforeSurePlace is what leaves no doubt that a place comes next, even one that is not known.
	beforeSurePlace = ending(`(?:trip|go|going|fly|flying|flights?|travel) (?:to|from)|(?:hotels?|weather|stay) in|` +
		`(?:viagem|viajar|ir|voos?|vamos) (?:para|pra)|(?:saindo|partindo) de|(?:hotel|tempo|clima) em`)
	beforePerson = ending(`with|com|com [oa]|named|called|name is|i'm|i am|sou|sou [oa]|nome e|chamo|mr|mrs|dr`)
	// afterAdjective shows that a word such as "nice" is not a town.
	afterAdjective = opening(`hotels?|rooms?|places?|cars?|weather|trip|weekend|the|a|an|my|our|it|and \w+ly`)
	sentenceStart  = newPattern(`(?:^|[.;!?] ?)$`)
)

// mention is the name of a place in a text.
type mention struct {
	span
	place.Match
}

// takeLongNames takes the names of several words. They go first, since Rio de Janeiro has a month in it.
func takeLongNames(t *text) (mentions []mention) {
	words := t.find(wordPattern)

	for i := 0; i < len(words); i++ {
		for length := min(place.MaxNameWords, len(words)-i); length > 1; length-- {
			s := span{start: words[i].start, end: words[i+length-1].end}
			if !t.isOneName(words[i : i+length]) {
				continue
			}

			found := place.Find(t.folded[s.start:s.end])
			if found.IsFamous() || (found.IsKnown() && !isFiller(words[i+length-1].groups[0])) {
				mentions = append(mentions, t.takeName(mention{span: s, Match: found}))
				words = t.find(wordPattern)
				i--
				break
			}
		}
	}

	return mentions
}

func (t *text) isOneName(words []match) bool {
	for i := 1; i < len(words); i++ {
		if !nameGap().MatchString(t.rest[words[i-1].end:words[i].start]) {
			return false
		}
	}
	return true
}

// takeName takes a name, with the country or state after it, as in "Porto, Portugal".
func (t *text) takeName(m mention) mention {
	name := t.folded[m.start:m.end]
	words := slices.DeleteFunc(t.find(wordPattern), func(word match) bool { return word.start < m.end })

	for length := min(place.MaxNameWords, len(words)); length > 0; length-- {
		area := span{start: words[0].start, end: words[length-1].end}
		if !areaGap().MatchString(t.rest[m.end:area.start]) || !t.isOneName(words[:length]) {
			continue
		}

		areas := place.Areas(t.asTyped(area))
		isWord := length == 1 && isFiller(words[0].groups[0]) && !t.isCapitalized(area)
		if len(areas) == 0 || isWord {
			continue
		}

		// In "Lisbon - São Paulo", the second is the city and not its state.
		found := place.FindIn(name, areas)
		if next := place.Find(t.asTyped(area)); found.IsKnown() || next.IsArea {
			m = mention{span: span{start: m.start, end: area.end}, Match: found}
		}
		break
	}

	t.take(m.span)
	return m
}

// isCapitalized reports whether a span starts with a capital that tells of a name, as none does in a shouted text.
func (t *text) isCapitalized(s span) bool {
	first, _ := utf8.DecodeRuneInString(t.asTyped(s))
	return unicode.IsUpper(first) && t.original != strings.ToUpper(t.original)
}

// takeShortNames takes the names of one word, and the names that are not known.
func (r *Reading) takeShortNames(t *text, long []mention) (mentions []mention) {
	for _, word := range t.find(wordPattern) {
		if t.rest[word.start] == taken {
			continue
		}

		m := mention{span: word.span, Match: place.Find(t.asTyped(word.span))}
		isAlone := r.open != nil && r.open.Topic <= Origin && len(long)+len(mentions) == 0
		if !t.isPlace(m, isAlone || len(t.find(wordPattern)) == 1) {
			continue
		}

		if whole := t.wholeName(m.span); whole != m.span {
			m = mention{span: whole}
		}
		mentions = append(mentions, t.takeName(m))
	}

	return mentions
}

// isPlace reports whether a word is meant as a place. isAlone is set if little else could be meant.
func (t *text) isPlace(m mention, isAlone bool) bool {
	word := t.folded[m.start:m.end]
	isCapitalized := t.isCapitalized(m.span)
	isName := isCapitalized && !sentenceStart().MatchString(t.before(m.span))
	isIntroduced := t.follows(m.span, beforePlace)

	switch {
	case !unicode.IsLetter(rune(word[0])) || t.follows(m.span, beforePerson):
		return false
	case !m.IsKnown():
		return t.isUnknownPlace(m, isName, isAlone && isCapitalized)
	case place.IsOrdinaryWord(word) && m.IsFamous():
		return t.isFamousWordAPlace(m, isAlone)
	case isFiller(word):
		return isName && isIntroduced
	case m.IsFamous():
		return true
	case place.IsOrdinaryWord(word):
		return isCapitalized && (isIntroduced || isAlone)
	default:
		return isIntroduced || isAlone || (isCapitalized && len(word) > 3)
	}
}

// isUnknownPlace reports whether a word that is no town's name is still meant as one.
func (t *text) isUnknownPlace(m mention, isName, isAlone bool) bool {
	word := t.folded[m.start:m.end]
	isIntroduced := t.follows(m.span, beforePlace)

	switch {
	case isFiller(word):
		return false
	case t.follows(m.span, beforeSurePlace), isIntroduced && isName:
		return true
	default:
		return (isIntroduced || isAlone) && place.Suggest(word) != nil
	}
}

// isFamousWordAPlace tells Nice from "a nice hotel".
func (t *text) isFamousWordAPlace(m mention, isAlone bool) bool {
	word := t.folded[m.start:m.end]
	isCapitalized := t.isCapitalized(m.span)
	isIntroduced := t.follows(m.span, beforePlace) && !t.follows(m.span, article)

	switch {
	case isCapitalized && isIntroduced:
		return true
	case t.precedes(m.span, afterAdjective) || word == "praia":
		return false
	case isFiller(word): // "Nice!" is praise.
		return isIntroduced || (isCapitalized && t.precedes(m.span, afterDestination))
	default:
		return isCapitalized || isIntroduced || isAlone || m.start == 0
	}
}

var (
	article          = ending(`an?`)
	afterDestination = opening(`for|from|in|next|this|on|,? ?\d+|, france`)
	nextNameWord     = newPattern(`^(?:[ -]| (?:d[aeo]s?|del) )(\p{L}+)`)
)

// wholeName adds the capitalised words that follow a name, so that Porto Feliz is not taken for Porto.
func (t *text) wholeName(s span) span {
	for t.isCapitalized(s) {
		at := nextNameWord().FindStringSubmatchIndex(t.rest[s.end:])
		if at == nil {
			break
		}

		next := span{start: s.end + at[2], end: s.end + at[3]}
		typed := t.asTyped(next)
		isOtherName := place.Find(typed).IsFamous() || len(place.Areas(typed)) > 0
		if !t.isCapitalized(next) || isOtherName || isFiller(t.folded[next.start:next.end]) {
			break
		}
		s.end = next.end
	}

	return s
}
