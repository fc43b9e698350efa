package demo

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// place is a city, with its position to the nearest degree.
type place struct {
	name, airport       string
	latitude, longitude float64
}

var places = []place{
	{"Amsterdam", "AMS", 52, 5},
	{"Atlanta", "ATL", 34, -84},
	{"Austin", "AUS", 30, -98},
	{"Bangkok", "BKK", 14, 101},
	{"Barcelona", "BCN", 41, 2},
	{"Beijing", "PEK", 40, 116},
	{"Berlin", "BER", 53, 13},
	{"Boston", "BOS", 42, -71},
	{"Buenos Aires", "EZE", -35, -58},
	{"Cairo", "CAI", 30, 31},
	{"Cape Town", "CPT", -34, 18},
	{"Chicago", "ORD", 42, -88},
	{"Delhi", "DEL", 29, 77},
	{"Denver", "DEN", 40, -105},
	{"Dubai", "DXB", 25, 55},
	{"Dublin", "DUB", 53, -6},
	{"Hong Kong", "HKG", 22, 114},
	{"Istanbul", "IST", 41, 29},
	{"Lagos", "LOS", 7, 3},
	{"Lisbon", "LIS", 39, -9},
	{"London", "LHR", 52, 0},
	{"Los Angeles", "LAX", 34, -118},
	{"Madrid", "MAD", 40, -4},
	{"Mexico City", "MEX", 19, -99},
	{"Miami", "MIA", 26, -80},
	{"Mumbai", "BOM", 19, 73},
	{"Nairobi", "NBO", -1, 37},
	{"New York", "JFK", 41, -74},
	{"Oslo", "OSL", 60, 11},
	{"Paris", "CDG", 49, 2},
	{"Rio de Janeiro", "GIG", -23, -43},
	{"Rome", "FCO", 42, 12},
	{"San Francisco", "SFO", 38, -122},
	{"São Paulo", "GRU", -24, -47},
	{"Seattle", "SEA", 48, -122},
	{"Seoul", "ICN", 38, 127},
	{"Singapore", "SIN", 1, 104},
	{"Stockholm", "ARN", 59, 18},
	{"Sydney", "SYD", -34, 151},
	{"Tokyo", "HND", 36, 140},
	{"Toronto", "YYZ", 44, -79},
	{"Vancouver", "YVR", 49, -123},
	{"Zürich", "ZRH", 47, 9},
}

// fold ignores case and accents.
func fold(text string) string {
	folded, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), text)
	return strings.ToLower(folded)
}

func knownPlace(name string) (place, bool) {
	folded := fold(name)
	i := slices.IndexFunc(places, func(p place) bool { return p.airport == name || fold(p.name) == folded })
	if i < 0 {
		return place{}, false
	}
	return places[i], true
}

// locate invents a position for a city that is not in the table.
func locate(name string) place {
	if known, ok := knownPlace(name); ok {
		return known
	}
	dice := diceFor(name)
	return place{name, name, dice.Float64()*90 - 35, dice.Float64()*360 - 180}
}

// kilometresTo is the great-circle distance.
func (p place) kilometresTo(other place) float64 {
	const earthRadius, radians = 6371, math.Pi / 180
	a := p.latitude * radians
	b := other.latitude * radians
	return earthRadius * math.Acos(min(1, math.Sin(a)*math.Sin(b)+math.Cos(a)*math.Cos(b)*math.Cos((p.longitude-other.longitude)*radians)))
}
