package wish

import (
	_ "embed" // For the lists of words.
	"slices"
	"strings"
	"sync"

	"a2adesk/core/serve/demo/trip"
)

// maxLeftovers is how many things an answer lists as left out, or as not understood.
const maxLeftovers = 5

// Each list has the words that ask for nothing by themselves. After a blank line come those that a reader takes, and
// that only tell the language.
var (
	//go:embed english.txt
	englishWords string
	//go:embed portuguese.txt
	portugueseWords string
)

type usage struct {
	isFiller     bool
	isEnglish    bool
	isPortuguese bool
}

var vocabulary = sync.OnceValue(func() map[string]usage {
	words := map[string]usage{}
	for language, list := range []string{trip.English: englishWords, trip.Portuguese: portugueseWords} {
		for section, lines := range strings.Split(list, "\n\n") {
			for word := range strings.FieldsSeq(lines) {
				u := words[word]
				u.isFiller = u.isFiller || section == 0
				u.isEnglish = u.isEnglish || trip.Language(language) == trip.English
				u.isPortuguese = u.isPortuguese || trip.Language(language) == trip.Portuguese
				words[word] = u
			}
		}
	}
	return words
})

func isFiller(word string) bool {
	return vocabulary()[word].isFiller
}

// languageOf returns the language that has more of a text's words, or else the one so far.
func languageOf(t *text, soFar trip.Language) trip.Language {
	lead := 0
	for _, word := range t.find(wordPattern) {
		u := vocabulary()[word.groups[0]]
		if u.isEnglish {
			lead--
		}
		if u.isPortuguese {
			lead++
		}
	}

	switch {
	case lead > 0:
		return trip.Portuguese
	case lead < 0:
		return trip.English
	default:
		return soFar
	}
}

// extra is what travellers ask for, and no specialist arranges.
var extra = phrase(`restaurants?|dinners?|lunch|(?:places?|where|somewhere) to eat|table(?: for \w+)?|visas?|` +
	`passports?|insurance|trains?|bus|buses|ferry|cruise|taxis?|uber|(?:airport )?transfers?|shuttle|museums?|` +
	`(?:guided|walking|city|wine|boat|food) tours?|a tour|guide|sightseeing|things to do|what to (?:do|see)|` +
	`attractions|activities|concerts?|theatre|theater|spa|airbnb|apartment|vaccin\w+|sim card|luggage|baggage|bags?|` +
	`(?:window|aisle) seats?|pets?|dog|cat|wheelchair|bikes?|(?:morning|evening|night|afternoon|earlier|later) flights?|` +
	`restaurantes?|jantar|almoco|onde comer|mesa para \w+|vistos?|passaporte|seguro(?: de)?(?:[ -]viagem)?|trem|comboio|` +
	`onibus|cruzeiro|traslado|museus?|passeios?|guia|ingressos?|o que fazer|atracoes|teatro|apartamento|vacinas?|` +
	`bagage[mn]s?|malas?|cachorro|gato|cadeira de rodas|bicicletas?|voo (?:de manha|a noite|mais cedo|mais tarde)`)

var (
	beforeMeal   = newPattern(`pequeno[ -]$`)
	countedThing = newPattern(`^` + numberExpr + ` [a-z]+s\b`)
)

func (r *Reading) readExtras(t *text) {
	for _, m := range t.find(extra) {
		if !t.follows(m.span, beforeMeal) {
			t.take(m.span)
			r.extras = appendLeftover(r.extras, t.quote(m.span))
		}
	}
}

// readUnread notes each run of words that no reader took.
func (r *Reading) readUnread(t *text) {
	t.takeAll(wholeTrip)

	var runs []span
	for _, word := range t.find(wordPattern) {
		last := len(runs) - 1
		switch {
		case isFiller(word.groups[0]):
		case last >= 0 && word.start-runs[last].end == 1:
			runs[last].end = word.end
		default:
			runs = append(runs, word.span)
		}
	}

	for _, run := range runs {
		// A number of something unknown may well be the party, on which every price depends.
		if countedThing().MatchString(t.folded[run.start:run.end]) && !r.Said[Travellers] && r.Travellers == 0 {
			r.askHowMany(r.Language.Sayf("I did not understand %s. ", "Não entendi %s. ", t.quote(run)))
			continue
		}

		r.unread = appendLeftover(r.unread, t.quote(run))
	}
}

func appendLeftover(leftovers []string, quoted string) []string {
	if len(leftovers) >= maxLeftovers || slices.Contains(leftovers, quoted) {
		return leftovers
	}
	return append(leftovers, quoted)
}
