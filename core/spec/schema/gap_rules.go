package schema

import (
	"math/big"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// typesOf returns the types that the inner's values have.
func (c *comparison) typesOf(inner Shape) Types {
	types := inner.declared()
	if !c.strict {
		whole := inner
		whole.excluded = 0
		types &= whole.Types()
	}

	if step := inner.step(types); step != nil && step.IsInt() {
		types &^= fraction
	}

	return types
}

func wordTypes(types Types) string {
	if types == Any {
		return "any value"
	}

	var words []string
	for _, single := range types.Each() {
		words = append(words, typeWords[single.String()])
	}

	if types&Number == fraction {
		words = append(words, "a fraction")
	}

	return human.Or(words)
}

// choiceGaps is exact, since each value can be put to the validator.
func (c *comparison) choiceGaps(choices []Choice, inner, outer Shape) []Gap {
	var lost []string
	for _, choice := range choices {
		had, err := c.admits(inner, choice.Value)
		has, outerErr := c.admits(outer, choice.Value)
		if err != nil || outerErr != nil || c.spent() {
			return []Gap{gapAt(Undecided, "its choices are too costly to check", inner, outer, "enum", "const")}
		}
		if had && !has {
			lost = append(lost, human.Line(choice.Value.String(), 60))
		}
	}

	const shown = 5
	if len(lost) > shown {
		lost = append(lost[:shown:shown], human.Count(len(lost)-shown, "other value"))
	}
	if lost == nil {
		return nil
	}

	return []Gap{gapAt(Allowed, human.Or(lost), inner, outer, "enum", "const")}
}

func (c *comparison) admits(s Shape, value *jsondoc.Value) (bool, error) {
	for _, n := range s.parts {
		if failure, err := s.schema.quick.validate(n, value, c.deadline); failure != nil || err != nil {
			return false, err
		}
	}
	return true, nil
}

// ruleGaps compares shapes that have no open union.
func (c *comparison) ruleGaps(inner alternative, outer Shape) (gaps []Gap) {
	types := c.typesOf(inner.Shape)
	if choices, closed := outer.enumeration(); closed {
		if types&^(Boolean|Null) == 0 {
			few := []Choice{{Value: jsondoc.NewBool(true)}, {Value: jsondoc.NewBool(false)}, {Value: jsondoc.NewNull()}}
			return c.choiceGaps(slices.DeleteFunc(few, func(c Choice) bool { return !types.Allows(c.Value) }), inner.Shape, outer)
		}
		return []Gap{gapAt(Demanded, "be "+wordChoices(choices), inner.Shape, outer, "enum", "const")}
	}

	if extra := types &^ outer.declared(); extra != 0 {
		gaps = append(gaps, gapAt(Allowed, wordTypes(extra), inner.Shape, outer, "type"))
	}

	types &= outer.declared()
	if types&Number != 0 {
		gaps = append(gaps, numberGaps(inner.Shape, outer, inner.step(types))...)
	}
	if types&String != 0 {
		gaps = append(gaps, textGaps(inner.Shape, outer)...)
	}
	if types&Array != 0 {
		gaps = append(gaps, c.listGaps(inner.Shape, outer)...)
	}
	if types&Object != 0 {
		gaps = append(gaps, c.objectGaps(inner, outer)...)
	}

	return append(gaps, c.opaqueGaps(inner.Shape, outer, types)...)
}

func wordChoices(choices []Choice) string {
	values := make([]any, len(choices))
	for i, choice := range choices {
		values[i] = native(choice.Value)
	}
	return listValues(values)
}

func numberGaps(inner, outer Shape, step *big.Rat) (gaps []Gap) {
	check := func(own, demanded bound, inward int, inclusive, exclusive string, keywords ...string) {
		own = own.onStep(step, int64(inward))
		if demanded.value == nil {
			return
		}

		if own.value != nil {
			if order := own.value.Cmp(demanded.value); order == inward || order == 0 && (own.exclusive || !demanded.exclusive) {
				return
			}
		}

		if demanded.exclusive {
			inclusive = exclusive
		}

		gaps = append(gaps, gapAt(Demanded, inclusive+decimal(demanded.value), inner, outer, keywords...))
	}

	check(inner.lower(), outer.lower(), 1, "be at least ", "be more than ", "minimum", "exclusiveMinimum")
	check(inner.upper(), outer.upper(), -1, "be at most ", "be less than ", "maximum", "exclusiveMaximum")
	if demanded := outer.step(Number); demanded != nil && (step == nil || !new(big.Rat).Quo(step, demanded).IsInt()) {
		gaps = append(gaps, gapAt(Demanded, "be a multiple of "+decimal(demanded), inner, outer, "multipleOf"))
	}

	return gaps
}

// countGaps compares the keywords minX and maxX. Implied is what the inner's other rules make of the count.
func countGaps(inner, outer Shape, x, noun string, implied Span) (gaps []Gap) {
	own := inner.span("min"+x, "max"+x)
	demanded := outer.span("min"+x, "max"+x)
	if max(own.Min, implied.Min) < demanded.Min {
		gaps = append(gaps, gapAt(Demanded, "have at least "+human.Count(demanded.Min, noun), inner, outer, "min"+x))
	}
	if min(own.Max, implied.Max) > demanded.Max {
		gaps = append(gaps, gapAt(Demanded, "have at most "+human.Count(demanded.Max, noun), inner, outer, "max"+x))
	}
	return gaps
}

func textGaps(inner, outer Shape) []Gap {
	gaps := countGaps(inner, outer, "Length", "character", Span{0, Unbounded})
	for _, source := range outer.Patterns() {
		switch own := inner.Patterns(); {
		case len(own) == 0:
			gaps = append(gaps, gapAt(Demanded, "match the pattern "+human.Line(source, 80), inner, outer, "pattern"))
		case !slices.Contains(own, source):
			gaps = append(gaps, gapAt(Undecided, "its pattern has changed", inner, outer, "pattern"))
		}
	}

	for _, format := range outer.values("format") {
		if isDemand(jsondoc.Pair("format", format)) && jsondoc.Index(inner.values("format"), format) < 0 {
			gaps = append(gaps, gapAt(Demanded, "have the format "+human.Line(format.Text(), 40), inner, outer, "format"))
		}
	}

	return gaps
}
