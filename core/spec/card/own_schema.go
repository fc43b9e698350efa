package card

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/xeipuuv/gojsonschema"

	"a2adesk/assets"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

const legacySuffix = " of 0.3"

// Our own schemas, each loaded when it is first needed.
var (
	currentCardSchema = lazySchema("card-1.0", "")
	legacyCardSchema  = lazySchema("card-0.3", legacySuffix)
	siteCardSchema    = lazySchema("card-site", "")
	mediaTypesSchema  = lazySchema("media-type-schemas", "")
	hintsSchema       = lazySchema("skill-invocation-hints", "")
)

// SpecSchema returns our schema of the version that the card claims. For a nil card, that is 1.0.
func (c *Card) SpecSchema() *jsondoc.Value {
	switch {
	case c != nil && c.reader.isSite:
		return siteCardSchema().Value
	case c != nil && !c.reader.claim.isCurrent:
		return legacyCardSchema().Value
	default:
		return currentCardSchema().Value
	}
}

// schemaNode is a subschema of one of our own schemas, with its references resolved.
type schemaNode struct {
	*jsondoc.Value
	// section is the section of the specification that defines it.
	section string
	fields  []schemaField
	// element is the schema of a list's items, or of a map's values.
	element *schemaNode
	// validator compiles the subschema on its first call.
	validator func() *gojsonschema.Schema
}

type schemaField struct {
	*schemaNode
	name     string
	required bool
}

func lazySchema(name, sectionSuffix string) func() *schemaNode {
	return sync.OnceValue(func() *schemaNode {
		data, _ := assets.Schemas.ReadFile("schemas/" + name + ".json") // If the file is missing, MustParse panics.
		builder := schemaBuilder{root: jsondoc.MustParse(string(data)), sectionSuffix: sectionSuffix}
		return builder.build(builder.root, "")
	})
}

// schemaBuilder turns one of our schema files into a tree of schemaNodes.
type schemaBuilder struct {
	root          *jsondoc.Value
	sectionSuffix string
}

// build converts a subschema. It inherits its parent's section unless it names its own.
func (b schemaBuilder) build(v *jsondoc.Value, section string) *schemaNode {
	if pointer, isRef := strings.CutPrefix(v.Get("$ref").Str(), "#"); isRef {
		v = b.root.At(pointer)
	}
	if own := v.Get("x-section").Str(); own != "" {
		section = own + b.sectionSuffix
	}

	s := &schemaNode{
		Value:     v,
		section:   section,
		validator: sync.OnceValue(func() *gojsonschema.Schema { return b.compile(v) }),
	}

	required := stringList(v.Get("required"))
	for _, m := range v.Get("properties").Members() {
		s.fields = append(s.fields, schemaField{
			schemaNode: b.build(m.Value, section),
			name:       m.Key,
			required:   slices.Contains(required, m.Key),
		})
	}

	for _, condition := range v.Get("allOf").Items() {
		for _, conditional := range b.build(condition.Get("then"), section).fields {
			conditional.required = false
			s.fields = append(s.fields, conditional)
		}
	}

	if element := cmp.Or(v.Get("items"), v.Get("additionalProperties")); element != nil {
		s.element = b.build(element, section)
	}
	return s
}

// compile must only be used on our own schemas: the library would fetch the references of an untrusted one.
func (b schemaBuilder) compile(subschema *jsondoc.Value) *gojsonschema.Schema {
	loader := gojsonschema.NewSchemaLoader()
	loader.Draft = gojsonschema.Draft7
	loader.AutoDetect = false

	standalone := subschema.With("definitions", b.root.Get("definitions"))
	compiled, err := loader.Compile(gojsonschema.NewStringLoader(standalone.String()))
	if err != nil {
		panic(err)
	}
	return compiled
}

func (s *schemaNode) field(name string) schemaField {
	i := slices.IndexFunc(s.fields, func(f schemaField) bool { return f.name == name })
	return s.fields[i]
}

// typeNames has what a message calls each JSON type.
var typeNames = map[string]string{
	"string":  "text",
	"boolean": "true or false",
	"array":   "a list",
	"object":  "an object",
	"number":  "a number",
	"null":    "null",
}

// describeTypes names the types that the schema allows, such as "text or a list".
func (s *schemaNode) describeTypes() string {
	var names []string
	for _, jsonType := range stringList(s.Get("type")) {
		names = append(names, typeNames[jsonType])
	}
	return human.JoinOr(names)
}

// example returns a value that would be valid here, or "".
func (s *schemaNode) example() string {
	if example := s.At("/examples/0"); example != nil {
		return example.String()
	}
	if s.Get("type").Str() != "array" {
		return ""
	}
	if item := s.element.example(); item != "" {
		return "[" + item + "]"
	}
	return ""
}
