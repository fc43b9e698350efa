package schema

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// looksLikeSchema tells a schema from a map whose fields happen to be called "type" or "items".
func looksLikeSchema(doc *jsondoc.Value) bool {
	if hasOnlyKeywords(doc) || hasTelltaleKeyword(doc) {
		return true
	}

	declared := doc.Get("type")
	if declared.Str() == "object" || declared.Str() == "array" {
		return true
	}

	_, isTypeName := typeAliases[strings.ToLower(declared.Str())]
	if !isTypeName && declared.Kind() != jsondoc.Array {
		return false
	}

	// If another member names a type too, then "type" is just one of the fields.
	for _, m := range doc.Members() {
		if m.Key != "type" && m.Key != "format" && isShorthand(m.Value) {
			return false
		}
	}

	return true
}

func hasOnlyKeywords(doc *jsondoc.Value) bool {
	for _, m := range doc.Members() {
		if !readsAsKeyword(m) {
			return false
		}
	}
	return doc.Len() > 0
}

// readsAsKeyword tells a keyword from a field that has a keyword's name.
func readsAsKeyword(m jsondoc.Member) bool {
	isString := m.Value.Kind() == jsondoc.String

	switch m.Key {
	case "title", "description", "format", "pattern":
		return isString && !isShorthand(m.Value)
	}

	isKeywordName := holdsSubschemas(m.Key) || ImpliedType(m.Key) != 0
	return isKeywordName && !isString && !hasRequiredFlag(m.Value)
}

// hasTelltaleKeyword reports whether an object has a member that only a schema would have.
func hasTelltaleKeyword(doc *jsondoc.Value) bool {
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
	if properties.Kind() == jsondoc.Object && properties.Get("type").Kind() != jsondoc.String {
		return true
	}

	return doc.Get("const") != nil
}

// hasRequiredFlag reports whether a field says "required": true or false, as draft 3 did.
func hasRequiredFlag(field *jsondoc.Value) bool {
	return field.Get("required").Kind() == jsondoc.Bool
}

// hasRequiredFlags reports whether a property at any depth has such a flag.
func hasRequiredFlags(doc *jsondoc.Value) bool {
	if doc == nil {
		return false
	}

	for _, m := range doc.Get("properties").Members() {
		if hasRequiredFlag(m.Value) || hasRequiredFlags(m.Value) {
			return true
		}
	}

	return hasRequiredFlags(doc.Get("items"))
}

// mostlyDescribesFields reports whether at least half of an object's members describe a field.
func mostlyDescribesFields(doc *jsondoc.Value) bool {
	described := 0
	for _, m := range doc.Members() {
		if describesField(m.Value) {
			described++
		}
	}
	return 2*described >= doc.Len()
}

// describesField reports whether a value reads as a field's type, in any notation.
func describesField(v *jsondoc.Value) bool {
	switch v.Kind() {
	case jsondoc.String:
		return isShorthand(v)
	case jsondoc.Array:
		return v.Len() == 1 && describesField(v.Items()[0])
	case jsondoc.Object:
		return isFieldSchema(v) || isFieldMap(v)
	default:
		return false
	}
}

func isShorthand(v *jsondoc.Value) bool {
	if v.Kind() != jsondoc.String {
		return false
	}

	field, _ := parseShorthand(v.Str())
	return field != nil
}

// isFieldMap reports whether an object has members, and each describes a field.
func isFieldMap(v *jsondoc.Value) bool {
	hasOther := slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool { return !describesField(m.Value) })
	return v.Len() > 0 && !hasOther
}

// isFieldSchema reports whether an object is one field's schema, even if loosely written.
func isFieldSchema(v *jsondoc.Value) bool {
	if looksLikeSchema(v) || hasRequiredFlag(v) || describesField(v.Get("type")) {
		return true
	}

	description := v.Get("description")
	return description.Kind() == jsondoc.String && !isShorthand(description)
}
