package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/human"
)

// TypeName says in a few words what kind of value goes here, such as "list of Room" or "date or null".
func (s Shape) TypeName() string {
	name := s.plainTypeName()
	switch {
	case name == "list" && s.TupleLen() > 0:
		name = fmt.Sprintf("tuple of %d", s.TupleLen())
	case name == "list":
		item := s.Item(0)
		if itemName := item.plainTypeName(); itemName == "object" {
			name += " of " + cmp.Or(item.refName(), item.Annotation("title").Str(), "objects")
		} else if itemName != "any" {
			name += " of " + strings.Replace(itemName, "one of", "any of", 1)
		}

		name = strings.Replace(name, "list of any of", "any of", 1)
	case name == "object":
		if extra, invited := s.Extra(); invited && len(s.Names()) == 0 && extra.Types() != Any {
			name = "map of " + extra.plainTypeName()
		} else {
			name = cmp.Or(s.refName(), name)
		}
	}

	if s.Nullable() && name != "null" {
		name += " or null"
	}

	return name
}

func (s Shape) plainTypeName() string {
	types := s.Types()
	switch choices := s.Choices(); {
	case len(choices) == 1:
		return "constant"
	case len(choices) > 1:
		return fmt.Sprintf("one of %d", len(choices))
	case len(s.OpenUnions()) > 0 && s.Annotation("properties") == nil && types == Any:
		return "alternatives"
	case types == Any:
		return "any"
	case types == Null || types == 0:
		return types.String()
	}

	var names []string
	for _, single := range (types &^ Null).Each() {
		switch {
		case single == String && s.Base64():
			names = append(names, "file")
		case single == String:
			names = append(names, cmp.Or(s.Format(), "string"))
		case single == Array:
			names = append(names, "list")
		default:
			names = append(names, single.String())
		}
	}

	return human.Or(names)
}

// Rules words the limits on a value, such as "1–4, default 2".
func (s Shape) Rules() string {
	var rules []string
	choices := s.Choices()
	if s.Types()&^Null == Array {
		choices = s.Item(0).Choices()
	}

	for _, choice := range choices[:min(len(choices), 50)] {
		rules = append(rules, choice.Value.Text())
	}

	rules = append(rules, numberRange(s.Lower(), s.Upper()), s.Length().words("character"), s.Span("minItems", "maxItems").words("item"))
	for _, step := range s.Values("multipleOf") {
		rules = append(rules, "steps of "+step.Text())
	}

	for _, source := range s.Values("pattern") {
		rules = append(rules, "matches "+source.Str())
	}

	if s.Unique() && len(choices) == 0 {
		rules = append(rules, "no repeats")
	}
	if fallback := s.Annotation("default"); fallback != nil {
		rules = append(rules, "default "+cmp.Or(fallback.Text(), `""`))
	}

	for _, flag := range [][2]string{{"readOnly", "read-only"}, {"deprecated", "deprecated"}} {
		if s.Annotation(flag[0]).IsTrue() {
			rules = append(rules, flag[1])
		}
	}

	return strings.Join(slices.DeleteFunc(rules, func(rule string) bool { return rule == "" }), ", ")
}

func numberRange(lower, upper Bound) string {
	if lower.Value != nil && upper.Value != nil && !lower.Exclusive && !upper.Exclusive {
		if lower.Value.Sign() < 0 {
			return Decimal(lower.Value) + " to " + Decimal(upper.Value)
		}
		return Decimal(lower.Value) + "–" + Decimal(upper.Value)
	}

	var ends []string
	add := func(end Bound, inclusive, exclusive string) {
		if end.Value != nil && end.Exclusive {
			ends = append(ends, exclusive+Decimal(end.Value))
		} else if end.Value != nil {
			ends = append(ends, inclusive+Decimal(end.Value))
		}
	}

	add(lower, "≥ ", "> ")
	add(upper, "≤ ", "< ")
	return strings.Join(ends, ", ")
}

func (s Span) words(noun string) string {
	switch {
	case s.Min == s.Max:
		return human.Count(s.Min, noun)
	case s.Max == Unbounded && s.Min == 0:
		return ""
	case s.Max == Unbounded:
		return "at least " + human.Count(s.Min, noun)
	case s.Min == 0:
		return "up to " + human.Count(s.Max, noun)
	}

	return fmt.Sprintf("%d–%s", s.Min, human.Count(s.Max, noun))
}
