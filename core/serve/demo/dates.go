package demo

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/typed"
)

// dates is what a sentence says about time.
type dates struct {
	days   []time.Time
	length int    // In nights or days.
	rest   string // The sentence without them.
	// unclear is a date that does not exist, or could be read in two ways.
	unclear string
}

func (d *dates) add(day time.Time, ok bool, spelt string) {
	if ok {
		d.days = append(d.days, day)
	} else {
		d.unclear = spelt
	}
}

const (
	monthPattern = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	dayPattern   = `(\d{1,2})(?:st|nd|rd|th)?\b`
	untilPattern = `(?:\s*(?:-|–|to|until)\s*` + dayPattern + `)?`
	yearPattern  = `(?:,?\s+(\d{4})\b)?`
)

var (
	countWords  = []string{"a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	lengthWords = lazily(`(?i)\b(\d{1,3}|` + strings.Join(countWords, "|") + `)[ -](night|day|week)s?\b`)
	dateWords   = lazily(`(?i)\b(?:(\d{4}-\d\d-\d\d|\d{1,2}[/.]\d{1,2}[/.]\d{4})` +
		`|` + dayPattern + untilPattern + `\s+(?:of\s+)?` + monthPattern + yearPattern +
		`|` + monthPattern + `\s+` + dayPattern + untilPattern + yearPattern +
		`|(today|tonight|(?:day after )?tomorrow|next week\b|this week\b|(?:this |next |the )?weekend|(?:next |this )?(?:mon|tues|wednes|thurs|fri|satur|sun)day))`)
)

func findDates(text string, now time.Time) dates {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	var found dates
	if match := lengthWords().FindStringSubmatch(text); match != nil {
		found.length, _ = strconv.Atoi(match[1])
		if found.length == 0 {
			found.length = max(1, slices.Index(countWords, strings.ToLower(match[1])))
		}
		if strings.EqualFold(match[2], "week") {
			found.length *= 7
		}
	}

	text = lengthWords().ReplaceAllString(text, "")
	for _, m := range dateWords().FindAllStringSubmatch(text, -1) {
		switch {
		case m[1] != "":
			day, err := typed.Day(m[1])
			found.add(day, err == nil, m[0])
		case m[10] != "":
			days := relativeDays(strings.ToLower(m[10]), today)
			if found.length > 0 {
				days = days[:1]
			}
			found.days = append(found.days, days...)
		default:
			for _, day := range []string{m[2] + m[7], m[3] + m[8]} {
				if day != "" { // A second date with no year follows the first.
					date, ok := calendarDay(day, m[4]+m[6], m[5]+m[9], append([]time.Time{today}, found.days...)[len(found.days)])
					found.add(date, ok, m[0])
				}
			}
		}
	}

	found.rest = dateWords().ReplaceAllString(text, "")
	return found
}

// calendarDay takes a date with no year as the next such day from today.
func calendarDay(day, month, year string, today time.Time) (time.Time, bool) {
	if year != "" {
		date, err := typed.Day(day + " " + month + " " + year)
		return date, err == nil
	}

	date, ok := calendarDay(day, month, strconv.Itoa(today.Year()), today)
	if ok && date.Before(today) {
		date = date.AddDate(1, 0, 0)
	}
	return date, ok
}

// relativeDays returns one day, or the first and last of a span.
func relativeDays(words string, today time.Time) []time.Time {
	next := func(weekday time.Weekday) time.Time { return today.AddDate(0, 0, int(weekday-today.Weekday()+6)%7+1) }
	switch {
	case strings.HasSuffix(words, "tomorrow"):
		return []time.Time{today.AddDate(0, 0, 1+strings.Count(words, "after"))}
	case words == "next week":
		return []time.Time{next(time.Monday), next(time.Monday).AddDate(0, 0, 4)}
	case words == "this week":
		return []time.Time{today, next(time.Sunday)}
	case strings.HasSuffix(words, "weekend"):
		return []time.Time{next(time.Saturday), next(time.Saturday).AddDate(0, 0, 1)}
	}

	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if strings.HasSuffix(words, strings.ToLower(weekday.String())) {
			return []time.Time{next(weekday)}
		}
	}

	return []time.Time{today}
}
