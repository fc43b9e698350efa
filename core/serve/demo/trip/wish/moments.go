package wish

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/serve/demo/trip"
)

func monthOf(word string) time.Month {
	return time.Month(indexOfName(monthNames, word[:3]))
}

func dayOf(word string) int {
	return cmp.Or(numberOf(word), indexOfName(weekNames, word))
}

func (r *Reading) yearOf(words string) int {
	year, err := strconv.Atoi(words)
	switch {
	case words == "":
		return 0
	case err != nil:
		return r.today.Time().Year() + 1
	case year < 100:
		return 2000 + year
	default:
		return year
	}
}

// takeMoments takes every way of naming a day, and returns them in the order of the text.
func (r *Reading) takeMoments(t *text) []moment {
	moments := slices.Concat(r.takeNumericDates(t), r.takeWrittenDates(t), r.takeMonths(t), r.takeRelativeDays(t))

	for _, m := range t.takeAll(daysOnly) {
		moments = append(moments, moment{span: m.span, day: dayOf(m.groups[1]), lastDay: dayOf(m.groups[2])})
	}
	for _, m := range t.takeAll(dayOnly) {
		moments = append(moments, moment{span: m.span, day: dayOf(m.groups[1] + m.groups[2])})
	}

	slices.SortFunc(moments, func(a, b moment) int { return a.start - b.start })
	return r.withWeeksShared(withMonthsShared(moments))
}

// withWeeksShared puts the first weekday in a week that stands apart, as in "Tuesday to Thursday next week".
func (r *Reading) withWeeksShared(moments []moment) []moment {
	week := slices.IndexFunc(moments, func(m moment) bool { return (m.isLoose && m.last-m.first > 1) || m.week > 0 })
	day := slices.IndexFunc(moments, func(m moment) bool { return m.kind == weekdayMoment })
	if week < 0 || day < 0 {
		return moments
	}

	first, _ := moments[week].resolve(r.calendarFrom(0))
	moments[day].kind = fixedMoment
	moments[day].first = first.Next(moments[day].weekday)

	return slices.Delete(moments, week, week+1)
}

// withMonthsShared gives a month that stands apart to the days that have none, as in "in May, from the 3rd".
func withMonthsShared(moments []moment) []moment {
	lone := slices.IndexFunc(moments, func(m moment) bool { return m.kind == monthMoment })
	days := slices.IndexFunc(moments, func(m moment) bool { return m.kind == dayMoment })
	if lone < 0 || days < 0 {
		return moments
	}

	moments[days].month = cmp.Or(moments[days].month, moments[lone].month)
	moments[days].year = cmp.Or(moments[days].year, moments[lone].year)
	return slices.Delete(moments, lone, lone+1)
}

func (r *Reading) takeNumericDates(t *text) (moments []moment) {
	for _, m := range t.takeAll(isoDate) {
		month := time.Month(numberOf(m.groups[2]))
		moments = append(moments, moment{
			span: m.span, year: numberOf(m.groups[1]), month: cmp.Or(month, -1), day: numberOf(m.groups[3]),
		})
	}

	// One date that can be read only one way shows the order of the others.
	matches := t.takeAll(numericDate)
	isDayFirst := r.Language == trip.Portuguese
	isMonthFirst := false
	for _, m := range matches {
		isDayFirst = isDayFirst || numberOf(m.groups[2]) > 12 || m.groups[1] != ""
		isMonthFirst = isMonthFirst || numberOf(m.groups[3]+m.groups[5]) > 12
	}

	for _, m := range matches {
		day := numberOf(m.groups[2])
		month := numberOf(m.groups[3] + m.groups[5])
		if isMonthFirst && !isDayFirst {
			day, month = month, day
		}

		found := moment{span: m.span, day: day, month: time.Month(cmp.Or(month, -1))}
		found.year = r.yearOf(m.groups[4] + m.groups[6])
		found.isAmbiguous = !isDayFirst && !isMonthFirst && day != month
		if m.groups[1] != "" {
			found.day, found.lastDay = numberOf(m.groups[1]), day
		}
		moments = append(moments, found)
	}

	return moments
}

func (r *Reading) takeWrittenDates(t *text) (moments []moment) {
	add := func(m match, month, day, lastDay string) {
		found := moment{span: m.span, month: monthOf(month), day: dayOf(day), year: r.yearOf(m.groups[4])}
		if lastDay != "" {
			found.lastDay = dayOf(lastDay)
		}
		moments = append(moments, found)
		t.take(m.span)
	}

	for _, m := range t.find(monthFirst) {
		if !t.precedes(m.span, startsWithMonth) {
			add(m, m.groups[1], m.groups[2], m.groups[3])
		}
	}
	for _, m := range t.find(dayFirst) {
		isWeekOfMonth := dayOf(m.groups[1]) != numberOf(m.groups[1]) && m.groups[2] != ""
		if !isWeekOfMonth {
			add(m, m.groups[3], m.groups[1], m.groups[2])
		}
	}

	return moments
}

var (
	startsWithMonth = opening(`(?:of |de )?(?:` + longMonths + `)|week|weekend|semana`)
	weekendWord     = phrase(weekendWords)
)

func (r *Reading) takeMonths(t *text) (moments []moment) {
	for _, m := range t.find(partOfMonth) {
		if m.groups[0] == "may" && !t.follows(m.span, beforeMay) && len(t.find(wordPattern)) > 1 {
			continue
		}

		found := moment{span: m.span, kind: monthMoment, year: r.yearOf(m.groups[6])}
		found.week = max(indexOfName(weekNames, m.groups[1]), 0)
		found.isWeekend = weekendWord().MatchString(m.groups[2])
		if found.week == 2 && (m.groups[2] == "half" || m.groups[2] == "quinzena") {
			found.week = 3
		}

		switch {
		case m.groups[3] != "":
			found.month = monthOf(m.groups[3])
		case m.groups[4] != "":
			found.month = r.today.Time().Month()%12 + 1
		default:
			found.month = r.today.Time().Month()
		}

		t.take(m.span)
		moments = append(moments, found)
	}

	return moments
}

func (r *Reading) takeRelativeDays(t *text) (moments []moment) {
	for _, m := range t.takeAll(bygone) {
		moments = append(moments, moment{span: m.span, kind: fixedMoment, first: r.today - 1})
	}
	for _, m := range t.takeAll(distantDay) {
		first := later(r.today, numberOf(m.groups[1]+m.groups[3]), m.groups[2]+m.groups[4])
		moments = append(moments, moment{span: m.span, kind: fixedMoment, first: first})
	}

	for _, m := range t.find(weekday) {
		name := m.groups[2]
		if m.groups[0] == "sun" && !t.follows(m.span, beforeShortWeekday) {
			continue
		}

		t.take(m.span)
		moments = append(moments, moment{
			span:        m.span,
			kind:        weekdayMoment,
			weekday:     time.Weekday(indexOfName(weekdayNames, name[:3])),
			isFromToday: m.groups[1]+m.groups[3] != "",
		})
	}

	for _, named := range namedDays {
		for _, m := range t.takeAll(named.pattern) {
			found := moment{span: m.span, kind: fixedMoment, isLoose: named.isLoose, isAssumed: named.isAssumed}
			found.first, found.last = named.days(r.today)
			moments = append(moments, found)
		}
	}

	for _, m := range t.takeAll(season) {
		name := m.groups[0][strings.LastIndex(m.groups[0], " ")+1:]
		month := time.Month(indexOfName(seasonNames, name))
		moments = append(moments, moment{span: m.span, kind: monthMoment, month: month, isSeason: true})
	}

	return moments
}
