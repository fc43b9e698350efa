package schematest

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
)

// UnionStyles are the ways in which frameworks write a tagged union.
var UnionStyles = []string{
	"pydantic", "one-value enum", "no discriminator", "zod",
	"mapping", "names", "parent", "parent that lists its children", "discriminator on a parent of the branches",
	"mapping on the union, and none on the parent",
}

// Union is a schema of an object whose required field "pet" is a union, with the tag "kind".
type Union struct {
	Doc *jsondoc.Value
	// Tags has the value of the tag in each variant. A variant's only other field is its tag followed by "Size",
	// an optional integer of at least 1.
	Tags []string
}

// AnyUnion generates a tagged union in any of the styles, in an old draft or a new one.
func AnyUnion() *rapid.Generator[Union] {
	return rapid.Custom(func(t *rapid.T) Union {
		tags := rapid.Permutation([]string{"cat", "dog", "bird", "fish"}).Draw(t, "tags")
		count := rapid.IntRange(2, len(tags)).Draw(t, "count")
		union := NewUnion(rapid.SampledFrom(UnionStyles).Draw(t, "style"), tags[:count]...)

		if rapid.Bool().Draw(t, "draft 7") {
			union.Doc = union.Doc.With("$schema", jsondoc.NewString("http://json-schema.org/draft-07/schema#"))
		}
		return union
	})
}

// NewUnion writes a union in one of UnionStyles.
func NewUnion(style string, tags ...string) Union {
	var definitions, references, mapping []string
	for _, tag := range tags {
		name := strings.ToUpper(tag) + "Model"
		if style == "names" {
			name = tag
		}

		definitions = append(definitions, fmt.Sprintf(`%q:%s`, name, variant(style, tag)))
		references = append(references, fmt.Sprintf(`{"$ref":"#/$defs/%s"}`, name))
		mapping = append(mapping, fmt.Sprintf(`%q:"#/$defs/%s"`, tag, name))
	}

	branches := "[" + strings.Join(references, ",") + "]"
	discriminator := `"discriminator":{"propertyName":"kind","mapping":{` + strings.Join(mapping, ",") + `}}`
	parent := `"title":"Pet","type":"object","properties":{"kind":{"type":"string"}}`
	pet := `{"oneOf":` + branches + `,` + discriminator + `}`

	switch style {
	case "no discriminator", "zod":
		pet = `{"anyOf":` + branches + `}`
	case "names":
		pet = `{"oneOf":` + branches + `,"discriminator":{"propertyName":"kind"}}`
	case "parent":
		parent += "," + discriminator
		pet = `{"$ref":"#/$defs/Pet"}`
	case "parent that lists its children":
		parent += "," + discriminator + `,"oneOf":` + branches
		pet = `{"$ref":"#/$defs/Pet"}`
	case "discriminator on a parent of the branches":
		parent += "," + discriminator
		pet = `{"oneOf":` + branches + `}`
	case "mapping on the union, and none on the parent":
		parent += `,"discriminator":{"propertyName":"kind"}`
	}

	const format = `{"type":"object","properties":{"pet":%s},"required":["pet"],"$defs":{"Pet":{%s},%s}}`
	doc := fmt.Sprintf(format, pet, parent, strings.Join(definitions, ","))
	return Union{Doc: jsondoc.MustParse(doc), Tags: tags}
}

func variant(style, tag string) string {
	const size = `"TAGSize":{"type":"integer","minimum":1}`

	var text string
	switch style {
	case "pydantic", "no discriminator":
		text = `{"type":"object","properties":{"kind":{"const":"TAG","default":"TAG"},` + size + `}}`
	case "one-value enum":
		text = `{"type":"object","properties":{"kind":{"enum":["TAG"],"default":"TAG","readOnly":true},` + size + `}}`
	case "zod":
		text = `{"type":"object","properties":{"kind":{"type":"string","const":"TAG"},` + size + `},` +
			`"required":["kind"],"additionalProperties":false}`
	default:
		text = `{"allOf":[{"$ref":"#/$defs/Pet"},{"properties":{` + size + `}}]}`
	}

	return strings.ReplaceAll(text, "TAG", tag)
}
