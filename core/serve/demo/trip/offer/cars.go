package offer

import (
	"math"
	"slices"

	"a2adesk/core/serve/demo/trip/place"
)

// Car is a model that every city has for rent.
type Car struct {
	Name  string
	Class string
	Seats int
	// Rate is the price of one car for a day.
	Rate float64
}

var carModels = []Car{
	{Name: "Wren City", Class: "economy", Seats: 4, Rate: 30},
	{Name: "Wren Electric", Class: "economy", Seats: 4, Rate: 37},
	{Name: "Heron Hatch", Class: "compact", Seats: 5, Rate: 44},
	{Name: "Heron Estate", Class: "compact", Seats: 5, Rate: 52},
	{Name: "Ibex Trail", Class: "suv", Seats: 5, Rate: 70},
	{Name: "Bison Shuttle", Class: "van", Seats: 8, Rate: 88},
}

// CarsIn returns the models with a city's rates, cheapest first.
func CarsIn(city *place.Place) []Car {
	cars := slices.Clone(carModels)
	for i := range cars {
		cars[i].Rate = math.Round(cars[i].Rate * costOfLiving(city))
	}
	return cars
}

// Needed returns how many of this car a party needs.
func (c Car) Needed(travellers int) int {
	return (travellers + c.Seats - 1) / c.Seats
}
