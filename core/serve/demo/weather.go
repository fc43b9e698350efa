package demo

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/serve/demo/trip"
	"a2adesk/core/serve/demo/trip/offer"
)

const (
	celsius    = "°C"
	fahrenheit = "°F"
	// wetRainChance is the chance of rain, in percent, from which a day counts as wet.
	wetRainChance = 60
)

var forecastSlots = slots{destination: "city", start: "from", length: "days"}

// conditionsByRain has an entry for each 20% chance of rain.
var conditionsByRain = []string{"Clear", "Partly cloudy", "Cloudy", "Light rain", "Showers"}

type forecastResult struct {
	City string        `json:"city"`
	Unit string        `json:"unit"`
	Days []forecastDay `json:"days"`
}

type forecastDay struct {
	Date       string `json:"date"`
	Conditions string `json:"conditions"`
	High       int    `json:"high"`
	Low        int    `json:"low"`
	RainChance int    `json:"rainChance"`
}

func forecast(t *task) {
	location := resolveCity(t.input.Get("city").Str())
	dayCount := int(numberOr(t.input.Get("days"), 5))

	from := t.inputDate("from")
	if from.IsZero() {
		from = time.Now()
	}

	unit := unitSymbol(t.input.Get("units").Str())

	t.progress("Finding weather stations near "+location.name, 150*time.Millisecond)
	t.progress("Forecasting "+human.Count(dayCount, "day"), 220*time.Millisecond)

	days := make([]forecastDay, dayCount)
	low := math.MaxInt
	high := math.MinInt
	wettest := 0
	for i := range days {
		days[i] = weatherOn(location, from.AddDate(0, 0, i), unit)
		low = min(low, days[i].Low)
		high = max(high, days[i].High)
		if days[i].RainChance > days[wettest].RainChance {
			wettest = i
		}
	}

	heading := escapeMarkdown(location.name) + " from " + from.Format("2 January")
	wettestDay := from.AddDate(0, 0, wettest).Weekday()
	t.streamSummary(fmt.Sprintf("**%s:** between %d%s and %d%s, and wettest on %s (%d%% chance of rain).",
		heading, low, unit, high, unit, wettestDay, days[wettest].RainChance))

	t.sendFile("temperatures.png", "image/png", temperatureChart(days, low, high))
	outlook := offer.Outlook{Unit: unit}
	outlook.Basis = offer.Basis{Destination: location.name, Start: trip.DateOf(from), End: trip.DateOf(from) + trip.Date(dayCount-1)}
	for _, d := range days {
		outlook.Days = append(outlook.Days, offer.Day{Date: trip.ParseDate(d.Date), Conditions: d.Conditions, High: d.High, Low: d.Low, RainChance: d.RainChance})
	}
	finish(t, "forecast", struct {
		offer.Basis
		forecastResult
		Outlook offer.Outlook `json:"outlook"`
	}{outlook.Basis, forecastResult{City: location.name, Unit: unit, Days: days}, outlook})
}

// unitSymbol takes any name but "fahrenheit" for Celsius.
func unitSymbol(name string) string {
	if name == "fahrenheit" {
		return fahrenheit
	}
	return celsius
}

// weatherOn makes up a day's weather from the latitude and the season, with some noise.
func weatherOn(location city, day time.Time, unit string) forecastDay {
	date := day.Format(time.DateOnly)
	random := seededRand(location.name, date)

	northernWinter := math.Cos(2 * math.Pi * float64(day.YearDay()-20) / 365)
	usualHigh := 32 - 0.33*math.Abs(location.latitude) - 0.19*location.latitude*northernWinter
	high := usualHigh + random.Float64()*5 - 2.5
	low := high - 4 - random.Float64()*4
	rainChance := random.IntN(10) * 10

	conditions := conditionsByRain[rainChance/20]
	if rainChance >= wetRainChance && high < 2 {
		conditions = "Snow"
	}

	if unit == fahrenheit {
		high = high*1.8 + 32
		low = low*1.8 + 32
	}

	return forecastDay{
		Date:       date,
		Conditions: conditions,
		High:       int(math.Round(high)),
		Low:        int(math.Round(low)),
		RainChance: rainChance,
	}
}

// temperatureChart draws a PNG with a bar from each day's low to its high.
func temperatureChart(days []forecastDay, low, high int) []byte {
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
		if day.RainChance >= wetRainChance {
			fill = color.NRGBA{R: 0x6e, G: 0xa8, B: 0xfe, A: 0xff}
		}

		bar := image.Rect(i*dayWidth+margin, yOf(day.High), (i+1)*dayWidth-margin, yOf(day.Low))
		draw.Draw(chart, bar, image.NewUniform(fill), image.Point{}, draw.Src)
	}

	var encoded bytes.Buffer
	_ = png.Encode(&encoded, chart) // A buffer cannot fail.

	return encoded.Bytes()
}
