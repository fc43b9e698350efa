package schema

import (
	"time"

	"a2adesk/core/base/jsondoc"
)

// Infer makes a schema that the examples all pass. Examples cannot show what is required, or that
// a number must be whole, so the schema says neither.
func Infer(examples []*jsondoc.Value) *jsondoc.Value {
	var types Types
	var items []*jsondoc.Value
	for _, example := range examples {
		types |= typeOf(example)
		items = append(items, example.Items()...)
	}

	if types&^Null == 0 {
		return jsondoc.NewObject()
	}

	inferred := jsondoc.NewObject(jsondoc.Pair("type", typeKeyword(types)))
	if properties := inferProperties(examples); len(properties) > 0 {
		inferred = inferred.With("properties", jsondoc.NewObject(properties...))
	}
	if len(items) > 0 {
		inferred = inferred.With("items", Infer(items))
	}
	if allDates(examples) {
		inferred = inferred.With("format", jsondoc.NewString("date"))
	}
	if types&(Object|Array) == 0 {
		inferred = inferred.With("examples", jsondoc.NewArray(examples[0]))
	}

	return inferred
}

// typeKeyword returns the value of the type keyword: one name, or a list of them.
func typeKeyword(types Types) *jsondoc.Value {
	var names []string
	for _, single := range types.Each() {
		names = append(names, single.String())
	}

	if len(names) == 1 {
		return jsondoc.NewString(names[0])
	}
	return jsondoc.NewStrings(names...)
}

// inferProperties infers a schema for each key of the examples, in order of first appearance.
func inferProperties(examples []*jsondoc.Value) []jsondoc.Member {
	var names []string
	values := map[string][]*jsondoc.Value{}
	for _, example := range examples {
		for _, m := range example.Members() {
			if values[m.Key] == nil {
				names = append(names, m.Key)
			}
			values[m.Key] = append(values[m.Key], m.Value)
		}
	}

	properties := make([]jsondoc.Member, len(names))
	for i, name := range names {
		properties[i] = jsondoc.Pair(name, Infer(values[name]))
	}

	return properties
}

func allDates(values []*jsondoc.Value) bool {
	for _, value := range values {
		if _, err := time.Parse(time.DateOnly, value.Str()); err != nil {
			return false
		}
	}
	return true
}
