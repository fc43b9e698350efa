package typed

import (
	"errors"
	"regexp"
	"strings"
	"time"
)

var (
	leadingWeekday = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +`)
	ordinalDay     = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b( of\b)?`)
	sept           = regexp.MustCompile(`(?i)\bsept\b`)
	dateSeparator  = regexp.MustCompile(`[-/., 年月日]+`)
	// trailingTime matches the time of day after a date. Its group leaves out what separates the two.
	trailingTime = regexp.MustCompile(`(?i)(?:T|,? +(?:at +)?)(\d{1,2}(?::\d\d| ?[ap]\.?m).*)$`)
	timePattern  = regexp.MustCompile(`(?i)^(\d{1,2})(?::(\d\d))?(?::(\d\d)(\.\d+)?)?` +
		` ?(?:([ap])\.?m\.?)?` +
		` ?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-]\d\d):?(\d\d)?)?$`)

	errNotDate = errors.New("Must be a date, like 2027-01-12 or 12 Jan 2027")
	errNotTime = errors.New("Must be a time, like 09:30, 2:15 pm or 09:30:00+01:00")
)

// The groups of timePattern.
const (
	hourGroup = iota + 1
	minuteGroup
	secondGroup
	fractionGroup
	meridiemGroup
	utcGroup
	offsetHourGroup
	offsetMinuteGroup
)

// dateLayouts are tried after every separator has become a space.
var dateLayouts = []string{
	"2006 1 2", "20060102", "2006 Jan 2",
	"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
	"2 1 2006", "1 2 2006",
}

// NormalizeDate returns a date as 2027-01-12.
func NormalizeDate(text string) (string, error) {
	day, err := ParseDate(text)
	return day.Format(time.DateOnly), err
}

// ParseDate parses a date, as midnight in UTC.
func ParseDate(text string) (time.Time, error) {
	text = normalize(text)
	simplified := simplifyDate(text)

	var candidates []time.Time
	for _, layout := range dateLayouts {
		day, err := time.Parse(layout, simplified)
		if err != nil {
			continue
		}
		if len(candidates) == 0 || !day.Equal(candidates[0]) {
			candidates = append(candidates, day)
		}
	}

	switch len(candidates) {
	case 0:
		return time.Time{}, errNotDate
	case 1:
		return candidates[0], nil
	default:
		const layout = "2 Jan 2006"
		return time.Time{}, ambiguityError(text, candidates[0].Format(layout), candidates[1].Format(layout))
	}
}

// simplifyDate rewrites a date such as "Tue, 12th of Sept. 2027" as "12 Sep 2027".
func simplifyDate(text string) string {
	text = leadingWeekday.ReplaceAllString(text, "")
	text = ordinalDay.ReplaceAllString(text, "$1")
	text = sept.ReplaceAllString(text, "Sep")
	text = dateSeparator.ReplaceAllString(text, " ")
	return strings.TrimSpace(text)
}

// ParseDateTime parses a date with or without a time. A date alone means the start of that day in the given zone.
func ParseDateTime(text string, zone *time.Location) (time.Time, error) {
	if !trailingTime.MatchString(normalize(text)) {
		day, err := ParseDate(text)
		return startOfDay(day, zone), err
	}

	formatted, err := NormalizeDateTime(text, zone)
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, formatted)
}

// NormalizeDateTime returns a date and time in RFC 3339. If the text has no zone, the given one applies.
func NormalizeDateTime(text string, zone *time.Location) (string, error) {
	text = normalize(text)
	match := trailingTime.FindStringSubmatchIndex(text)
	if match == nil {
		return "", errors.New("Must be a date and a time, like 2027-01-12 09:30")
	}
	dateText := text[:match[0]]
	timeText := text[match[2]:]

	day, err := ParseDate(dateText)
	if err != nil {
		return "", err
	}

	timeOfDay, err := NormalizeTime(timeText, startOfDay(day, zone))
	return day.Format(time.DateOnly) + "T" + timeOfDay, err
}

// NormalizeTime returns a time of day in RFC 3339. If the text has no zone, it gets the offset that applies on the given day.
func NormalizeTime(text string, day time.Time) (string, error) {
	match := timePattern.FindStringSubmatch(normalize(text))
	if match == nil {
		return "", errNotTime
	}

	meridiem := strings.ToUpper(match[meridiemGroup])
	if match[minuteGroup] == "" && meridiem == "" { // A bare number.
		return "", errNotTime
	}

	layout := time.TimeOnly
	clock := twoDigits(match[hourGroup]) + ":" + twoDigits(match[minuteGroup]) + ":" + twoDigits(match[secondGroup])
	if meridiem != "" {
		layout = "03:04:05PM"
		clock += meridiem + "M"
	}

	parsed, err := time.Parse(layout, clock)
	if err != nil {
		return "", errNotTime
	}

	var offset string
	switch {
	case match[utcGroup] != "":
		offset = "Z"
	case match[offsetHourGroup] != "":
		offset = match[offsetHourGroup] + ":" + twoDigits(match[offsetMinuteGroup])
	default:
		local := time.Date(day.Year(), day.Month(), day.Day(), parsed.Hour(), parsed.Minute(), 0, 0, day.Location())
		offset = local.Format("Z07:00")
	}

	return parsed.Format(time.TimeOnly) + match[fractionGroup] + offset, nil
}

func startOfDay(day time.Time, zone *time.Location) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
}

// twoDigits pads up to two digits with leading zeros.
func twoDigits(digits string) string {
	return strings.Repeat("0", 2-len(digits)) + digits
}
