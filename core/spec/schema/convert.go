package schema

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Notation is a way in which cards describe a skill's fields.
type Notation string

// The notations. Each is a phrase that can follow "is" in a message.
const (
	JSONSchema    Notation = "JSON Schema"
	ParameterList Notation = "a list of parameters"
	PropertyMap   Notation = "a map of properties"
	Shorthand     Notation = "shorthand of names and types"
	NotASchema    Notation = "not a schema"
)

// Convert turns a description of fields, in any notation, into JSON Schema. It returns nil with
// NotASchema. Set certain if the document is known to describe fields, and cannot be mere settings.
func Convert(doc *jsondoc.Value, certain bool) (*jsondoc.Value, Notation) {
	if embedded, err := jsondoc.Parse(doc.Str()); err == nil && embedded.Len() > 0 {
		doc = embedded
	}

	if doc.Len() == 0 {
		if certain && isSchema(doc) {
			return doc, JSONSchema
		}
		return nil, NotASchema
	}

	if doc.Kind() == jsondoc.Array {
		return convertParameterList(doc)
	}

	if looksLikeSchema(doc) {
		if hasRequiredFlags(doc) {
			return convertField(doc), PropertyMap
		}
		return doc, JSONSchema
	}

	if !certain && !mostlyDescribesFields(doc) {
		return nil, NotASchema
	}

	converted := convertFields(doc.Members())
	if slices.ContainsFunc(doc.Members(), holdsObject) {
		return converted, PropertyMap
	}
	return converted, Shorthand
}

func holdsObject(m jsondoc.Member) bool { return m.Value.Kind() == jsondoc.Object }

func convertParameterList(list *jsondoc.Value) (*jsondoc.Value, Notation) {
	fields := make([]jsondoc.Member, list.Len())
	for i, parameter := range list.Items() {
		name := parameter.Get("name").Str()
		if name == "" {
			return nil, NotASchema
		}
		fields[i] = jsondoc.Pair(name, parameter.With("name", nil))
	}

	return convertFields(fields), ParameterList
}

func typeSchema(name string) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Pair("type", jsondoc.NewString(name)))
}

func arraySchema(item *jsondoc.Value) *jsondoc.Value {
	return typeSchema("array").With("items", item)
}

// convertFields returns the schema of an object that has the given fields.
func convertFields(fields []jsondoc.Member) *jsondoc.Value {
	properties := make([]jsondoc.Member, len(fields))
	var required []string
	for i, field := range fields {
		name := strings.TrimSuffix(field.Key, "?")
		properties[i] = jsondoc.Pair(name, convertField(field.Value))
		if isMarkedRequired(field.Value) {
			required = append(required, name)
		}
	}

	object := typeSchema("object").With("properties", jsondoc.NewObject(properties...))
	if len(required) > 0 {
		object = object.With("required", jsondoc.NewStrings(required...))
	}

	return object
}

func isMarkedRequired(field *jsondoc.Value) bool {
	_, required := parseShorthand(field.Str())
	return required || strings.EqualFold(field.Get("required").Text(), "true")
}

// convertField returns the schema of one field, which may be described in any notation or by an example.
func convertField(field *jsondoc.Value) *jsondoc.Value {
	switch {
	case field.Kind() == jsondoc.String:
		if converted, _ := parseShorthand(field.Str()); converted != nil {
			return converted
		}
		return typeSchema("string").With("description", field)
	case field.Kind() == jsondoc.Array && field.Len() == 1:
		return arraySchema(convertField(field.Items()[0]))
	case field.Kind() != jsondoc.Object:
		return Infer([]*jsondoc.Value{field})
	case !isFieldSchema(field) && describesField(field):
		return convertFields(field.Members())
	default:
		return normalizeFieldSchema(field)
	}
}

// normalizeFieldSchema turns an object that is nearly JSON Schema into JSON Schema.
func normalizeFieldSchema(field *jsondoc.Value) *jsondoc.Value {
	if field.Get("required").Kind() != jsondoc.Array {
		field = field.With("required", nil)
	}

	for _, m := range field.Get("schema").Members() { // OpenAPI nests a parameter's rules.
		field = field.With("schema", nil).With(m.Key, m.Value)
	}

	if shorthand, _ := parseShorthand(field.Get("type").Str()); shorthand != nil {
		field = field.With("type", shorthand.Get("type"))
		for _, m := range shorthand.Members() {
			if field.Get(m.Key) == nil {
				field = field.With(m.Key, m.Value)
			}
		}
	}

	if items := field.Get("items"); items.Kind() == jsondoc.Object || items.Kind() == jsondoc.String {
		field = field.With("items", convertField(items))
	}
	if field.Get("properties").Kind() == jsondoc.Object {
		field = normalizeProperties(field)
	}

	return field
}

// normalizeProperties converts each of a field's properties, and adds those marked as required to its list.
func normalizeProperties(field *jsondoc.Value) *jsondoc.Value {
	converted := convertFields(field.Get("properties").Members())

	listed := field.Get("required").Items()
	required := slices.Clone(listed)
	for _, name := range converted.Get("required").Items() {
		if jsondoc.Index(listed, name) < 0 {
			required = append(required, name)
		}
	}

	field = field.With("properties", converted.Get("properties"))
	if len(required) > 0 {
		field = field.With("required", jsondoc.NewArray(required...))
	}

	return field
}
