package offer

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/cities"
	"pgregory.net/rapid"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

var (
	anyPlace = rapid.Custom(func(t *rapid.T) *place.Place {
		found := place.Find(cities.Cities[rapid.Uint64().Draw(t, "town")*2654435761%10_000].City).Place
		if found == nil {
			t.Skip("The name is ambiguous.")
		}
		return found
	})
	anyDay = rapid.Map(rapid.IntRange(1, 730), func(day int) trip.Date { return trip.NewDate(2027, time.January, day) })
)

func TestEveryFlightLandsOnTheFirstDayAndCheaperIsCheaper(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		route := Route{From: anyPlace.Draw(t, "from"), To: anyPlace.Draw(t, "to")}
		day := anyDay.Draw(t, "day")
		if !route.IsFlown() {
			return
		}

		out := route.Arriving(day)
		back := route.Reverse().Leaving(day+1, false)
		for i, f := range out {
			isOnTime := trip.DateOf(f.Arrives) == day && trip.DateOf(f.Departs) == day-route.DaysEnRoute()
			if !isOnTime || !f.Arrives.After(f.Departs) || trip.DateOf(back[i].Departs) != day+1 {
				t.Fatalf("%s to %s on %s: %+v, and back %+v", route.From.Name, route.To.Name, day, f, back[i])
			}
		}

		var fares, hotels, cars []float64
		for _, fare := range Fares {
			fares = append(fares, out[fare.Flight].Price(fare, 1))
		}
		for _, hotel := range HotelsIn(route.To, day) {
			hotels = append(hotels, hotel.NightlyPrice([]int{1}, ""))
		}
		for _, car := range CarsIn(route.To) {
			cars = append(cars, car.Rate)
		}

		for _, prices := range [][]float64{fares, hotels, cars} {
			if !slices.IsSorted(prices) || len(slices.Compact(slices.Clone(prices))) < len(prices) {
				t.Fatalf("the prices for %s are %v", route.To.Name, prices)
			}
		}
	})
}

func TestHotelsDifferByCity(t *testing.T) {
	seen := map[string]bool{}
	for _, city := range []string{"Lisbon", "Porto", "Rome", "Seattle", "Oslo", "Tokyo"} {
		var names []string
		for _, hotel := range HotelsIn(place.Find(city).Place, trip.NewDate(2027, time.March, 10)) {
			names = append(names, hotel.Name)
		}

		list := strings.Join(names, ", ")
		if seen[list] {
			t.Errorf("%s has another city's hotels: %s", city, list)
		}
		seen[list] = true
	}
}

func TestTheSeasonsAreOppositeInTheSouth(t *testing.T) {
	for city, isSouthern := range map[string]bool{"Lisbon": false, "Oslo": false, "Porto Alegre": true, "Sydney": true} {
		high := func(month time.Month) int {
			return WeatherOn(place.Find(city).Place, trip.NewDate(2027, month, 20), Celsius).High
		}

		if (high(time.January) > high(time.July)) != isSouthern {
			t.Errorf("%s has %d in January and %d in July", city, high(time.January), high(time.July))
		}
	}
}
