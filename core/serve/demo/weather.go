package demo

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
	"a2adesk/core/serve/demo/trip/place"
	"a2adesk/core/serve/demo/trip/wish"
)

// usualForecastDays is how many days are forecast if none are named.
const usualForecastDays = 5

func newWeatherSpecialist() *specialist {
	return &specialist{
		service: trip.Weather,
		fields:  tripFields{destination: "city", start: "from", end: "until", days: "days"},
		prefer:  preferWeather,
		work:    forecast,
		trips:   &memory[wish.StoredTrip]{},
	}
}

func preferWeather(r *wish.Reading, input *jsondoc.Value) {
	if units := input.Get("units"); units != nil {
		r.InFahrenheit = units.Str() == "fahrenheit"
	}
}

type forecastResult struct {
	City string      `json:"city"`
	Unit string      `json:"unit"`
	Days []offer.Day `json:"days"`
}

type tripForecast struct {
	offer.Basis
	forecastResult
	Outlook offer.Outlook `json:"outlook"`
}

func newForecast(city *place.Place, first trip.Date, days int, inFahrenheit bool) forecastResult {
	result := forecastResult{City: city.Name, Unit: offer.Celsius}
	if inFahrenheit {
		result.Unit = offer.Fahrenheit
	}

	for i := range days {
		result.Days = append(result.Days, offer.WeatherOn(city, first+trip.Date(i), result.Unit))
	}

	return result
}

func forecast(t *tripTask) {
	l := t.Language
	today := trip.DateOf(time.Now())
	city := t.Destination.NameIn(l)

	days := min(t.Days(), wish.MaxNights+1)
	isOneDay := t.Start != 0 && t.input.Get("from") == nil && !t.IsStay
	if t.End == 0 && t.Nights() == 0 && !isOneDay {
		days = usualForecastDays
	}

	t.progress(l.Sayf("Finding weather stations near %s", "Buscando estações perto de %s", city), 150*time.Millisecond)
	t.progress(l.Sayf("Forecasting %s", "Prevendo %s", l.Count(days, "day", "dia")), 220*time.Millisecond)

	result := newForecast(t.Destination, cmp.Or(t.Start, today), days, t.InFahrenheit)

	// A question about another day or place is answered, and the trip's forecast stays the result.
	told, toldCity := result, cmp.Or(t.Aside.Place, t.Destination)
	if t.Aside != (wish.Aside{}) {
		first := cmp.Or(t.Aside.Start, result.Days[0].Date)
		last := cmp.Or(t.Aside.End, result.Days[days-1].Date)
		told = newForecast(toldCity, first, min(max(int(last-first), 0), wish.MaxNights)+1, t.InFahrenheit)
	}

	first, last := told.Days[0].Date, told.Days[len(told.Days)-1].Date
	t.summarize(toldCity.NameIn(l)+", "+l.Period(first, last, today), told.describe(l))

	low, high := result.extremes()
	t.sendFile("temperatures.png", "image/png", temperatureChart(result.Days, low, high))

	outlook := offer.Outlook{Choice: t.choice(0, 0), Unit: result.Unit, Days: result.Days}
	deliver(t, "forecast", tripForecast{Basis: t.shared(), forecastResult: result, Outlook: outlook})
}

func (f forecastResult) extremes() (low, high int) {
	low, high = f.Days[0].Low, f.Days[0].High
	for _, day := range f.Days {
		low = min(low, day.Low)
		high = max(high, day.High)
	}
	return low, high
}

// describe answers both "how warm?" and "will it rain?".
func (f forecastResult) describe(l trip.Language) string {
	const maxNamedDays = 4

	low, high := f.extremes()
	text := l.Sayf("between %d and %d %s.", "entre %d e %d %s.", low, high, f.Unit)

	var wetDays []string
	wet := l.Say("Rain", "chuva")
	for _, day := range f.Days {
		if day.IsWet() {
			wetDays = append(wetDays, l.LongDay(day.Date))
		}
		if day.Conditions == "Snow" {
			wet = l.Say("Rain or snow", "chuva ou neve")
		}
	}

	wettest := slices.MaxFunc(f.Days, func(a, b offer.Day) int { return a.RainChance - b.RainChance })
	switch {
	case len(wetDays) == 0:
		return text + l.Sayf(" Rain is unlikely: %d%% at most.", " Não deve chover: no máximo %d%% de chance.",
			wettest.RainChance)
	case len(wetDays) > maxNamedDays:
		return text + l.Sayf(" %s is likely on %d of the days.", " Deve haver %s em %d dos dias.", wet, len(wetDays))
	default:
		return text + l.Sayf(" %s is likely on %s.", " Deve haver %s: %s.", wet, l.And(wetDays))
	}
}

// temperatureChart draws a PNG with a bar from each day's low to its high.
func temperatureChart(days []offer.Day, low, high int) []byte {
	const (
		dayWidth = 48
		height   = 120
		margin   = 12
	)

	span := max(high-low, 1)
	yOf := func(degrees int) int {
		return height - margin - (degrees-low)*(height-2*margin)/span
	}

	chart := image.NewNRGBA(image.Rect(0, 0, dayWidth*len(days), height))
	for i, day := range days {
		fill := color.NRGBA{R: 0xe5, G: 0xb4, B: 0x54, A: 0xff}
		if day.IsWet() {
			fill = color.NRGBA{R: 0x6e, G: 0xa8, B: 0xfe, A: 0xff}
		}

		bar := image.Rect(i*dayWidth+margin, yOf(day.High), (i+1)*dayWidth-margin, yOf(day.Low))
		draw.Draw(chart, bar, image.NewUniform(fill), image.Point{}, draw.Src)
	}

	var encoded bytes.Buffer
	_ = png.Encode(&encoded, chart) // A buffer cannot fail.

	return encoded.Bytes()
}
