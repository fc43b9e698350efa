package card

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// maxCopiedValues bounds the values that are copied into all of a card's schemas together. Beyond it,
// references are left unresolved, which is a finding.
const maxCopiedValues = 500_000

// withExternalRefs copies into a schema the definitions that it refers to elsewhere in the card, such as
// #/components/schemas/Room in OpenAPI. A schema that needs none comes back as it is.
func (r *schemaReader) withExternalRefs(doc *jsondoc.Value) *jsondoc.Value {
	result := doc

	var visit func(key string, v *jsondoc.Value)
	visit = func(key string, v *jsondoc.Value) {
		if key == "discriminator" { // Nothing else need refer to the children of a parent.
			for _, m := range v.Get("mapping").Members() {
				visit("$ref", m.Value)
			}
		}

		if key == "$ref" {
			if pointer, target := r.findExternalTarget(result, v.Str()); target != nil {
				result = setAt(result, jsondoc.SplitPointer(pointer), target)

				// Adding the target also copies the members of its parent.
				parent := result.At(parentPointer(pointer))
				r.copiedValues += target.Count() + parent.Len()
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
	return result
}

// findExternalTarget returns the object in the card that a reference names, if it should be copied into the schema.
func (r *schemaReader) findExternalTarget(doc *jsondoc.Value, ref string) (pointer string, target *jsondoc.Value) {
	if !strings.HasPrefix(ref, "#/") || r.copiedValues >= maxCopiedValues {
		return "", nil
	}

	pointer = strings.TrimPrefix(ref, "#")
	if doc.At(pointer) != nil {
		return "", nil
	}

	target = r.root.At(pointer)
	if target.Kind() != jsondoc.Object || slices.Contains(jsondoc.SplitPointer(pointer), "skills") {
		return "", nil
	}
	return pointer, target
}

// setAt returns a copy of an object with a value under a path of keys.
func setAt(object *jsondoc.Value, keys []string, value *jsondoc.Value) *jsondoc.Value {
	if len(keys) == 0 {
		return value
	}

	child := setAt(object.Get(keys[0]), keys[1:], value)
	return object.With(keys[0], child)
}

func parentPointer(pointer string) string {
	return pointer[:strings.LastIndexByte(pointer, '/')]
}
