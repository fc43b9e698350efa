package card

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/xeipuuv/gojsonschema"

	"a2adesk/assets"
	"a2adesk/core/base/jsondoc"
)

const legacySuffix = " of 0.3"

// Our own schemas, each read when it is first needed.
var (
	currentOutline    = embedded("card-1.0", "")
	legacyOutline     = embedded("card-0.3", legacySuffix)
	siteOutline       = embedded("card-site", "")
	mediaTypesOutline = embedded("media-type-schemas", "")
	hintsOutline      = embedded("skill-invocation-hints", "")
)

// OwnSchema returns our schema of the version that the card claims. For no card, that is 1.0.
func (c *Card) OwnSchema() *jsondoc.Value {
	switch {
	case c != nil && c.reader.site:
		return siteOutline().Value
	case c != nil && !c.reader.claim.current:
		return legacyOutline().Value
	}
	return currentOutline().Value
}

// outline is one place in a schema of ours, with its references followed.
type outline struct {
	*jsondoc.Value
	section string
	fields  []outlineField
	// each is the outline of a list's items, or of a map's values.
	each      *outline
	validator func() *gojsonschema.Schema
}

type outlineField struct {
	*outline
	name     string
	required bool
}

func embedded(name, sectionSuffix string) func() *outline {
	return sync.OnceValue(func() *outline {
		data, _ := assets.Schemas.ReadFile("schemas/" + name + ".json") // Without it, parsing panics.
		root := jsondoc.MustParse(string(data))
		var build func(v *jsondoc.Value, section string) *outline

		build = func(v *jsondoc.Value, section string) *outline {
			if pointer, isRef := strings.CutPrefix(v.Get("$ref").Str(), "#"); isRef {
				v = root.At(pointer)
			}
			if own := v.Get("x-section").Str(); own != "" {
				section = own + sectionSuffix
			}

			o := &outline{Value: v, section: section, validator: sync.OnceValue(func() *gojsonschema.Schema { return compileOwn(v, root) })}
			for _, m := range v.Get("properties").Members() {
				required := jsondoc.Index(v.Get("required").Items(), jsondoc.NewString(m.Key)) >= 0
				o.fields = append(o.fields, outlineField{build(m.Value, section), m.Key, required})
			}

			for _, condition := range v.Get("allOf").Items() {
				for _, conditional := range build(condition.Get("then"), section).fields {
					conditional.required = false
					o.fields = append(o.fields, conditional)
				}
			}

			if each := cmp.Or(v.Get("items"), v.Get("additionalProperties")); each != nil {
				o.each = build(each, section)
			}

			return o
		}

		return build(root, "")
	})
}

// compileOwn is only for our own schemas: the library would fetch a stranger's references.
func compileOwn(part, root *jsondoc.Value) *gojsonschema.Schema {
	loader := gojsonschema.NewSchemaLoader()
	loader.Draft = gojsonschema.Draft7
	loader.AutoDetect = false
	compiled, err := loader.Compile(gojsonschema.NewStringLoader(part.With("definitions", root.Get("definitions")).String()))
	if err != nil {
		panic(err)
	}
	return compiled
}

func (o *outline) field(name string) outlineField {
	return o.fields[slices.IndexFunc(o.fields, func(f outlineField) bool { return f.name == name })]
}

var typeWords = map[string]string{"string": "text", "boolean": "true or false", "array": "a list", "object": "an object", "number": "a number", "null": "null"}

// kinds words the types that the outline takes.
func (o *outline) kinds() []string {
	var words []string
	for _, name := range (place{Value: o.Get("type")}).list() {
		words = append(words, typeWords[name])
	}
	return words
}

// example returns what might be written here, or "".
func (o *outline) example() string {
	if example := o.At("/examples/0"); example != nil {
		return example.String()
	}
	if o.Get("type").Str() == "array" && o.each.example() != "" {
		return "[" + o.each.example() + "]"
	}
	return ""
}
