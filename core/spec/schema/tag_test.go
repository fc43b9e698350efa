package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/schematest"
)

func TestATaggedUnionIsSampledAndExplainedByItsTag(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		union := schematest.AnyUnion().Draw(t, "union")
		s := schematest.Load(test, union.Doc.String())

		for _, generate := range []func(*schema.Schema, uint64, time.Time) (*jsondoc.Value, error){
			sample.Generate, sample.GenerateOutput,
		} {
			value, err := generate(s, rapid.Uint64Range(0, 50).Draw(t, "seed"), time.Now())
			if err != nil || !slices.Contains(union.Tags, value.At("/pet/kind").Str()) {
				t.Fatalf("%s has the sample %s (%v)", union.Doc, value, err)
			}
		}

		var quoted []string
		for _, tag := range union.Tags {
			quoted = append(quoted, `"`+tag+`"`)
		}

		tag := rapid.SampledFrom(union.Tags).Draw(t, "tag")
		padding := strings.Repeat(" ", rapid.SampledFrom([]int{0, 40_000}).Draw(t, "padding")) // Large values differ.
		for members, want := range map[string]string{
			`"kind":"TAG","TAGSize":1`: "",
			`"kind":"TAG","TAGSize":0`: "/pet/" + tag + "Size: Must be at least 1",
			`"kind":"fox","TAGSize":0`: "/pet/kind: Must be " + human.JoinOr(quoted),
			`"kind":5`:                 "/pet/kind: Must be " + human.JoinOr(quoted),
		} {
			value := `{"pet":{` + padding + strings.ReplaceAll(members, "TAG", tag) + `}}`
			if got := problems(test, s, value); got != want {
				t.Fatalf("%s with %s: got %q, want %q", union.Doc, members, got, want)
			}
		}

		untagged := jsondoc.MustParse(fmt.Sprintf(`{"pet":{"%sSize":1}}`, tag))
		if got := s.Shape().WithTags(untagged, time.Now().Add(time.Minute)); got.At("/pet/kind").Str() != tag {
			t.Fatalf("%s completes %s as %s", union.Doc, untagged, got)
		}

		// A team's form loads what is already spelled out.
		if again := schematest.Load(test, s.Root().String()); again.Root().String() != s.Root().String() {
			t.Fatalf("%s\nloads again as\n%s", s.Root(), again.Root())
		}
	})
}

func TestWhatADiscriminatorAllows(t *testing.T) {
	const family = `"$defs":{
		"Pet":{"type":"object","properties":{"kind":{"type":"string"},"name":{"type":"string"}},"discriminator":DISCRIMINATOR},
		"Cat":{"allOf":[{"$ref":"#/$defs/Pet"},{"properties":{"lives":{"maximum":9}}}]},
		"Kitten":{"allOf":[{"$ref":"#/$defs/Cat"},{"required":["age"]}]}}}`
	use := func(name, discriminator string) string {
		return `{"allOf":[{"$ref":"#/$defs/` + name + `"}],` + strings.Replace(family, "DISCRIMINATOR", discriminator, 1)
	}

	pets := use("Pet", `"kind"`)
	mapped := use("Pet", `{"propertyName":"kind","mapping":{"c":"Cat","pet":"#/$defs/Pet","x":"https://example.com/X"}}`)
	numbered := `{"properties":{"v":{"type":"integer"}},"oneOf":[{"$ref":"#/$defs/A"},{"$ref":"#/$defs/B"}],
		"discriminator":{"propertyName":"v","mapping":{"1":"#/$defs/A","2":"#/$defs/B"}},"$defs":{"A":{},"B":{}}}`
	sharedEnum := `{"oneOf":[{"$ref":"#/$defs/Cat"},{"$ref":"#/$defs/Dog"}],"discriminator":{"propertyName":"k"},"$defs":{
		"Cat":{"properties":{"k":{"enum":["CAT","DOG"]}}},"Dog":{"properties":{"k":{"enum":["CAT","DOG"]}},"required":["b"]}}}`
	inPlace := `{"discriminator":"k","$defs":{"Base":{}},"oneOf":[
		{"allOf":[{"$ref":"#/$defs/Base"},{"required":["a"]}]},{"allOf":[{"$ref":"#/$defs/Base"}],"properties":{},"required":["b"]}]}`

	for _, c := range []struct{ schema, value, want string }{
		{pets, `{"kind":"Cat","lives":10,"name":1}`, "/lives: Must be at most 9 /name: Must be text"},
		{pets, `{"kind":"Kitten"}`, "/age: Required"},
		{pets, `{"kind":"Kitten","age":1}`, ""},
		{pets, `{}`, `/kind: Required: "Cat" or "Kitten"`},
		{use("Kitten", `"kind"`), `{"kind":"Cat","age":1}`, `/kind: Must be "Kitten"`},
		{mapped, `{"kind":"pet"}`, ""},
		{mapped, `{"kind":"Cat"}`, `/kind: Must be "c", "Kitten", "pet" or "x"`},
		{numbered, `{"v":2}`, ""},
		{numbered, `{"v":3}`, "/v: Must be 1 or 2"},
		{sharedEnum, `{"k":"DOG"}`, "/b: Required"},
		{sharedEnum, `{"k":"CAT","b":1}`, ""},
		{schematest.NewUnion("pydantic", "cat", "dog").Doc.String(), `{"pet":{}}`, `/pet/kind: Required: "cat" or "dog"`},
		{schematest.NewUnion("no discriminator", "cat", "dog").Doc.String(), `{"pet":{}}`, ""},
		{inPlace, `{"k":"any","a":1}`, ""},
		{`{"discriminator":5,"oneOf":[{"type":"string"},true]}`, `1`, ""},
		{`{"discriminator":{"propertyName":"k","mapping":[1]},"oneOf":[true,false,{"type":"null"}]}`, `{"k":1}`, ""},
	} {
		s := schematest.Load(t, c.schema)
		if got := problems(t, s, c.value); got != c.want || len(s.Findings) > 0 {
			t.Errorf("%s with %s: got %q and %v, want %q", c.schema, c.value, got, s.Findings, c.want)
		}
	}
}

func TestATagIsNotGuessed(t *testing.T) {
	for style, want := range map[string]string{"pydantic": `{"pet":{}}`, "no discriminator": `{"pet":{"kind":"cat"}}`} {
		s := schematest.Load(t, schematest.NewUnion(style, "cat", "dog").Doc.String())
		if got := s.Shape().WithTags(jsondoc.MustParse(`{"pet":{}}`), time.Now().Add(time.Minute)); got.String() != want {
			t.Errorf("%s: got %s", style, got)
		}
	}
}

func TestAReadOnlyFieldCountsOnlyInOutputs(t *testing.T) {
	s := schematest.Load(t, `{"allOf":[{"$ref":"#/$defs/Stored"}],"required":["id","name"],"$defs":{"Stored":{"properties":{
		"id":{"type":"integer","readOnly":true},"name":{"type":"string"},"log":{"type":"array","readOnly":true},
		"owner":{"properties":{"id":{"readOnly":true},"n":{}},"required":["id"],"examples":[{"id":1,"n":2}]}}}}}`)

	if got := problems(t, s, `{"name":"a"}`); got != "/id: Required" {
		t.Errorf("an output has %q", got)
	}
	if got := problems(t, s.ForInput(), `{"owner":{}}`); got != "/name: Required" {
		t.Errorf("an input has %q", got)
	}

	input, _ := sample.Generate(s, 0, time.Now())
	if input.String() != `{"name":"Sample name","owner":{"n":2}}` {
		t.Errorf("the sample input is %s", input)
	}

	output, _ := sample.GenerateOutput(s, 0, time.Now())
	if output.Get("id") == nil || output.Get("log") == nil || output.At("/owner/id") == nil {
		t.Errorf("the sample output is %s", output)
	}
}
