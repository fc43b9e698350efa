package route

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// term is a word of the request that may say what it is about.
type term struct {
	stem, spelt string
	// proper is set for a name, such as a city's, which no card is expected to have.
	vague, proper bool
}

// clause is one wish within a request.
type clause struct {
	// terms index the request's. There are at most 64, so that a set of them is a number.
	terms []int
	// opener is the word that began it, such as "without".
	opener string
	// forbids is set for a wish that something be left undone.
	forbids bool
	// phrases are the sets of terms that follow an article, and so name one thing, as in "a blog post".
	phrases []uint64
}

type request struct {
	text    string
	terms   []term
	clauses []clause
	// byStart finds the terms that start with two letters, which spares stemming most words of a card.
	byStart map[[2]byte][]int
	known   map[string][]int
}

var (
	joiners  = setOf("and then plus also with but or after before without except excluding skip no y e et und oder puis luego ohne sans sem senza")
	refusers = setOf("without except excluding skip ohne sans sem senza")
	// prohibition has no subject, unlike "these shoes don't fit", and a verb that is more than a manner of speaking.
	prohibition = regexp.MustCompile(`(?i)^(?:(?:but|and|just|please) )*(?:don['’]?t|do not|never|no need (?:to|for)|i (?:don['’]?t|do not) (?:need|want)) (\w+)`)
	manners     = setOf("forget know understand have think remember hesitate see seem got received")
	// lightVerbs are nouns too. As verbs they say little: "book a flight" is not about books.
	lightVerbs = setOf("book order buy reserve schedule arrange organise organize place open file update turn")
	articles   = setOf("a an the me my us our some this that two three four")
)

// routedLength is how much of a request is read. The rest is taken for its content, such as a pasted document.
const routedLength = 4000

// startOf is the same for all forms and spellings of a word.
func startOf(word string) [2]byte {
	if word[0] >= utf8.RuneSelf {
		first, _ := utf8.DecodeRuneInString(word)
		first = unicode.ToLower(first)
		return [2]byte{byte(first>>8) | utf8.RuneSelf, byte(first)}
	}

	start := [2]byte{word[0] | 0x20, word[1] | 0x20}
	if word[1] == '-' && len(word) > 2 {
		start[1] = word[2] | 0x20
	}

	for i, c := range start {
		if c == 'z' {
			start[i] = 's'
		}
	}

	return start
}

func readRequest(text string) *request {
	r := &request{text: strings.TrimSpace(text), byStart: map[[2]byte][]int{}, known: map[string][]int{}, clauses: []clause{{}}}
	text = plain(text[:min(len(text), routedLength)])
	shouted := text == strings.ToUpper(text)
	end := 0
	verb := -1
	inPhrase := false
	eachWord(text, func(word string, at int) {
		lower := strings.ToLower(word)
		current := &r.clauses[len(r.clauses)-1]
		if verb >= 0 && articles[lower] {
			r.terms[verb].vague = true
		}

		verb = -1
		if end == 0 || joiners[lower] || len(current.terms) == 64 || strings.ContainsAny(text[min(end, at):at], ",;.!?\n&+，。、") {
			r.clauses = append(r.clauses, clause{opener: lower})
			current = &r.clauses[len(r.clauses)-1]
			inPhrase = false
			forbidden := prohibition.FindStringSubmatch(text[at:])
			current.forbids = forbidden != nil && !manners[strings.ToLower(forbidden[1])]
		}

		end = at + len(word)
		stem := termOf(word, shouted)
		if len(stem) < 2 || joiners[lower] || slices.ContainsFunc(current.terms, func(i int) bool { return r.terms[i].stem == stem }) {
			inPhrase = articles[lower]
			if inPhrase {
				current.phrases = append(current.phrases, 0)
			}
			return
		}

		if inPhrase {
			current.phrases[len(current.phrases)-1] |= 1 << len(current.terms)
		}

		index := len(r.terms)
		r.terms = append(r.terms, term{stem, lower, vague[stem], at > 0 && isProper(word)})
		if lightVerbs[lower] {
			verb = index
		}

		current.terms = append(current.terms, index)
		r.byStart[startOf(stem)] = append(r.byStart[startOf(stem)], index)
	})

	return r
}

// matches returns the terms that a word of a card is a form of.
func (r *request) matches(word string) []int {
	if len(word) < 2 {
		return nil
	}

	near := r.byStart[startOf(word)]
	if near == nil {
		return nil
	}

	found, known := r.known[word]
	if !known {
		stem := termOf(word, false)
		found = slices.DeleteFunc(slices.Clone(near), func(i int) bool { return !akin(r.terms[i].stem, stem) })
		r.known[word] = found
	}

	return found
}
