package route

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxRoutedBytes is how much of a request is read. The rest is taken to be content, such as a pasted document.
	maxRoutedBytes = 4000
	// maxClauseTerms is the capacity of a termSet.
	maxClauseTerms = 64
	// clauseSeparators is the punctuation that ends a clause.
	clauseSeparators = ",;.!?\n&+，。、"
)

// term is a word of the request that may say what the request is about.
type term struct {
	stem string
	// word is the word as it was typed, in lower case.
	word    string
	isVague bool
	// isProperNoun is set for a name, such as a city's, which no card is expected to have.
	isProperNoun bool
}

// termSet is a set of one clause's terms. Bit i stands for clause.terms[i].
type termSet uint64

func (s termSet) has(position int) bool         { return s&(1<<position) != 0 }
func (s termSet) intersects(other termSet) bool { return s&other != 0 }
func (s termSet) isSubsetOf(other termSet) bool { return s&^other == 0 }
func (s termSet) minus(other termSet) termSet   { return s &^ other }
func (s termSet) count() int                    { return bits.OnesCount64(uint64(s)) }

// clause is one thing that a request asks for.
type clause struct {
	// terms are indexes into request.terms.
	terms []int
	// firstWord is the word that began it, such as "without".
	firstWord string
	// isProhibition is set if it asks for something not to be done.
	isProhibition bool
	// nounPhrases are the sets of terms that follow an article, and so name one thing, as in "a blog post".
	nounPhrases []termSet
	// indefinite has the terms of the noun phrases that bring in something new, as in "a car".
	indefinite termSet
	// start and end are its offsets in the folded text.
	start     int
	end       int
	wordCount int
	// hasValue is set if it has a number or a date.
	hasValue bool
	// asksToGet is set if it has one of the gettingVerbs, and isDismissal if it opens with one of the dismissals.
	asksToGet   bool
	isDismissal bool
	// isQualified is set if the next clause narrows it.
	isQualified bool
	// isTaken is set once it has picked a member.
	isTaken bool
}

// isNegative reports whether the clause may name something unwanted.
func (c *clause) isNegative() bool {
	return c.isProhibition || exclusions[c.firstWord] || c.firstWord == "no"
}

type request struct {
	text string
	// folded is as much of the text as is read, without its accents.
	folded string
	// isPortuguese is set if the text is in Portuguese, where "no" means "in the".
	isPortuguese bool
	terms        []term
	clauses      []clause
	// termsByPrefix indexes the terms by their first two letters, so that most words of a card need no stemming.
	termsByPrefix map[prefixKey][]int
	// termsByWord caches the results of matchingTerms.
	termsByWord map[string][]int
}

// prefixKey stands for the start of a word. It is the same for all forms and spellings of the word.
type prefixKey [2]byte

// asciiLowerBit turns an ASCII letter into lower case.
const asciiLowerBit = 0x20

func prefixKeyOf(word string) prefixKey {
	if word[0] >= utf8.RuneSelf {
		first, _ := utf8.DecodeRuneInString(word)
		first = unicode.ToLower(first)
		return prefixKey{byte(first>>8) | utf8.RuneSelf, byte(first)}
	}

	key := prefixKey{word[0] | asciiLowerBit, word[1] | asciiLowerBit}
	if word[1] == '-' && len(word) > 2 { // As in e-mail.
		key[1] = word[2] | asciiLowerBit
	}

	for i, c := range key {
		if c == 'z' { // stemOf does the same.
			key[i] = 's'
		}
	}
	return key
}

// matchingTerms returns the indexes of the terms that a word of a card is a form of.
func (r *request) matchingTerms(word string) []int {
	if len(word) < 2 {
		return nil
	}

	samePrefix := r.termsByPrefix[prefixKeyOf(word)]
	if samePrefix == nil {
		return nil
	}
	if cached, ok := r.termsByWord[word]; ok {
		return cached
	}

	stem := significantStem(word, false)
	var matching []int
	for _, index := range samePrefix {
		t := &r.terms[index]
		isInflected := r.isPortuguese && stem != "" && portugueseStem(t.word) == portugueseStem(strings.ToLower(word))
		if isInflected || isSameWord(t.stem, stem) {
			matching = append(matching, index)
		}
	}

	r.termsByWord[word] = matching
	return matching
}

// requestParser splits a request into clauses and terms, one word at a time.
type requestParser struct {
	request   *request
	text      string
	isAllCaps bool
	// previousEnd is the offset at which the previous word ended.
	previousEnd int
	// afterLightVerb is set if the previous word was a light verb. That word is then the last term.
	afterLightVerb bool
	inNounPhrase   bool
	isIndefinite   bool
}

func parseRequest(text string) *request {
	r := &request{
		text:          strings.TrimSpace(text),
		clauses:       []clause{{}},
		termsByPrefix: map[prefixKey][]int{},
		termsByWord:   map[string][]int{},
	}

	text = r.text[:min(len(r.text), maxRoutedBytes)]
	r.isPortuguese = isPortuguese(text)

	text = removeAccents(text)
	r.folded = text

	p := requestParser{request: r, text: text, isAllCaps: text == strings.ToUpper(text)}
	visitWords(text, p.addWord)

	r.clauses = r.clauses[1:] // The first word has begun a clause of its own.
	for i := 1; i < len(r.clauses); i++ {
		c := &r.clauses[i]
		isJoined := !strings.ContainsAny(text[r.clauses[i-1].end:max(c.start, r.clauses[i-1].end)], clauseSeparators)
		r.clauses[i-1].isQualified = isJoined && qualifiers[c.firstWord] && (len(c.terms) > 0 || c.hasValue)
	}

	return r
}

func (p *requestParser) currentClause() *clause {
	return &p.request.clauses[len(p.request.clauses)-1]
}

func (p *requestParser) addWord(word string, offset int) {
	r := p.request
	lower := strings.ToLower(word)
	if lower == "no" && r.isPortuguese {
		lower = "na"
	}

	if p.afterLightVerb && articles[lower] { // An article shows that it was used as a verb.
		r.terms[len(r.terms)-1].isVague = true
	}
	p.afterLightVerb = false

	if p.startsClause(lower, offset) {
		r.clauses = append(r.clauses, clause{
			firstWord:     lower,
			isProhibition: startsProhibition(p.text[offset:]),
			start:         offset,
		})
		p.inNounPhrase = false
	}
	p.previousEnd = offset + len(word)

	current := p.currentClause()
	current.end = p.previousEnd
	current.wordCount++
	current.hasValue = current.hasValue || valueWords[lower] || strings.ContainsAny(lower, "0123456789")
	current.asksToGet = current.asksToGet || gettingVerbs[lower]

	hasSubject := slices.ContainsFunc(current.terms, func(i int) bool { return !fillers[r.terms[i].word] })
	current.isDismissal = current.isDismissal || (dismissals[lower] && !hasSubject && !isDenied(p.text[:offset]))

	stem := significantStem(word, p.isAllCaps)
	isRepeated := slices.ContainsFunc(current.terms, func(i int) bool { return r.terms[i].stem == stem })
	if len(stem) < 2 || conjunctions[lower] || isRepeated {
		p.inNounPhrase = articles[lower]
		p.isIndefinite = indefiniteArticles[lower]
		if p.inNounPhrase {
			current.nounPhrases = append(current.nounPhrases, 0)
		}
		return
	}

	p.addTerm(term{
		stem:         stem,
		word:         lower,
		isVague:      vagueStems[stem],
		isProperNoun: offset > 0 && isCapitalized(word),
	})
	p.afterLightVerb = lightVerbs[lower]
}

func (p *requestParser) startsClause(word string, offset int) bool {
	if p.previousEnd == 0 || conjunctions[word] || len(p.currentClause().terms) == maxClauseTerms {
		return true
	}

	// Words overlap in scripts that have no spaces.
	return p.previousEnd < offset && strings.ContainsAny(p.text[p.previousEnd:offset], clauseSeparators)
}

func (p *requestParser) addTerm(t term) {
	r := p.request
	current := p.currentClause()
	if p.inNounPhrase {
		current.nounPhrases[len(current.nounPhrases)-1] |= 1 << len(current.terms)
		if p.isIndefinite {
			current.indefinite |= 1 << len(current.terms)
		}
	}

	index := len(r.terms)
	r.terms = append(r.terms, t)
	current.terms = append(current.terms, index)

	key := prefixKeyOf(t.stem)
	r.termsByPrefix[key] = append(r.termsByPrefix[key], index)
}

func startsProhibition(text string) bool {
	match := prohibition.FindStringSubmatch(text)
	return match != nil && !idiomVerbs[strings.ToLower(match[1])]
}

// isDenied reports whether the text before a verb ends in a negation, as in "don't forget".
func isDenied(before string) bool {
	return denial.MatchString(before[max(len(before)-len("never "), 0):])
}
