package form_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/testkit/schematest"
)

func shownNames(object *form.Field) string {
	var names []string
	for _, child := range object.ShownChildren() {
		names = append(names, child.Name)
	}
	return strings.Join(names, " ")
}

func titles(union *form.Field) string {
	var all []string
	for _, variant := range union.Variants {
		all = append(all, variant.Title)
	}
	return strings.Join(all, ", ")
}

func TestAUnionIsOneChoiceThatSendsItsTag(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		union := schematest.AnyUnion().Draw(t, "union")
		s, err := schema.Load(union.Doc)
		if err != nil {
			t.Fatal(err)
		}

		f := form.New(s)
		check := func(index int) {
			pet := f.Root.Children[0]
			tag := union.Tags[index]
			snapshot := f.Snapshot()

			if pet.Chosen != index || snapshot.Value.At("/pet/kind").Str() != tag || len(snapshot.Check()) > 0 {
				t.Fatalf("%s as %s sends %s, with %v", union.Doc, tag, snapshot.Value, snapshot.Check())
			}
			if !strings.EqualFold(pet.Variants[index].Title, tag) || shownNames(pet.Children[0]) != tag+"Size" {
				t.Fatalf("%s as %s offers %s, and shows %s", union.Doc, tag, titles(pet), shownNames(pet.Children[0]))
			}
		}
		check(0)

		for _, index := range rapid.SliceOfN(rapid.IntRange(0, len(union.Tags)-1), 1, 5).Draw(t, "choices") {
			if rapid.Bool().Draw(t, "is loaded") {
				f.Load(jsondoc.MustParse(fmt.Sprintf(`{"pet":{"kind":%q}}`, union.Tags[index])), nil)
			} else {
				f.Root.Children[0].Choose(index)
			}
			check(index)
		}
	})
}

func TestALoadedValueKeepsItsTagUntilAVariantIsChosen(test *testing.T) {
	for _, style := range schematest.UnionStyles {
		test.Run(style, func(test *testing.T) {
			t := newTester(test, schematest.NewUnion(style, "cat", "dog").Doc.String())

			t.Load(jsondoc.MustParse(`{"pet":{"kind":"dog","catSize":1,"dogSize":0}}`), nil)
			t.wantProblem(t.field("dogSize"), "Must be at least 1")
			if pet := t.Root.Children[0]; pet.Chosen != 1 || pet.LacksTag() {
				t.Errorf("the variant is %d", pet.Chosen)
			}

			for value, problem := range map[string]string{
				`{"kind":"fox","dogSize":2}`: `Must be "cat" or "dog"`,
				`{"dogSize":2}`:              "Choose one, so that kind is sent",
			} {
				t.Load(jsondoc.MustParse(`{"pet":`+value+`}`), nil)
				pet := t.Root.Children[0]
				t.want("/pet", value)
				t.wantProblem(pet, problem)

				pet.Choose(1)
				t.want("/pet/kind", `"dog"`)
				t.want("/pet/dogSize", "2")
				t.wantProblem(pet, "")
			}
		})
	}
}

// The schema is as pydantic writes an optional union that holds another, and a tag with two values.
func TestNestedUnionsSendEveryTag(test *testing.T) {
	t := newTester(test, `{"properties":{"pet":{"default":null,"anyOf":[{"type":"null"},{
		"discriminator":{"propertyName":"kind","mapping":{"cat":"#/$defs/Cat","dog":{"oneOf":[]}}},
		"oneOf":[{"$ref":"#/$defs/Cat"},
			{"discriminator":{"propertyName":"color"},"oneOf":[{"$ref":"#/$defs/Black"},{"$ref":"#/$defs/White"}]},
			{"$ref":"#/$defs/Lizard"},
			{"oneOf":[{"properties":{"kind":{"const":"ant"}}},{"properties":{"kind":{"const":"bee"},"hive":{}}}]}]}]}},
		"$defs":{
		"Cat":{"title":"House cat","properties":{"kind":{"const":"cat","default":"cat"}}},
		"Black":{"title":"Black","properties":{"kind":{"const":"dog"},"color":{"const":"black"}}},
		"White":{"title":"White","properties":{"kind":{"const":"dog"},"color":{"const":"white"}}},
		"Lizard":{"title":"Lizard","properties":{"kind":{"enum":["gecko","iguana"]}}}}}`)

	pet := t.Root.Children[0]
	if got := titles(pet); got != "House cat, Dog, Gecko, Iguana, Ant, Bee" {
		t.Fatalf("the variants are %s", got)
	}

	t.want("/pet", "")
	for i, want := range []string{
		`{"kind":"cat"}`, `{"kind":"dog","color":"black"}`, `{"kind":"gecko"}`, `{"kind":"iguana"}`,
		`{"kind":"ant"}`, `{"kind":"bee"}`,
	} {
		pet.Choose(i)
		t.want("/pet", want)
	}
	if got := shownNames(pet.Children[0]); got != "hive" {
		t.Errorf("a bee shows %q", got)
	}

	pet.Choose(1)
	pet.Children[0].Choose(1)
	t.want("/pet", `{"kind":"dog","color":"white"}`)
}

func TestADefaultIsGivenItsTag(test *testing.T) {
	doc := schematest.NewUnion("pydantic", "cat", "dog").Doc
	pet := doc.At("/properties/pet").With("default", jsondoc.MustParse(`{"dogSize":3}`))
	t := newTester(test, doc.Edit(map[string]*jsondoc.Value{"/properties/pet": pet}).String())
	t.want("/pet", `{"dogSize":3,"kind":"dog"}`)
}

func TestAReadOnlyFieldIsShownOnlyIfItWasGivenAValue(test *testing.T) {
	t := newTester(test, `{"properties":{"id":{"type":"integer","readOnly":true,"default":1},"name":{"type":"string"}},
		"required":["id"]}`)
	t.want("", `{}`)
	if got := shownNames(t.Root); got != "name" || len(t.Snapshot().Check()) > 0 {
		t.Errorf("it shows %q, with %v", got, t.Snapshot().Check())
	}

	t.Load(jsondoc.MustParse(`{"id":7}`), nil)
	t.want("", `{"id":7}`)
	if !slices.Contains(t.Root.ShownChildren(), t.field("id")) {
		t.Error("a value is sent that is not shown")
	}
}
