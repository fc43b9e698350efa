package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Generators such as zod back a format with a pattern of hundreds of characters, or give only the pattern. Those vary
// with each version and option, so a pattern is recognized by the examples that it accepts.

const (
	// maxReadablePattern is the longest pattern that is shown in place of an example of its format.
	maxReadablePattern = 40
	// maxProbedPattern bounds the patterns that examples are tried on.
	maxProbedPattern = 2000
)

// patternFormatExamples are for the formats that zod has and JSON Schema lacks. Only their patterns define them.
var patternFormatExamples = map[string]string{
	"base64":    "c2FtcGxl",
	"base64url": "c2FtcGxl",
	"cidrv4":    "192.0.2.0/24",
	"cidrv6":    "2001:db8::/32",
	"mac":       "00:00:5e:00:53:01",
	"ulid":      "01JGZ3Q8M5N6P7R8S9T0V1W2X3",
}

// examplesOf returns a format's example in each of the spellings that a pattern may insist on.
func examplesOf(format string) []string {
	example := FormatExample(format)

	switch format {
	case "date-time", "time":
		spellings, _ := Spellings(strings.TrimSuffix(example, "Z"), format, time.Time{}) // The example is valid.
		return spellings
	case "uuid":
		const versionAt = 14

		examples := []string{example}
		for _, version := range "1235678" {
			examples = append(examples, example[:versionAt]+string(version)+example[versionAt+1:])
		}
		return examples
	default:
		if known := cmp.Or(example, patternFormatExamples[format]); known != "" {
			return []string{known}
		}
		return nil
	}
}

// patternMeaning is what a pattern has been found to accept.
type patternMeaning struct {
	// format is the declared one, or else the one that the pattern implies, or "".
	format string
	// example passes both the format and the pattern. It is empty if none is known.
	example string
	// isUTCOnly is set for a time that may not have an offset.
	isUTCOnly bool
}

type meaningKey struct {
	pattern string
	format  string
}

// meaningOf tries examples on a pattern. The format is the declared one, or "".
func (s *Schema) meaningOf(pattern, format string) patternMeaning {
	key := meaningKey{pattern: pattern, format: format}
	cached, ok := s.patternMeanings.Load(key)
	if !ok {
		cached = probePattern(pattern, format)
		s.patternMeanings.Store(key, cached)
	}

	meaning, _ := cached.(patternMeaning)
	return meaning
}

// probePattern uses Go's own engine, which takes linear time, because forms call it on the UI thread.
func probePattern(pattern, format string) patternMeaning {
	unknown := patternMeaning{format: format}
	if len(pattern) > maxProbedPattern || format == "" && !strings.Contains(pattern, ":") {
		return unknown
	}

	re, err := regexp.Compile(NormalizePattern(pattern))
	if err != nil {
		return unknown
	}
	if format != "" {
		return meaningAs(format, re)
	}

	// A pattern that takes the hour 23 but not 25 is a clock's, and not a duration's or a ratio's.
	for _, implied := range []string{"date-time", "time"} {
		meaning := meaningAs(implied, re)
		acceptsHour := func(hour string) bool {
			return re.MatchString(strings.Replace(meaning.example, "09:", hour+":", 1))
		}

		if meaning.example != "" && acceptsHour("23") && !acceptsHour("25") && !acceptsHour("x09") {
			return meaning
		}
	}

	return unknown
}

func meaningAs(format string, re *regexp.Regexp) patternMeaning {
	examples := examplesOf(format)
	i := slices.IndexFunc(examples, re.MatchString)
	if i < 0 {
		return patternMeaning{format: format}
	}

	local, isUTC := strings.CutSuffix(examples[i], "Z")
	return patternMeaning{
		format:    format,
		example:   examples[i],
		isUTCOnly: isUTC && !re.MatchString(local+"+01:00") && !re.MatchString(local),
	}
}

// describePattern says in plain words what a pattern accepts, such as "date-time in UTC, like 2027-01-12T09:30:00Z".
// It returns "" if the pattern says it better, or if it cannot.
func (s *Schema) describePattern(pattern, format string) string {
	meaning := s.meaningOf(pattern, format)
	isTime := meaning.format == "time" || meaning.format == "date-time"

	switch {
	case meaning.example == "", len(pattern) <= maxReadablePattern && !isTime:
		return ""
	case meaning.isUTCOnly:
		return meaning.format + " in UTC, like " + meaning.example
	default:
		return meaning.format + ", like " + meaning.example
	}
}

// textFailureMessage explains why a string failed the format or the pattern of a subschema, which may be nil. Both get
// the same message where they can, so that its example passes both.
func (s *Schema) textFailureMessage(n *Node, fallback string) string {
	if n == nil || n.Get("pattern") == nil {
		return fallback
	}

	if words := s.describePattern(n.Get("pattern").Str(), s.ExactShape(n).declaredFormat()); words != "" {
		return "Must be a valid " + words
	}
	return fallback
}

// patternRule states a pattern for a table of fields.
func (s Shape) patternRule(pattern string) string {
	if words := s.schema.describePattern(pattern, s.declaredFormat()); words != "" {
		return words
	}
	return "matches " + pattern
}
