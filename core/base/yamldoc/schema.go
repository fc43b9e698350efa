package yamldoc

import (
	"reflect"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Choices gives the values that the keys of some names may have.
type Choices map[string][]string

// Texts converts a list of named strings, for Choices.
func Texts[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// SchemaOf returns a JSON Schema of the keys that Read accepts for a struct. It is for suggesting them, and is too
// loose to validate with.
func SchemaOf[T any](choices Choices) *jsondoc.Value { return choices.schemaOf(reflect.TypeFor[T]()) }

func (c Choices) schemaOf(t reflect.Type) *jsondoc.Value {
	switch {
	case t == reflect.TypeFor[Value]():
		return jsondoc.NewObject()
	case t == reflect.TypeFor[Data]() || t.Kind() == reflect.Map:
		return schemaOfType("object")
	case t.Kind() == reflect.Pointer:
		return c.schemaOf(t.Elem())
	case t.Kind() == reflect.Struct:
		return schemaOfType("object").With("properties", jsondoc.NewObject(c.propertiesOf(t)...))
	case t.Kind() == reflect.Slice:
		return schemaOfType("array").With("items", c.schemaOf(t.Elem()))
	case t.Kind() == reflect.Bool:
		return schemaOfType("boolean")
	default:
		return schemaOfType("string")
	}
}

func (c Choices) propertiesOf(t reflect.Type) []jsondoc.Member {
	var properties []jsondoc.Member
	for field := range t.Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("yaml"), ",")

		switch {
		case option == "inline":
			properties = append(properties, c.propertiesOf(field.Type)...)
		case c[name] != nil:
			choice := schemaOfType("string").With("enum", jsondoc.NewStrings(c[name]...))
			properties = append(properties, jsondoc.Pair(name, choice))
		case name != "" && name != "-":
			properties = append(properties, jsondoc.Pair(name, c.schemaOf(field.Type)))
		}
	}
	return properties
}

func schemaOfType(name string) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Pair("type", jsondoc.NewString(name)))
}
