package lint_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/lint"
	"a2adesk/core/testkit/schematest"
)

func TestCheck(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	for _, c := range []struct{ schema, want string }{
		{
			`{"minLenght":1}`,
			`schema-misspelt-keyword /minLenght: "minLenght" is not a keyword; minLength is likely meant`,
		},
		{`{"max":1}`, `schema-misspelt-keyword /max: "max" is not a keyword; maximum is likely meant`},
		{`{"items":{"ref":"#"}}`, `schema-misspelt-keyword /items/ref: "ref" is not a keyword; $ref is likely meant`},
		{
			`{"format":"datetime"}`,
			`schema-misspelt-format /format: "datetime" is not a standard format; date-time is likely meant`,
		},
		{
			`{"type":"array","pattern":""}`,
			`schema-idle-keyword /pattern: pattern is for the type string, so it does nothing for the type array`,
		},
		{
			`{` + draft7 + `"prefixItems":[{}]}`,
			`schema-foreign-keyword /prefixItems: prefixItems came with draft 2020-12, so draft 7 ignores it`,
		},
		{
			`{` + draft7 + `"items":{"$ref":"#","minimum":1}}`,
			`schema-foreign-keyword /items/minimum: Draft 7 ignores minimum beside a $ref; put both under allOf`,
		},

		{
			`{"properties":{"city":{}},"required":["City"]}`,
			`schema-required-undefined /required/0: "City" is required, but is not among the properties; city is likely meant`,
		},
		{
			`{"propertis":{"a":{}},"required":["a"]}`,
			`schema-misspelt-keyword /propertis: "propertis" is not a keyword; properties is likely meant`,
		},
		{
			`{"allOf":[{"$ref":"#/x"}],"required":["a"]}`,
			`schema-unresolved-ref /allOf/0/$ref: The reference "#/x" leads nowhere`,
		},

		{
			`{"minimum":1,"default":0}`,
			`schema-bad-default /default: The default breaks its own schema. Must be at least 1`,
		},
		{
			`{"items":{"type":"string"},"examples":[[],[1]]}`,
			`schema-bad-example /examples/1/0: The example breaks its own schema. /0: Must be text`,
		},
		{
			`{"type":"integer","enum":[1,1.5]}`,
			`schema-bad-choice /enum/1: This value of enum breaks its own schema. Must be a whole number`,
		},
		{
			`{"maxLength":1,"const":"ab"}`,
			`schema-bad-choice /const: The constant breaks its own schema. Must have at most 1 character`,
		},
		{
			`{"minimum":5,"maximum":1,"default":3}`,
			`schema-unsatisfiable /minimum: Nothing can meet this: no number is at least 5 and at most 1`,
		},
		{
			`{"type":"integer","exclusiveMinimum":-1,"maximum":-0.5}`,
			`schema-unsatisfiable : Nothing can meet this: no whole number is more than -1 and at most -0.5`,
		},
		{
			`{"minimum":1,"maximum":4,"multipleOf":5}`,
			`schema-unsatisfiable /minimum: Nothing can meet this: no multiple of 5 is at least 1 and at most 4`,
		},
		{
			`{"allOf":[{"type":"string"},{"type":"null"}]}`,
			`schema-unsatisfiable : Nothing can meet this: the types that it combines have no value in common`,
		},
		{
			`{"allOf":[{"minLength":2,"maxLength":1}]}`,
			`schema-unsatisfiable /allOf/0/minLength: Nothing can meet this: minLength 2 is above maxLength 1`,
		},
		{`{"enum":[]}`, `schema-unsatisfiable /enum: Nothing can meet this: enum lists no value`},
		{
			`{"enum":[1],"const":2}`,
			`schema-unsatisfiable /enum: Nothing can meet this: the lists of values that it combines have none in common`,
		},
		{
			`{"required":["a"],"additionalProperties":false}`,
			`schema-unsatisfiable /required: Nothing can meet this: "a" is required, but is not an allowed property`,
		},
		{
			`{"minItems":2,"uniqueItems":true,"items":{"const":1}}`,
			`schema-unsatisfiable /minItems: Nothing can meet this: it needs 2 different items, but offers only 1 value`,
		},

		{`{"x-typ":1,"note":"","cost":1,"example":1,"unit":"m","ui:order":[],"format":"int32","type":"integer"}`, ""},
		{`{"properties":{"minLenght":{},"default":{"type":"string"}},"default":{"typ":1}}`, ""},
		{`{"properties":{"a":{},"b":{}},"oneOf":[{"required":["a"]},{"not":{"required":["b"]}}]}`, ""},
		{`{"properties":{"a":{"properties":{"b":{}}}},"if":{},"then":{"properties":{"a":{"required":["b"]}}}}`, ""},
		{`{"additionalProperties":{"type":"string"},"required":["a"]}`, ""},
		{`{"type":"integer","minimum":1,"maximum":1,"allOf":[{"enum":[1.0]},{"const":1}],"$defs":{"never":false}}`, ""},
	} {
		flaws, err := lint.Check(schematest.Load(t, c.schema))
		var got []string
		for _, f := range flaws {
			got = append(got, f.Rule+" "+f.Pointer+": "+f.Message)
		}

		if strings.Join(got, "\n") != c.want || err != nil {
			t.Errorf("%s\n got %q, %v\nwant %s", c.schema, got, err, c.want)
		}
	}
}

func TestASchemaThatSomeValuePassesHasNoFlaws(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		loaded, err := schema.Load(schematest.Schema(3).Draw(t, "schema"))
		if err != nil {
			t.Fatal(err)
		}
		if flaws, err := lint.Check(loaded); len(flaws) > 0 || err != nil {
			t.Fatal(flaws, err)
		}
	})
}

func TestACostlyDefaultIsNotTakenForSound(t *testing.T) {
	text := strings.Replace(schematest.Doubling(`{"allOf":[NEXT,NEXT]}`), "{", `{"default":1,`, 1)
	if _, err := lint.Check(schematest.Load(t, text)); !errors.Is(err, schema.ErrTooCostly) {
		t.Errorf("got %v", err)
	}
}
