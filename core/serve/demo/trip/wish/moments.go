package wish

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/serve/demo/trip"
)

const (
	longMonths = `january|february|march|april|may|june|july|august|september|october|november|december|` +
		`janeiro|fevereiro|marco|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro`
	englishMonths = longMonths + `|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec`
	monthExpr     = `(` + englishMonths + `|fev|abr|mai|ago|set|out|dez)\b\.?`
	weekdayWords  = `(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:segunda|terca|quarta|quinta|sexta)(?:[- ]feira)?|` +
		`sabado|domingo`
	shortWeekdays = `mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|seg|qua|qui|sex|sab|dom`
	// weekdayPrefix is the weekday that some write before a date.
	weekdayPrefix = `(?:(?:` + weekdayWords + `|` + shortWeekdays + `),? )?`
	dayExpr       = `(?:the |(?:o )?dia |(?:os )?dias )?(\d{1,2}|first|second|third|primeiro)(?:st|nd|rd|th|o)?\b`
	rangeWord     = `(?: ?- ?| (?:to|until|till|through|thru|and|a|ao|ate|e) )`
	yearExpr      = `(?:,? (?:de |of )?((?:19|20)\d\d|next year|(?:do )?ano que vem)\b)?`
	weekendWords  = `weekend|(?:fim|final)[- ]de[- ]semana|fds`
)

var (
	isoDate     = phrase(`(\d{4})[-/](\d\d?)[-/](\d\d?)`)
	numericDate = phrase(`(?:(\d\d?)` + rangeWord + `)?(\d\d?)(?:/(\d\d?)(?:/(\d{4}|\d\d))?|[.-](\d\d?)[.-](\d{4}))`)
	monthFirst  = newPattern(`\b` + weekdayPrefix + `(` + englishMonths + `)\.? ` + dayExpr +
		`(?:` + rangeWord + dayExpr + `)?` + yearExpr)
	dayFirst = newPattern(`\b` + weekdayPrefix + dayExpr + `(?:` + rangeWord + weekdayPrefix + dayExpr + `)?` +
		` ?(?:of |de )?` + monthExpr + yearExpr)
	daysOnly = newPattern(`\b` + dayExpr + rangeWord + dayExpr)
	dayOnly  = phrase(weekdayPrefix + `(?:(?:the|dia) (\d\d?)(?:st|nd|rd|th|o)?|(\d\d?)(?:st|nd|rd|th))`)

	partOfMonth = newPattern(`\b(?:(first|1st|second|2nd|third|3rd|last|early|beginning|start|mid|middle|late|end|` +
		`primeir[oa]|segund[oa]|terceir[oa]|ultim[oa]|inicio|comeco|meio|meados|fim|final)` +
		`(?: (week|half|semana|quinzena|` + weekendWords + `))?(?: of| in| de| do)?[ -])?` +
		`(?:(` + longMonths + `|jan|feb|apr|aug|sept|oct|nov|dec)|(next month|(?:o )?proximo mes|mes que vem)|` +
		`(this month|the month|[nd]?es[st]e mes))\b` + yearExpr)
	beforeMay = ending(`in|for|of|to|about|during|this|next|it|until|,`)

	distantDay = phrase(`(?:in|daqui a|daqui|dentro de|em) ` + countExpr + ` ` + unitExpr + `(?:'? time)?|` +
		countExpr + ` ` + unitExpr + ` from (?:now|today)`)
	weekday = phrase(`(?:(next|this|coming|proxim[oa]|n?es[st][ea]) )?(` + weekdayWords + `|` + shortWeekdays + `)` +
		`( que vem)?`)
	// beforeShortWeekday tells "on Sun" from "some sun".
	beforeShortWeekday = newPattern(`(?:-|\b(?:on|to|until|till|back|from|next|this|a|de|ate) )$`)
	season             = phrase(`spring|summer|autumn|(?:the|this|next) fall|winter|primavera|verao|outono|inverno`)
	bygone             = phrase(`yesterday|last (?:week|month|year|weekend|` + weekdayWords + `)|\w+ \w+ ago|(?:ante)?ontem|` +
		`(?:semana|mes|ano) passad[oa]`)
)

var (
	monthNames = []string{
		"", "jan", "feb fev", "mar", "apr abr", "may mai", "jun", "jul", "aug ago", "sep set", "oct out", "nov", "dec dez",
	}
	weekdayNames = []string{"sun dom", "mon seg", "tue ter", "wed qua", "thu qui", "fri sex", "sat sab"}
	// seasonNames has each season at the index of its middle month in the north.
	seasonNames = []string{
		1: "winter inverno", 4: "spring primavera", 7: "summer verao", 10: "autumn fall outono",
	}
	// weekNames has the words for each week of a month, at its own index.
	weekNames = []string{
		1: "first 1st early beginning start primeiro primeira inicio comeco",
		2: "second 2nd mid middle segundo segunda meio meados",
		3: "third 3rd terceiro terceira",
		4: "last late end ultimo ultima fim final",
	}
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
