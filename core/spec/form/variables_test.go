package form_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/schematest"
)

func TestAVariableCanStandForAnyField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := schematest.Schema(3).Draw(t, "schema")
		s, err := schema.Load(doc)
		if err != nil {
			t.Fatal(err)
		}

		valid, _ := sample.Generate(s, rapid.Uint64().Draw(t, "seed"), time.Now())
		f := form.New(s)
		f.Load(valid, nil)

		field := rapid.SampledFrom(fieldsOf(f.Root)).Draw(t, "field")
		if field.Value() == nil {
			return
		}

		f.SetVariables(variable.NewSet(nil).With(variable.Variable{Name: "v", Value: field.Value()}))
		field.UseVariable("v")

		written := f.Snapshot().Value
		if sent := f.Variables().Expander().Value(written); !jsondoc.Equal(sent, valid) {
			t.Fatalf("with %s\n%s\nwas written as\n%s", doc, valid, written)
		}

		f.Load(written, nil)
		if reloaded := f.Snapshot().Value; !jsondoc.Equal(reloaded, written) {
			t.Fatalf("with %s\n%s\ncame back as\n%s", doc, written, reloaded)
		}
		for _, problem := range f.Snapshot().Check() {
			t.Fatalf("with %s\n%s has the problem: %s", doc, written, problem)
		}
	})
}
