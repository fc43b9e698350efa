package schema

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Notation is a way in which cards describe a skill's fields.
type Notation string

// The notations, worded to follow "is".
const (
	JSONSchema    Notation = "JSON Schema"
	ParameterList Notation = "a list of parameters"
	PropertyMap   Notation = "a map of properties"
	Shorthand     Notation = "shorthand of names and types"
	NotASchema    Notation = "not a schema"
)

// Convert reads a description of fields in any notation as JSON Schema. It gives nil for NotASchema.
// Certain says that the document is meant to describe fields, and cannot be mere settings.
func Convert(doc *jsondoc.Value, certain bool) (*jsondoc.Value, Notation) {
	if embedded, err := jsondoc.Parse(doc.Str()); err == nil && embedded.Len() > 0 {
		doc = embedded
	}

	switch {
	case doc.Kind() == jsondoc.Array:
		members := make([]jsondoc.Member, doc.Len())
		for i, item := range doc.Items() {
			members[i] = jsondoc.Pair(item.Get("name").Str(), item.With("name", nil))
			if members[i].Key == "" {
				return nil, NotASchema
			}
		}

		if len(members) > 0 {
			return objectOf(members), ParameterList
		}
	case certain && isSchema(doc) && doc.Len() == 0:
		return doc, JSONSchema
	case doc.Len() == 0:
	case looksLikeSchema(doc):
		if flagsRequired(doc) {
			return convertField(doc), PropertyMap
		}
		return doc, JSONSchema
	case certain || mostDescribeFields(doc):
		if slices.ContainsFunc(doc.Members(), func(m jsondoc.Member) bool { return m.Value.Kind() == jsondoc.Object }) {
			return objectOf(doc.Members()), PropertyMap
		}
		return objectOf(doc.Members()), Shorthand
	}

	return nil, NotASchema
}

func mostDescribeFields(doc *jsondoc.Value) bool {
	others := slices.DeleteFunc(slices.Clone(doc.Members()), func(m jsondoc.Member) bool { return describesField(m.Value) })
	return 2*len(others) <= doc.Len()
}

// isKeyword reports whether a member reads as a keyword, rather than as a field that has a keyword's name.
func isKeyword(m jsondoc.Member) bool {
	if slices.Contains([]string{"title", "description", "format", "pattern"}, m.Key) {
		return m.Value.Kind() == jsondoc.String && !describesField(m.Value)
	}
	return (slices.Contains(SubschemaKeywords, m.Key) || slices.Contains(SubschemaMapKeywords, m.Key) || ImpliedType(m.Key) != 0) &&
		m.Value.Kind() != jsondoc.String && m.Value.Get("required").Kind() != jsondoc.Bool
}

// looksLikeSchema tells a schema from a map whose fields happen to be called "type" or "items".
func looksLikeSchema(doc *jsondoc.Value) bool {
	if doc.Len() > 0 && !slices.ContainsFunc(doc.Members(), func(m jsondoc.Member) bool { return !isKeyword(m) }) {
		return true
	}

	for _, keyword := range []string{"$schema", "$ref", "$id"} {
		if doc.Get(keyword).Kind() == jsondoc.String {
			return true
		}
	}

	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "enum", "required", "prefixItems"} {
		if doc.Get(keyword).Kind() == jsondoc.Array {
			return true
		}
	}

	properties := doc.Get("properties")
	declared := doc.Get("type")
	if properties.Kind() == jsondoc.Object && properties.Get("type").Kind() != jsondoc.String || doc.Get("const") != nil {
		return true
	}
	if _, known := typeAliases[strings.ToLower(declared.Str())]; !known && declared.Kind() != jsondoc.Array {
		return false
	}

	return declared.Str() == "object" || declared.Str() == "array" || !slices.ContainsFunc(doc.Members(), func(m jsondoc.Member) bool {
		return m.Key != "type" && m.Key != "format" && m.Value.Kind() == jsondoc.String && describesField(m.Value)
	})
}

// flagsRequired reports whether any property says "required": true or false, as draft 3 did.
func flagsRequired(doc *jsondoc.Value) bool {
	return doc != nil && (flagsRequired(doc.Get("items")) || slices.ContainsFunc(doc.Get("properties").Members(), func(m jsondoc.Member) bool {
		return m.Value.Get("required").Kind() == jsondoc.Bool || flagsRequired(m.Value)
	}))
}

func describesField(v *jsondoc.Value) bool {
	switch v.Kind() {
	case jsondoc.String:
		_, _, ok := readShorthand(v.Str())
		return ok
	case jsondoc.Array:
		return v.Len() == 1 && describesField(v.Items()[0])
	case jsondoc.Object:
		return isFieldSchema(v) || v.Len() > 0 && !slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool { return !describesField(m.Value) })
	default:
		return false
	}
}

func isFieldSchema(v *jsondoc.Value) bool {
	return looksLikeSchema(v) || v.Get("required").Kind() == jsondoc.Bool || describesField(v.Get("type")) ||
		v.Get("description").Kind() == jsondoc.String && !describesField(v.Get("description"))
}

func typed(name string) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Pair("type", jsondoc.NewString(name)))
}

func listOf(item *jsondoc.Value) *jsondoc.Value { return typed("array").With("items", item) }

func objectOf(fields []jsondoc.Member) *jsondoc.Value {
	properties := make([]jsondoc.Member, len(fields))
	var required []string
	for i, m := range fields {
		_, flagged, _ := readShorthand(m.Value.Str())
		name := strings.TrimSuffix(m.Key, "?")
		if flagged || strings.EqualFold(m.Value.Get("required").Text(), "true") {
			required = append(required, name)
		}
		properties[i] = jsondoc.Pair(name, convertField(m.Value))
	}

	return objectSchema(properties, required)
}

func objectSchema(properties []jsondoc.Member, required []string) *jsondoc.Value {
	object := typed("object").With("properties", jsondoc.NewObject(properties...))
	if len(required) > 0 {
		object = object.With("required", jsondoc.NewStrings(required...))
	}
	return object
}

func convertField(field *jsondoc.Value) *jsondoc.Value {
	switch {
	case field.Kind() == jsondoc.String:
		converted, _, _ := readShorthand(field.Str())
		return cmp.Or(converted, typed("string").With("description", field))
	case field.Kind() == jsondoc.Array && field.Len() == 1:
		return listOf(convertField(field.Items()[0]))
	case field.Kind() != jsondoc.Object:
		return Infer([]*jsondoc.Value{field})
	case !isFieldSchema(field) && describesField(field):
		return objectOf(field.Members())
	}

	if field.Get("required").Kind() != jsondoc.Array {
		field = field.With("required", nil)
	}

	for _, m := range field.Get("schema").Members() { // OpenAPI nests a parameter's rules.
		field = field.With("schema", nil).With(m.Key, m.Value)
	}

	if shorthand, _, ok := readShorthand(field.Get("type").Str()); ok {
		field = field.With("type", shorthand.Get("type"))
		for _, m := range shorthand.Members() {
			field = field.With(m.Key, cmp.Or(field.Get(m.Key), m.Value))
		}
	}

	if items := field.Get("items"); items.Kind() == jsondoc.Object || items.Kind() == jsondoc.String {
		field = field.With("items", convertField(items))
	}

	if properties := field.Get("properties"); properties.Kind() == jsondoc.Object {
		object := objectOf(properties.Members())
		required := slices.Clone(field.Get("required").Items())
		for _, name := range object.Get("required").Items() {
			if jsondoc.Index(field.Get("required").Items(), name) < 0 {
				required = append(required, name)
			}
		}

		field = field.With("properties", object.Get("properties"))
		if len(required) > 0 {
			field = field.With("required", jsondoc.NewArray(required...))
		}
	}

	return field
}
