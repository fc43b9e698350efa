package offer

import (
	"math"

	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/place"
)

// The units of a temperature.
const (
	Celsius    = "°C"
	Fahrenheit = "°F"
)

// wetRainChance is the chance of rain, in percent, from which a day counts as wet.
const wetRainChance = 60

// conditionsByRain has an entry for each 20% chance of rain.
var conditionsByRain = []string{"Clear", "Partly cloudy", "Cloudy", "Light rain", "Showers"}

// IsWet reports whether rain or snow is likely.
func (d Day) IsWet() bool {
	return d.RainChance >= wetRainChance
}

// summerness goes from -1 in a place's midwinter to 1 in its midsummer.
func summerness(p *place.Place, date trip.Date) float64 {
	northernWinter := math.Cos(2 * math.Pi * float64(date.Time().YearDay()-20) / 365)
	if p.Latitude < 0 {
		return northernWinter
	}
	return -northernWinter
}

// WeatherOn makes up a day's weather from the latitude, the altitude and the season, with some noise.
func WeatherOn(p *place.Place, date trip.Date, unit string) Day {
	const (
		tropicalHigh     = 31
		coolingPerDegree = 0.45
		coolingPerMetre  = 0.004
		swingPerDegree   = 0.19
	)

	random := Random(p.Name, date.String())
	fromEquator := math.Abs(p.Latitude)
	season := summerness(p, date)

	yearlyHigh := tropicalHigh - coolingPerDegree*max(fromEquator-15, 0) - coolingPerMetre*p.Altitude
	high := yearlyHigh + swingPerDegree*fromEquator*season + random.Float64()*5 - 2.5
	low := high - 5 - random.Float64()*4

	// Summer is the wet season in the tropics, and the dry one beyond them.
	wetness := season
	if fromEquator > 28 {
		wetness = -season
	}
	rainChance := int(9.99*math.Pow(random.Float64(), 1.6-0.6*wetness)) * 10

	conditions := conditionsByRain[rainChance/20]
	if rainChance >= wetRainChance && high < 2 {
		conditions = "Snow"
	}

	if unit == Fahrenheit {
		high = high*1.8 + 32
		low = low*1.8 + 32
	}

	return Day{
		Date:       date,
		Conditions: conditions,
		High:       int(math.Round(high)),
		Low:        int(math.Round(low)),
		RainChance: rainChance,
	}
}
