package schema

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
)

// Infer makes a schema that the examples all pass. Examples cannot show what is required, or that
// a number must be whole, so it claims neither.
func Infer(examples []*jsondoc.Value) *jsondoc.Value {
	var types Types
	var items []*jsondoc.Value
	var names []string
	members := map[string][]*jsondoc.Value{}
	for _, example := range examples {
		types |= typeOf(example)
		items = append(items, example.Items()...)
		for _, m := range example.Members() {
			if members[m.Key] == nil {
				names = append(names, m.Key)
			}
			members[m.Key] = append(members[m.Key], m.Value)
		}
	}

	if types&^Null == 0 {
		return jsondoc.NewObject()
	}

	var typeList []string
	for _, single := range types.Each() {
		typeList = append(typeList, single.String())
	}

	inferred := typed(typeList[0])
	if len(typeList) > 1 {
		inferred = inferred.With("type", jsondoc.NewStrings(typeList...))
	}

	if len(names) > 0 {
		properties := make([]jsondoc.Member, len(names))
		for i, name := range names {
			properties[i] = jsondoc.Pair(name, Infer(members[name]))
		}
		inferred = inferred.With("properties", jsondoc.NewObject(properties...))
	}

	if len(items) > 0 {
		inferred = inferred.With("items", Infer(items))
	}

	if !slices.ContainsFunc(examples, func(v *jsondoc.Value) bool {
		_, err := time.Parse(time.DateOnly, v.Str())
		return err != nil
	}) {
		inferred = inferred.With("format", jsondoc.NewString("date"))
	}

	if types&(Object|Array) == 0 {
		inferred = inferred.With("examples", jsondoc.NewArray(examples[0]))
	}

	return inferred
}
