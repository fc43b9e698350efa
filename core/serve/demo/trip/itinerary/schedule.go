package itinerary

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

const (
	clockLayout = "15:04"

	checkInTime  = 15 * time.Hour
	checkOutTime = 11 * time.Hour
	// deskTime is when a car is collected and returned if no flight decides it.
	deskTime = 10 * time.Hour

	landingToCar     = 60 * time.Minute
	landingToHotel   = 120 * time.Minute
	carToTakeOff     = 150 * time.Minute
	hotelToTakeOff   = 210 * time.Minute
	lastMinuteOfADay = 24*time.Hour - time.Minute
)

// Event is one thing that the travellers do.
type Event struct {
	Date trip.Date `json:"date"`
	// Time is local.
	Time  string  `json:"time"`
	What  string  `json:"what"`
	Price float64 `json:"price,omitempty"`

	service trip.Service
	// stage orders the events of a day before their times do, because the flights' times are in other zones.
	stage stage
}

type stage int

const (
	onTheWayOut stage = iota
	atTheDestination
	onTheWayBack
)

func (p Plan) schedule() []Event {
	events := slices.Concat(p.flightEvents(), p.carEvents(), p.hotelEvents())
	slices.SortStableFunc(events, func(a, b Event) int {
		byStage := cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.stage, b.stage))
		if byStage != 0 || a.stage != atTheDestination {
			return byStage
		}
		return cmp.Compare(a.Time, b.Time)
	})

	return append([]Event{}, events...)
}

func (p Plan) flightEvents() []Event {
	if !p.request.Parts.hasFlight() {
		return nil
	}

	l := p.request.Language
	journey := p.request.Parts.Journey
	origin := p.placeName(journey.Origin)
	destination := p.placeName(journey.Destination)
	event := func(when time.Time, stage stage, what string) Event {
		return Event{Date: trip.DateOf(when), Time: when.Format(clockLayout), What: what, stage: stage}
	}

	leave := l.Sayf("Fly from %s · %s", "Voo de %s · %s", origin, p.describeLeg(journey.Out))
	events := []Event{
		event(journey.Out.Departs, onTheWayOut, leave),
		event(journey.Out.Arrives, onTheWayOut, l.Sayf("Land in %s", "Chegada a %s", destination)),
	}
	events[0].Price = journey.Price

	if back := journey.Back; back != nil {
		home := l.Sayf("Fly back to %s · %s", "Voo de volta para %s · %s", origin, p.describeLeg(back))
		events = append(events,
			event(back.Departs, onTheWayBack, home),
			event(back.Arrives, onTheWayBack, l.Sayf("Land in %s", "Chegada a %s", origin)),
		)
	}

	return events
}

func (p Plan) describeLeg(leg *offer.Leg) string {
	l := p.request.Language

	text := leg.Flight + ", " + offer.DescribeStops(leg.Stops, l)
	if cabin := p.request.Parts.Journey.Cabin; cabin != "" && cabin != "economy" {
		text += ", " + offer.DescribeCabin(cabin, l)
	}

	return text
}

func (p Plan) hotelEvents() []Event {
	if !p.request.Parts.hasHotel() {
		return nil
	}

	l := p.request.Language
	stay := p.request.Parts.Stay

	checkIn := checkInTime
	if landing, lands := p.landingOn(stay.Start); lands {
		checkIn = max(checkIn, landing+landingToHotel)
	}

	checkOut := checkOutTime
	if takeOff, leaves := p.takeOffOn(stay.End); leaves {
		checkOut = min(checkOut, takeOff-hotelToTakeOff)
	}

	what := l.Sayf("Check in at %s", "Check-in: %s", p.describeStay())
	return []Event{
		{Date: stay.Start, Time: clock(checkIn), What: what, Price: stay.Price, service: trip.Hotel, stage: atTheDestination},
		{Date: stay.End, Time: clock(checkOut), What: l.Say("Check out", "Check-out"), stage: atTheDestination},
	}
}

func (p Plan) describeStay() string {
	l := p.request.Language
	stay := p.request.Parts.Stay

	text := stay.Hotel + " · "
	if stay.Stars > 0 {
		text += l.Count(stay.Stars, "star", "estrela") + ", "
	}

	text += l.Count(int(stay.End-stay.Start), "night", "noite")
	if stay.Rooms > 1 {
		text += ", " + l.Count(stay.Rooms, "room", "quarto")
	}

	return text
}

func (p Plan) carEvents() []Event {
	if !p.request.Parts.hasCar() {
		return nil
	}

	l := p.request.Language
	rental := p.request.Parts.Rental
	first := cmp.Or(rental.PickUp, rental.Start)
	last := cmp.Or(rental.DropOff, rental.End, first)

	pickUp := deskTime
	if landing, lands := p.landingOn(first); lands {
		pickUp = landing + landingToCar
	}
	if asked, err := time.Parse(clockLayout, rental.PickUpTime); err == nil {
		pickUp = sinceMidnight(asked)
	}

	dropOff := deskTime
	if first == last {
		dropOff = lastMinuteOfADay
	}
	if takeOff, leaves := p.takeOffOn(last); leaves {
		dropOff = takeOff - carToTakeOff
	}

	collect := l.Sayf("Pick up the car · %s", "Retirada do carro · %s", p.describeCar())
	giveBack := l.Say("Return the car", "Devolução do carro")
	return []Event{
		{Date: first, Time: clock(pickUp), What: collect, Price: rental.Price, service: trip.Car, stage: atTheDestination},
		{Date: last, Time: clock(dropOff), What: giveBack, stage: atTheDestination},
	}
}

func (p Plan) describeCar() string {
	rental := p.request.Parts.Rental

	text := rental.Car
	if rental.Count > 1 {
		text = fmt.Sprintf("%d × %s", rental.Count, text)
	}
	if rental.Class != "" {
		text += ", " + offer.DescribeClass(rental.Class, p.request.Language)
	}

	return text
}

// landingOn returns the time at which the flight out lands, if it does so on a day.
func (p Plan) landingOn(day trip.Date) (time.Duration, bool) {
	if !p.request.Parts.hasFlight() {
		return 0, false
	}

	arrives := p.request.Parts.Journey.Out.Arrives
	return sinceMidnight(arrives), trip.DateOf(arrives) == day
}

// takeOffOn returns the time at which the flight back leaves, if it does so on a day.
func (p Plan) takeOffOn(day trip.Date) (time.Duration, bool) {
	if !p.request.Parts.hasFlight() || p.request.Parts.Journey.Back == nil {
		return 0, false
	}

	departs := p.request.Parts.Journey.Back.Departs
	return sinceMidnight(departs), trip.DateOf(departs) == day
}

func sinceMidnight(moment time.Time) time.Duration {
	return time.Duration(moment.Hour())*time.Hour + time.Duration(moment.Minute())*time.Minute
}

// clock writes a time of day, which it keeps within the day.
func clock(sinceMidnight time.Duration) string {
	return time.Time{}.Add(min(max(sinceMidnight, 0), lastMinuteOfADay)).Format(clockLayout)
}
