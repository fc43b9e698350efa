package schema

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// ValueKey is the same for two values only if they are equal, so that a long enum can be kept in a map.
// Key order and the spelling of numbers do not count.
func ValueKey(value *jsondoc.Value) string {
	var parts []string

	switch value.Kind() {
	case jsondoc.String:
		return strconv.Quote(value.Str())

	case jsondoc.Array:
		for _, item := range value.Items() {
			parts = append(parts, ValueKey(item))
		}
		return "[" + strings.Join(parts, ",") + "]"

	case jsondoc.Object:
		for _, m := range value.Members() {
			parts = append(parts, strconv.Quote(m.Key)+":"+ValueKey(value.Get(m.Key))) // The last of a repeated key wins.
		}
		slices.Sort(parts)
		return "{" + strings.Join(slices.Compact(parts), ",") + "}"
	}

	if number := value.Rat(); number != nil {
		return number.RatString()
	}
	return value.Text()
}
