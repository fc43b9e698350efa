package demo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
)

// maxQueryBytes is the longest message that Concierge reads.
const maxQueryBytes = 500

// The choices among hotels, besides the ordinals.
const (
	cheapestChoice = "cheapest"
	nearestChoice  = "nearest"
)

var (
	ordinals = []string{"first", "second", "third", "fourth", "fifth"}

	untilPattern     = anyWordPattern("until|through")
	bookingIDPattern = newPattern(`^b-\d{1,9}$`)
	// queryWordPattern matches a word, a number or a symbol. It skips only spaces and a sentence's punctuation.
	queryWordPattern = newPattern(`[\p{L}\p{M}\p{N}]+(?:['-][\p{L}\p{M}\p{N}]+)*|'s\b|[^\s.,;:!?"'()]`)
	// misleadingDatePattern matches what would be misread: a distance in time, no time at all, or a day of the month
	// that looks like a place on a list.
	misleadingDatePattern = newPattern(`(?i)\bin \w+ (?:night|day|week)s?\b|\b(?:night|day|week)s? from now\b|` +
		`\b0+[ -](?:night|day|week)s?\b|\b(?:on|for|from) the (?:` + strings.Join(ordinals, "|") + `)\b`)
)

// query is what Concierge has read in a message. A detail that was not given is zero.
type query struct {
	intent intent
	// problem says why the message cannot be acted on.
	problem string
	// words are in lower case, with a placeholder for each detail.
	words []string

	city  string
	start time.Time
	// end is the last day of a forecast, or the day of departure. It is zero if there is a length.
	end    time.Time
	length int

	hotel     string
	choice    string
	amenities []string
	bookingID string
	unit      string
	asJSON    bool
}

// readQuery reads a message. The result has either an intent or a problem.
func readQuery(text string, now time.Time) query {
	if len(text) > maxQueryBytes {
		return query{problem: fmt.Sprintf("That is too long for me. I read up to %d bytes.", maxQueryBytes)}
	}

	var q query
	text = strings.Join(strings.Fields(text), " ")
	rest := q.readDates(strings.ReplaceAll(text, "’", "'"), now)
	q.readWords(queryWordPattern().FindAllString(rest, -1))
	if q.problem != "" {
		return q
	}

	q.intent = findIntent(q.words)
	if q.intent != noIntent {
		return q
	}

	q.problem = "I did not understand that."
	if unknown := unknownWords(q.words); len(unknown) > 0 {
		q.problem = "I did not understand " + quote(strings.Join(unknown, " ")) + "."
	}

	return q
}

// quote repeats the user's words in Markdown.
func quote(text string) string {
	return "“" + escapeMarkdown(human.Line(text, 80)) + "”"
}

// readDates returns the text without its dates.
func (q *query) readDates(text string, now time.Time) (rest string) {
	found := findDates(text, now)
	unclear := cmp.Or(found.unclear, misleadingDatePattern().FindString(text))

	lengths := len(lengthPattern().FindAllString(text, -1))
	hasLoneEnd := len(found.days) < 2 && untilPattern().MatchString(found.rest)
	isOverspecified := len(found.days)+lengths > 2 || lengths > 1

	switch {
	case unclear != "":
		q.problem = "I cannot tell which day " + quote(unclear) + " is. Write it like “12 March” or “tomorrow”."
	case hasLoneEnd || isOverspecified:
		q.problem = "I cannot tell which days you mean. Give the first day, and then the last or how many."
	case len(found.days) > 0 && found.days[0].Before(startOfDay(now)):
		q.problem = "That day has passed, and I only look ahead."
	case len(found.days) == 2 && found.days[1].Before(found.days[0]):
		q.problem = "As I read those dates, the last day comes before the first."
	}

	q.length = found.length
	if len(found.days) > 0 {
		q.start = found.days[0]
	}
	if len(found.days) > 1 {
		q.end = found.days[1]
	}
	if len(found.days)+lengths > 0 {
		q.words = append(q.words, datesWord)
	}

	return found.rest
}

func (q *query) readWords(words []string) {
	for i, word := range words {
		if largeCity(strings.TrimSuffix(word, "'s")) != nil {
			words[i] = strings.TrimSuffix(word, "'s")
		}
	}

	for len(words) > 0 {
		length := q.readName(words)
		if length == 0 {
			length = 1
			q.readWord(strings.ToLower(words[0]))
		}

		words = words[length:]
	}
}

// largeCity returns the well-known city that has a name, or nil. Concierge takes none that could be anything else.
func largeCity(name string) *place.Place {
	found := place.Find(name)
	isPlainName := !found.IsArea && !place.IsOrdinaryWord(name) && len(name) > 3 && place.Key(name) == place.Fold(name)
	if !isPlainName || !found.IsFamous() || found.Place == nil || place.Find(found.Place.Name).Place == nil {
		return nil
	}
	return found.Place
}

// readName reads the city or hotel that the words start with, and returns how many words it takes.
func (q *query) readName(words []string) (length int) {
	for length := min(place.MaxNameWords, len(words)); length > 0; length-- {
		if city := largeCity(strings.Join(words[:length], " ")); city != nil {
			q.setDetail(&q.city, city.Name, cityWord)
			return length
		}
	}

	for _, chain := range offer.StandardHotels {
		name := strings.Fields(strings.TrimPrefix(chain.Name, "The "))
		if len(words) >= len(name) && slices.EqualFunc(words[:len(name)], name, strings.EqualFold) {
			q.setDetail(&q.hotel, chain.Name, hotelWord)
			return len(name)
		}
	}

	return 0
}

func (q *query) readWord(word string) {
	isAmenity := slices.ContainsFunc(offer.StandardHotels, func(h offer.Hotel) bool { return h.Has([]string{word}) })

	switch {
	case word == "'s": // It is left over from "tomorrow's".
	case word == "json":
		q.asJSON = true
		q.words = append(q.words, jsonWord)
	case word == "celsius" || word == "fahrenheit":
		q.setDetail(&q.unit, word, unitWord)
	case word == "closest":
		q.setDetail(&q.choice, nearestChoice, choiceWord)
	case word == cheapestChoice || word == nearestChoice || slices.Contains(ordinals, word):
		q.setDetail(&q.choice, word, choiceWord)
	case bookingIDPattern().MatchString(word):
		q.setDetail(&q.bookingID, strings.ToUpper(word), bookingWord)
	case isAmenity:
		q.amenities = append(q.amenities, word)
		q.words = append(q.words, amenityWord)
	default:
		q.words = append(q.words, word)
	}
}

// setDetail notes a problem if the detail already has another value.
func (q *query) setDetail(detail *string, value, placeholder string) {
	if *detail != "" && *detail != value {
		q.problem = fmt.Sprintf("I take one at a time, and you named both %s and %s.", *detail, value)
	}

	*detail = value
	q.words = append(q.words, placeholder)
}

func (q query) says(word string) bool {
	return slices.Contains(q.words, word)
}

// over returns an earlier query with this one's details in place of its own.
func (q query) over(earlier query) query {
	q.city = cmp.Or(q.city, earlier.city)
	q.unit = cmp.Or(q.unit, earlier.unit)
	if q.amenities == nil {
		q.amenities = earlier.amenities
	}

	hasDuration := q.length > 0 || !q.end.IsZero()
	// A stay that moves keeps its nights, but "and tomorrow?" asks for the weather of that one day.
	if !hasDuration && (q.start.IsZero() || earlier.intent != intentWeather) {
		q.length = earlier.length
	}
	if q.start.IsZero() {
		q.start = earlier.start
	}

	return q
}

// withPeriod returns the query with a start and a length, which are today and 1 unless it says otherwise.
func (q query) withPeriod(now time.Time) query {
	if q.start.IsZero() {
		q.start = startOfDay(now)
	}

	switch {
	case !q.end.IsZero() && q.intent == intentWeather:
		q.length = daysBetween(q.start, q.end) + 1
	case !q.end.IsZero():
		q.length = daysBetween(q.start, q.end)
	case q.length == 0:
		q.length = 1
	}

	q.end = time.Time{}
	return q
}
