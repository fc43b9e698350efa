package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/wish"
)

// usualClass is the class of car that is chosen if nothing is said.
const usualClass = "compact"

func newCarSpecialist() *specialist {
	return &specialist{
		service: trip.Car,
		fields: tripFields{
			destination: "city",
			start:       "pickUp",
			end:         "dropOff",
			travellers:  "travellers",
			budget:      "budget",
		},
		prefer: preferCars,
		work:   searchCars,
		trips:  &memory[wish.StoredTrip]{},
	}
}

func preferCars(r *wish.Reading, input *jsondoc.Value) {
	r.PickUpTime = stringIn(input, "pickUpTime", r.PickUpTime)
	if class := input.Get("carClass").Str(); class != "" && class != r.CarClass {
		r.CarClass = class
		r.Insist(trip.Car)
	}
}

type rental struct {
	Car         string      `json:"car"`
	Class       string      `json:"class"`
	Seats       int         `json:"seats"`
	PricePerDay json.Number `json:"pricePerDay"`
	Total       json.Number `json:"total"`
}

type rentalList struct {
	offer.Basis
	City       string       `json:"city"`
	Days       int          `json:"days"`
	PickUpTime string       `json:"pickUpTime,omitempty"`
	Cars       []rental     `json:"cars"`
	Rental     offer.Rental `json:"rental"`
}

// rentalPeriod returns the car's own days, kept within the trip's.
func rentalPeriod(t *tripTask) (first, last trip.Date) {
	end := cmp.Or(t.End, t.Start+1)
	first = cmp.Or(t.PickUp, t.Start)
	last = cmp.Or(t.DropOff, end)
	if t.CarDays > 0 {
		last = first + trip.Date(t.CarDays)
	}

	if first < t.Start || last > end || last < first {
		t.remarks = append(t.remarks, t.Language.Say(
			"The car's days went beyond the trip's, so they were cut to fit.",
			"Os dias do carro passavam dos da viagem, então foram ajustados."))
	}

	first = min(max(first, t.Start), end)
	return first, min(max(last, first), end)
}

func searchCars(t *tripTask) {
	l := t.Language
	city := t.Destination.NameIn(l)
	first, last := rentalPeriod(t)
	days := max(int(last-first), 1)
	length := l.Count(days, "day", "dia")
	period := l.Period(first, last, trip.DateOf(time.Now()))

	result := rentalList{
		Basis:      t.shared(),
		City:       t.Destination.Name,
		Days:       days,
		PickUpTime: t.PickUpTime,
		Cars:       []rental{},
	}

	// "Cheaper" reaches every agent that has a price, and is no wish for a car.
	if t.before.Destination == nil && t.Steps[trip.Car] != 0 && !t.Named[trip.Car] && t.input.Len() == 0 {
		t.Wants[trip.Car].IsDropped = true
	}

	if t.isDropped() {
		result.Rental.Choice = t.choice(0, 0)
		t.summarize(city+", "+period, l.Say("no car.", "sem carro."))
		deliver(t, "cars", result)
		return
	}

	t.progress(l.Sayf("Asking the rental desks in %s", "Consultando as locadoras em %s", city), 280*time.Millisecond)
	t.progress(l.Sayf("Pricing cars for %s", "Calculando preços para %s", length), 240*time.Millisecond)

	result.Rental, result.Cars = chooseRental(t, days)
	result.Rental.PickUp = first
	result.Rental.DropOff = last

	understood := l.Sayf("A car for %s in %s, %s, %s", "Um carro por %s em %s, %s, %s", length, city, period, t.party())
	t.summarize(understood, describeRental(result.Rental, l))
	deliver(t, "cars", result)
}

// chooseRental returns the chosen car, and all those that fit, cheapest first.
func chooseRental(t *tripTask, days int) (offer.Rental, []rental) {
	if t.Steps[trip.Car] != 0 && t.IsFollowUp() {
		defer func() { t.CarClass = "" }()
	}

	cars := offer.CarsIn(t.Destination)
	fewest := cars[len(cars)-1].Needed(t.Party())

	ladder := make(offer.Ladder, len(cars))
	for i, car := range cars {
		needed := car.Needed(t.Party())
		ladder[i] = offer.Rung{Price: car.Rate * float64(needed*days), Fits: needed == fewest || car.Class == t.CarClass}
	}

	usual := slices.IndexFunc(cars, func(car offer.Car) bool { return car.Class == cmp.Or(t.CarClass, usualClass) })
	position, lowestPrice := t.choose(ladder, usual)

	var listed []rental
	for i, car := range cars {
		isOfClass := t.CarClass == "" || t.Steps[trip.Car] != 0 || car.Class == t.CarClass
		if i == position || (ladder[i].Fits && isOfClass) {
			listed = append(listed, rental{
				Car:         car.Name,
				Class:       car.Class,
				Seats:       car.Seats,
				PricePerDay: money(ladder[i].Price / float64(days)),
				Total:       money(ladder[i].Price),
			})
		}
	}

	return offer.Rental{
		Choice:     t.choice(ladder[position].Price, lowestPrice),
		Car:        cars[position].Name,
		Class:      cars[position].Class,
		Count:      cars[position].Needed(t.Party()),
		PickUpTime: t.PickUpTime,
	}, listed
}

func describeRental(chosen offer.Rental, l trip.Language) string {
	car := chosen.Car
	if chosen.Count > 1 {
		car = fmt.Sprintf("%d × %s", chosen.Count, car)
	}

	ready := l.Day(chosen.PickUp)
	if chosen.PickUpTime != "" {
		ready += " (" + chosen.PickUpTime + ")"
	}

	return l.Sayf("%s (%s), ready on %s. %s in all.", "%s (%s), com retirada em %s. %s no total.",
		car, offer.DescribeClass(chosen.Class, l), ready, l.Dollars(chosen.Price))
}
