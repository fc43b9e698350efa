package schema

import "a2adesk/core/base/jsondoc"

// Types is a set of JSON types.
type Types uint8

// The types. A number is an integer or a fraction, so that sets intersect as they should.
const (
	String Types = 1 << iota
	Integer
	fraction
	Boolean
	Object
	Array
	Null

	Number = Integer | fraction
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

// Each splits the set into single types.
func (t Types) Each() []Types {
	var each []Types
	for _, known := range typeNames {
		if t&known.types == known.types {
			each = append(each, known.types)
			t = t &^ known.types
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

// Allows reports whether a value is of one of the types. It leaves whole numbers to validation.
func (t Types) Allows(v *jsondoc.Value) bool { return t&typeOf(v) != 0 }

func typeOf(v *jsondoc.Value) Types {
	return [...]Types{
		jsondoc.Null: Null, jsondoc.Bool: Boolean, jsondoc.Number: Number,
		jsondoc.String: String, jsondoc.Array: Array, jsondoc.Object: Object,
	}[v.Kind()]
}

func declaredTypes(n *node) Types {
	declared := n.Get("type")
	if n.IsFalse() {
		return 0
	}
	if declared == nil {
		return Any
	}

	var types Types
	for _, name := range append([]*jsondoc.Value{declared}, declared.Items()...) {
		for _, known := range typeNames {
			if known.name == name.Str() {
				types |= known.types
			}
		}
	}

	return types
}

// impliedBy gives the type that an author means by a keyword when the schema names none.
var impliedBy = map[string]Types{
	"properties": Object, "required": Object, "additionalProperties": Object, "patternProperties": Object,
	"items": Array, "prefixItems": Array, "minItems": Array, "maxItems": Array, "contains": Array,
	"minLength": String, "maxLength": String, "pattern": String, "format": String, "contentEncoding": String,
	"minimum": Number, "maximum": Number, "exclusiveMinimum": Number, "exclusiveMaximum": Number, "multipleOf": Number,
}
