package compare

import (
	"math/big"
	"slices"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// possibleTypes returns the types that the source's values can have.
func (c *comparison) possibleTypes(source schema.Shape) schema.Types {
	types := source.DeclaredTypes()
	if !c.strict {
		types &= source.LimitedTo(schema.Any).Types()
	}

	if step := source.Step(types); step != nil && step.IsInt() {
		types &^= schema.Fraction
	}

	return types
}

// compareConstraints compares shapes that have no open union.
func (c *comparison) compareConstraints(source alternative, target schema.Shape) []Difference {
	types := c.possibleTypes(source.Shape)
	if choices, isEnum := target.Enum(); isEnum {
		if types&^(schema.Boolean|schema.Null) == 0 {
			return c.checkChoices(booleansAndNull(types), source.Shape, target).differences(source.Shape, target)
		}

		detail := "be " + schema.DescribeChoices(choices)
		return []Difference{keywordDifference(Constrained, detail, source.Shape, target, "enum", "const")}
	}

	var diffs []Difference
	if extra := types &^ target.DeclaredTypes(); extra != 0 {
		diffs = append(diffs, keywordDifference(ValuesAllowed, extra.Describe(), source.Shape, target, "type"))
	}

	types &= target.DeclaredTypes()
	if types&schema.Number != 0 {
		diffs = append(diffs, compareNumbers(source.Shape, target, source.Step(types))...)
	}
	if types&schema.String != 0 {
		diffs = append(diffs, compareStrings(source.Shape, target)...)
	}
	if types&schema.Array != 0 {
		diffs = append(diffs, c.compareArrays(source.Shape, target)...)
	}
	if types&schema.Object != 0 {
		diffs = append(diffs, c.compareObjects(source, target)...)
	}

	return append(diffs, c.compareOpaque(source.Shape, target, types)...)
}

// compareNumbers compares bounds and multiples. The source's numbers are multiples of step, unless it is nil.
func compareNumbers(source, target schema.Shape, step *big.Rat) []Difference {
	var diffs []Difference
	add := func(detail string, keywords ...string) {
		diffs = append(diffs, keywordDifference(Constrained, detail, source, target, keywords...))
	}

	if lower := target.Lower(); !source.Lower().OnStep(step).Implies(lower) {
		add("be "+lower.Describe(), "minimum", "exclusiveMinimum")
	}
	if upper := target.Upper(); !source.Upper().OnStep(step).Implies(upper) {
		add("be "+upper.Describe(), "maximum", "exclusiveMaximum")
	}
	if targetStep := target.Step(schema.Number); targetStep != nil && !isMultiple(step, targetStep) {
		add("be a multiple of "+schema.Decimal(targetStep), "multipleOf")
	}

	return diffs
}

func isMultiple(step, of *big.Rat) bool {
	return step != nil && new(big.Rat).Quo(step, of).IsInt()
}

// countRule is a pair of keywords that limits how many of something a value has.
type countRule struct {
	minKeyword string
	maxKeyword string
	noun       string
}

var (
	characterCount = countRule{minKeyword: "minLength", maxKeyword: "maxLength", noun: "character"}
	itemCount      = countRule{minKeyword: "minItems", maxKeyword: "maxItems", noun: "item"}
	fieldCount     = countRule{minKeyword: "minProperties", maxKeyword: "maxProperties", noun: "field"}
)

// compare compares the two keywords. Implied is the range that follows from the source's other keywords.
func (r countRule) compare(source, target schema.Shape, implied schema.Span) []Difference {
	have := source.Span(r.minKeyword, r.maxKeyword)
	want := target.Span(r.minKeyword, r.maxKeyword)

	var diffs []Difference
	if max(have.Min, implied.Min) < want.Min {
		detail := "have at least " + human.Count(want.Min, r.noun)
		diffs = append(diffs, keywordDifference(Constrained, detail, source, target, r.minKeyword))
	}
	if min(have.Max, implied.Max) > want.Max {
		detail := "have at most " + human.Count(want.Max, r.noun)
		diffs = append(diffs, keywordDifference(Constrained, detail, source, target, r.maxKeyword))
	}

	return diffs
}

func compareStrings(source, target schema.Shape) []Difference {
	diffs := characterCount.compare(source, target, schema.Span{Min: 0, Max: schema.Unbounded})

	sourcePatterns := source.Patterns()
	for _, pattern := range target.Patterns() {
		switch {
		case len(sourcePatterns) == 0:
			detail := "match the pattern " + human.Line(pattern, 80)
			diffs = append(diffs, keywordDifference(Constrained, detail, source, target, "pattern"))
		case !slices.Contains(sourcePatterns, pattern):
			diffs = append(diffs, keywordDifference(Undecided, "its pattern has changed", source, target, "pattern"))
		}
	}

	for _, format := range target.Values("format") {
		if schema.IsConstraint("format", format) && jsondoc.Index(source.Values("format"), format) < 0 {
			detail := "have the format " + human.Line(format.Text(), 40)
			diffs = append(diffs, keywordDifference(Constrained, detail, source, target, "format"))
		}
	}

	return diffs
}

func (c *comparison) compareArrays(source, target schema.Shape) []Difference {
	count := source.ItemCount()
	diffs := itemCount.compare(source, target, count)
	if hasUniqueItems(target) && !hasUniqueItems(source) && count.Max > 1 {
		diffs = append(diffs, keywordDifference(Constrained, "have no item twice", source, target, "uniqueItems"))
	}

	// Compare each position of the tuples, and then one more that stands for all the rest.
	tupleLen := max(source.TupleLen(), target.TupleLen())
	for i := range min(tupleLen+1, count.Max) {
		key := anyItem
		if i < tupleLen {
			key = "[" + strconv.Itoa(i) + "]"
		}
		diffs = append(diffs, c.compareChild(key, itemShape(source, i), itemShape(target, i))...)
	}

	return diffs
}

func hasUniqueItems(shape schema.Shape) bool {
	return slices.ContainsFunc(shape.Values("uniqueItems"), (*jsondoc.Value).IsTrue)
}

func itemShape(shape schema.Shape, index int) schema.Shape {
	return exactShapeOf(shape, shape.ItemSubschemas(index)...)
}
