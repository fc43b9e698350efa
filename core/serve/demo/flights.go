package demo

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"a2adesk/core/base/human"
)

type flight struct {
	Flight  string      `json:"flight"`
	Route   string      `json:"route"`
	Departs string      `json:"departs"`
	Arrives string      `json:"arrives"`
	Stops   int         `json:"stops"`
	Price   json.Number `json:"price"`
}

var cabinFactors = map[string]float64{"": 1, "economy": 1, "premium": 1.7, "business": 3.4}

func searchFlights(t *task) {
	to := locate(t.input.Get("to").Str())
	from, caveat := originFor(t.input, to)
	depart := t.day("depart")
	back := t.day("return")
	switch {
	case from == to:
		t.reject("The flight would end where it starts.")
		return
	case !back.IsZero() && back.Before(depart):
		t.reject("The return is before the departure.")
		return
	}

	passengers := int(number(t.input.Get("passengers"), 1))
	factor := float64(passengers) * cabinFactors[t.input.Get("cabin").Str()]
	nonstop := t.input.Get("nonstop").IsTrue()
	t.progress(fmt.Sprintf("Searching routes from %s to %s", from.name, to.name), 260*time.Millisecond)
	flights := flightsOn(from, to, depart, factor, nonstop)
	if !back.IsZero() {
		t.progress("Searching the way back", 180*time.Millisecond)
		flights = append(flights, flightsOn(to, from, back, factor, nonstop)...)
	}

	t.progress("Pricing seats for "+human.Count(passengers, "passenger"), 240*time.Millisecond)
	t.narrate(fmt.Sprintf("**%s to %s:** %s over %s km. The first is **%s**, which leaves at %s and costs **$%s** in all.%s",
		plain.Replace(from.name), plain.Replace(to.name), human.Count(len(flights), "flight"), human.Number(int(from.kilometresTo(to))),
		flights[0].Flight, flights[0].Departs[len(time.DateOnly)+1:], flights[0].Price, caveat))
	t.file("flights.csv", "text/csv", timetable(flights))
	finish(t, "flights", struct {
		Flights []flight `json:"flights"`
	}{flights})
}

func flightsOn(from, to place, day time.Time, factor float64, nonstop bool) []flight {
	const localTime = "2006-01-02 15:04"
	dice := diceFor(from.name, to.name, day.Format(time.DateOnly))
	distance := from.kilometresTo(to)
	flights := make([]flight, 3)
	for i := range flights {
		stops := dice.IntN(2)
		if nonstop {
			stops = 0
		}

		departs := day.Add(time.Duration(6*60+i*5*60+dice.IntN(36)*5) * time.Minute)
		zones := time.Duration((to.longitude-from.longitude)/15) * time.Hour
		airborne := (time.Duration(40+distance/14+float64(stops)*95) * time.Minute).Round(5 * time.Minute)
		flights[i] = flight{
			Flight: fmt.Sprintf("EX %d", 100+dice.IntN(900)), Route: from.airport + "–" + to.airport,
			Departs: departs.Format(localTime), Arrives: departs.Add(airborne + zones).Format(localTime), Stops: stops,
			Price: money(float64(int((60+distance*0.07)*(1.15+dice.Float64()*0.3-0.25*float64(stops)))) * factor),
		}
	}

	return flights
}

// timetable leaves the route out, since a spreadsheet could take a typed city for a formula.
func timetable(flights []flight) []byte {
	rows := [][]string{{"flight", "departs", "arrives", "stops", "price", "note"}}
	for _, f := range flights {
		rows = append(rows, []string{f.Flight, f.Departs, f.Arrives, strconv.Itoa(f.Stops), f.Price.String(), sampleNote})
	}

	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // A buffer cannot fail.
	return out.Bytes()
}
