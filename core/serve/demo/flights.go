package demo

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/wish"
)

const localTimeLayout = "2006-01-02 15:04"

func newFlightSpecialist() *specialist {
	return &specialist{
		service: trip.Flights,
		fields: tripFields{
			origin:      "from",
			destination: "to",
			leave:       "depart",
			start:       "arrive",
			end:         "return",
			travellers:  "passengers",
			budget:      "budget",
		},
		prefer: preferFlights,
		work:   searchFlights,
		trips:  &memory[wish.StoredTrip]{},
	}
}

func preferFlights(r *wish.Reading, input *jsondoc.Value) {
	if cabin := input.Get("cabin").Str(); cabin != "" && cabin != r.Cabin {
		r.Cabin = cabin
		r.Insist(trip.Flights)
	}
	if nonstop := input.Get("nonstop"); nonstop != nil {
		r.Nonstop = nonstop.IsTrue()
	}
}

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

// timetable has the flights out, and those back unless the trip is one way.
type timetable struct {
	route offer.Route
	out   []offer.Flight
	back  []offer.Flight
}

func searchFlights(t *tripTask) {
	l := t.Language
	route := t.Route()
	from, to := route.From.NameIn(l), route.To.NameIn(l)
	understood := l.Sayf("%s to %s, %s, %s", "%s a %s, %s, %s", from, to, t.period(), t.party())

	if t.Origin == nil && !t.isDropped() {
		t.remarks = append(t.remarks, l.Sayf(
			"No origin was given, so this assumes that the sample traveller lives in %s.",
			"Sem cidade de origem, supus que o viajante de exemplo mora em %s.", from))
	}

	if t.isDropped() || !route.IsFlown() {
		flyNowhere(t, understood)
		return
	}

	t.progress(l.Sayf("Searching routes from %s to %s", "Buscando rotas de %s a %s", from, to), 260*time.Millisecond)
	table := timetable{route: route, out: route.Arriving(t.Start)}
	if t.End != 0 && !t.OneWay {
		t.progress(l.Say("Searching the way back", "Buscando a volta"), 180*time.Millisecond)
		table.back = route.Reverse().Leaving(t.End, t.End == t.Start)
	}
	t.progress(l.Sayf("Pricing seats for %s", "Calculando tarifas para %s", t.party()), 240*time.Millisecond)

	journey, flights := table.chooseJourney(t)
	t.summarize(understood, describeJourney(journey, route, l))
	t.sendFile("flights.csv", "text/csv", timetableCSV(flights))
	deliver(t, "flights", flightList{Basis: t.shared(), Flights: flights, Journey: journey})
}

func flyNowhere(t *tripTask, understood string) {
	l := t.Language

	if !t.isDropped() {
		t.remarks = append(t.remarks, l.Sayf(
			"The two are only %d km apart, so go overland.", "São só %d km de distância, então vá por terra.",
			int(t.Route().Kilometres())))
	}

	t.summarize(understood, l.Say("no flights.", "sem voos."))
	journey := offer.Journey{Choice: t.choice(0, 0)}
	deliver(t, "flights", flightList{Basis: t.shared(), Flights: []flight{}, Journey: journey})
}

// chooseJourney returns the chosen flights, and all those that fit with their prices in the chosen cabin.
func (table timetable) chooseJourney(t *tripTask) (offer.Journey, []flight) {
	fewestStops := table.out[len(table.out)-1].Stops
	fits := func(f offer.Flight) bool { return !t.Nonstop || f.Stops == fewestStops }
	if t.Nonstop && fewestStops > 0 {
		t.remarks = append(t.remarks, t.Language.Say("No direct flight is on offer.", "Não há voo direto."))
	}

	ladder := make(offer.Ladder, len(offer.Fares))
	usual := 0
	for i, fare := range offer.Fares {
		ladder[i] = offer.Rung{Price: table.out[fare.Flight].Price(fare, t.Party()), Fits: fits(table.out[fare.Flight])}
		if table.back != nil {
			ladder[i].Price += table.back[fare.Flight].Price(fare, t.Party())
		}
		if fare.Cabin == cmp.Or(t.Cabin, "economy") {
			usual = i
		}
	}

	position, lowestPrice := t.choose(ladder, usual)
	fare := offer.Fares[position]

	journey := offer.Journey{Choice: t.choice(ladder[position].Price, lowestPrice), Cabin: fare.Cabin}
	journey.Out = &table.out[fare.Flight].Leg
	if table.back != nil {
		journey.Back = &table.back[fare.Flight].Leg
	}

	list := func(route offer.Route, flights []offer.Flight) (listed []flight) {
		for _, f := range flights {
			if fits(f) {
				listed = append(listed, newFlight(route, f, f.Price(fare, t.Party())))
			}
		}
		return listed
	}

	return journey, slices.Concat(list(table.route, table.out), list(table.route.Reverse(), table.back))
}

func newFlight(route offer.Route, f offer.Flight, price float64) flight {
	return flight{
		Number:  f.Flight,
		Route:   cmp.Or(route.From.Airport, route.From.Name) + "–" + cmp.Or(route.To.Airport, route.To.Name),
		Departs: f.Departs.Format(localTimeLayout),
		Arrives: f.Arrives.Format(localTimeLayout),
		Stops:   f.Stops,
		Price:   money(price),
	}
}

func describeJourney(journey offer.Journey, route offer.Route, l trip.Language) string {
	when := func(moment time.Time) string {
		return l.Sayf("%s at %s", "%s às %s", l.Day(trip.DateOf(moment)), moment.Format("15:04"))
	}

	out := journey.Out
	text := l.Sayf("%s km. %s (%s) leaves on %s and lands on %s.", "%s km. O %s (%s) sai em %s e chega em %s.",
		l.Number(int(route.Kilometres())), out.Flight, offer.DescribeStops(out.Stops, l),
		when(out.Departs), when(out.Arrives))

	if back := journey.Back; back != nil {
		text += l.Sayf(" %s flies back on %s.", " O %s volta em %s.", back.Flight, when(back.Departs))
	} else {
		text += l.Say(" It is one way.", " É só de ida.")
	}

	return text + l.Sayf(" %s in all, in %s.", " %s no total, em %s.",
		l.Dollars(journey.Price), offer.DescribeCabin(journey.Cabin, l))
}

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
