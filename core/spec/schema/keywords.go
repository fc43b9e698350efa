package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

var (
	// SubschemaKeywords hold one subschema or a list of them.
	SubschemaKeywords = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	// SubschemaMapKeywords hold a map of subschemas by name.
	SubschemaMapKeywords = []string{
		"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions",
	}
	// RefKeywords hold a reference to a subschema.
	RefKeywords = []string{"$ref", "$dynamicRef", "$recursiveRef"}
	// DependencyKeywords hold rules that apply if an object has a certain property.
	DependencyKeywords = []string{"dependencies", "dependentSchemas", "dependentRequired"}
)

// assertionKeywords constrain a value and hold no subschema.
var assertionKeywords = []string{
	"type", "enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "minContains", "maxContains",
	"minProperties", "maxProperties", "required", "dependentRequired",
}

func holdsSubschemas(keyword string) bool {
	return slices.Contains(SubschemaKeywords, keyword) || slices.Contains(SubschemaMapKeywords, keyword)
}

// IsConstraint reports whether a keyword with this value can make validation fail. A nil value cannot.
func IsConstraint(keyword string, value *jsondoc.Value) bool {
	if value == nil {
		return false
	}

	switch keyword {
	case "$defs", "definitions", "contentSchema":
		return false
	case "format":
		return value.Str() != "password"
	}

	return slices.Contains(assertionKeywords, keyword) || slices.Contains(RefKeywords, keyword) ||
		holdsSubschemas(keyword)
}

// ImpliedType returns the type that an author means by a keyword when the schema names none, or 0.
func ImpliedType(keyword string) Types {
	switch keyword {
	case "properties", "required", "additionalProperties", "patternProperties":
		return Object
	case "items", "prefixItems", "minItems", "maxItems", "contains":
		return Array
	case "minLength", "maxLength", "pattern", "format", "contentEncoding":
		return String
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return Number
	default:
		return 0
	}
}
