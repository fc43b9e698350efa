package schema

import (
	"fmt"
	"math/big"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// satisfiable reports a subschema whose constraints conflict, unless the conflict lies wholly in one
// that it includes, which is reported itself.
func (c *critic) satisfiable(n *node) bool {
	shape := Shape{schema: c.Schema}.flat(n)
	keyword, why := shape.conflict()
	if why == "" {
		return true
	}

	if !slices.ContainsFunc(shape.parts[1:], func(part *node) bool {
		included := Shape{schema: c.Schema}.flat(part)
		_, inherited := included.conflict()
		return inherited != "" && !slices.Contains(included.parts, n)
	}) {
		at := n.at
		if n.Get(keyword) != nil {
			at = jsondoc.Child(at, keyword)
		}
		c.report(ruleImpossible, at, "Nothing can meet this: %s", why)
	}

	return false
}

// conflict says why no value of some type that the shape allows can pass, with the keyword to look at.
func (s Shape) conflict() (keyword, why string) {
	if slices.ContainsFunc(s.parts, (*node).IsFalse) {
		return "", "" // That is meant.
	}

	types := s.declared()
	if types == 0 {
		return "type", "the types that it combines have no value in common"
	}

	for _, counted := range []string{"Length", "Items", "Contains", "Properties"} {
		if span := s.span("min"+counted, "max"+counted); span.Min > span.Max {
			return "min" + counted, fmt.Sprintf("min%s %d is above max%[1]s %[3]d", counted, span.Min, span.Max)
		}
	}

	if why := s.numberConflict(types); why != "" && types&Number != 0 {
		return "minimum", why
	}
	if why := s.choiceConflict(); why != "" {
		return "enum", why
	}
	if why := s.requiredConflict(); why != "" && types&Object != 0 {
		return "required", why
	}
	if why := s.itemConflict(); why != "" && types&Array != 0 {
		return "minItems", why
	}

	for _, alternatives := range s.values("oneOf") {
		if items := alternatives.Items(); len(items) == 2 && jsondoc.Equal(items[0], items[1]) {
			return "oneOf", "its two alternatives are the same, and a value must fit exactly one"
		}
	}

	return "", ""
}

func (s Shape) numberConflict(types Types) string {
	lower := s.lower()
	upper := s.upper()
	if lower.value == nil || upper.value == nil {
		return ""
	}

	between := fmt.Sprintf("is %s %s and %s %s", pick(lower.exclusive, "more than", "at least"), decimal(lower.value),
		pick(upper.exclusive, "less than", "at most"), decimal(upper.value))
	beyond := func(value *big.Rat, exclusive bool) bool {
		order := value.Cmp(upper.value)
		return order > 0 || order == 0 && (exclusive || upper.exclusive)
	}

	if beyond(lower.value, lower.exclusive) {
		return "no number " + between
	}
	if types&fraction == 0 && beyond(lower.firstMultiple(big.NewRat(1, 1)), false) {
		return "no whole number " + between
	}

	for _, step := range s.values("multipleOf") {
		if size := step.Rat(); size != nil && size.Sign() > 0 && beyond(lower.firstMultiple(size), false) {
			return "no multiple of " + decimal(size) + " " + between
		}
	}

	return ""
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// firstMultiple returns the least multiple of a step that a lower bound allows.
func (b bound) firstMultiple(step *big.Rat) *big.Rat {
	return new(big.Rat).Mul(new(big.Rat).SetInt(b.steps(step, 1)), step)
}

// maxCompared bounds the lists of values that are compared with each other.
const maxCompared = 100

func (s Shape) choiceConflict() string {
	lists := s.values("enum")
	for _, constant := range s.values("const") {
		lists = append(lists, jsondoc.NewArray(constant))
	}

	if slices.ContainsFunc(lists, func(list *jsondoc.Value) bool { return list.Len() == 0 }) {
		return "enum lists no value"
	}
	if len(lists) < 2 || slices.ContainsFunc(lists, func(list *jsondoc.Value) bool { return list.Len() > maxCompared }) {
		return ""
	}

	for _, value := range lists[0].Items() {
		if !slices.ContainsFunc(lists[1:], func(list *jsondoc.Value) bool { return jsondoc.Index(list.Items(), value) < 0 }) {
			return ""
		}
	}

	return "the lists of values that it combines have none in common"
}

func (s Shape) requiredConflict() string {
	names := s.requiredNames()
	for _, name := range names {
		if slices.ContainsFunc(s.parts, func(n *node) bool { return (s.schema.draft >= 2019 || len(n.refs) == 0) && forbids(n, name) }) {
			return fmt.Sprintf("%q is required, but is not an allowed property", human.Line(name, 60))
		}
	}

	if most := s.span("minProperties", "maxProperties").Max; len(names) > most && len(s.Required()) > most {
		return fmt.Sprintf("it requires %s, but maxProperties is %d", human.Count(len(s.Required()), "field"), most)
	}

	return ""
}

func (s Shape) itemConflict() string {
	if len(s.values("minItems")) == 0 {
		return ""
	}

	count := s.ItemCount()
	if count.Min > count.Max && len(s.values("unevaluatedItems")) == 0 {
		return fmt.Sprintf("minItems is %d, but it allows only %s", count.Min, human.Count(count.Max, "item"))
	}

	if item := s.Item(0); s.Unique() && s.TupleLen() == 0 && !item.Nullable() {
		if choices := len(item.Choices()); choices > 0 && choices < count.Min {
			return fmt.Sprintf("it needs %d different items, but offers only %s", count.Min, human.Count(choices, "value"))
		}
	}

	return ""
}
