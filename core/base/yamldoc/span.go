package yamldoc

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// Span is a length of time as people write it, such as 30s, 5 min or 2 days. Zero is none.
type Span time.Duration

var (
	spanPiece = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-z]+) ?`)
	spanUnits = map[time.Duration][]string{
		time.Millisecond: {"ms"}, time.Second: {"s", "sec", "secs", "second", "seconds"}, time.Minute: {"m", "min", "mins", "minute", "minutes"},
		time.Hour: {"h", "hr", "hrs", "hour", "hours"}, day: {"d", "day", "days"},
	}
)

const (
	day         = 24 * time.Hour
	longestSpan = 366 * day
)

// ParseSpan reads a span. Nothing is none.
func ParseSpan(text string) (Span, error) {
	total := 0.0
	for rest := strings.ToLower(strings.TrimSpace(text)); rest != ""; {
		piece := spanPiece.FindStringSubmatch(rest)
		unit := time.Duration(0)
		for length, names := range spanUnits {
			if piece != nil && slices.Contains(names, piece[2]) {
				unit = length
			}
		}

		if unit == 0 {
			return 0, fmt.Errorf("%q is not a length of time with its unit, such as 30s, 5m or 2d", text)
		}

		count, _ := strconv.ParseFloat(piece[1], 64)
		total = total + count*float64(unit)
		rest = rest[len(piece[0]):]
	}

	if total > float64(longestSpan) {
		return 0, fmt.Errorf("%q is longer than a year", text)
	}
	if total > 0 { // It is written in milliseconds, and a short one must not turn into none.
		return Span(max(time.Duration(total).Round(time.Millisecond), time.Millisecond)), nil
	}

	return 0, nil
}

func (s Span) String() string {
	for _, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if s > 0 && time.Duration(s)%unit == 0 {
			return fmt.Sprint(int64(time.Duration(s)/unit), spanUnits[unit][0])
		}
	}

	if s == 0 {
		return ""
	}
	return fmt.Sprint(time.Duration(s).Milliseconds(), "ms")
}

// MarshalText implements encoding.TextMarshaler.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Span) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSpan(string(text))
	return err
}

// UnmarshalYAML keeps a bare number from being taken for nanoseconds.
func (s *Span) UnmarshalYAML(node ast.Node) error {
	if err := s.UnmarshalText([]byte(node.GetToken().Value)); err != nil {
		return fmt.Errorf("line %d: %w", node.GetToken().Position.Line, err)
	}
	return nil
}
