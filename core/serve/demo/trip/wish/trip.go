// Package wish reads what people ask of a trip, in English and Portuguese. Every specialist reads with it, so all
// understand a sentence alike, and ask the same question about it.
package wish

import (
	"cmp"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
)

// The limits of a trip.
const (
	MaxNights     = 90
	MaxTravellers = 40
	maxDollars    = 10_000_000
)

// Topic is one of the things that all specialists must agree on.
type Topic int

// The topics, in the order in which they are asked about.
const (
	Destination Topic = iota
	Origin
	Dates
	Travellers
	Budget
	topicCount
)

// Trip is all that a conversation has settled. It holds facts rather than messages, so its size is bounded.
// Whatever was not said is zero.
type Trip struct {
	Language    trip.Language
	Destination *place.Place `json:"-"`
	Origin      *place.Place `json:"-"`
	// Start and End are days at the destination.
	Start      trip.Date `json:",omitzero"`
	End        trip.Date `json:",omitzero"`
	Travellers int
	Budget     Amount
	// IsStay is set for a whole trip, as opposed to one flight or a look at the weather.
	IsStay bool

	// Wants has what was said about each service's price.
	Wants [trip.ServiceCount]Want
	Preferences

	// leave is the day of leaving home, if that was what they spoke of. Start then follows from it.
	leave trip.Date
	// nights is a length that was given, with or without dates. isInDays is set if it was given in days.
	nights   int
	isInDays bool
	// notes has a sentence for each topic on which something was assumed.
	notes [topicCount]string
}

// Want is how dear a service should be.
type Want struct {
	// IsDropped is set for a service that is not wanted.
	IsDropped bool
	// Rank is the chosen position on the service's ladder, counted from 1.
	Rank int
	// IsFirm is set if the choice was asked for, and so is not to be lowered for the budget's sake.
	IsFirm bool
	Limit  Amount
}

// Preferences are the wishes that concern one service only.
type Preferences struct {
	Cabin   string
	Nonstop bool
	OneWay  bool

	Hotel     string
	Stars     int
	Amenities []string
	Board     string
	RoomCount int
	// Rooms has the number of guests in each room, if a form gave them.
	Rooms []int

	CarClass   string
	PickUpTime string
	// PickUp, DropOff and CarDays are set if the car is for a part of the trip.
	PickUp  trip.Date `json:",omitzero"`
	DropOff trip.Date `json:",omitzero"`
	CarDays int

	InFahrenheit bool
}

// Amount is a limit on spending.
type Amount struct {
	Dollars     float64
	IsPerPerson bool
	IsPerDay    bool
}

// Total returns what an amount comes to for the whole party and the whole trip.
func (t Trip) Total(a Amount) float64 {
	total := a.Dollars
	if a.IsPerPerson {
		total *= float64(t.Party())
	}
	if a.IsPerDay {
		total *= float64(max(t.Nights(), 1))
	}
	return min(total, maxDollars)
}

// Party returns the number of travellers, which is 1 unless it was said.
func (t Trip) Party() int {
	return max(t.Travellers, 1)
}

// Nights returns the length of the stay, or 0 if it is not known.
func (t Trip) Nights() int {
	if t.Start == 0 || t.End == 0 {
		return t.nights
	}
	return int(t.End - t.Start)
}

// Days returns how many days of the calendar were asked about.
func (t Trip) Days() int {
	if t.isInDays && !t.IsStay {
		return max(t.Nights(), 1)
	}
	return t.Nights() + 1
}

// Route returns the way out. Without an origin, it starts where the sample traveller lives.
func (t Trip) Route() offer.Route {
	home := place.Find("São Paulo").Place
	if home == t.Destination {
		home = place.Find("Lisbon").Place
	}

	return offer.Route{From: cmp.Or(t.Origin, home), To: t.Destination}
}

// Notes returns the sentences that say what was assumed about some topics.
func (t Trip) Notes(topics ...Topic) (notes []string) {
	for _, topic := range topics {
		if t.notes[topic] != "" {
			notes = append(notes, t.notes[topic])
		}
	}
	return notes
}
