package schema

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
)

// pattern is an ECMAScript regular expression with a timeout, so that it cannot backtrack for ever.
type pattern struct{ *regexp2.Regexp }

var unicodeProperty = regexp.MustCompile(`(\\[pP]\{)(?:\w+=)?(\w+)\}`)

// NormalizePattern rewrites Python's named groups, and the long names of Unicode properties, in the
// spelling that both regexp2 and Go's regexp accept.
func NormalizePattern(source string) string {
	source = strings.ReplaceAll(source, "(?P<", "(?<")
	return unicodeProperty.ReplaceAllStringFunc(source, func(property string) string {
		match := unicodeProperty.FindStringSubmatch(property)
		name := match[2]
		if short := unicode.CategoryAliases[name]; short != "" {
			name = short
		}
		return match[1] + name + "}"
	})
}

func compilePattern(source string, timeout time.Duration) (pattern, error) {
	re, err := regexp2.Compile(NormalizePattern(source), regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return pattern{}, err
	}

	re.MatchTimeout = timeout
	return pattern{re}, nil
}

// MatchString implements jsonschema.Regexp. A timeout aborts the whole validation.
func (p pattern) MatchString(text string) bool {
	matched, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(abort{ErrTooCostly})
	}
	return matched
}

// NameMatches reports whether a property's name matches a key of patternProperties.
func (s *Schema) NameMatches(source, name string) bool {
	cached, ok := s.namePatterns.Load(source)
	if !ok {
		cached, _ = compilePattern(source, QuickPatternTimeout) // Load dropped those that do not compile.
		s.namePatterns.Store(source, cached)
	}

	re, _ := cached.(pattern)
	if re.Regexp == nil {
		return false
	}

	matched, err := re.Regexp.MatchString(name)
	if err != nil {
		s.namePatterns.Store(source, pattern{}) // A pattern that times out is never tried again.
	}

	return matched
}
