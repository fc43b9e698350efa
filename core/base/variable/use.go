// Package variable puts values in place of {{name}}. It works on parsed values and plain text, never on YAML or
// JSON text, so that a value cannot change the shape of what it is put into.
package variable

import (
	"regexp"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
)

// A name may have spaces inside it, because a spreadsheet's column may.
const namePattern = `[\pL_](?:[\pL\pN_. -]{0,78}[\pL\pN_])?`

// These are compiled when first used. It takes half a millisecond, which most commands need not spend.
var (
	validName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + namePattern + `$`)
	})
	written = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\\*)\{\{ *(` + namePattern + `) *\}\}`)
	})
)

// IsName reports whether a variable can have a name.
func IsName(name string) bool { return validName().MatchString(name) }

// Use is one {{name}} in a text.
type Use struct {
	Name string
	// Start and End are the byte offsets of its braces.
	Start int
	End   int
}

// match is something of the form {{name}}, with the backslashes before it. Two of those stand for one, and one
// that is left over makes it plain text.
type match struct {
	Use
	backslashes int
}

func (m match) isEscaped() bool { return m.backslashes%2 == 1 }

func findMatches(text string) []match {
	if !strings.Contains(text, "{{") {
		return nil
	}

	var matches []match
	for _, at := range written().FindAllStringSubmatchIndex(text, -1) {
		use := Use{Name: text[at[4]:at[5]], Start: at[3], End: at[1]}
		matches = append(matches, match{Use: use, backslashes: at[3] - at[2]})
	}

	return matches
}

// Find returns the variables that a text uses, in order.
func Find(text string) []Use {
	var uses []Use
	for _, m := range findMatches(text) {
		if !m.isEscaped() {
			uses = append(uses, m.Use)
		}
	}

	return uses
}

// IsUsedIn reports whether a text uses a variable.
func IsUsedIn(text string) bool { return Find(text) != nil }

// Alone returns the name of the variable that is the whole of a text, or "".
func Alone(text string) string {
	if !strings.HasPrefix(text, "{{") || !strings.HasSuffix(text, "}}") {
		return ""
	}

	uses := Find(text)
	if len(uses) != 1 || uses[0].End-uses[0].Start != len(text) {
		return ""
	}

	return uses[0].Name
}

// Escape returns the text that expands to the given one.
func Escape(text string) string {
	return written().ReplaceAllStringFunc(text, func(found string) string {
		backslashes := strings.IndexByte(found, '{')
		return strings.Repeat(`\`, backslashes+1) + found
	})
}

// EscapeValue returns the value that expands to the given one.
func EscapeValue(value *jsondoc.Value) *jsondoc.Value { return MapStrings(value, Escape) }

// EscapeJSON is EscapeValue for JSON text. Any other text stays as it is.
func EscapeJSON(text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}

	value, err := jsondoc.Parse(text)
	if escaped := EscapeValue(value); err == nil && escaped != value {
		return escaped.String()
	}

	return text
}
