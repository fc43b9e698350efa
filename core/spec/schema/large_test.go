package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

var padding = strings.Repeat(" ", jsondoc.LargeBytes)

// drawPadded draws JSON in which space makes some arrays and objects large.
func drawPadded(t *rapid.T, depth int) string {
	kind := rapid.IntRange(0, 4).Draw(t, "kind")
	if depth == 0 || kind == 0 {
		return rapid.SampledFrom([]string{`1`, `1.0`, `2.5`, `"a"`, `"1"`, `null`, `[]`, `{}`}).Draw(t, "scalar")
	}

	isArray := kind <= 2
	children := make([]string, rapid.IntRange(0, 3).Draw(t, "length"))
	for i := range children {
		children[i] = drawPadded(t, depth-1)
		if !isArray {
			children[i] = rapid.SampledFrom([]string{`"a":`, `"b":`, `"cc":`}).Draw(t, "key") + children[i]
		}
	}

	content := strings.Join(children, ",") + rapid.SampledFrom([]string{padding, padding, ""}).Draw(t, "padding")
	if isArray {
		return "[" + content + "]"
	}
	return "{" + content + "}"
}

// keywordTemplates have an S for each subschema.
var keywordTemplates = []string{
	`"type":"array"`, `"type":["object","integer"]`, `"const":[1]`, `"enum":[{},[],"a"]`, `"minimum":2`,
	`"minItems":2`, `"maxItems":1`, `"uniqueItems":true`, `"items":S`, `"prefixItems":[S,S]`,
	`"contains":S`, `"contains":S,"minContains":2`, `"contains":S,"maxContains":1`, `"unevaluatedItems":S`,
	`"minProperties":2`, `"maxProperties":1`, `"required":["a","b"]`, `"properties":{"a":S,"b":S}`,
	`"patternProperties":{"^c":S}`, `"additionalProperties":S`, `"propertyNames":{"maxLength":1}`,
	`"dependentRequired":{"a":["b"]}`, `"dependentSchemas":{"a":S}`, `"unevaluatedProperties":S`,
	`"allOf":[S,S]`, `"anyOf":[S,S]`, `"oneOf":[S,S]`, `"not":S`, `"if":S,"then":S,"else":S`,
	`"$ref":"#/definitions/list"`, `"items":[S],"additionalItems":S`, `"dependencies":{"a":["b"],"b":S}`,
}

func drawSchema(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{`true`, `false`, `{"type":"number"}`, `{"type":"array"}`}).Draw(t, "leaf")
	}

	firstKeyword := func(template string) string { return strings.Split(template, ":")[0] }
	templates := rapid.SliceOfNDistinct(rapid.SampledFrom(keywordTemplates), 1, 3, firstKeyword).Draw(t, "keywords")
	text := "{" + strings.Join(templates, ",") + "}"

	pieces := strings.Split(strings.ReplaceAll(text, "Schemas", "\x00"), "S")
	for i := range len(pieces) - 1 {
		pieces[i] += drawSchema(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	}
	return strings.ReplaceAll(strings.Join(pieces, ""), "\x00", "Schemas")
}

// The library, given the whole value, is the oracle.
func TestALargeValueHasTheProblemsOfItsTree(t *testing.T) {
	drafts := []string{"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"}
	list := jsondoc.MustParse(`{"list":{"type":["array","number"],"items":{"$ref":"#/definitions/list"}}}`)

	rapid.Check(t, func(t *rapid.T) {
		draft := jsondoc.NewString(rapid.SampledFrom(drafts).Draw(t, "draft"))
		doc := jsondoc.MustParse(drawSchema(t, 3)).With("$schema", draft).With("definitions", list)
		loaded, err := schema.Load(doc)
		if err != nil {
			t.Fatal(err)
		}

		for range 5 {
			value := jsondoc.MustParse(drawPadded(t, 3))
			got := describeProblems(loaded.Validate(value, nil))
			want := describeProblems(loaded.Validate(value.Tree(), nil))

			// The library may put a name that is not allowed under a later sibling of its object.
			const badName = "name is not allowed"
			if got != want && (!strings.Contains(got, badName) || !strings.Contains(want, badName)) {
				t.Fatalf("%s against %s:\ngot  %s\nwant %s", value, doc, got, want)
			}
		}
	})
}

// describeProblems sorts the problems, because the library finds those of one value in the order of a map.
func describeProblems(problems []schema.Problem, err error) string {
	texts := make([]string, len(problems))
	for i, problem := range problems {
		texts[i] = problem.String()
	}

	slices.Sort(texts)
	return fmt.Sprintf("%q, %v", slices.Compact(texts), err)
}

func TestAHugeValueIsCheckedOrSaidNotToBe(t *testing.T) {
	value := jsondoc.MustParse(`{"list":[` + strings.Repeat("1,", 200_000) + `"x"]}`)
	for doc, want := range map[string]string{
		`{"properties":{"list":{"items":{"type":"integer"}}}}`: "/list/200000: Must be",
		`{"properties":{"list":{"items":{"type":"string"}}}}`:  "/list/999: Must be",
		`{"unevaluatedProperties":false}`:                      "too many values for a schema that uses unevaluated",
	} {
		loaded, err := schema.Load(jsondoc.MustParse(doc))
		if err != nil {
			t.Fatal(err)
		}

		problems, err := loaded.Validate(value, nil)
		if got := describeProblems(problems, err); !strings.Contains(got, want) || len(problems) > 1000 {
			t.Errorf("%s: got %.200s, want %s", doc, got, want)
		}
	}
}
