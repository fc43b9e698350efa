package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/human"
)

var rentalSlots = slots{places: []string{"city"}, start: "pickUp", end: "dropOff", phrases: []phrase{
	{"pickUpTime", lazily(`(?i)(?:\bat\s+)?\b(\d{1,2}(?::\d\d)?\s?[ap]m|\d{1,2}:\d\d|noon|midnight)\b`)},
	{"carClass", lazily(`(?i)\b(economy|compact|suv|van)s?\b`)},
}}

// model is a car that every city has for rent.
type model struct {
	name, class string
	seats       int
	rate        float64
}

var fleet = []model{
	{"Wren City", "economy", 4, 28},
	{"Wren Electric", "economy", 4, 34},
	{"Heron Hatch", "compact", 5, 39},
	{"Heron Estate", "compact", 5, 46},
	{"Ibex Trail", "suv", 5, 64},
	{"Bison Shuttle", "van", 8, 82},
}

type rental struct {
	Car         string      `json:"car"`
	Class       string      `json:"class"`
	Seats       int         `json:"seats"`
	PricePerDay json.Number `json:"pricePerDay"`
	Total       json.Number `json:"total"`

	price float64
}

func searchCars(t *task) {
	pickUp := t.day("pickUp")
	dropOff := t.day("dropOff")
	city := locate(t.input.Get("city").Str())
	if dropOff.Before(pickUp) {
		t.reject("The drop-off is before the pick-up.")
		return
	}

	days := max(int(dropOff.Sub(pickUp).Hours()/24), 1)
	t.progress("Asking the rental desks in "+city.name, 280*time.Millisecond)
	t.progress("Pricing cars for "+human.Count(days, "day"), 240*time.Millisecond)
	var cars []rental

	for _, m := range fleet {
		if cmp.Or(t.input.Get("carClass").Str(), m.class) == m.class {
			price := m.rate + float64(diceFor(city.name, m.name, pickUp.Format(time.DateOnly)).IntN(30))/2
			cars = append(cars, rental{m.name, m.class, m.seats, money(price), money(price * float64(days)), price})
		}
	}

	slices.SortStableFunc(cars, func(a, b rental) int { return cmp.Compare(a.price, b.price) })
	ready := pickUp.Format("2 January")
	hour := t.input.Get("pickUpTime").Str()
	if hour != "" {
		ready += " (" + plain.Replace(hour) + ")"
	}

	t.narrate(fmt.Sprintf("**A car for %s in %s**, ready on %s: the cheapest is %s, at $%s in all.",
		human.Count(days, "day"), plain.Replace(city.name), ready, cars[0].Car, cars[0].Total))
	finish(t, "cars", struct {
		City       string   `json:"city"`
		Days       int      `json:"days"`
		PickUpTime string   `json:"pickUpTime,omitempty"`
		Cars       []rental `json:"cars"`
	}{city.name, days, hour, cars})
}
