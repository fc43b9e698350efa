package wish

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"a2adesk/core/base/human"
	"a2adesk/core/serve/demo/trip/place"
)

// taken stands in the place of each byte that has been read.
const taken = '#'

// pattern is compiled on first use, so that commands which read no request start sooner.
type pattern func() *regexp.Regexp

func newPattern(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// phrase matches whole words.
func phrase(expression string) pattern {
	return newPattern(`\b(?:` + expression + `)\b`)
}

// ending matches the words just before something.
func ending(expression string) pattern {
	return newPattern(`\b(?:` + expression + `)[ :]*$`)
}

// opening matches the words just after something.
func opening(expression string) pattern {
	return newPattern(`^ ?(?:` + expression + `)\b`)
}

// text is a message that is being read. Each reader takes the phrases that it understands, so what is left at the
// end was understood by none.
type text struct {
	original string
	// folded is in lower case, without accents, and with single spaces.
	folded string
	// offsets has the offset in original of each byte of folded, and of its end.
	offsets []int
	// rest is folded without what has been taken.
	rest string
}

var plainSigns = map[rune]string{
	'’': "'", '–': "-", '—': "-", '→': ">", 'º': "o", '°': "o", '\n': ";", '★': " star", taken: " ",
}

func newText(original string) *text {
	t := &text{original: original}

	var folded []byte
	for offset, r := range original {
		plain, isSign := plainSigns[r]
		if !isSign {
			plain = place.FoldRune(r)
		}
		if !isSign && unicode.IsSpace(r) {
			plain = " "
		}
		if plain == " " && (len(folded) == 0 || folded[len(folded)-1] == ' ') {
			continue
		}

		folded = append(folded, plain...)
		for range len(plain) {
			t.offsets = append(t.offsets, offset)
		}
	}

	t.offsets = append(t.offsets, len(original))
	t.folded = string(folded)
	t.rest = t.folded

	return t
}

// span is a stretch of the folded text.
type span struct {
	start, end int
}

// match is a span that a pattern found, with its groups from 1.
type match struct {
	span
	groups []string
}

// find returns the matches in what has not been taken.
func (t *text) find(p pattern) (matches []match) {
	for _, indexes := range p().FindAllStringSubmatchIndex(t.rest, -1) {
		m := match{span: span{start: indexes[0], end: indexes[1]}}
		for group := range slices.Chunk(indexes, 2) {
			m.groups = append(m.groups, t.rest[max(group[0], 0):max(group[1], 0)])
		}
		matches = append(matches, m)
	}
	return matches
}

// takeAll finds matches and takes them.
func (t *text) takeAll(p pattern) []match {
	matches := t.find(p)
	for _, m := range matches {
		t.take(m.span)
	}
	return matches
}

// takes reports whether there was any match to take.
func (t *text) takes(p pattern) bool {
	return len(t.takeAll(p)) > 0
}

func (t *text) take(s span) {
	t.rest = t.rest[:s.start] + strings.Repeat(string(taken), s.end-s.start) + t.rest[s.end:]
}

// takeAround takes a span, but for any match in it, which is left for another reader.
func (t *text) takeAround(s span, p pattern) {
	if at := p().FindStringIndex(t.rest[s.start:s.end]); at != nil {
		t.take(span{start: s.start, end: s.start + at[0]})
		s.start += at[1]
	}
	t.take(s)
}

// has looks in the whole text, taken or not.
func (t *text) has(p pattern) bool {
	return p().MatchString(t.folded)
}

// contextBytes is how far around a span its meaning is looked for.
const contextBytes = 60

func (t *text) before(s span) string {
	return t.folded[max(s.start-contextBytes, 0):s.start]
}

func (t *text) follows(s span, ending pattern) bool {
	return ending().MatchString(t.before(s))
}

func (t *text) precedes(s span, opening pattern) bool {
	return opening().MatchString(t.folded[s.end:])
}

// asTyped returns a span as the user wrote it.
func (t *text) asTyped(s span) string {
	return strings.TrimSpace(t.original[t.offsets[s.start]:t.offsets[s.end]])
}

// quote repeats the user's words in a sentence.
func (t *text) quote(s span) string {
	return quote(t.asTyped(s))
}

func quote(words string) string {
	return "“" + human.Line(words, 60) + "”"
}

var clauseBreak = newPattern(`[;!?]|[,.](?: |$)|\b(?:and|but|e|mas|then|with|com)\b`)

// clauseOf returns the clause that a span is in.
func (t *text) clauseOf(s span) span {
	clause := span{end: len(t.folded)}
	for _, at := range clauseBreak().FindAllStringIndex(t.folded, -1) {
		if at[1] <= s.start {
			clause.start = at[1]
		} else if at[0] >= s.end {
			clause.end = at[0]
			break
		}
	}
	return clause
}

// clauseHas reports whether the clause that a span is in has a match.
func (t *text) clauseHas(s span, p pattern) bool {
	clause := t.clauseOf(s)
	return p().MatchString(t.folded[clause.start:clause.end])
}

const (
	numberWords = `one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|twenty|` +
		`thirty|uma?|dois|duas|tres|quatro|cinco|seis|sete|oito|nove|dez|onze|doze|treze|quatorze|catorze|quinze|` +
		`vinte|trinta`
	// numberExpr is a group that holds a number, and countExpr one that may also hold words such as "a".
	numberExpr = `(\d{1,4}|` + numberWords + `)`
	countExpr  = `(\d{1,4}|` + numberWords + `|a couple(?: of)?|a few|alguns|algumas|another|an?|outr[oa])`
)

// numberNames has the words for each number, at its own index.
var numberNames = [...]string{
	1: "one um uma a an another outro outra", 2: "two dois duas couple", 3: "three tres few alguns algumas",
	4: "four quatro", 5: "five cinco", 6: "six seis", 7: "seven sete", 8: "eight oito", 9: "nine nove", 10: "ten dez",
	11: "eleven onze", 12: "twelve doze", 13: "thirteen treze", 14: "fourteen quatorze catorze",
	15: "fifteen quinze", 20: "twenty vinte", 30: "thirty trinta",
}

// numberOf reads what countExpr matched. It returns 0 for an empty group.
func numberOf(words string) int {
	if n, err := strconv.Atoi(words); err == nil {
		return n
	}

	word := strings.TrimSuffix(strings.TrimPrefix(words, "a "), " of")
	return max(indexOfName(numberNames[:], word), 0)
}

// indexOfName returns the index of the item that has a word among its own, or -1.
func indexOfName(names []string, word string) int {
	return slices.IndexFunc(names, func(item string) bool { return slices.Contains(strings.Fields(item), word) })
}
