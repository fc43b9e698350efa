package offer

import (
	"fmt"
	"math"
	"time"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

const (
	// shortestFlightKm is the distance below which nobody flies.
	shortestFlightKm = 120
	// longestDirectKm is the range of a plane, and longestRegionalKm that of one from a small airport.
	longestDirectKm   = 14500
	longestRegionalKm = 2500
	cruiseKmPerHour   = 840

	taxiTime = 40 * time.Minute
	stopTime = 110 * time.Minute
	day      = 24 * time.Hour

	firstTakeOff = 6 * time.Hour
	lastTakeOff  = 23*time.Hour + 30*time.Minute
	firstLanding = 6 * time.Hour
	lastLanding  = 21 * time.Hour
)

// Fare is one position on the ladder of flights.
type Fare struct {
	Cabin string
	// Flight is which of a day's flights it is on.
	Flight int
	factor float64
}

// Fares are in the order of their prices. The dearer cabins are on the flight with the fewest stops.
var Fares = []Fare{
	{Cabin: "economy", Flight: 0, factor: 1},
	{Cabin: "economy", Flight: 1, factor: 1},
	{Cabin: "economy", Flight: 2, factor: 1},
	{Cabin: "premium", Flight: 2, factor: 1.7},
	{Cabin: "business", Flight: 2, factor: 3.4},
}

// flightMarkups has an entry for each of a day's flights.
var flightMarkups = []float64{0.76, 0.88, 1}

// Flight is a leg with the price of one economy seat.
type Flight struct {
	Leg
	seatPrice float64
}

// Price returns the price of some seats.
func (f Flight) Price(fare Fare, passengers int) float64 {
	return math.Round(f.seatPrice*fare.factor) * float64(passengers)
}

// Route is a pair of places to fly between.
type Route struct {
	From *place.Place
	To   *place.Place
}

// Reverse returns the way back.
func (r Route) Reverse() Route {
	return Route{From: r.To, To: r.From}
}

// Kilometres returns the distance as the crow flies.
func (r Route) Kilometres() float64 {
	return r.From.KilometresTo(r.To)
}

// IsFlown reports whether the places are far enough apart to fly between.
func (r Route) IsFlown() bool {
	return r.Kilometres() >= shortestFlightKm
}

// stops returns the stops of each of a day's flights. The cheaper ones have more.
func (r Route) stops() []int {
	distance := r.Kilometres()

	fewest := 0
	isRegional := r.From.Airport == "" || r.To.Airport == ""
	if distance > longestDirectKm || (isRegional && distance > longestRegionalKm) {
		fewest = 1
	}

	switch {
	case distance > 6000:
		return []int{2, 1, fewest}
	case distance > 1200:
		return []int{1, 1, fewest}
	default:
		return []int{0, 0, 0}
	}
}

func (r Route) duration(stops int) time.Duration {
	inTheAir := time.Duration(r.Kilometres() / cruiseKmPerHour * float64(time.Hour))
	return (taxiTime + inTheAir + time.Duration(stops)*stopTime).Round(5 * time.Minute)
}

// clockTime is how far the local time moves on during a flight.
func (r Route) clockTime(stops int, date trip.Date) time.Duration {
	return r.duration(stops) + date.At(0, r.From.Zone(date)).Sub(date.At(0, r.To.Zone(date)))
}

// DaysEnRoute is how many days after leaving the flights out arrive. It is the same for all of them, all year, so
// that every specialist knows the day of arrival without knowing which flight was chosen.
func (r Route) DaysEnRoute() trip.Date {
	const longestDayFlight = 14 * time.Hour

	if !r.IsFlown() {
		return 0
	}

	slowest := r.clockTime(r.stops()[0], trip.NewDate(2000, time.January, 15))
	return trip.Date(max(0, math.Ceil(float64(slowest-longestDayFlight)/float64(day))))
}

// Arriving returns the flights that land on a day, cheapest first.
func (r Route) Arriving(date trip.Date) []Flight {
	daysEnRoute := r.DaysEnRoute()
	midnight := time.Duration(daysEnRoute) * day

	return r.flights(date-daysEnRoute, func(stops int) (earliest, latest time.Duration) {
		clockTime := r.clockTime(stops, date)
		latest = min(lastTakeOff, midnight+lastLanding-clockTime)
		earliest = max(firstTakeOff, midnight+firstLanding-clockTime)
		return min(earliest, latest), min(latest, earliest+6*time.Hour)
	})
}

// Leaving returns the flights home on a day, cheapest first. On a day trip they leave after every flight out lands.
func (r Route) Leaving(date trip.Date, isDayTrip bool) []Flight {
	return r.flights(date, func(int) (earliest, latest time.Duration) {
		if isDayTrip {
			return lastLanding + time.Hour, lastTakeOff
		}
		return 12 * time.Hour, 22 * time.Hour
	})
}

// flights makes up a day's flights. Each takes off within the window for its number of stops.
func (r Route) flights(date trip.Date, window func(stops int) (earliest, latest time.Duration)) []Flight {
	random := Random(r.From.Name, r.To.Name, date.String())
	basePrice := (55 + r.Kilometres()*0.06) * (0.95 + random.Float64()*0.15)

	var flights []Flight
	for i, stops := range r.stops() {
		earliest, latest := window(stops)
		takeOff := earliest + time.Duration(random.Float64()*float64(latest-earliest))
		departs := date.At(takeOff.Truncate(5*time.Minute), r.From.Zone(date))
		arrives := departs.Add(r.duration(stops))

		leg := Leg{
			Flight:  fmt.Sprintf("EX %d", 100+300*i+random.IntN(300)),
			Departs: departs,
			Arrives: arrives.In(r.To.Zone(trip.DateOf(arrives))),
			Stops:   stops,
		}
		flights = append(flights, Flight{Leg: leg, seatPrice: basePrice * flightMarkups[i]})
	}

	return flights
}
