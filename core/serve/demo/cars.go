package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

var (
	timeOfDay = newPattern(`(?i)(?:\bat\s+)?\b(\d{1,2}(?::\d\d)?\s?[ap]m|\d{1,2}:\d\d|noon|midnight)\b`)
	carClass  = newPattern(`(?i)\b(economy|compact|suv|van)s?\b`)
)

var rentalSlots = slots{
	destination: "city",
	start:       "pickUp",
	end:         "dropOff",
	phrases: []phrase{
		{field: "pickUpTime", pattern: timeOfDay},
		{field: "carClass", pattern: carClass},
	},
}

// carModel is a car that every city has for rent.
type carModel struct {
	name      string
	class     string
	seats     int
	dailyRate float64
}

var carModels = []carModel{
	{name: "Wren City", class: "economy", seats: 4, dailyRate: 28},
	{name: "Wren Electric", class: "economy", seats: 4, dailyRate: 34},
	{name: "Heron Hatch", class: "compact", seats: 5, dailyRate: 39},
	{name: "Heron Estate", class: "compact", seats: 5, dailyRate: 46},
	{name: "Ibex Trail", class: "suv", seats: 5, dailyRate: 64},
	{name: "Bison Shuttle", class: "van", seats: 8, dailyRate: 82},
}

type rental struct {
	Car         string      `json:"car"`
	Class       string      `json:"class"`
	Seats       int         `json:"seats"`
	PricePerDay json.Number `json:"pricePerDay"`
	Total       json.Number `json:"total"`

	price float64
}

type rentalList struct {
	offer.Basis
	Rental     offer.Rental `json:"rental"`
	City       string       `json:"city"`
	Days       int          `json:"days"`
	PickUpTime string       `json:"pickUpTime,omitempty"`
	Cars       []rental     `json:"cars"`
}

func searchCars(t *task) {
	pickUp := t.inputDate("pickUp")
	dropOff := t.inputDate("dropOff")
	if dropOff.Before(pickUp) {
		t.reject("The drop-off is before the pick-up.")
		return
	}

	cityName := resolveCity(t.input.Get("city").Str()).name
	days := max(daysBetween(pickUp, dropOff), 1)
	t.progress("Asking the rental desks in "+cityName, 280*time.Millisecond)
	t.progress("Pricing cars for "+human.Count(days, "day"), 240*time.Millisecond)
	cars := findRentals(cityName, t.input.Get("carClass").Str(), pickUp, days)

	readyOn := pickUp.Format("2 January")
	pickUpTime := t.input.Get("pickUpTime").Str()
	if pickUpTime != "" {
		readyOn += " (" + escapeMarkdown(pickUpTime) + ")"
	}

	cheapest := cars[0]
	t.streamSummary(fmt.Sprintf("**A car for %s in %s**, ready on %s: the cheapest is %s, at $%s in all.",
		human.Count(days, "day"), escapeMarkdown(cityName), readyOn, cheapest.Car, cheapest.Total))

	chosen := offer.Rental{Car: cheapest.Car, Class: cheapest.Class}
	chosen.Basis = offer.Basis{Destination: cityName, Start: trip.DateOf(pickUp), End: trip.DateOf(dropOff)}
	chosen.Price = cheapest.price * float64(days)
	finish(t, "cars", rentalList{
		Basis:      chosen.Basis,
		Rental:     chosen,
		City:       cityName,
		Days:       days,
		PickUpTime: pickUpTime,
		Cars:       cars,
	})
}

// findRentals lists the cars of a class, cheapest first. An empty class matches all.
func findRentals(cityName, class string, pickUp time.Time, days int) []rental {
	var rentals []rental
	for _, model := range carModels {
		if class != "" && model.class != class {
			continue
		}

		random := seededRand(cityName, model.name, pickUp.Format(time.DateOnly))
		price := model.dailyRate + float64(random.IntN(30))/2
		rentals = append(rentals, rental{
			Car:         model.name,
			Class:       model.class,
			Seats:       model.seats,
			PricePerDay: money(price),
			Total:       money(price * float64(days)),
			price:       price,
		})
	}

	slices.SortStableFunc(rentals, func(a, b rental) int { return cmp.Compare(a.price, b.price) })

	return rentals
}
