package schema

import (
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// readShorthand reads a type such as "string", "int?", "string[]" or "string (required) - the query".
func readShorthand(text string) (field *jsondoc.Value, required, ok bool) {
	if alternatives.MatchString(text) {
		return readAlternatives(strings.Split(strings.ReplaceAll(text, " ", ""), "|")), false, true
	}

	word := strings.TrimSpace(text)
	rest := ""
	if end := strings.IndexAny(word, " (,:"); end >= 0 {
		word, rest = word[:end], strings.Trim(word[end:], " ,:-–—")
	}

	word = strings.ToLower(strings.TrimSuffix(word, "?"))
	name, isType := typeAliases[word]
	format, isFormat := formatAliases[word]
	switch item, isList := strings.CutSuffix(word, "[]"); {
	case isList:
		field, _, ok = readShorthand(item)
		if !ok {
			return nil, false, false
		}
		field = listOf(field)
	case isFormat:
		field = typed("string").With("format", jsondoc.NewString(format))
	case isType && name == "":
		field = jsondoc.NewObject()
	case isType:
		field = typed(name)
	default:
		return nil, false, false
	}

	if rest != "" {
		field = field.With("description", jsondoc.NewString(rest))
	}

	rest = strings.ToLower(rest)
	return field, strings.HasPrefix(rest, "required") || strings.Contains(rest, "(required"), true
}

var alternatives = regexp.MustCompile(`^[\w.-]+( ?\| ?[\w.-]+)+$`)

// readAlternatives reads "string | null" as types, and "asc|desc" as values.
func readAlternatives(words []string) *jsondoc.Value {
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = typeAliases[strings.ToLower(strings.Replace(word, "None", "null", 1))]
		if names[i] == "" {
			return typed("string").With("enum", jsondoc.NewStrings(words...))
		}
	}
	return jsondoc.NewObject(jsondoc.Pair("type", jsondoc.NewStrings(slices.Compact(names)...)))
}

var typeAliases = map[string]string{
	"string": "string", "str": "string", "text": "string",
	"integer": "integer", "int": "integer", "long": "integer",
	"number": "number", "float": "number", "double": "number", "decimal": "number",
	"boolean": "boolean", "bool": "boolean",
	"array": "array", "list": "array",
	"object": "object", "dict": "object", "map": "object", "json": "object",
	"null": "null", "any": "",
}
