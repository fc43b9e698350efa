package wish

import (
	"strings"

	"a2adesk/core/serve/demo/trip"
)

const unitExpr = `(nights?|days?|weeks?|fortnights?|months?|noites?|dias?|diarias?|semanas?|quinzenas?|mes|meses)`

// timing is all that a text says about when and how long.
type timing struct {
	moments []moment
	// length is in nights. It is -1 for "0 nights".
	length     int
	lengthSpan span
	isInDays   bool
	// weekendNights is set for "a weekend", with no word on which.
	weekendNights int
	changes       []change
}

// change moves the trip, or one end of it.
type change struct {
	span
	count int
	unit  string
	// isOfLength is set if it makes the stay longer or shorter.
	isOfLength bool
}

// changePatterns each have a count and a unit, either of which may be empty.
var changePatterns = []struct {
	pattern    pattern
	sign       int
	isOfLength bool
}{
	{phrase(countExpr + ` (?:more|extra|additional) ` + unitExpr), 1, true},
	{phrase(countExpr + ` (?:fewer|less) ` + unitExpr), -1, true},
	{phrase(countExpr + ` ` + unitExpr + ` (?:longer|more|extra|a mais|extras)`), 1, true},
	{phrase(countExpr + ` ` + unitExpr + ` (?:shorter|less|fewer|a menos)`), -1, true},
	{phrase(countExpr + ` ` + unitExpr + ` (?:later|after|mais tarde|depois|(?:para|pra) frente)`), 1, false},
	{phrase(countExpr + ` ` + unitExpr + ` (?:earlier|sooner|before|mais cedo|antes)`), -1, false},
	{phrase(`(?:add|plus|mais|(?:extend|longer|lengthen|prolong|estend|estic|acrescent|adicion|aument)\w*` +
		someWords + `) ` + countExpr + ` ` + unitExpr), 1, true},
	{phrase(`(?:menos|(?:shorten|shorter|cut|reduce|drop|remove|encurt|reduz|tir|diminu)\w*` + someWords + `) ` +
		countExpr + ` ` + unitExpr), -1, true},
	{phrase(`(?:postpone|delay|push|adi[ae]r?|atras[ae]r?|move [a-z ]*back)` + someWords + ` ` +
		countExpr + ` ` + unitExpr), 1, false},
	{phrase(`(?:(?:bring|move) [a-z ]*(?:forward|up)|antecip\w+|adiant\w+)` + someWords + ` ` +
		countExpr + ` ` + unitExpr), -1, false},
	{phrase(`(another|outr[oa]) (night|noite)|(?:stay|ficar) (?:for )?(another|outr[oa]) ` + unitExpr), 1, true},
	{phrase(`(the|n?[ao]) (?:following )` + unitExpr + `|(the) ` + unitExpr + ` after that`), 1, false},
	{phrase(`(the) (week|month) after|(n?[ao]) ` + unitExpr + ` seguinte`), 1, false},
	{phrase(`longer|extend|more (?:days|nights|time)|mais (?:long[oa]|tempo|dias|noites)|estend\w+|prolong\w+`), 1, true},
	{phrase(`shorter|shorten|(?:fewer|less) (?:days|nights)|too long|mais curt[oa]|menos (?:tempo|dias|noites)|` +
		`encurt\w+`), -1, true},
	{phrase(`later|postpone|mais tarde|adi[ae]r?`), 1, false},
	{phrase(`earlier|sooner|mais cedo|antecip\w+`), -1, false},
}

// someWords are those that may stand between a verb and its amount, as in "extend the trip by".
const someWords = `(?: (?:it|the|our|my|trip|stay|everything|back|by|for|a|o|viagem|estadia|tudo|em|por|mais))*`

var (
	length = phrase(countExpr + `[ -]?(?:whole |full |luxury |cheap |quiet |relaxing |romantic )?` + unitExpr +
		`(?: and a half| e meia)?|(week)-?long|overnight`)
	someWeekend = phrase(`(long )?(?:` + weekendWords + `)( prolongado| longo)?|(feriadao)`)
)

// takeDates takes all that a text says about time.
func (r *Reading) takeDates(t *text) (when timing) {
	for _, candidate := range changePatterns {
		if r.Start == 0 {
			break
		}

		for _, m := range t.find(candidate.pattern) {
			if t.precedes(m.span, afterNamedDay) {
				continue
			}

			t.take(m.span)
			count, unit := countAndUnit(m)
			when.changes = append(when.changes, change{
				span: m.span, count: candidate.sign * count, unit: unit, isOfLength: candidate.isOfLength,
			})
		}
	}

	// A length goes before the dates, so that "in March 3 nights" has no third of March.
	for _, m := range t.find(length) {
		if !t.isLength(m) {
			continue
		}

		t.takeAround(m.span, priceAdjective)
		count, unit := countAndUnit(m)
		isInDays := strings.HasPrefix(unit, "day") || unit == "dia" || unit == "dias"
		if when.length == 0 || !isInDays {
			when.length = max(int(later(r.today, count, unit)-r.today), -1)
			when.lengthSpan = m.span
			when.isInDays = isInDays
		}
		if strings.HasSuffix(m.groups[0], " half") || strings.HasSuffix(m.groups[0], " meia") {
			when.length += int(later(r.today, 1, unit)-r.today) / 2
		}
		if count == 0 {
			when.length = -1
		}
	}

	when.moments = r.takeMoments(t)
	for _, m := range t.takeAll(someWeekend) {
		when.weekendNights = 2
		if m.groups[1]+m.groups[2]+m.groups[3] != "" {
			when.weekendNights = 3
		}
	}

	return when
}

var (
	priceAdjective   = phrase(`luxury|cheap`)
	afterNamedDay    = opening(`next|tomorrow|de amanha`)
	beforeDistantDay = ending(`in|daqui a|daqui|dentro de|em`)
	afterDistantDay  = opening(`from (?:now|today)|ago|que vem|passad[oa]`)
	afterFirstDay    = opening(`\d\d?`)
)

// isLength tells "a week" from "in a week", from "a semana que vem" and from "10 a dia 13".
func (t *text) isLength(m match) bool {
	isDayOfMonth := m.groups[2] == "dia" && t.precedes(m.span, afterFirstDay)
	isEvening := m.groups[1] == "a" && m.groups[2] == "noite"
	isDistance := t.follows(m.span, beforeDistantDay) || t.precedes(m.span, afterDistantDay)

	return !isDayOfMonth && !isEvening && !isDistance
}

// countAndUnit returns a match's first two groups that are not empty. Without them, it is one night.
func countAndUnit(m match) (count int, unit string) {
	var groups []string
	for _, group := range m.groups[1:] {
		if group != "" {
			groups = append(groups, group)
		}
	}

	switch {
	case len(groups) == 0:
		return 1, "night"
	case len(groups) == 1:
		return 1, groups[0]
	case groups[0] == "0":
		return 0, groups[1]
	default:
		return max(numberOf(groups[0]), 1), groups[1]
	}
}

// later returns the day that is some of what unitExpr matches after another.
func later(day trip.Date, count int, unit string) trip.Date {
	switch unit[:3] {
	case "mon", "mes":
		return trip.DateOf(day.Time().AddDate(0, count, 0))
	case "for", "qui":
		return day + trip.Date(14*count)
	case "wee", "sem":
		return day + trip.Date(7*count)
	default:
		return day + trip.Date(count)
	}
}
