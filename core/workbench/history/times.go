package history

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/typed"
	"a2adesk/core/base/yamldoc"
)

var weeksPattern = regexp.MustCompile(`^(\d{1,3}) ?(?:w|wks?|weeks?)$`)

// ParseAge parses how long ago something was, such as "30d" or "2 weeks ago".
func ParseAge(text string) (yamldoc.Span, error) {
	text = strings.TrimSuffix(normalise(text), " ago")
	if match := weeksPattern.FindStringSubmatch(text); match != nil {
		weeks, _ := strconv.Atoi(match[1])
		text = strconv.Itoa(7*weeks) + "d"
	}
	return yamldoc.ParseSpan(text)
}

// ParseTimeRange parses an age, a day, or a day with a local time. For a day, end is the start of the
// next day. Otherwise start and end are equal, and for blank text they are zero.
func ParseTimeRange(text string, now time.Time) (start, end time.Time, err error) {
	if strings.TrimSpace(text) == "" {
		return time.Time{}, time.Time{}, nil
	}

	if age, err := ParseAge(text); err == nil {
		moment := now.Add(-time.Duration(age))
		return moment, moment, nil
	}

	hasTime := strings.Contains(text, ":")
	if day, err := parseDay(text, now); err == nil && !hasTime {
		start = time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, now.Location())
		return start, start.AddDate(0, 0, 1), nil
	}

	moment, err := typed.ParseDateTime(text, now.Location())
	if err != nil && !isAmbiguousDate(err) {
		err = fmt.Errorf("%w, or an age of up to a year, like 2h or 30d", err)
	}
	return moment, moment, err
}

func parseDay(text string, now time.Time) (time.Time, error) {
	switch normalise(text) {
	case "today":
		return now, nil
	case "yesterday":
		return now.AddDate(0, 0, -1), nil
	default:
		return typed.ParseDate(text)
	}
}

func isAmbiguousDate(err error) bool { return strings.Contains(err.Error(), "could mean") }

func normalise(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
