package yamldoc

import (
	"cmp"
	"reflect"
	"slices"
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

// Shaper is a type that reads itself, and so accepts other forms than its Go type suggests.
type Shaper interface {
	// JSONSchema is given the schema of the Go type. It is called on the zero value.
	JSONSchema(ofGoType *jsondoc.Value) *jsondoc.Value
}

// OrText returns a schema that also allows a text, for a Shaper.
func OrText(schema *jsondoc.Value) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Pair("anyOf", jsondoc.NewArray(schemaOfType("string"), schema)))
}

// SchemaOf returns a JSON Schema of a struct, with each value in its usual form. That suits suggesting keys.
// Publish makes it fit to validate with.
func SchemaOf[T any](choices Choices) *jsondoc.Value { return choices.schemaOf(reflect.TypeFor[T]()) }

func (c Choices) schemaOf(t reflect.Type) *jsondoc.Value {
	if t.Kind() == reflect.Pointer {
		return c.schemaOf(t.Elem())
	}

	schema := c.schemaOfGoType(t)
	if shaper, isShaper := reflect.TypeAssert[Shaper](reflect.New(t)); isShaper {
		return shaper.JSONSchema(schema)
	}
	return schema
}

func (c Choices) schemaOfGoType(t reflect.Type) *jsondoc.Value {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[Value]():
		return jsondoc.NewObject()
	case t == reflect.TypeFor[Data]():
		return schemaOfType("object")
	case t.Kind() == reflect.Map:
		return schemaOfType("object").With("additionalProperties", c.schemaOf(t.Elem()))
	case t.Kind() == reflect.Struct:
		return schemaOfType("object").With("properties", jsondoc.NewObject(c.propertiesOf(t)...))
	case t.Kind() == reflect.Slice:
		return schemaOfType("array").With("items", c.schemaOf(t.Elem()))
	case t.Kind() == reflect.Bool:
		return schemaOfType("boolean")
	case zero.CanInt():
		return schemaOfType("integer")
	case zero.CanFloat():
		return schemaOfType("number")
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
			choice := jsondoc.NewObject(jsondoc.Pair("enum", jsondoc.NewStrings(c[name]...)))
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

// Meanings says what keys mean. It has each by its name, or as PARENT/NAME where that tells it from a namesake.
type Meanings map[string]string

// Describe returns a schema in which the keys have their descriptions.
func (m Meanings) Describe(schema *jsondoc.Value) *jsondoc.Value { return m.describeUnder("", schema) }

func (m Meanings) describeUnder(parent string, schema *jsondoc.Value) *jsondoc.Value {
	return mapSubschemas(schema, func(key string, inner *jsondoc.Value) *jsondoc.Value {
		inner = m.describeUnder(cmp.Or(key, parent), inner)

		if meaning := cmp.Or(m[parent+"/"+key], m[key]); meaning != "" {
			return inner.With("description", jsondoc.NewString(meaning))
		}
		return inner
	})
}

// Publish returns a schema with which an editor can validate a file. It adds what Read allows everywhere: a number
// or a boolean as a text, a key with no value, and a key that starts with ExtensionPrefix. It refuses any other key.
func Publish(title string, schema *jsondoc.Value) *jsondoc.Value {
	heading := []jsondoc.Member{
		jsondoc.Pair("$schema", jsondoc.NewString("http://json-schema.org/draft-07/schema#")),
		jsondoc.Pair("title", jsondoc.NewString(title)),
	}

	return jsondoc.NewObject(append(heading, asRead(schema).Members()...)...)
}

func asRead(schema *jsondoc.Value) *jsondoc.Value {
	schema = mapSubschemas(schema, func(_ string, inner *jsondoc.Value) *jsondoc.Value { return asRead(inner) })

	if schema.Get("properties") != nil {
		extensions := jsondoc.NewObject(jsondoc.Pair("^"+ExtensionPrefix, jsondoc.NewObject()))
		schema = schema.With("patternProperties", extensions).With("additionalProperties", jsondoc.NewBool(false))
	}
	if choices := schema.Get("enum"); choices != nil {
		schema = schema.With("enum", jsondoc.NewArray(append(slices.Clone(choices.Items()), jsondoc.NewNull())...))
	}

	switch name := schema.Get("type").Str(); {
	case name == "":
		return schema
	case name == "string" && schema.Get("pattern") == nil:
		return schema.With("type", jsondoc.NewStrings(name, "number", "boolean", "null"))
	default:
		return schema.With("type", jsondoc.NewStrings(name, "null"))
	}
}

// mapSubschemas replaces the schemas that are directly in a schema. The key is "" for any but a property's.
func mapSubschemas(schema *jsondoc.Value, replace func(key string, inner *jsondoc.Value) *jsondoc.Value) *jsondoc.Value {
	replaceUnnamed := func(_ string, inner *jsondoc.Value) *jsondoc.Value { return replace("", inner) }

	return schema.MapChildren(func(keyword string, value *jsondoc.Value) *jsondoc.Value {
		switch keyword {
		case "properties":
			return value.MapChildren(replace)
		case "anyOf":
			return value.MapChildren(replaceUnnamed)
		case "items", "additionalProperties":
			return replace("", value)
		default:
			return value
		}
	})
}
