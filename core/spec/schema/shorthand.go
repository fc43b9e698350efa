package schema

import (
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var alternativesPattern = regexp.MustCompile(`^[\w.-]+( ?\| ?[\w.-]+)+$`)

// typeAliases gives the JSON Schema type that a word means. "any" means no type in particular.
var typeAliases = map[string]string{
	"string": "string", "str": "string", "text": "string",
	"integer": "integer", "int": "integer", "long": "integer",
	"number": "number", "float": "number", "double": "number", "decimal": "number",
	"boolean": "boolean", "bool": "boolean",
	"array": "array", "list": "array",
	"object": "object", "dict": "object", "map": "object", "json": "object",
	"null": "null",
	"any":  "",
}

// parseShorthand turns a type such as "string", "int?", "string[]" or "string (required) - the query"
// into a schema. It returns nil if the text is not such a type.
func parseShorthand(text string) (field *jsondoc.Value, required bool) {
	if alternativesPattern.MatchString(text) {
		words := strings.Split(strings.ReplaceAll(text, " ", ""), "|")
		return parseAlternatives(words), false
	}

	word := strings.TrimSpace(text)
	description := ""
	if end := strings.IndexAny(word, " (,:"); end >= 0 {
		description = strings.Trim(word[end:], " ,:-–—")
		word = word[:end]
	}

	field = parseTypeWord(strings.ToLower(strings.TrimSuffix(word, "?")))
	if field == nil || description == "" {
		return field, false
	}

	lowered := strings.ToLower(description)
	required = strings.HasPrefix(lowered, "required") || strings.Contains(lowered, "(required")
	return field.With("description", jsondoc.NewString(description)), required
}

// parseTypeWord returns the schema for a lower-case word such as "int", "url" or "string[]", or nil.
func parseTypeWord(word string) *jsondoc.Value {
	if itemWord, isList := strings.CutSuffix(word, "[]"); isList {
		item, _ := parseShorthand(itemWord)
		if item == nil {
			return nil
		}
		return arraySchema(item)
	}

	if format := StandardFormat(word); format != "" {
		return typeSchema("string").With("format", jsondoc.NewString(format))
	}

	name, isType := typeAliases[word]
	switch {
	case !isType:
		return nil
	case name == "":
		return jsondoc.NewObject()
	default:
		return typeSchema(name)
	}
}

// parseAlternatives reads "string | null" as types, and "asc|desc" as values.
func parseAlternatives(words []string) *jsondoc.Value {
	names := make([]string, len(words))
	for i, word := range words {
		word = strings.Replace(word, "None", "null", 1)
		names[i] = typeAliases[strings.ToLower(word)]
		if names[i] == "" {
			return typeSchema("string").With("enum", jsondoc.NewStrings(words...))
		}
	}

	types := jsondoc.NewStrings(slices.Compact(names)...)
	return jsondoc.NewObject(jsondoc.Pair("type", types))
}
