package wish

import (
	"reflect"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

// MaxTextBytes is the longest message that is read.
const MaxTextBytes = 4000

// Reading is one turn of a conversation: a message, and the answers to the questions that it raised.
type Reading struct {
	// Trip is the trip as it stands after the turn.
	Trip
	// Steps says how many offers dearer each service should be. A negative number is cheaper.
	Steps [trip.ServiceCount]int
	// Named has the services that the text speaks of.
	Named [trip.ServiceCount]bool
	// Said has the topics on which the text gave a value.
	Said [topicCount]bool
	// Aside is a place or a day whose weather was asked about, without changing the trip.
	Aside Aside
	// AsksPrice is set for a question such as "how much is it?".
	AsksPrice bool

	service trip.Service
	today   trip.Date
	before  Trip
	// isFollowUp is set if there was a trip to change.
	isFollowUp bool
	// isUnderstood is set if anything in the text was.
	isUnderstood bool
	hasText      bool
	isWholeTrip  bool
	messages     int

	// doubts has a question for each topic on which the text was unclear.
	doubts [topicCount]*Question
	// open is the question that the message being read answers.
	open *Question
	// extras are the things that nobody arranges, and unread the words that nobody understood. Both are quoted.
	extras []string
	unread []string
}

// Aside is a question about the weather. Whatever it leaves out is as in the trip.
type Aside struct {
	Place *place.Place
	Start trip.Date
	End   trip.Date
}

// Begin starts a specialist's turn in a conversation that has settled a trip, or none yet.
func Begin(service trip.Service, before Trip, today trip.Date) *Reading {
	return &Reading{Trip: before, service: service, today: today, before: before, isFollowUp: before.Destination != nil}
}

// Read takes in a message, which has a text, some values or both. The text wins over the values that come with it.
func (r *Reading) Read(message string, values Values) {
	r.messages++
	if r.messages > 1 {
		r.open = r.Question()
	}

	// What is remembered goes before the values, since those may already include the change that the text asks for.
	isRemembered := r.isFollowUp && r.messages == 1
	if !isRemembered {
		r.setValues(values)
		r.isFollowUp = r.isFollowUp || (r.messages == 1 && values.Destination != "" && values.Start != 0)
		r.IsStay = r.IsStay || (r.isFollowUp && message != "" && values.End != 0)
	}

	withoutText := *r
	r.isUnderstood = false
	if len(message) > MaxTextBytes {
		r.hasText = true
		r.unread = appendLeftover(r.unread, quote(message))
	} else if message != "" {
		r.readText(newText(message))
	}

	// A text that says nothing of a trip may only introduce the values, and in any language.
	if !r.isUnderstood && len(r.extras) == 0 && values != (Values{}) {
		*r = withoutText
	}
	r.isUnderstood = r.isUnderstood || withoutText.isUnderstood

	if isRemembered {
		r.setValues(r.newsIn(values))
	}

	r.settle()
}

// readText runs the readers in an order in which the more particular phrases are taken first.
func (r *Reading) readText(t *text) {
	r.hasText = r.hasText || r.messages == 1

	r.readHotelName(t)
	mentions := takeLongNames(t)
	r.Language = languageOf(t, r.Language)
	if r.readChoice(t) {
		return
	}

	r.noteServices(t)
	r.readExtras(t)
	if r.isInquiry(t) && !r.IsOnlyAbout(trip.Weather) {
		r.readInquiry(t, mentions)
		return
	}

	r.readMoney(t)
	r.readPreferences(t)
	r.readPartyWords(t)
	when := r.takeDates(t)
	r.readPartyNumber(t)
	r.readPrices(t)
	r.readServices(t)

	mentions = append(mentions, r.takeShortNames(t, mentions)...)
	isAside := r.isFollowUp && r.IsStay && r.IsOnlyAbout(trip.Weather) && r.open == nil
	if isAside {
		r.setAside(t, mentions, when)
	} else {
		r.setPlaces(t, mentions)
		r.setDates(t, r.withoutOthersDates(t, when))
	}

	r.readUnread(t)
}

// say notes that the message gives a topic's value, with a sentence if it assumes something.
func (r *Reading) say(topic Topic, note string) {
	r.Said[topic] = true
	r.isUnderstood = true
	r.doubts[topic] = nil
	r.notes[topic] = note
}

// doubt notes that the message is unclear about a topic.
func (r *Reading) doubt(q Question) {
	r.say(q.Topic, "")
	r.doubts[q.Topic] = &q
}

// settle works out what follows from all that has been said.
func (r *Reading) settle() {
	r.IsStay = r.IsStay || r.isWholeTrip || r.Named[trip.Hotel] || r.service == trip.Hotel

	if r.Destination != r.before.Destination && r.Hotel == r.before.Hotel {
		r.Hotel = ""
	}
	if r.Travellers != r.before.Travellers && r.RoomCount == r.before.RoomCount && r.before.Destination != nil {
		r.RoomCount = 0
	}
	if r.Budget != r.before.Budget {
		for service := range r.Wants {
			r.Wants[service].IsFirm = r.Wants[service].IsFirm && !r.before.Wants[service].IsFirm
		}
	}

	r.settleArrival()
}

// settleArrival makes the stay start on the day that the flight lands.
func (r *Reading) settleArrival() {
	flies := (r.IsStay || r.Named[trip.Flights] || r.service == trip.Flights) && !r.Wants[trip.Flights].IsDropped
	if r.Destination == nil || r.Start == 0 || !flies {
		return
	}

	// A hotel alone is for somebody whose way there is not known.
	if r.Origin == nil && r.IsOnlyAbout(trip.Hotel) && !r.isFollowUp {
		return
	}

	daysEnRoute := r.Route().DaysEnRoute()
	if r.leave == 0 && r.hasText && r.Said[Dates] && r.Start >= r.today && r.Start-daysEnRoute < r.today {
		r.leave = r.today
		r.nights = r.Nights()
		r.notes[Dates] = r.Language.Sayf(
			"The flight is overnight, so the earliest arrival is on %s.",
			"O voo é noturno, então a primeira chegada possível é em %s.",
			r.Language.Day(r.leave+daysEnRoute))
	}

	if r.leave != 0 {
		r.Start = r.leave + daysEnRoute
		if r.nights > 0 {
			r.End = r.Start + trip.Date(r.nights)
		}
	}
}

// IsUnderstood reports whether the turn said anything about a trip.
func (r *Reading) IsUnderstood() bool {
	return r.isUnderstood || !r.hasText
}

// IsFollowUp reports whether the turn changes a trip, or asks about one.
func (r *Reading) IsFollowUp() bool {
	return r.isFollowUp
}

// ChangesNothing reports whether the turn is a follow-up that leaves all that the service works from as it was.
func (r *Reading) ChangesNothing() bool {
	after := r.Trip
	after.Language = r.before.Language

	return !r.Named[r.service] && reflect.DeepEqual(after, r.before)
}

// Leftovers returns sentences that say what the text asked for in vain.
func (r *Reading) Leftovers() (sentences []string) {
	l := r.Language

	if len(r.extras) > 0 {
		sentences = append(sentences, l.Sayf(
			"Left out: %s. The trip's specialists arrange only flights, hotels, cars and the forecast.",
			"Ficou de fora: %s. Os especialistas da viagem só cuidam de voos, hotéis, carros e previsão do tempo.",
			l.And(r.extras)))
	}
	if len(r.unread) > 0 {
		sentences = append(sentences, l.Sayf("Not understood: %s.", "Não entendi: %s.", l.And(r.unread)))
	}

	return sentences
}
