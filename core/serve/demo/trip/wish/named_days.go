package wish

import (
	"time"

	"a2adesk/core/serve/demo/trip"
)

// namedDays has the longer phrases first.
var namedDays = []struct {
	pattern   pattern
	days      func(today trip.Date) (first, last trip.Date)
	isLoose   bool
	isAssumed bool
}{
	{pattern: phrase(`day after tomorrow|depois de amanha`), days: daysFromToday(2, 0)},
	{pattern: phrase(`tomorrow night|amanha a noite`), days: daysFromToday(1, 1), isLoose: true},
	{pattern: phrase(`tomorrow|amanha`), days: daysFromToday(1, 0)},
	{pattern: phrase(`tonight|hoje a noite|n?es[st]a noite`), days: daysFromToday(0, 1), isLoose: true},
	{pattern: phrase(`today|hoje|right now`), days: daysFromToday(0, 0)},
	{
		pattern: phrase(`weekend after next`),
		days:    func(today trip.Date) (first, last trip.Date) { return nextOf(today+7, time.Friday, 2) },
	},
	{
		pattern: phrase(`week after next`),
		days:    func(today trip.Date) (first, last trip.Date) { return nextOf(today+7, time.Monday, 4) },
		isLoose: true,
	},
	{
		pattern: phrase(`(?:next|proximo) (?:` + weekendWords + `)|(?:` + weekendWords + `) que vem`),
		days:    func(today trip.Date) (first, last trip.Date) { return nextOf(today, time.Friday, 2) },
	},
	{pattern: phrase(`(?:this|this coming|n?es[st]e) (?:` + weekendWords + `)`), days: thisWeekend},
	{
		pattern: phrase(`(?:next|the coming) week|proxima semana|semana que vem`),
		days:    func(today trip.Date) (first, last trip.Date) { return nextOf(today, time.Monday, 4) },
		isLoose: true,
	},
	{
		pattern: phrase(`this week|n?es[st]a semana`),
		days:    func(today trip.Date) (first, last trip.Date) { return today, (today + 1).Next(time.Sunday) },
		isLoose: true,
	},
	{pattern: phrase(`christmas|xmas|(?:[nd]?o|pro) natal`), days: yearly(time.December, 23, 4), isAssumed: true},
	{
		pattern:   phrase(`new year(?:'?s)?(?: eve)?|reveillon|ano[ -]novo|virada(?: do ano)?`),
		days:      yearly(time.December, 30, 3),
		isAssumed: true,
	},
	{pattern: phrase(`valentine'?s(?: day)?`), days: yearly(time.February, 13, 2), isAssumed: true},
	{pattern: phrase(`easter|pascoa|semana santa`), days: aroundEaster(-2, 3), isAssumed: true},
	{pattern: phrase(`carnival|carnaval|mardi gras`), days: aroundEaster(-51, 5), isAssumed: true},
}

type dayFinder = func(today trip.Date) (first, last trip.Date)

func daysFromToday(days, nights trip.Date) dayFinder {
	return func(today trip.Date) (first, last trip.Date) {
		if nights == 0 {
			return today + days, 0
		}
		return today + days, today + days + nights
	}
}

func nextOf(today trip.Date, weekday time.Weekday, nights trip.Date) (first, last trip.Date) {
	first = (today + 1).Next(weekday)
	return first, first + nights
}

func thisWeekend(today trip.Date) (first, last trip.Date) {
	last = (today + 1).Next(time.Sunday)
	return max(today, last-2), last
}

func yearly(month time.Month, day int, nights trip.Date) dayFinder {
	return func(today trip.Date) (first, last trip.Date) {
		first = moment{month: month}.next(day, today)
		return first, first + nights
	}
}

func aroundEaster(days, nights trip.Date) dayFinder {
	return func(today trip.Date) (first, last trip.Date) {
		for year := today.Time().Year(); first < today; year++ {
			first = easter(year) + days
		}
		return first, first + nights
	}
}

// easter is the Sunday after the Church's first full moon of spring. It holds from 1900 to 2199.
func easter(year int) trip.Date {
	fullMoon := (19*(year%19) + 24) % 30
	if fullMoon >= 28 {
		fullMoon--
	}
	return trip.NewDate(year, time.March, 22+fullMoon).Next(time.Sunday)
}
