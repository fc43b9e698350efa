// Package schematest provides JSON values, schemas and cards for tests, including generators for
// property tests.
package schematest

import (
	"fmt"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
)

var keys = rapid.SampledFrom([]string{"a", "b", "c", "kind", "", "a/b", "é~"})

// trickyScalars include the spellings that a careless round trip would change.
var trickyScalars = []string{
	`null`, `true`, `false`, `0`, `-74.01`, `1.50`, `9007199254740993`, `1e400`, `""`, `" padded "`, `"two\nlines"`,
	`"a < b & List<String>"`, `"\u00e9\ud800"`, `"2027-01-12"`, `"12 Jan 2027"`, `"red"`, `"1,5"`,
}

var scalars = rapid.OneOf(
	rapid.Map(rapid.SampledFrom(trickyScalars), jsondoc.MustParse),
	rapid.Map(rapid.String(), jsondoc.NewString),
)

// Value generates any JSON value, nested up to a depth.
func Value(depth int) *rapid.Generator[*jsondoc.Value] {
	if depth == 0 {
		return scalars
	}

	child := Value(depth - 1)
	member := rapid.Custom(func(t *rapid.T) jsondoc.Member {
		return jsondoc.Pair(keys.Draw(t, "key"), child.Draw(t, "value"))
	})
	object := rapid.Map(rapid.SliceOfN(member, 0, 4), func(members []jsondoc.Member) *jsondoc.Value {
		return jsondoc.NewObject(members...)
	})
	array := rapid.Map(rapid.SliceOfN(child, 0, 3), func(items []*jsondoc.Value) *jsondoc.Value {
		return jsondoc.NewArray(items...)
	})

	return rapid.OneOf(scalars, array, object, object) // Objects are twice as likely.
}

var fixedLeaves = []string{
	`{}`,
	`{"type":"boolean"}`,
	`{"type":"null"}`,
	`{"type":"string"}`,
	`{"type":["string","null"],"default":null}`,
	`{"type":["integer","string"]}`,
	`{"enum":["red","green",3,null]}`,
	`{"const":"red"}`,
	`{"oneOf":[{"const":1,"title":"One"},{"const":2,"title":"Two"}]}`,
	`{"type":"string","contentEncoding":"base64"}`,
	`{"type":"array","uniqueItems":true,"minItems":2,"items":{"enum":["red","green","blue"]}}`,
	`{"type":"string","pattern":"^[A-Z]{2}-\\d{3,5}(x|y)?$"}`,
	`{"type":"string","pattern":"^[a-z_]+$","minLength":12,"maxLength":13}`,
	`{"type":"string","pattern":"^(?=.*[A-Z])(?=.*\\d).{8,}$"}`,
	`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":0.001}`,
	`{"type":"string","not":{"enum":["Sample a","Sample text"]}}`,
	`{"$ref":"#/$defs/Node"}`,
	`{"type":"string","format":"uri","pattern":"\\.pdf$"}`,
	`{"allOf":[{"pattern":"^abc"},{"pattern":"xyz$"}]}`,
	`{"pattern":"^(ab|cd)-\\1$"}`,
}

var formats = []string{"date", "date-time", "time", "uri", "email", "uuid", "password", "ipv4", "hostname", "duration"}

var leaves = rapid.OneOf(
	rapid.SampledFrom(fixedLeaves),
	rapid.Map(rapid.SampledFrom(formats), formatLeaf),
	rapid.Custom(lengthLeaf),
	rapid.Custom(numberLeaf),
)

func formatLeaf(format string) string {
	return `{"type":"string","format":"` + format + `"}`
}

func lengthLeaf(t *rapid.T) string {
	minLength := rapid.IntRange(0, 40).Draw(t, "minLength")
	maxLength := minLength + rapid.IntRange(0, 300).Draw(t, "width")
	return fmt.Sprintf(`{"type":"string","minLength":%d,"maxLength":%d}`, minLength, maxLength)
}

func numberLeaf(t *rapid.T) string {
	lower := rapid.IntRange(-1000, 1000).Draw(t, "lower")
	typeName := rapid.SampledFrom([]string{"integer", "number"}).Draw(t, "type")
	upper := lower + rapid.IntRange(15, 50).Draw(t, "width")
	step := rapid.SampledFrom([]string{"1", "7", "0.01", "2.5"}).Draw(t, "step")
	return fmt.Sprintf(`{"type":%q,"exclusiveMinimum":%d,"maximum":%d,"multipleOf":%s}`, typeName, lower, upper, step)
}

// composites are formats that take two subschemas; %.0s discards one. Each can be satisfied if its
// subschemas can.
var composites = rapid.SampledFrom([]string{
	`{"type":"object","properties":{"a":%s,"b":%s},"required":["a"]}`,
	`{"type":"object","properties":{"b":%s,"a/b":%s},"required":["a/b"],"additionalProperties":false}`,
	`{"type":"object","properties":{"c":%s},"additionalProperties":%s,"minProperties":2}`,
	`{"type":"object","patternProperties":{"^a":%s},"additionalProperties":%s}`,
	`{"type":"array","items":%s,"minItems":1,"maxItems":3%.0s}`,
	`{"type":"array","prefixItems":[%s,%s],"items":false,"minItems":1}`,
	`{"anyOf":[%s,%s]}`,
	`{"anyOf":[%s,{"type":"null"}]%.0s}`,
	`{"allOf":[{"properties":{"a":%s},"required":["a"]},{"type":"object","properties":{"b":%s}}]}`,
	`{"type":"object","required":["kind"],"oneOf":[{"properties":{"kind":{"const":"red"},"a":%s},"required":["a"]},` +
		`{"properties":{"kind":{"const":"green"},"b":%s}}]}`,
	`{"type":"object","properties":{"kind":{"enum":["red","green"]}},"required":["kind"],` +
		`"if":{"properties":{"kind":{"const":"red"}}},` +
		`"then":{"properties":{"a":%s},"required":["a"]},"else":{"properties":{"b":%s},"required":["b"]}}`,
	`{"type":"object","properties":{"a":%s,"b":{}},"dependentRequired":{"a":["b"]},` +
		`"dependentSchemas":{"b":{"properties":{"c":%s},"required":["c"]}}}`,
})

func drawSubschema(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		return leaves.Draw(t, "leaf")
	}

	composite := composites.Draw(t, "composite")
	return fmt.Sprintf(composite, drawSubschema(t, depth-1), drawSubschema(t, depth-1))
}

var definitions = jsondoc.MustParse(`{"Node":{"type":"object","required":["a","b"],"properties":{
	"a":{"type":"string"},
	"b":{"anyOf":[{"$ref":"#/$defs/Node"},{"type":"null"}]},
	"c":{"type":"array","items":{"$ref":"#/$defs/Node"}}}}}`)

// Schema generates a schema that some value passes.
func Schema(depth int) *rapid.Generator[*jsondoc.Value] {
	return rapid.Custom(func(t *rapid.T) *jsondoc.Value {
		return jsondoc.MustParse(drawSubschema(t, depth)).With("$defs", definitions)
	})
}
