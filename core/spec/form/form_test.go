package form_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/schematest"
)

func TestValueToFormToValueLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := schematest.Schema(3).Draw(t, "schema")
		s, err := schema.Load(doc)
		if err != nil {
			t.Fatal(err)
		}

		generated, _ := sample.Generate(s, rapid.Uint64().Draw(t, "seed"), time.Now())
		f := form.New(s)
		for _, value := range []*jsondoc.Value{schematest.Value(3).Draw(t, "any value"), generated} {
			f.Load(value, nil)
			if f.Snapshot().Value.String() != value.String() {
				t.Fatalf("with %s\n%s\ncame back as\n%s", doc, value, f.Snapshot().Value)
			}
		}

		for field, problem := range f.Snapshot().Check() {
			t.Fatalf("with %s\nthe sample %s has a problem at %q: %s", doc, generated, field.Name, problem)
		}
	})
}

func fieldsOf(f *form.Field) []*form.Field {
	all := []*form.Field{f}
	for _, child := range f.Children {
		all = append(all, fieldsOf(child)...)
	}
	return all
}

// Whatever the user does, the value is JSON, and a draft of it comes back the same.
func TestAnyEditsLeaveAValueThatReloads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, _ := schema.Load(schematest.Schema(3).Draw(t, "schema"))
		f := form.New(s)
		for range rapid.IntRange(1, 15).Draw(t, "edits") {
			fields := fieldsOf(f.Root)
			field := fields[rapid.IntRange(0, len(fields)-1).Draw(t, "field")]
			switch choice := rapid.IntRange(0, 4).Draw(t, "edit"); {
			case choice == 0:
				value := rapid.SampledFrom([]*jsondoc.Value{nil, jsondoc.NewNull(), field.EmptyValue()}).Draw(t, "value")
				field.Set(value)
				if field.Value().String() != value.String() {
					t.Fatalf("set to %q, the field holds %s", value, field.Value())
				}
			case field.Extra && choice == 1:
				field.Rename(rapid.SampledFrom([]string{"", "a", "z"}).Draw(t, "name"))
			case field.Extra && choice == 2:
				field.Remove()
			case field.Kind == form.List:
				field.AddItem()
			case field.ExpectsExtras():
				field.AddExtra()
			case field.Kind == form.Object:
				field.Open()
			case field.Kind == form.Union:
				field.Choose(choice % len(field.Variants))
			case field.Kind == form.MultiChoice:
				field.Toggle(field.Choices[choice%len(field.Choices)])
			case len(field.Choices) > 0:
				field.Set(field.Choices[choice%len(field.Choices)].Value)
			case field.Kind != form.Boolean && field.Kind != form.File && field.Kind != form.Choice:
				field.SetText(rapid.SampledFrom([]string{"", "red", "1,5", "-", "{"}).Draw(t, "text"))
			}
		}

		before := f.Snapshot()
		before.Check()
		f.Load(before.Value, nil)
		if f.Snapshot().Value.String() != before.Value.String() {
			t.Fatalf("%s reloaded as %s", before.Value, f.Snapshot().Value)
		}
	})
}

type tester struct {
	*testing.T
	*form.Form
}

func newTester(t *testing.T, text string) tester {
	t.Helper()
	s, err := schema.Load(jsondoc.MustParse(text))
	if err != nil {
		t.Fatal(err)
	}
	return tester{t, form.New(s)}
}

func everything(t *testing.T) tester {
	t.Helper()
	text, err := os.ReadFile("testdata/everything.json")
	if err != nil {
		t.Fatal(err)
	}
	return newTester(t, string(text))
}

// field finds the innermost field of a name.
func (t tester) field(name string) *form.Field {
	t.Helper()
	for _, field := range slices.Backward(fieldsOf(t.Root)) {
		if field.Name == name {
			return field
		}
	}

	t.Fatalf("no field %q", name)
	return nil
}

func (t tester) want(pointer, value string) {
	t.Helper()
	if got := t.Snapshot().Value.At(pointer).String(); got != value {
		t.Errorf("%s is %q, want %q", pointer, got, value)
	}
}

func (t tester) wantProblem(field *form.Field, message string) {
	t.Helper()
	if got := t.Snapshot().Check()[field]; !strings.HasPrefix(got, message) || (got == "") != (message == "") {
		t.Errorf("%s has the problem %q, want %q", field.Name, got, message)
	}
}

func TestKindsAndOrder(test *testing.T) {
	t := everything(test)
	var kinds []form.Kind
	for _, field := range t.Root.Children {
		kinds = append(kinds, field.Kind)
	}

	want := append(slices.Repeat([]form.Kind{form.Text}, 8), form.LongText, form.File, form.Boolean, form.Choice, form.Choice,
		form.List, form.List, form.Object, form.Union, form.Object, form.Object, form.Union, form.RawJSON)
	if !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}

	t.want("", `{"payment":{"method":"card"},"address":{}}`)
}

func TestUnsetNullEmptyAndFalseDiffer(test *testing.T) {
	t := everything(test)
	t.field("email").SetText("a")
	t.field("email").SetText("")
	t.want("/email", "")

	t.wantProblem(t.field("title"), "Required")
	t.field("title").SetText("a")
	t.field("title").SetText("")
	t.want("/title", `""`)
	t.wantProblem(t.field("title"), "")

	for _, value := range []string{"false", "null"} {
		t.field("urgent").Set(jsondoc.MustParse(value))
		t.want("/urgent", value)
	}

	size := t.field("size")
	t.want("/size", "")
	if len(size.Choices) != 3 || !size.Shape.Nullable() {
		t.Errorf("a nullable enum has the choices %v", size.Choices)
	}

	size.Set(size.Choices[1].Value)
	t.want("/size", `"M"`)

	tags := t.field("tags")
	tags.AddItem()
	tags.Children[0].Remove()
	t.want("/tags", "")
	tags.Set(tags.EmptyValue())
	t.want("/tags", "[]")

	t.field("tree").Open()
	t.want("/tree", "")
}

func TestTypingIsNeverRewritten(test *testing.T) {
	t := newTester(test, `{"properties":{"x":{"type":"number"},"day":{"format":"date"},
		"name":{"type":"string"},"key":{"format":"password"}}}`)
	x := t.field("x")
	day := t.field("day")
	for _, typed := range []string{"-", "-7", "-74.", "-74.0", "-74.01"} {
		x.SetText(typed)
		if x.Text() != typed {
			t.Errorf("%q became %q", typed, x.Text())
		}
	}

	day.SetText(" 12 Jan 2027")
	t.field("name").SetText(" a < b ")
	t.field("key").SetText(" pw ")
	t.want("", `{"x":-74.01,"day":"2027-01-12","name":"a < b","key":" pw "}`)
	if day.NormalizedText() != "2027-01-12" {
		t.Errorf("the user is told %q", day.NormalizedText())
	}

	x.SetText("1,500")
	t.wantProblem(x, "1,500 could mean")
	draft := t.Snapshot()
	t.Load(draft.Value, draft.Unparsed)
	t.wantProblem(t.field("x"), "1,500 could mean")
}

func TestConditionsShowAndHideFields(test *testing.T) {
	t := everything(test)
	country := t.field("country")
	country.Set(jsondoc.NewString("US"))
	t.wantProblem(t.field("zip"), "Required")
	t.field("zip").SetText("98101")
	country.Set(jsondoc.NewString("NL"))
	t.field("postcode").SetText("1011")
	t.want("/address", `{"country":"NL","postcode":"1011"}`)
	country.Set(jsondoc.NewString("US"))
	t.want("/address", `{"country":"US","zip":"98101"}`)

	t.field("at").SetText("9:30Z")
	t.wantProblem(t.field("when"), "Required when at is set")
}

func TestABlankFieldFollowsTheConditionThatRequiresIt(test *testing.T) {
	t := newTester(test, `{"properties":{"on":{"type":"boolean"},"n":{"type":"integer","default":2},"s":{"type":"string"}},
		"dependentRequired":{"on":["n","s"]}}`)
	t.field("on").Set(jsondoc.NewBool(true))
	t.field("s").SetText("")
	t.want("", `{"on":true,"n":2,"s":""}`)
	t.field("on").Set(nil)
	t.want("", `{}`)
}

func TestSwitchingAlternativeKeepsWhatIsShared(test *testing.T) {
	t := everything(test)
	payment := t.Root.Children[16]
	t.field("amount").SetText("5")
	t.field("last4").SetText("1234")
	payment.Choose(1)
	t.want("/payment", `{"amount":5,"method":"transfer"}`)
	t.wantProblem(t.field("iban"), "Required")
	payment.Choose(0)
	t.want("/payment", `{"amount":5,"method":"card","last4":"1234"}`)
}

func TestListsMapsAndRecursion(test *testing.T) {
	t := everything(test)
	tags := t.field("tags")
	for i, text := range []string{"a", "b"} {
		tags.AddItem()
		tags.Children[i].SetText(text)
	}

	tags.Children[1].Move(-1)
	tags.AddItem()
	t.want("/tags", `["b","a"]`)
	t.wantProblem(tags.Children[2], "Enter a value")

	position := t.field("position")
	position.AddItem()
	position.Children[1].SetText("5")
	t.want("/position", "[null,5]")
	t.wantProblem(position.Children[0], "Needed")

	limits := t.field("limits")
	for i := range 2 {
		limits.AddExtra()
		limits.Children[i].Rename("cpu")
		limits.Children[i].SetText("-1")
	}

	t.wantProblem(limits.Children[0], "Must be at least 0")
	t.wantProblem(limits.Children[1], "Another field has this name")

	t.field("tree").Open()

	for range 2 {
		t.field("name").SetText("n")
		t.field("children").AddItem()
	}

	t.want("/tree", `{"name":"n","children":[{"name":"n","children":[{}]}]}`)
}

func TestUnknownKeysSurviveAnEdit(test *testing.T) {
	t := newTester(test, `{"properties":{"a":{"type":"string"},"b":{"type":"number"}},"additionalProperties":false}`)
	t.Load(jsondoc.MustParse(`{"b":9007199254740993,"other":{"z":1,"y":[]},"a":"x"}`), nil)
	t.field("a").SetText("y")
	t.want("", `{"b":9007199254740993,"other":{"z":1,"y":[]},"a":"y"}`)
	t.wantProblem(t.field("other"), "The schema has no such field")
}

func TestAFormOfEndlessRequiredFieldsStopsUnfolding(test *testing.T) {
	t := newTester(test, `{"properties":{"a":{"$ref":"#"},"b":{"$ref":"#"}},"required":["a","b"]}`)
	if count := len(fieldsOf(t.Root)); count != 3 {
		t.Errorf("got %d fields", count)
	}
}
