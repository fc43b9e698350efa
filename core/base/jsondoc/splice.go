package jsondoc

import (
	"maps"
	"slices"
	"strings"
)

// Splice returns a text with the value at each pointer replaced by other JSON, and every other byte as it was.
// A pointer that names nothing stands for its nearest ancestor. One that is inside another is passed over.
func Splice(text string, replacements map[string]string) string {
	type edit struct {
		Position
		json string
	}

	pointers := slices.Collect(maps.Keys(replacements))
	edits := make([]edit, len(pointers))
	for i, position := range Positions(text, pointers) {
		edits[i] = edit{Position: position, json: replacements[pointers[i]]}
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.Start - b.Start })

	var out strings.Builder
	copied := 0
	for _, e := range edits {
		if e.Start < copied {
			continue
		}

		out.WriteString(text[copied : e.End-len(withoutKey(text[e.Start:e.End]))])
		out.WriteString(e.json)
		copied = e.End
	}

	out.WriteString(text[copied:])
	return out.String()
}

// withoutKey returns the value of a member. An item, which has no key, is returned as it is.
func withoutKey(member string) string {
	var r Reader
	r.Reset(member)
	rest := strings.TrimSpace(member[len(r.Raw()):])

	if value, isMember := strings.CutPrefix(rest, ":"); isMember {
		return strings.TrimSpace(value)
	}
	return member
}
