package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// maxBorrowed bounds the values that all of a card's schemas may copy between them. Past it a
// reference is left leading nowhere, which is a finding.
const maxBorrowed = 500_000

// withBorrowed copies into a schema the definitions that it refers to elsewhere in the card, as with
// #/components/schemas/Room in OpenAPI. A schema that needs none comes back as it is.
func (r *reader) withBorrowed(doc *jsondoc.Value) *jsondoc.Value {
	whole := doc
	var visit func(key string, v *jsondoc.Value)
	visit = func(key string, v *jsondoc.Value) {
		pointer, isLocal := strings.CutPrefix(v.Str(), "#")
		if key == "$ref" && isLocal && strings.HasPrefix(pointer, "/") && r.borrowed < maxBorrowed && whole.At(pointer) == nil {
			if target := r.root.At(pointer); target.Kind() == jsondoc.Object && !slices.Contains(jsondoc.Keys(pointer), "skills") {
				whole = put(whole, jsondoc.Keys(pointer), target)
				r.borrowed += target.Count() + whole.At(pointer[:strings.LastIndexByte(pointer, '/')]).Len()
				visit("", target)
			}
		}

		for _, item := range v.Items() {
			visit("", item)
		}

		for _, m := range v.Members() {
			visit(m.Key, m.Value)
		}
	}

	visit("", doc)
	return whole
}

func put(object *jsondoc.Value, keys []string, value *jsondoc.Value) *jsondoc.Value {
	if len(keys) == 0 {
		return value
	}
	return object.With(keys[0], put(object.Get(keys[0]), keys[1:], value))
}
