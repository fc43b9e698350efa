// Package itinerary puts the other specialists' choices together as one plan, and writes it as Markdown and as
// a calendar.
package itinerary

import (
	"cmp"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
)

// Parts are the results that a plan is made from. Any may be nil.
type Parts struct {
	Journey *offer.Journey `json:"journey"`
	Stay    *offer.Stay    `json:"stay"`
	Rental  *offer.Rental  `json:"rental"`
	Outlook *offer.Outlook `json:"outlook"`
}

// IsEmpty reports whether there is nothing to make a plan from.
func (p Parts) IsEmpty() bool {
	return p == Parts{}
}

// choices returns what each service chose, or nil.
func (p Parts) choices() (choices [trip.ServiceCount]*offer.Choice) {
	if p.Journey != nil {
		choices[trip.Flights] = &p.Journey.Choice
	}
	if p.Stay != nil {
		choices[trip.Hotel] = &p.Stay.Choice
	}
	if p.hasCar() {
		choices[trip.Car] = &p.Rental.Choice
	}
	if p.Outlook != nil {
		choices[trip.Weather] = &p.Outlook.Choice
	}
	return choices
}

func (p Parts) hasFlight() bool { return p.Journey != nil && p.Journey.Out != nil }
func (p Parts) hasHotel() bool  { return p.Stay != nil && p.Stay.Hotel != "" }
func (p Parts) hasCar() bool    { return p.Rental != nil && p.Rental.Car != "" }

// Basis takes each value from the first service that has it.
func (p Parts) Basis() offer.Basis {
	var basis offer.Basis
	for _, choice := range p.choices() {
		if choice == nil {
			continue
		}

		basis.Origin = cmp.Or(basis.Origin, choice.Origin)
		basis.Destination = cmp.Or(basis.Destination, choice.Destination)
		basis.Start = cmp.Or(basis.Start, choice.Start)
		basis.End = cmp.Or(basis.End, choice.End)
		basis.Travellers = cmp.Or(basis.Travellers, choice.Travellers)
		basis.Budget = cmp.Or(basis.Budget, choice.Budget)
	}

	if basis.Destination == "" && p.Rental != nil {
		return p.Rental.Basis
	}
	return basis
}

func (p Parts) priceOf(service trip.Service) float64 {
	if choice := p.choices()[service]; choice != nil {
		return choice.Price
	}
	return 0
}

// total returns the price of what was chosen, and that of the cheapest offers.
func (p Parts) total() (price, lowest float64) {
	for _, choice := range p.choices() {
		if choice != nil {
			price += choice.Price
			lowest += cmp.Or(choice.LowestPrice, choice.Price)
		}
	}
	return price, lowest
}

// Request is what a plan is asked for with.
type Request struct {
	Parts Parts
	// Before has the parts of the last plan in the conversation, if there was one.
	Before   Parts
	Language trip.Language
	Today    trip.Date
	// Remarks are sentences about the turn's text, such as what nobody arranges.
	Remarks []string
}

// Plan is a trip, day by day.
type Plan struct {
	offer.Basis
	Total float64 `json:"total"`
	// Schedule is in the order in which things happen.
	Schedule []Event `json:"schedule"`
	// Changes say what differs from the plan before.
	Changes []string `json:"changes,omitempty"`
	// Missing names the services that gave no result.
	Missing []string `json:"missing,omitempty"`
	// Disagreements say where the results contradict each other.
	Disagreements []string `json:"disagreements,omitempty"`

	request Request
}

// New makes a plan.
func New(request Request) Plan {
	p := Plan{Basis: request.Parts.Basis(), request: request}
	p.Total, _ = request.Parts.total()
	p.Schedule = p.schedule()
	p.Changes = p.changes()
	p.Disagreements = p.disagreements()

	for service, choice := range request.Parts.choices() {
		if choice == nil && trip.Service(service) != trip.Car {
			p.Missing = append(p.Missing, trip.Service(service).Name(request.Language))
		}
	}

	return p
}

// placeName writes the name that a result gives a place in the plan's language.
func (p Plan) placeName(name string) string {
	if found := place.Resolve(name).Place; found != nil && found.ID() == name && found.Name == name {
		return found.NameIn(p.request.Language)
	}
	return name
}
