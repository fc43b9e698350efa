package wish

import (
	"slices"
	"strings"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

// Question is something that must be answered before a specialist can work.
type Question struct {
	Topic Topic
	Text  string
	// Choices are the places that may have been meant.
	Choices []*place.Place
	// IsAboutEnd is set if the first day is known, and only the last is asked for.
	IsAboutEnd bool
	// Mistake is the start of the text, if that says why the last day cannot be right.
	Mistake string

	// amount is a budget whose currency is asked for.
	amount Amount
}

// Question returns the first thing that is unclear or missing, or nil. For a whole trip it is the same for every
// specialist, so that a team shows it once.
func (r *Reading) Question() *Question {
	for _, q := range r.doubts {
		if q != nil {
			return q
		}
	}

	l := r.Language
	switch {
	case r.Destination == nil:
		return &Question{Topic: Destination, Text: l.Say("Which city is it for?", "Para qual cidade?")}
	case r.Origin == r.Destination:
		return &Question{Topic: Origin, Text: l.Sayf(
			"The trip would start and end in %s. Which city do you leave from?",
			"A viagem começaria e terminaria em %s. De qual cidade você sai?",
			r.Destination.NameIn(l))}
	case r.service == trip.Flights && r.Origin == nil && !r.IsStay && !r.Wants[trip.Flights].IsDropped:
		return &Question{Topic: Origin, Text: l.Say("Which city do you leave from?", "De qual cidade você sai?")}
	default:
		return r.questionAboutDates()
	}
}

func (r *Reading) questionAboutDates() *Question {
	l := r.Language
	city := r.Destination.NameIn(l)

	mayBeOneWay := r.service != trip.Hotel && r.OneWay && !r.Named[trip.Hotel]
	needsNights := r.IsStay && !mayBeOneWay
	asksForEnd := func(reason string) *Question {
		return &Question{Topic: Dates, IsAboutEnd: true, Mistake: strings.TrimSpace(reason), Text: reason + l.Sayf(
			"How many nights in %s from %s, or until which day?",
			"Quantas noites em %s a partir de %s, ou até que dia?",
			city, l.Day(r.Start))}
	}

	switch {
	case r.Start == 0 && r.service == trip.Weather && !r.IsStay:
		return nil
	case r.Start == 0:
		return &Question{Topic: Dates, Text: l.Sayf(
			"Which dates, for %s? Say “10 to 13 March” or “next weekend”, for example.",
			"Quais são as datas para %s? Diga, por exemplo, “10 a 13 de março” ou “próximo fim de semana”.",
			city)}
	case r.End == 0 && needsNights:
		return asksForEnd("")
	case r.End != 0 && r.End < r.Start && r.leave != 0 && r.End >= r.leave:
		// The dates are in order, and it is the length of the flight that leaves no stay.
		q := asksForEnd(l.Sayf("The flight only lands on %s. ", "O voo só chega em %s. ", l.Day(r.Start)))
		q.Mistake = ""
		return q
	case r.End != 0 && r.End < r.Start:
		return asksForEnd(l.Say("The last day is before the arrival. ", "O último dia vem antes da chegada. "))
	case r.End == r.Start && needsNights:
		return asksForEnd(l.Say("That leaves no night there. ", "Assim não sobra nenhuma noite. "))
	case r.Nights() > MaxNights:
		return asksForEnd(l.Sayf("A trip can be up to %d nights. ", "Uma viagem pode ter até %d noites. ", MaxNights))
	default:
		return nil
	}
}

var (
	yes = newPattern(`^(?:yes|yeah|yep|sure|ok|okay|right|correct|sim|isso|exato|claro)\b[ ,.!]*(?:please|mesmo)?$`)
	// ordinalNames has the words for each choice, at its own index.
	ordinalNames = []string{
		"1 first former primeiro primeira", "2 second latter segundo segunda", "3 third terceiro terceira",
		"4 fourth quarto quarta", "5 fifth quinto quinta",
	}
)

// readChoice reads an answer such as "yes", "the second" or "the one in Spain". It reports whether the text is one.
func (r *Reading) readChoice(t *text) bool {
	if r.open == nil || len(r.open.Choices) == 0 {
		return false
	}

	choices := r.open.Choices
	words := slices.DeleteFunc(strings.Fields(place.Key(t.original)), func(word string) bool {
		return word == "one" || (isFiller(word) && indexOfName(ordinalNames, word) < 0)
	})
	answer := strings.Join(words, " ")

	index := indexOfName(ordinalNames, answer)
	if len(choices) == 1 && t.has(yes) {
		index = 0
	}
	for i, choice := range choices {
		isInArea := func(a place.Area) bool { return a.Country == choice.Country }
		isOnlyOneThere := len(choices) > 1 && choices[0].Country != choices[1].Country
		if answer == place.Key(choice.Name) && choices[0].Name != choices[len(choices)-1].Name {
			index = i
		} else if isOnlyOneThere && slices.ContainsFunc(place.Areas(answer), isInArea) {
			index = i
		}
	}

	if index < 0 || index >= len(choices) {
		return false
	}

	r.setPlace(r.open.Topic, "", place.Match{Place: choices[index]})
	return true
}

// isAnswering reports whether the message answers a question on a topic.
func (r *Reading) isAnswering(topic Topic) bool {
	return r.open != nil && r.open.Topic == topic
}
