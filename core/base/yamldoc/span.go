package yamldoc

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"

	"a2adesk/core/base/jsondoc"
)

// Span is a length of time as people write it, such as 30s, 5 min or 2 days. Zero means not set.
type Span time.Duration

// spanTerm matches one number with its unit, such as "5 min".
var spanTerm = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-z]+) ?`)

// unitNames lists the names of each unit. String writes the first.
var unitNames = map[time.Duration][]string{
	time.Millisecond: {"ms"},
	time.Second:      {"s", "sec", "secs", "second", "seconds"},
	time.Minute:      {"m", "min", "mins", "minute", "minutes"},
	time.Hour:        {"h", "hr", "hrs", "hour", "hours"},
	day:              {"d", "day", "days"},
}

const (
	day     = 24 * time.Hour
	maxSpan = 366 * day
)

// ParseSpan parses a span. An empty text gives zero.
func ParseSpan(text string) (Span, error) {
	total := 0.0
	rest := strings.ToLower(strings.TrimSpace(text))
	for rest != "" {
		nanoseconds, after, ok := cutTerm(rest)
		if !ok {
			return 0, fmt.Errorf("%q is not a length of time with its unit, such as 30s, 5m or 2d", text)
		}
		total += nanoseconds
		rest = after
	}

	if total > float64(maxSpan) {
		return 0, fmt.Errorf("%q is longer than a year", text)
	}
	if total == 0 {
		return 0, nil
	}

	// Spans are written in whole milliseconds, and a very short one must not round to zero.
	rounded := time.Duration(total).Round(time.Millisecond)
	return Span(max(rounded, time.Millisecond)), nil
}

// cutTerm parses the number and unit at the start of text.
func cutTerm(text string) (nanoseconds float64, rest string, ok bool) {
	match := spanTerm.FindStringSubmatch(text)
	if match == nil {
		return 0, "", false
	}

	count, _ := strconv.ParseFloat(match[1], 64)
	for unit, names := range unitNames {
		if slices.Contains(names, match[2]) {
			return count * float64(unit), text[len(match[0]):], true
		}
	}
	return 0, "", false
}

// String writes the span in the largest unit that divides it. Zero gives "".
func (s Span) String() string {
	if s == 0 {
		return ""
	}

	duration := time.Duration(s)
	for _, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if duration > 0 && duration%unit == 0 {
			return fmt.Sprintf("%d%s", int64(duration/unit), unitNames[unit][0])
		}
	}
	return fmt.Sprintf("%dms", duration.Milliseconds())
}

// MarshalText implements encoding.TextMarshaler.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Span) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSpan(string(text))
	return err
}

// JSONSchema implements Shaper.
func (Span) JSONSchema(*jsondoc.Value) *jsondoc.Value {
	return schemaOfType("string").With("pattern", jsondoc.NewString(`^\s*(\d+(\.\d+)? ?[A-Za-z]+\s*)*$`))
}

// UnmarshalYAML keeps a bare number from being taken for nanoseconds.
func (s *Span) UnmarshalYAML(node ast.Node) error {
	if err := s.UnmarshalText([]byte(node.GetToken().Value)); err != nil {
		return errorOn(lineOf(node), err.Error())
	}
	return nil
}
