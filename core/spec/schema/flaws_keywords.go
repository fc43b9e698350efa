package schema

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

var (
	// notes are the keywords that no value can break.
	notes = strings.Fields(`$schema $id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment $defs definitions
		title description default examples deprecated readOnly writeOnly contentMediaType contentEncoding contentSchema`)
	keywords = slices.Concat(notes, directKeywords, namedKeywords, refKeywords, strings.Fields(`type enum const format pattern required
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems
		minContains maxContains minProperties maxProperties dependentRequired`))
	// annotations are other tools' keywords and everyday words that are a slip away from a keyword.
	annotations = strings.Fields(`id example comment schema note notes cost enumNames nullable definition descriptions titles`)
	// shortenings are wrong names that are too far from the right one to be taken for a slip.
	shortenings = map[string]string{"min": "minimum", "max": "maximum", "desc": "description", "props": "properties", "regex": "pattern", "defaultValue": "default"}

	formats = strings.Fields(`date-time date time duration email idn-email hostname idn-hostname ipv4 ipv6 uri uri-reference
		iri iri-reference uri-template uuid json-pointer relative-json-pointer regex`)
)

// firstDraft gives the draft that brought each constraint that draft 4 lacks.
var firstDraft = map[string]int{
	"const": 6, "contains": 6, "propertyNames": 6, "if": 7, "dependentRequired": 2019, "dependentSchemas": 2019, "minContains": 2019,
	"maxContains": 2019, "unevaluatedItems": 2019, "unevaluatedProperties": 2019, "prefixItems": 2020, "$dynamicRef": 2020,
}

// onlyFor gives the type that each constraint is about. Values of other types pass it.
var onlyFor = func() map[string]Types {
	types := maps.Clone(impliedBy)
	types["uniqueItems"], types["minProperties"], types["maxProperties"] = Array, Object, Object
	delete(types, "format") // OpenAPI has formats for numbers.
	return types
}()

func constrains(key string) bool {
	return slices.Contains(keywords, key) && !slices.Contains(notes, key)
}

// meantKeyword returns the keyword that a key of a subschema is a misspelling of, or "".
func meantKeyword(n *node, key string) string {
	if slices.Contains(keywords, key) || slices.Contains(annotations, key) || strings.HasPrefix(strings.ToLower(key), "x-") {
		return ""
	}
	if meant := cmp.Or(shortenings[key], human.Likely(key, keywords)); n.Get(meant) == nil {
		return meant
	}
	return ""
}

func (c *critic) keywords(n *node) {
	types := declaredTypes(n)
	for _, m := range n.Members() {
		at := func() string { return jsondoc.Child(n.at, m.Key) }
		switch meant := meantKeyword(n, m.Key); {
		case meant != "":
			c.report(ruleMisspelt, at(), "%q is not a keyword; %s is likely meant", m.Key, meant)
		case firstDraft[m.Key] > c.draft:
			c.report(ruleDialect, at(), "%s came with draft %s, so draft %s ignores it", m.Key, draftName(firstDraft[m.Key]), draftName(c.draft))
		case c.draft < 2019 && len(n.refs) > 0 && m.Key != "$ref" && m.Key != "type" && constrains(m.Key):
			c.report(ruleDialect, at(), "Draft %s ignores %s beside a $ref; put both under allOf", draftName(c.draft), m.Key)
		case onlyFor[m.Key] != 0 && onlyFor[m.Key]&types == 0:
			c.report(ruleIdle, at(), "%s is for the type %s, so it does nothing for the type %s", m.Key, onlyFor[m.Key], types)
		case m.Key == "format" && !slices.Contains(formats, m.Value.Str()):
			if meant := meantFormat(m.Value.Str()); meant != "" {
				c.report(ruleFormat, at(), "%q is not a standard format; %s is likely meant", m.Value.Str(), meant)
			}
		}
	}
}

func meantFormat(format string) string {
	if len(format) <= len("uuid4") { // Among short names, a slip away is another name.
		return formatAliases[strings.ToLower(format)]
	}
	return human.Likely(format, formats)
}

func draftName(draft int) string {
	return cmp.Or(map[int]string{2019: "2019-09", 2020: "2020-12"}[draft], strconv.Itoa(draft))
}
