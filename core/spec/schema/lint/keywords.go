package lint

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

var (
	// annotationKeywords are those that no value can break.
	annotationKeywords = []string{
		"$schema", "$id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$comment",
		"$defs", "definitions", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly",
		"contentMediaType", "contentEncoding", "contentSchema",
	}
	assertionKeywords = []string{
		"type", "enum", "const", "format", "pattern", "required",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
		"minContains", "maxContains", "minProperties", "maxProperties", "dependentRequired",
	}
	allKeywords = slices.Concat(
		annotationKeywords,
		schema.SubschemaKeywords,
		schema.SubschemaMapKeywords,
		schema.RefKeywords,
		assertionKeywords,
	)

	// notTypos are other tools' keywords, and everyday words, that look like a misspelt keyword.
	notTypos = []string{
		"id", "example", "comment", "schema", "note", "notes", "cost",
		"enumNames", "nullable", "definition", "descriptions", "titles",
	}

	// wrongNames are too far from the right keyword to be detected as typos.
	wrongNames = map[string]string{
		"min":          "minimum",
		"max":          "maximum",
		"desc":         "description",
		"props":        "properties",
		"regex":        "pattern",
		"defaultValue": "default",
	}

	standardFormats = []string{
		"date-time", "date", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6",
		"uri", "uri-reference", "iri", "iri-reference", "uri-template", "uuid",
		"json-pointer", "relative-json-pointer", "regex",
	}
)

// introducedIn gives the first draft of each constraint that draft 4 lacks.
var introducedIn = map[string]int{
	"const":                 6,
	"contains":              6,
	"propertyNames":         6,
	"if":                    7,
	"dependentRequired":     2019,
	"dependentSchemas":      2019,
	"minContains":           2019,
	"maxContains":           2019,
	"unevaluatedItems":      2019,
	"unevaluatedProperties": 2019,
	"prefixItems":           2020,
	"$dynamicRef":           2020,
}

// constrainedType returns the only type that a keyword applies to, or 0. Values of other types pass it.
func constrainedType(keyword string) schema.Types {
	switch keyword {
	case "uniqueItems":
		return schema.Array
	case "minProperties", "maxProperties":
		return schema.Object
	case "format": // OpenAPI has formats for numbers.
		return 0
	default:
		return schema.ImpliedType(keyword)
	}
}

func isConstraint(key string) bool {
	return slices.Contains(allKeywords, key) && !slices.Contains(annotationKeywords, key)
}

// isIgnoredBesideRef reports whether the draft ignores a subschema's other keywords because it has a reference.
func isIgnoredBesideRef(s *schema.Schema, n *schema.Node) bool {
	return s.Draft() < 2019 && len(n.Refs) > 0
}

func (l *linter) checkKeywords(n *schema.Node) {
	draft := l.schema.Draft()
	types := n.DeclaredTypes()
	besideRef := isIgnoredBesideRef(l.schema, n)

	for _, m := range n.Members() {
		key := m.Key
		report := func(rule finding.Rule, format string, args ...any) {
			l.report(rule, jsondoc.Child(n.Pointer, key), format, args...)
		}

		intended := intendedKeyword(n, key)
		appliesTo := constrainedType(key)

		switch {
		case intended != "":
			report(ruleMisspeltKeyword, "%q is not a keyword; %s is likely meant", key, intended)
		case introducedIn[key] > draft:
			report(schema.RuleForeignKeyword, "%s came with draft %s, so draft %s ignores it",
				key, draftName(introducedIn[key]), draftName(draft))
		case besideRef && key != "$ref" && key != "type" && isConstraint(key):
			report(schema.RuleForeignKeyword, "Draft %s ignores %s beside a $ref; put both under allOf",
				draftName(draft), key)
		case appliesTo != 0 && appliesTo&types == 0:
			report(ruleIdleKeyword, "%s is for the type %s, so it does nothing for the type %s", key, appliesTo, types)
		case key == "format":
			if format := intendedFormat(m.Value.Str()); format != "" {
				report(ruleMisspeltFormat, "%q is not a standard format; %s is likely meant", m.Value.Str(), format)
			}
		}
	}
}

// intendedKeyword returns the keyword that a key of a subschema is a misspelling of, or "".
func intendedKeyword(n *schema.Node, key string) string {
	if slices.Contains(allKeywords, key) || slices.Contains(notTypos, key) {
		return ""
	}
	if strings.HasPrefix(strings.ToLower(key), "x-") {
		return ""
	}

	intended := wrongNames[key]
	if intended == "" {
		intended = human.ClosestWord(key, allKeywords)
	}

	if n.Get(intended) != nil {
		return ""
	}
	return intended
}

// intendedFormat returns the standard format that a format is a misspelling of, or "".
func intendedFormat(format string) string {
	if slices.Contains(standardFormats, format) {
		return ""
	}
	if len(format) <= len("uuid4") { // A short name that is one letter off is usually another format.
		return schema.StandardFormat(strings.ToLower(format))
	}
	return human.ClosestWord(format, standardFormats)
}

func draftName(draft int) string {
	switch draft {
	case 2019:
		return "2019-09"
	case 2020:
		return "2020-12"
	default:
		return strconv.Itoa(draft)
	}
}
