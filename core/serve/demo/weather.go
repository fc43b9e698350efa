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
)

type forecastDay struct {
	Date       string `json:"date"`
	Conditions string `json:"conditions"`
	High       int    `json:"high"`
	Low        int    `json:"low"`
	RainChance int    `json:"rainChance"`
}

func forecast(t *task) {
	city := locate(t.input.Get("city").Str())
	from := t.day("from")
	if from.IsZero() {
		from = time.Now()
	}

	unit := "°C"
	if t.input.Get("units").Str() == "fahrenheit" {
		unit = "°F"
	}

	t.progress("Finding weather stations near "+city.name, 150*time.Millisecond)
	days := make([]forecastDay, int(number(t.input.Get("days"), 5)))
	t.progress("Forecasting "+human.Count(len(days), "day"), 220*time.Millisecond)
	low := math.MaxInt
	high := math.MinInt
	wettest := 0
	for i := range days {
		days[i] = weatherOn(city, from.AddDate(0, 0, i), unit)
		low = min(low, days[i].Low)
		high = max(high, days[i].High)
		if days[i].RainChance > days[wettest].RainChance {
			wettest = i
		}
	}

	t.narrate(fmt.Sprintf("**%s from %s:** between %d%s and %d%s, and wettest on %s (%d%% chance of rain).",
		plain.Replace(city.name), from.Format("2 January"), low, unit, high, unit, from.AddDate(0, 0, wettest).Format("Monday"), days[wettest].RainChance))
	t.file("temperatures.png", "image/png", temperatureChart(days, low, high))
	finish(t, "forecast", struct {
		City string        `json:"city"`
		Unit string        `json:"unit"`
		Days []forecastDay `json:"days"`
	}{city.name, unit, days})
}

// weatherOn follows the latitude and the season, with some noise.
func weatherOn(city place, day time.Time, unit string) forecastDay {
	date := day.Format(time.DateOnly)
	dice := diceFor(city.name, date)
	winter := math.Cos(2 * math.Pi * float64(day.YearDay()-20) / 365)
	high := 32 - 0.33*math.Abs(city.latitude) - 0.19*city.latitude*winter + dice.Float64()*5 - 2.5
	low := high - 4 - dice.Float64()*4
	rain := dice.IntN(10) * 10
	conditions := []string{"Clear", "Partly cloudy", "Cloudy", "Light rain", "Showers"}[rain/20]
	if rain >= 60 && high < 2 {
		conditions = "Snow"
	}

	if unit == "°F" {
		high = high*1.8 + 32
		low = low*1.8 + 32
	}

	return forecastDay{date, conditions, int(math.Round(high)), int(math.Round(low)), rain}
}

// temperatureChart draws a bar from each day's low to its high.
func temperatureChart(days []forecastDay, low, high int) []byte {
	const step, height, margin = 48, 120, 12
	chart := image.NewNRGBA(image.Rect(0, 0, step*len(days), height))
	y := func(degrees int) int { return height - margin - (degrees-low)*(height-2*margin)/max(high-low, 1) }
	for i, day := range days {
		fill := color.NRGBA{0xe5, 0xb4, 0x54, 0xff}
		if day.RainChance >= 60 {
			fill = color.NRGBA{0x6e, 0xa8, 0xfe, 0xff}
		}
		draw.Draw(chart, image.Rect(i*step+margin, y(day.High), (i+1)*step-margin, y(day.Low)), image.NewUniform(fill), image.Point{}, draw.Src)
	}

	var encoded bytes.Buffer
	_ = png.Encode(&encoded, chart) // A buffer cannot fail.
	return encoded.Bytes()
}
