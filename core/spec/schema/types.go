package schema

import (
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// Types is a set of JSON types.
type Types uint8

// The types. A number is an Integer or a Fraction, so that the intersection of Number and Integer is Integer.
const (
	String Types = 1 << iota
	Integer
	Fraction
	Boolean
	Object
	Array
	Null

	Number = Integer | Fraction
	Any    = String | Number | Boolean | Object | Array | Null
)

var typeNames = []struct {
	types Types
	name  string
}{
	{String, "string"},
	{Number, "number"},
	{Integer, "integer"},
	{Boolean, "boolean"},
	{Object, "object"},
	{Array, "array"},
	{Null, "null"},
}

// typeNamed returns the type that JSON Schema calls by a name, or 0.
func typeNamed(name string) Types {
	for _, known := range typeNames {
		if known.name == name {
			return known.types
		}
	}
	return 0
}

// Each splits the set into single types.
func (t Types) Each() []Types {
	var each []Types
	for _, known := range typeNames {
		if t&known.types == known.types {
			each = append(each, known.types)
			t &^= known.types
		}
	}
	return each
}

// String names the first type of the set.
func (t Types) String() string {
	for _, known := range typeNames {
		if t&known.types == known.types {
			return known.name
		}
	}
	return "nothing"
}

// Describe lists the types in plain words, such as "text or null".
func (t Types) Describe() string {
	if t == Any {
		return "any value"
	}

	var words []string
	for _, single := range t.Each() {
		words = append(words, typeWords[single.String()])
	}

	if t&Number == Fraction {
		words = append(words, "a fraction")
	}

	return human.JoinOr(words)
}

// Allows reports whether a value is of one of the types. It does not tell integers from fractions.
func (t Types) Allows(v *jsondoc.Value) bool { return t&typeOf(v) != 0 }

var typeOfKind = [...]Types{
	jsondoc.Null:   Null,
	jsondoc.Bool:   Boolean,
	jsondoc.Number: Number,
	jsondoc.String: String,
	jsondoc.Array:  Array,
	jsondoc.Object: Object,
}

func typeOf(v *jsondoc.Value) Types { return typeOfKind[v.Kind()] }
