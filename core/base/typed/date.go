package typed

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

var (
	weekday  = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +`)
	ordinal  = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b( of\b)?`)
	sept     = regexp.MustCompile(`(?i)\bsept\b`)
	dateMark = regexp.MustCompile(`[-/., 年月日]+`)
	clockAt  = regexp.MustCompile(`(?i)(?:T|,? +(?:at +)?)(\d{1,2}(?::\d\d| ?[ap]\.?m).*)$`)
	clock    = regexp.MustCompile(`(?i)^(\d{1,2})(?::(\d\d))?(?::(\d\d)(\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-]\d\d):?(\d\d)?)?$`)

	errNotDate = errors.New("Must be a date, like 2027-01-12 or 12 Jan 2027")
	errNotTime = errors.New("Must be a time, like 09:30, 2:15 pm or 09:30:00+01:00")
)

// Date returns a date as 2027-01-12.
func Date(text string) (string, error) {
	day, err := Day(text)
	return day.Format(time.DateOnly), err
}

// Day reads a date, as midnight in UTC.
func Day(text string) (time.Time, error) {
	typed := fold(text)
	text = sept.ReplaceAllString(ordinal.ReplaceAllString(weekday.ReplaceAllString(typed, ""), "$1"), "Sep")
	text = strings.TrimSpace(dateMark.ReplaceAllString(text, " "))
	var readings []time.Time

	for _, layout := range []string{
		"2006 1 2", "20060102", "2006 Jan 2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 1 2006", "1 2 2006",
	} {
		if day, err := time.Parse(layout, text); err == nil && (len(readings) == 0 || !day.Equal(readings[0])) {
			readings = append(readings, day)
		}
	}

	switch len(readings) {
	case 0:
		return time.Time{}, errNotDate
	case 1:
		return readings[0], nil
	}

	return time.Time{}, fmt.Errorf("%s could mean %s or %s; type the one you mean",
		typed, readings[0].Format("2 Jan 2006"), readings[1].Format("2 Jan 2006"))
}

// Moment reads a date with or without a time. A date alone is its start, in the given zone.
func Moment(text string, zone *time.Location) (time.Time, error) {
	if !clockAt.MatchString(fold(text)) {
		day, err := Day(text)
		return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone), err
	}

	spelt, err := DateTime(text, zone)
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, spelt)
}

// DateTime returns a moment in RFC 3339. One typed without a zone is taken to be in the given one.
func DateTime(text string, zone *time.Location) (string, error) {
	text = fold(text)
	at := clockAt.FindStringSubmatchIndex(text)
	if at == nil {
		return "", errors.New("Must be a date and a time, like 2027-01-12 09:30")
	}

	day, err := Day(text[:at[0]])
	if err != nil {
		return "", err
	}

	timeOfDay, err := Time(text[at[2]:], time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone))
	return day.Format(time.DateOnly) + "T" + timeOfDay, err
}

// Time returns a time of day in RFC 3339. One typed without a zone takes that of the given day.
func Time(text string, day time.Time) (string, error) {
	match := clock.FindStringSubmatch(fold(text))
	if match == nil || match[2] == "" && match[5] == "" {
		return "", errNotTime
	}

	pad := func(digits string) string { return "00"[len(digits):] + digits }
	layout := "15:04:05"
	spelt := pad(match[1]) + ":" + pad(match[2]) + ":" + pad(match[3])
	if half := strings.ToUpper(match[5]); half != "" {
		layout = "03:04:05PM"
		spelt = spelt + half + "M"
	}

	parsed, err := time.Parse(layout, spelt)
	if err != nil {
		return "", errNotTime
	}

	zone := time.Date(day.Year(), day.Month(), day.Day(), parsed.Hour(), parsed.Minute(), 0, 0, day.Location()).Format("Z07:00")
	switch {
	case match[6] != "":
		zone = "Z"
	case match[7] != "":
		zone = match[7] + ":" + pad(match[8])
	}

	return parsed.Format(time.TimeOnly) + match[4] + zone, nil
}
