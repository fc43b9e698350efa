package demo

import "math"

// city has a position in degrees. Those in the table are rounded to the nearest degree.
type city struct {
	name      string
	airport   string
	latitude  float64
	longitude float64
}

var cities = []city{
	{name: "Amsterdam", airport: "AMS", latitude: 52, longitude: 5},
	{name: "Atlanta", airport: "ATL", latitude: 34, longitude: -84},
	{name: "Austin", airport: "AUS", latitude: 30, longitude: -98},
	{name: "Bangkok", airport: "BKK", latitude: 14, longitude: 101},
	{name: "Barcelona", airport: "BCN", latitude: 41, longitude: 2},
	{name: "Beijing", airport: "PEK", latitude: 40, longitude: 116},
	{name: "Berlin", airport: "BER", latitude: 53, longitude: 13},
	{name: "Boston", airport: "BOS", latitude: 42, longitude: -71},
	{name: "Buenos Aires", airport: "EZE", latitude: -35, longitude: -58},
	{name: "Cairo", airport: "CAI", latitude: 30, longitude: 31},
	{name: "Cape Town", airport: "CPT", latitude: -34, longitude: 18},
	{name: "Chicago", airport: "ORD", latitude: 42, longitude: -88},
	{name: "Delhi", airport: "DEL", latitude: 29, longitude: 77},
	{name: "Denver", airport: "DEN", latitude: 40, longitude: -105},
	{name: "Dubai", airport: "DXB", latitude: 25, longitude: 55},
	{name: "Dublin", airport: "DUB", latitude: 53, longitude: -6},
	{name: "Hong Kong", airport: "HKG", latitude: 22, longitude: 114},
	{name: "Istanbul", airport: "IST", latitude: 41, longitude: 29},
	{name: "Lagos", airport: "LOS", latitude: 7, longitude: 3},
	{name: "Lisbon", airport: "LIS", latitude: 39, longitude: -9},
	{name: "London", airport: "LHR", latitude: 52, longitude: 0},
	{name: "Los Angeles", airport: "LAX", latitude: 34, longitude: -118},
	{name: "Madrid", airport: "MAD", latitude: 40, longitude: -4},
	{name: "Mexico City", airport: "MEX", latitude: 19, longitude: -99},
	{name: "Miami", airport: "MIA", latitude: 26, longitude: -80},
	{name: "Mumbai", airport: "BOM", latitude: 19, longitude: 73},
	{name: "Nairobi", airport: "NBO", latitude: -1, longitude: 37},
	{name: "New York", airport: "JFK", latitude: 41, longitude: -74},
	{name: "Oslo", airport: "OSL", latitude: 60, longitude: 11},
	{name: "Paris", airport: "CDG", latitude: 49, longitude: 2},
	{name: "Rio de Janeiro", airport: "GIG", latitude: -23, longitude: -43},
	{name: "Rome", airport: "FCO", latitude: 42, longitude: 12},
	{name: "San Francisco", airport: "SFO", latitude: 38, longitude: -122},
	{name: "São Paulo", airport: "GRU", latitude: -24, longitude: -47},
	{name: "Seattle", airport: "SEA", latitude: 48, longitude: -122},
	{name: "Seoul", airport: "ICN", latitude: 38, longitude: 127},
	{name: "Singapore", airport: "SIN", latitude: 1, longitude: 104},
	{name: "Stockholm", airport: "ARN", latitude: 59, longitude: 18},
	{name: "Sydney", airport: "SYD", latitude: -34, longitude: 151},
	{name: "Tokyo", airport: "HND", latitude: 36, longitude: 140},
	{name: "Toronto", airport: "YYZ", latitude: 44, longitude: -79},
	{name: "Vancouver", airport: "YVR", latitude: 49, longitude: -123},
	{name: "Zürich", airport: "ZRH", latitude: 47, longitude: 9},
}

// lookUpCity finds a city in the table by its airport code, or by its name without regard to case and accents.
func lookUpCity(name string) (city, bool) {
	normalized := normalize(name)
	for _, c := range cities {
		if c.airport == name || normalize(c.name) == normalized {
			return c, true
		}
	}

	return city{}, false
}

// resolveCity is lookUpCity, but makes up a position for a city that is not in the table.
func resolveCity(name string) city {
	if known, ok := lookUpCity(name); ok {
		return known
	}

	random := seededRand(name)
	latitude := random.Float64()*90 - 35
	longitude := random.Float64()*360 - 180

	return city{
		name:      name,
		airport:   name,
		latitude:  latitude,
		longitude: longitude,
	}
}

// kilometresTo is the great-circle distance, by the spherical law of cosines.
func (c city) kilometresTo(other city) float64 {
	const (
		earthRadiusKm    = 6371
		radiansPerDegree = math.Pi / 180
	)

	from := c.latitude * radiansPerDegree
	to := other.latitude * radiansPerDegree
	longitudeDelta := (c.longitude - other.longitude) * radiansPerDegree
	cosine := math.Sin(from)*math.Sin(to) + math.Cos(from)*math.Cos(to)*math.Cos(longitudeDelta)

	// Rounding can push the cosine just above 1.
	return earthRadiusKm * math.Acos(min(1, cosine))
}
