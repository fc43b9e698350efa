package variable

import (
	"regexp"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
)

// Preview returns a set in which each secret stands for its own {{name}}, so that using it reads nothing.
func (s *Set) Preview() *Set {
	if s == nil {
		return nil
	}

	var standIns []Variable
	for name, v := range s.byName {
		if v.IsSecret() {
			v.ReadSecret = func() (string, error) { return "{{" + name + "}}", nil }
			standIns = append(standIns, v)
		}
	}

	return s.With(standIns...)
}

// MapStrings returns a value with each of its strings replaced, but not its keys.
func MapStrings(value *jsondoc.Value, replace func(text string) string) *jsondoc.Value {
	if value.Kind() != jsondoc.String {
		return value.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value {
			return MapStrings(child, replace)
		})
	}

	if replaced := replace(value.Str()); replaced != value.Str() {
		return jsondoc.NewString(replaced)
	}

	return value
}

// maxUseBytes is more than any {{name}} takes.
const maxUseBytes = 400

var (
	useStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\\*)\{\{ *((?:[\pL_][\pL\pN_.-]*)?)$`)
	})
	useEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\pL\pN_.-]* *\}\}`)
	})
)

// BeingTyped returns the {{name}} that a cursor is inside, even if it has no end yet. Its Name stops at the cursor.
func BeingTyped(text string, cursor int) (use Use, isFound bool) {
	from := max(cursor-maxUseBytes, 0)
	before := text[from:cursor]
	if !strings.Contains(before, "{{") {
		return Use{}, false
	}

	at := useStart().FindStringSubmatchIndex(before)
	if at == nil || (match{backslashes: at[3] - at[2]}).isEscaped() {
		return Use{}, false
	}

	rest := useEnd().FindString(text[cursor:min(cursor+maxUseBytes, len(text))])
	return Use{Name: before[at[4]:at[5]], Start: from + at[3], End: cursor + len(rest)}, true
}
