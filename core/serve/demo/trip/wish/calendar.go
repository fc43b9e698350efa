package wish

import (
	"cmp"
	"time"

	"a2adesk/core/serve/demo/trip"
)

type momentKind int

const (
	// dayMoment is one or two days of a month, which may be left out.
	dayMoment momentKind = iota
	// fixedMoment already has its dates.
	fixedMoment
	weekdayMoment
	// monthMoment is a month, a week of one or a season.
	monthMoment
)

// moment is a day or some days, as the text gives them.
type moment struct {
	span
	kind momentKind

	first, last  trip.Date
	day, lastDay int
	month        time.Month
	year         int
	weekday      time.Weekday
	// week is a week of the month, from 1 to 4, or 0 for any.
	week int

	// isAmbiguous is set for a date such as 03/04.
	isAmbiguous bool
	// isLoose is set if the last day gives way to a length that is known, as that of "next week" does.
	isLoose bool
	// isAssumed is set if other days could as well be meant.
	isAssumed   bool
	isWeekend   bool
	isSeason    bool
	isFromToday bool
}

// calendar is what a moment is read against.
type calendar struct {
	today trip.Date
	// near is a day of the trip so far, which "on Thursday" or "the 12th" is close to. It is zero for a new trip.
	near trip.Date
	// after is the first day, if the moment is the last.
	after      trip.Date
	isSouthern bool
}

func (r *Reading) calendarFrom(near trip.Date) calendar {
	return calendar{today: r.today, near: near, isSouthern: r.Destination != nil && r.Destination.Latitude < 0}
}

// resolve returns a moment's first day and, if it has several, its last. The first is zero if there is no such day.
func (m moment) resolve(c calendar) (first, last trip.Date) {
	switch m.kind {
	case fixedMoment:
		return m.first, m.last
	case weekdayMoment:
		return m.resolveWeekday(c), 0
	case monthMoment:
		return m.resolveMonth(c)
	default:
		return m.resolveDays(c)
	}
}

func (m moment) resolveWeekday(c calendar) trip.Date {
	earliest := max(c.today, c.after) + 1
	if c.near != 0 && !m.isFromToday {
		earliest = max(earliest, c.near-3)
	}
	return earliest.Next(m.weekday)
}

func (m moment) resolveDays(c calendar) (first, last trip.Date) {
	earliest := max(c.today, c.after)
	if m.month == 0 && c.after == 0 && c.near != 0 {
		earliest = max(earliest, c.near-15)
	}

	if m.lastDay == 0 {
		return m.next(m.day, earliest), 0
	}

	// In "30 to 2 March" the month is the last day's, and in "13 to 10 March" there is a mistake.
	const longestAcrossMonths = 15
	if m.month != 0 && m.day-m.lastDay > longestAcrossMonths {
		last = m.next(m.lastDay, earliest)
		return existing(last.Time().Year(), last.Time().Month()-1, m.day), last
	}

	first = m.next(m.day, earliest)
	last = existing(first.Time().Year(), first.Time().Month(), m.lastDay)
	if m.month == 0 {
		last = m.next(m.lastDay, first)
	}
	if last == 0 {
		return 0, 0
	}

	return first, last
}

// next returns the first date from earliest on that has a day, and the moment's month and year if it has them.
func (m moment) next(day int, earliest trip.Date) trip.Date {
	year, month, _ := earliest.Time().Date()

	switch {
	case m.month < 0 || m.month > time.December:
		return 0
	case m.year != 0:
		return existing(m.year, m.month, day)
	case m.month != 0 && trip.NewDate(year, m.month, day) < earliest:
		return existing(year+1, m.month, day)
	case m.month != 0:
		return existing(year, m.month, day)
	case trip.NewDate(year, month, day) < earliest:
		return existing(year, month+1, day)
	default:
		return existing(year, month, day)
	}
}

// existing returns zero for a day that its month does not have.
func existing(year int, month time.Month, day int) trip.Date {
	date := trip.NewDate(year, month, day)
	if date.Time().Day() != day {
		return 0
	}
	return date
}

// resolveMonth picks the Monday to Friday, or the weekend, of a week of the month.
func (m moment) resolveMonth(c calendar) (first, last trip.Date) {
	month := m.month
	if m.isSeason && c.isSouthern {
		month = (month+5)%12 + 1
	}

	year := cmp.Or(m.year, c.today.Time().Year())
	if m.year == 0 && month < c.today.Time().Month() {
		year++
	}

	startsOn, nights := time.Monday, trip.Date(4)
	if m.isWeekend {
		startsOn, nights = time.Friday, 2
	}

	nextMonth := trip.NewDate(year, month+1, 1)
	first = trip.NewDate(year, month, 7*cmp.Or(m.week, 2)-6).Next(startsOn)
	if m.week == 4 {
		first = (nextMonth - nights - 6).Next(startsOn)
	}

	if first <= c.today && c.today < nextMonth {
		first = min((c.today + 1).Next(startsOn), max(nextMonth-1, c.today))
	}

	return first, first + nights
}
