package lint

import (
	"fmt"
	"math/big"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// conflict is why no value can meet some constraints.
type conflict struct {
	// keyword is the one that the finding points to.
	keyword string
	reason  string
}

// checkSatisfiable reports a subschema whose constraints conflict, and returns whether they are sound.
func (l *linter) checkSatisfiable(n *schema.Node) bool {
	shape := l.schema.ExactShape(n)
	found := findConflict(shape)
	if found == nil {
		return true
	}
	if l.inheritsConflict(n, shape) {
		return false // The subschema that it includes gets the finding.
	}

	pointer := n.Pointer
	if n.Get(found.keyword) != nil {
		pointer = jsondoc.Child(pointer, found.keyword)
	}

	l.report(ruleUnsatisfiable, pointer, "Nothing can meet this: %s", found.reason)
	return false
}

// inheritsConflict reports whether a subschema includes another that has a conflict of its own.
func (l *linter) inheritsConflict(n *schema.Node, shape schema.Shape) bool {
	for _, other := range shape.Nodes()[1:] {
		included := l.schema.ExactShape(other)
		if findConflict(included) != nil && !slices.Contains(included.Nodes(), n) {
			return true
		}
	}
	return false
}

// findConflict says why no value of some type that the shape allows can pass, or returns nil.
func findConflict(shape schema.Shape) *conflict {
	if slices.ContainsFunc(shape.Nodes(), (*schema.Node).IsFalse) {
		return nil // The schema false rejects everything on purpose.
	}

	types := shape.DeclaredTypes()
	if types == 0 {
		return &conflict{keyword: "type", reason: "the types that it combines have no value in common"}
	}

	if found := countConflict(shape); found != nil {
		return found
	}
	if reason := numberConflict(shape, types); reason != "" && types&schema.Number != 0 {
		return &conflict{keyword: "minimum", reason: reason}
	}
	if reason := enumConflict(shape); reason != "" {
		return &conflict{keyword: "enum", reason: reason}
	}
	if reason := requiredConflict(shape); reason != "" && types&schema.Object != 0 {
		return &conflict{keyword: "required", reason: reason}
	}
	if reason := itemConflict(shape); reason != "" && types&schema.Array != 0 {
		return &conflict{keyword: "minItems", reason: reason}
	}
	if slices.ContainsFunc(shape.Values("oneOf"), isIdenticalPair) {
		const reason = "its two alternatives are the same, and a value must fit exactly one"
		return &conflict{keyword: "oneOf", reason: reason}
	}

	return nil
}

func isIdenticalPair(list *jsondoc.Value) bool {
	items := list.Items()
	return len(items) == 2 && jsondoc.Equal(items[0], items[1])
}

var countKeywords = []struct {
	min string
	max string
}{
	{"minLength", "maxLength"},
	{"minItems", "maxItems"},
	{"minContains", "maxContains"},
	{"minProperties", "maxProperties"},
}

func countConflict(shape schema.Shape) *conflict {
	for _, pair := range countKeywords {
		if span := shape.Span(pair.min, pair.max); span.Min > span.Max {
			reason := fmt.Sprintf("%s %d is above %s %d", pair.min, span.Min, pair.max, span.Max)
			return &conflict{keyword: pair.min, reason: reason}
		}
	}
	return nil
}

func numberConflict(shape schema.Shape, types schema.Types) string {
	lower := shape.Lower()
	upper := shape.Upper()
	if lower.Value == nil || upper.Value == nil {
		return ""
	}

	inRange := "is " + lower.Describe() + " and " + upper.Describe()
	if isEmptyRange(lower, upper) {
		return "no number " + inRange
	}
	if types&schema.Fraction == 0 && isEmptyRange(lower.OnStep(big.NewRat(1, 1)), upper) {
		return "no whole number " + inRange
	}

	for _, multiple := range shape.Values("multipleOf") {
		step := multiple.Rat()
		if step != nil && step.Sign() > 0 && isEmptyRange(lower.OnStep(step), upper) {
			return "no multiple of " + schema.Decimal(step) + " " + inRange
		}
	}

	return ""
}

func isEmptyRange(lower, upper schema.Bound) bool {
	order := lower.Value.Cmp(upper.Value)
	if order == 0 {
		return lower.Exclusive || upper.Exclusive
	}
	return order > 0
}

// maxComparedValues bounds the length of the enums that are compared with each other.
const maxComparedValues = 100

func enumConflict(shape schema.Shape) string {
	lists := shape.Values("enum")
	for _, constant := range shape.Values("const") {
		lists = append(lists, jsondoc.NewArray(constant))
	}

	longest := 0
	for _, list := range lists {
		if list.Len() == 0 {
			return "enum lists no value"
		}
		longest = max(longest, list.Len())
	}

	if len(lists) < 2 || longest > maxComparedValues {
		return ""
	}

	for _, value := range lists[0].Items() {
		if allContain(lists[1:], value) {
			return ""
		}
	}

	return "the lists of values that it combines have none in common"
}

func allContain(lists []*jsondoc.Value, value *jsondoc.Value) bool {
	for _, list := range lists {
		if jsondoc.Index(list.Items(), value) < 0 {
			return false
		}
	}
	return true
}

func requiredConflict(shape schema.Shape) string {
	names := shape.RequiredNames()
	for _, name := range names {
		for _, n := range shape.Nodes() {
			if !isIgnoredBesideRef(shape.Schema(), n) && forbidsProperty(n, name) {
				return fmt.Sprintf("%q is required, but is not an allowed property", human.Line(name, 60))
			}
		}
	}

	maxProperties := shape.Span("minProperties", "maxProperties").Max
	if len(names) <= maxProperties {
		return ""
	}

	if distinct := len(shape.Required()); distinct > maxProperties {
		return fmt.Sprintf("it requires %s, but maxProperties is %d", human.Count(distinct, "field"), maxProperties)
	}
	return ""
}

func itemConflict(shape schema.Shape) string {
	if len(shape.Values("minItems")) == 0 {
		return ""
	}

	count := shape.ItemCount()
	if count.Min > count.Max && len(shape.Values("unevaluatedItems")) == 0 {
		return fmt.Sprintf("minItems is %d, but it allows only %s", count.Min, human.Count(count.Max, "item"))
	}

	item := shape.Item(0)
	if !shape.Unique() || shape.TupleLen() > 0 || item.Nullable() {
		return ""
	}

	if choices := len(item.Choices()); choices > 0 && choices < count.Min {
		return fmt.Sprintf("it needs %d different items, but offers only %s", count.Min, human.Count(choices, "value"))
	}
	return ""
}
