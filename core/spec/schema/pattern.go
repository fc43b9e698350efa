package schema

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
)

// pattern is an ECMAScript regular expression that gives up rather than backtrack for ever.
type pattern struct{ *regexp2.Regexp }

var unicodeProperty = regexp.MustCompile(`(\\[pP]\{)(?:\w+=)?(\w+)\}`)

// commonSpelling respells the long names of Unicode properties, and Python's named groups, in ways that regexp2 knows.
func commonSpelling(source string) string {
	return unicodeProperty.ReplaceAllStringFunc(strings.ReplaceAll(source, "(?P<", "(?<"), func(property string) string {
		parts := unicodeProperty.FindStringSubmatch(property)
		return parts[1] + cmp.Or(unicode.CategoryAliases[parts[2]], parts[2]) + "}"
	})
}

func compilePattern(source string, timeout time.Duration) (pattern, error) {
	re, err := regexp2.Compile(commonSpelling(source), regexp2.ECMAScript|regexp2.Unicode)
	if err == nil {
		re.MatchTimeout = timeout
	}
	return pattern{re}, err
}

// nameMatches reports whether a property's name matches one of the schema's patternProperties.
func (s *Schema) nameMatches(source, name string) bool {
	cached, ok := s.namePatterns.Load(source)
	if !ok {
		cached, _ = compilePattern(source, quickPatternTime) // Load dropped those that do not compile.
		s.namePatterns.Store(source, cached)
	}

	re, _ := cached.(pattern)
	if re.Regexp == nil {
		return false
	}

	matched, err := re.Regexp.MatchString(name)
	if err != nil {
		s.namePatterns.Store(source, pattern{}) // It has used up its time for good.
	}

	return matched
}

func (p pattern) MatchString(text string) bool {
	matched, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(stop{})
	}
	return matched
}
