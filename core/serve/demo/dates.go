package demo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/typed"
)

const (
	monthExpr = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|` +
		`sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	dayExpr     = `(\d{1,2})(?:st|nd|rd|th)?\b`
	lastDayExpr = `(?:\s*(?:-|–|to|until)\s*` + dayExpr + `)?`
	yearExpr    = `(?:,?\s+(\d{4})\b)?`

	numericExpr    = `(\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{4})`
	dayFirstExpr   = dayExpr + lastDayExpr + `\s+(?:of\s+)?` + monthExpr + yearExpr
	monthFirstExpr = monthExpr + `\s+` + dayExpr + lastDayExpr + yearExpr
	relativeExpr   = `(today|tonight|(?:day after )?tomorrow|next week\b|this week\b|(?:this |next |the )?weekend|` +
		`(?:next |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day)`
)

var (
	// countWords has each number at its own index, and "a" at 0.
	countWords    = []string{"a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	lengthPattern = newPattern(`(?i)\b(\d{1,3}|` + strings.Join(countWords, "|") + `)[ -](night|day|week)s?\b`)
	datePattern   = newPattern(
		`(?i)\b(?:` + numericExpr + `|` + dayFirstExpr + `|` + monthFirstExpr + `|` + relativeExpr + `)`)
)

// dateMatch is one match of datePattern: a numeric date, a relative one, or one or two days of a named month.
type dateMatch struct {
	text     string
	numeric  string
	relative string
	firstDay string
	lastDay  string
	month    string
	year     string
}

// newDateMatch names the groups of datePattern. Groups 2 to 5 are those of dayFirstExpr, and 6 to 9 those
// of monthFirstExpr.
func newDateMatch(groups []string) dateMatch {
	return dateMatch{
		text:     groups[0],
		numeric:  groups[1],
		relative: groups[10],
		firstDay: cmp.Or(groups[2], groups[7]),
		lastDay:  cmp.Or(groups[3], groups[8]),
		month:    cmp.Or(groups[4], groups[6]),
		year:     cmp.Or(groups[5], groups[9]),
	}
}

// dates is what a sentence says about time.
type dates struct {
	days []time.Time
	// length is in nights or days.
	length int
	// rest is the sentence without its dates and lengths.
	rest string
	// unclear is a date that does not exist, or could be read in two ways.
	unclear string
}

func findDates(text string, now time.Time) dates {
	today := startOfDay(now)

	found := dates{length: findLength(text)}
	text = lengthPattern().ReplaceAllString(text, "")

	for _, groups := range datePattern().FindAllStringSubmatch(text, -1) {
		found.addMatch(newDateMatch(groups), today)
	}
	found.rest = datePattern().ReplaceAllString(text, "")

	return found
}

// findLength returns the number of days in a phrase such as "3 nights" or "a week", or 0 if there is none.
func findLength(text string) int {
	match := lengthPattern().FindStringSubmatch(text)
	if match == nil {
		return 0
	}

	count, _ := strconv.Atoi(match[1])
	if count == 0 {
		count = max(1, slices.Index(countWords, strings.ToLower(match[1])))
	}
	if strings.EqualFold(match[2], "week") {
		return count * 7
	}

	return count
}

func (d *dates) addMatch(match dateMatch, today time.Time) {
	if match.relative != "" {
		days := relativeDays(strings.ToLower(match.relative), today)
		if d.length > 0 {
			days = days[:1] // An explicit length overrides the end of the span.
		}
		d.days = append(d.days, days...)
		return
	}

	if match.numeric != "" {
		date, err := typed.ParseDate(match.numeric)
		d.addParsed(match, date, err)
		return
	}

	for _, day := range []string{match.firstDay, match.lastDay} {
		if day == "" {
			continue
		}

		// A date with no year follows the date before it.
		earliest := today
		if len(d.days) > 0 {
			earliest = d.days[len(d.days)-1]
		}

		date, err := parseCalendarDate(day, match.month, match.year, earliest)
		d.addParsed(match, date, err)
	}
}

// addParsed records a date or, if parsing failed, the text of its match as unclear.
func (d *dates) addParsed(match dateMatch, date time.Time, err error) {
	if err != nil {
		d.unclear = match.text
		return
	}
	d.days = append(d.days, date)
}

// parseCalendarDate takes a date with no year as the first such day on or after earliest.
func parseCalendarDate(day, month, year string, earliest time.Time) (time.Time, error) {
	if year != "" {
		return typed.ParseDate(day + " " + month + " " + year)
	}

	date, err := parseCalendarDate(day, month, strconv.Itoa(earliest.Year()), earliest)
	if err != nil {
		return time.Time{}, err
	}
	if date.Before(earliest) {
		date = date.AddDate(1, 0, 0)
	}

	return date, nil
}

// relativeDays returns one day, or the first and last of a span.
func relativeDays(words string, today time.Time) []time.Time {
	switch {
	case words == "tomorrow":
		return []time.Time{today.AddDate(0, 0, 1)}
	case words == "day after tomorrow":
		return []time.Time{today.AddDate(0, 0, 2)}
	case words == "next week":
		monday := nextWeekday(today, time.Monday)
		return []time.Time{monday, monday.AddDate(0, 0, 4)}
	case words == "this week":
		return []time.Time{today, nextWeekday(today, time.Sunday)}
	case strings.HasSuffix(words, "weekend"):
		saturday := nextWeekday(today, time.Saturday)
		return []time.Time{saturday, saturday.AddDate(0, 0, 1)}
	}

	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if strings.HasSuffix(words, strings.ToLower(weekday.String())) {
			return []time.Time{nextWeekday(today, weekday)}
		}
	}

	return []time.Time{today}
}

// nextWeekday returns a day from 1 to 7 days after today.
func nextWeekday(today time.Time, weekday time.Weekday) time.Time {
	daysAhead := int(weekday-today.Weekday()+6)%7 + 1
	return today.AddDate(0, 0, daysAhead)
}

// startOfDay returns a moment's date in the form that all parsed dates have.
func startOfDay(moment time.Time) time.Time {
	return time.Date(moment.Year(), moment.Month(), moment.Day(), 0, 0, 0, 0, time.UTC)
}

func daysBetween(start, end time.Time) int {
	return int(end.Sub(start).Hours() / 24)
}
