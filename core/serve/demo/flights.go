package demo

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

var flightSlots = slots{
	destination: "to",
	origin:      "from",
	start:       "depart",
	end:         "return",
}

var cabinFactors = map[string]float64{"": 1, "economy": 1, "premium": 1.7, "business": 3.4}

type flight struct {
	Number  string      `json:"flight"`
	Route   string      `json:"route"`
	Departs string      `json:"departs"`
	Arrives string      `json:"arrives"`
	Stops   int         `json:"stops"`
	Price   json.Number `json:"price"`
}

type flightList struct {
	offer.Basis
	Flights []flight      `json:"flights"`
	Journey offer.Journey `json:"journey"`
}

func searchFlights(t *task) {
	to := resolveCity(t.input.Get("to").Str())
	from, caveat := resolveOrigin(t.input, to)
	if from == to {
		t.reject("The flight would end where it starts.")
		return
	}

	departDate := t.inputDate("depart")
	returnDate := t.inputDate("return")
	isRoundTrip := !returnDate.IsZero()
	if isRoundTrip && returnDate.Before(departDate) {
		t.reject("The return is before the departure.")
		return
	}

	passengers := int(numberOr(t.input.Get("passengers"), 1))
	priceFactor := float64(passengers) * cabinFactors[t.input.Get("cabin").Str()]
	nonstop := t.input.Get("nonstop").IsTrue()

	t.progress(fmt.Sprintf("Searching routes from %s to %s", from.name, to.name), 260*time.Millisecond)
	flights := findFlights(from, to, departDate, priceFactor, nonstop)
	if isRoundTrip {
		t.progress("Searching the way back", 180*time.Millisecond)
		flights = append(flights, findFlights(to, from, returnDate, priceFactor, nonstop)...)
	}
	t.progress("Pricing seats for "+human.Count(passengers, "passenger"), 240*time.Millisecond)

	t.streamSummary(summarizeFlights(from, to, flights) + caveat)
	t.sendFile("flights.csv", "text/csv", timetableCSV(flights))
	leg := func(f flight) *offer.Leg {
		departs, _ := time.Parse("2006-01-02 15:04", f.Departs)
		arrives, _ := time.Parse("2006-01-02 15:04", f.Arrives)
		return &offer.Leg{Flight: f.Number, Departs: departs, Arrives: arrives, Stops: f.Stops}
	}
	basis := offer.Basis{Origin: from.name, Destination: to.name, Start: trip.DateOf(departDate), Travellers: passengers}
	journey := offer.Journey{Out: leg(flights[0])}
	journey.Price, _ = flights[0].Price.Float64()
	if isRoundTrip {
		basis.End = trip.DateOf(returnDate)
		journey.Back = leg(flights[3])
		back, _ := flights[3].Price.Float64()
		journey.Price += back
	}
	journey.Basis = basis
	finish(t, "flights", flightList{Basis: basis, Flights: flights, Journey: journey})
}

func summarizeFlights(from, to city, flights []flight) string {
	route := escapeMarkdown(from.name) + " to " + escapeMarkdown(to.name)
	count := human.Count(len(flights), "flight")
	distance := human.Number(int(from.kilometresTo(to)))

	first := flights[0]
	_, departureTime, _ := strings.Cut(first.Departs, " ")

	return fmt.Sprintf("**%s:** %s over %s km. The first is **%s**, which leaves at %s and costs **$%s** in all.",
		route, count, distance, first.Number, departureTime, first.Price)
}

// findFlights makes up three flights, about five hours apart from 06:00.
func findFlights(from, to city, day time.Time, priceFactor float64, nonstop bool) []flight {
	const localTime = "2006-01-02 15:04"

	random := seededRand(from.name, to.name, day.Format(time.DateOnly))
	distance := from.kilometresTo(to)
	zoneOffset := time.Duration((to.longitude-from.longitude)/15) * time.Hour
	baseFare := 60 + distance*0.07

	flights := make([]flight, 3)
	for i := range flights {
		stops := random.IntN(2)
		if nonstop {
			stops = 0
		}

		minuteOfDay := (6+i*5)*60 + random.IntN(36)*5
		departs := day.Add(time.Duration(minuteOfDay) * time.Minute)
		travelTime := time.Duration(40+distance/14+float64(stops)*95) * time.Minute
		arrives := departs.Add(travelTime.Round(5*time.Minute) + zoneOffset)

		number := 100 + random.IntN(900)
		markup := 1.15 + random.Float64()*0.3 - 0.25*float64(stops)
		fare := int(baseFare * markup)

		flights[i] = flight{
			Number:  fmt.Sprintf("EX %d", number),
			Route:   from.airport + "–" + to.airport,
			Departs: departs.Format(localTime),
			Arrives: arrives.Format(localTime),
			Stops:   stops,
			Price:   money(float64(fare) * priceFactor),
		}
	}

	return flights
}

// timetableCSV leaves the route out, since a spreadsheet could read a city that the user typed as a formula.
func timetableCSV(flights []flight) []byte {
	rows := [][]string{{"flight", "departs", "arrives", "stops", "price", "note"}}
	for _, f := range flights {
		row := []string{f.Number, f.Departs, f.Arrives, strconv.Itoa(f.Stops), f.Price.String(), sampleNote}
		rows = append(rows, row)
	}

	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // A buffer cannot fail.

	return out.Bytes()
}
