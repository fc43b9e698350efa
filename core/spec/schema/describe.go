package schema

import (
	"cmp"
	"fmt"
	"strings"

	"a2adesk/core/base/human"
)

// maxListedChoices bounds the choices that Rules spells out.
const maxListedChoices = 50

// TypeName says in a few words what kind of value goes here, such as "list of Room" or "date or null".
func (s Shape) TypeName() string {
	name := s.plainTypeName()
	switch name {
	case "list":
		name = s.listTypeName()
	case "object":
		name = s.objectTypeName()
	}

	if s.Nullable() && name != "null" {
		name += " or null"
	}

	return name
}

func (s Shape) listTypeName() string {
	if tupleLen := s.TupleLen(); tupleLen > 0 {
		return fmt.Sprintf("tuple of %d", tupleLen)
	}

	item := s.Item(0)
	itemName := item.plainTypeName()
	switch itemName {
	case "any":
		return "list"
	case "object":
		itemName = cmp.Or(item.refName(), item.Annotation("title").Str(), "objects")
	default:
		itemName = strings.Replace(itemName, "one of", "any of", 1)
	}

	if strings.HasPrefix(itemName, "any of") {
		return itemName
	}
	return "list of " + itemName
}

func (s Shape) objectTypeName() string {
	extra, expected := s.Extra()
	if expected && len(s.Names()) == 0 && extra.Types() != Any {
		return "map of " + extra.plainTypeName()
	}

	if name := s.refName(); name != "" {
		return name
	}
	return "object"
}

// plainTypeName is TypeName without null, and without what a list or an object holds.
func (s Shape) plainTypeName() string {
	types := s.Types()
	choices := s.Choices()

	switch {
	case len(choices) == 1:
		return "constant"
	case len(choices) > 1:
		return fmt.Sprintf("one of %d", len(choices))
	case types == Any && len(s.OpenUnions()) > 0 && s.Annotation("properties") == nil:
		return "alternatives"
	case types == Any:
		return "any"
	case types == Null || types == 0:
		return types.String()
	}

	var names []string
	for _, single := range (types &^ Null).Each() {
		names = append(names, s.singleTypeName(single))
	}

	return human.JoinOr(names)
}

func (s Shape) singleTypeName(single Types) string {
	switch {
	case single == String && s.Base64():
		return "file"
	case single == String && s.Format() != "":
		return s.Format()
	case single == Array:
		return "list"
	default:
		return single.String()
	}
}

// Rules summarizes the constraints on a value, such as "1–4, default 2".
func (s Shape) Rules() string {
	var rules []string
	add := func(rule string) {
		if rule != "" {
			rules = append(rules, rule)
		}
	}

	choices := s.Choices()
	if s.Types()&^Null == Array {
		choices = s.Item(0).Choices()
	}
	for _, choice := range firstN(choices, maxListedChoices) {
		add(choice.Value.Text())
	}

	add(describeRange(s.Lower(), s.Upper()))
	add(s.Length().describe("character"))
	add(s.Span("minItems", "maxItems").describe("item"))

	for _, step := range s.Values("multipleOf") {
		add("steps of " + step.Text())
	}
	for _, source := range s.Patterns() {
		add(s.patternRule(source))
	}

	if s.Unique() && len(choices) == 0 {
		add("no repeats")
	}
	if value := s.Annotation("default"); value != nil {
		add("default " + visibleText(value))
	}
	if s.ReadOnly() {
		add("read-only")
	}
	if s.Annotation("deprecated").IsTrue() {
		add("deprecated")
	}

	return strings.Join(rules, ", ")
}

func describeRange(lower, upper Bound) string {
	if lower.Value != nil && upper.Value != nil && !lower.Exclusive && !upper.Exclusive {
		separator := "–"
		if lower.Value.Sign() < 0 {
			separator = " to "
		}
		return Decimal(lower.Value) + separator + Decimal(upper.Value)
	}

	var ends []string
	for _, bound := range []Bound{lower, upper} {
		if bound.Value != nil {
			ends = append(ends, bound.symbol()+" "+Decimal(bound.Value))
		}
	}

	return strings.Join(ends, ", ")
}

func (b Bound) symbol() string {
	switch {
	case b.Upper && b.Exclusive:
		return "<"
	case b.Upper:
		return "≤"
	case b.Exclusive:
		return ">"
	default:
		return "≥"
	}
}

// describe states the range of a count, or returns "" if it has no limits.
func (s Span) describe(noun string) string {
	switch {
	case s.Min == s.Max:
		return human.Count(s.Min, noun)
	case s.Max == Unbounded && s.Min == 0:
		return ""
	case s.Max == Unbounded:
		return "at least " + human.Count(s.Min, noun)
	case s.Min == 0:
		return "up to " + human.Count(s.Max, noun)
	default:
		return fmt.Sprintf("%d–%s", s.Min, human.Count(s.Max, noun))
	}
}
