// Package yamltest holds the published JSON Schema of a kind of file to that file's reader.
package yamltest

import (
	"slices"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/schema"
)

// probes has a value of each form that some key takes, and of each that none does.
const probes = `[null, "word", "30s", "yes", 1, true, [], ["word"], [["word"]], {},
	{"unknown": "word"}, {"x-mine": "word"}]`

// AssertAgrees puts each probe at each place that a schema describes. The schema must accept just those files that
// the reader does. If a type with its own UnmarshalYAML fails here, make it a yamldoc.Shaper.
func AssertAgrees(t *testing.T, published *jsondoc.Value, read func(text string) error) {
	t.Helper()

	a := agreement{T: t, schema: Load(t, published), read: read}
	a.visit(published, func(value *jsondoc.Value) *jsondoc.Value { return value })
}

// Load fails the test if a schema has any flaw.
func Load(t *testing.T, published *jsondoc.Value) *schema.Schema {
	t.Helper()

	loaded, err := schema.Load(published)
	if err != nil || len(loaded.Findings) > 0 {
		t.Fatalf("the schema is flawed: %v, %+v", err, loaded)
	}

	return loaded
}

type agreement struct {
	*testing.T
	schema *schema.Schema
	read   func(text string) error
}

// place returns a whole file that has a value at some place.
type place func(value *jsondoc.Value) *jsondoc.Value

func (a agreement) visit(described *jsondoc.Value, at place) {
	choices := described.Get("enum").Items()
	for _, probe := range slices.Concat(jsondoc.MustParse(probes).Items(), choices) {
		isText := probe.Kind() != jsondoc.Array && probe.Kind() != jsondoc.Object
		if choices == nil || !isText || slices.Contains(choices, probe) { // A reader may check a choice later.
			a.compare(at(probe))
		}
	}

	for _, form := range append([]*jsondoc.Value{described}, described.Get("anyOf").Items()...) {
		a.visitInside(form, at)
	}
}

func (a agreement) visitInside(described *jsondoc.Value, at place) {
	least := jsondoc.NewObject()
	for _, key := range described.Get("required").Items() {
		least = least.With(key.Str(), jsondoc.NewString("word"))
	}

	under := func(key string) place {
		return func(value *jsondoc.Value) *jsondoc.Value { return at(least.With(key, value)) }
	}

	for key, property := range described.Get("properties").EachMember {
		a.visit(property, under(key))
	}
	if others := described.Get("additionalProperties"); others.Kind() == jsondoc.Object {
		a.visit(others, under("word"))
	}
	if items := described.Get("items"); items != nil {
		a.visit(items, func(value *jsondoc.Value) *jsondoc.Value { return at(jsondoc.NewArray(value)) })
	}
}

func (a agreement) compare(file *jsondoc.Value) {
	problems, err := a.schema.Validate(file, nil)
	if err != nil {
		a.Fatal(err)
	}

	if refusal := a.read(file.String()); (refusal == nil) != (len(problems) == 0) {
		a.Errorf("%s: the reader says %v, and the schema says %v", file, refusal, problems)
	}
}

// ReadAs is the reader of a struct's keys and types, without any check of what they mean.
func ReadAs[T any](text string) error { return yamldoc.Read([]byte(text), new(T)) }
