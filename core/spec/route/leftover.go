package route

import (
	"strings"
	"sync"

	"a2adesk/core/spec/card"
)

// Leftover is a part of a request that asks for something which no member's card mentions.
type Leftover struct {
	// Text is the part as it was typed.
	Text string
	// Words are those of it that no member has, folded.
	Words []string
	// Others has the indexes of the other cards that would fit it.
	Others []int
	// IsWhole is set if the request has no other part.
	IsWhole bool
}

// FindLeftovers returns the parts of a request that no member takes, each with those of some other agents that would.
//
// Cards do not list places, dates or amounts, so an unknown word alone proves nothing. A part is left over only
// if another agent declares that word, or if it is worded as a further thing to get, as in "with a rental car".
func FindLeftovers(text string, members []*card.Card, others func() []*card.Card) []Leftover {
	r := route(text, members)

	outside := sync.OnceValue(func() *router {
		return &router{request: r.request, hits: r.findHits(others())}
	})

	var leftovers []Leftover
	for i := range r.clauses {
		c := &r.clauses[i]
		unknown := r.unknownTerms(c)
		if unknown == 0 || c.isNegative() || c.isDismissal {
			continue
		}

		leftover := Leftover{Text: r.typed(i), IsWhole: len(r.clauses) == 1}
		wanted := r.wantedThings(c, unknown)
		for _, m := range outside().choose(*c) {
			if c.isTaken && !m.named.intersects(unknown) {
				continue // A tag of an agent outside the team is too little to doubt the member that took the clause.
			}
			if m.declared.intersects(unknown) {
				leftover.Others = append(leftover.Others, m.member)
				wanted |= m.declared & unknown
			}
		}
		if wanted == 0 {
			continue
		}

		for position, index := range c.terms {
			if wanted.has(position) {
				leftover.Words = append(leftover.Words, r.terms[index].word)
			}
		}
		if c.isTaken {
			leftover.Text = strings.Join(leftover.Words, " ")
		}
		leftovers = append(leftovers, leftover)
	}

	return leftovers
}

// unknownTerms returns the terms of a clause that could name a thing, and that no card has.
func (r *router) unknownTerms(c *clause) termSet {
	var unknown termSet
	for position, index := range c.terms {
		t := r.terms[index]
		isThing := !t.isVague && !t.isProperNoun && !fillers[t.word] && !circumstances[t.word]
		if isThing && len(r.hits[index]) == 0 && !strings.ContainsAny(t.word, "0123456789") {
			unknown |= 1 << position
		}
	}

	return unknown
}

// wantedThings returns the unknown terms of a clause that nobody took, if it is worded as asking for them.
func (r *router) wantedThings(c *clause, unknown termSet) termSet {
	if c.isTaken {
		return 0
	}

	isAddition := additions[c.firstWord]
	if isAddition || c.asksToGet {
		if things := c.indefinite & unknown; things != 0 {
			return things
		}
	}

	// A bare noun, as in "flights and insurance".
	isBare := isAddition && !c.hasValue && len(c.terms) <= 2 && c.wordCount == len(c.terms)+1
	if isBare && unknown.count() == len(c.terms) {
		return unknown
	}

	return 0
}

// typed returns a clause as it was typed, without the word that joins it to the one before.
func (r *request) typed(clauseIndex int) string {
	// Taking the accents off has moved the offsets, but not the spaces.
	words := strings.Fields(r.text[:min(len(r.text), maxRoutedBytes)])
	wordAt := func(offset int) int { return min(len(strings.Fields(r.folded[:offset]+"x"))-1, len(words)) }

	c := &r.clauses[clauseIndex]
	start := wordAt(c.start)
	end := min(wordAt(c.end-1)+1, len(words))
	if conjunctions[c.firstWord] && start+1 < end {
		start++
	}

	return strings.Trim(strings.Join(words[start:max(start, end)], " "), clauseSeparators+" ")
}

// Mentions reports whether a text has any of some words, in any form.
func Mentions(text string, words []string) bool {
	r := parseRequest(strings.Join(words, " "))

	found := false
	visitWords(removeAccents(text), func(word string, _ int) {
		found = found || len(r.matchingTerms(word)) > 0
	})

	return found
}
