package typed

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

var durationSpellings = strings.NewReplacer(
	" ", "",
	"milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
	"minutes", "m", "minute", "m", "mins", "m", "min", "m",
)

// ParseDuration parses a length of time, such as "1.5 s" or "2 min". It takes a bare number as seconds.
func ParseDuration(text string) (time.Duration, error) {
	if seconds, err := NormalizeNumber(text, false); err == nil {
		text = seconds + "s"
	}

	duration, err := time.ParseDuration(durationSpellings.Replace(strings.ToLower(text)))
	if err != nil {
		return 0, errors.New("give a time such as 30s or 5m")
	}

	return duration, nil
}

// ParseCount parses a whole number, such as "1,500".
func ParseCount(text string) (int, error) {
	digits, err := NormalizeNumber(text, true)
	if err != nil {
		return 0, err
	}

	count, err := strconv.Atoi(digits)
	if err != nil {
		return 0, errors.New("give a whole number")
	}

	return count, nil
}
