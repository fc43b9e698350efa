package schema

import "slices"

// opaqueRules are those that can only be shown to be kept by being the same on both sides.
var opaqueRules = []struct {
	types    Types
	keywords []string
}{
	{Any, []string{"not"}},
	{Array, []string{"contains", "minContains", "maxContains"}},
	{Object, []string{"dependencies"}},
	{Object, []string{"dependentSchemas"}},
}

func (c *comparison) opaqueGaps(inner, outer Shape, types Types) (gaps []Gap) {
	for _, n := range outer.parts {
		for _, rule := range opaqueRules {
			if types&rule.types != 0 && outer.keyword(n, rule.keywords[0]) != nil && c.shares(inner, n, rule.keywords...) == nil {
				gaps = append(gaps, gapAt(Undecided, "its rule under "+rule.keywords[0]+" has changed", inner, outer, rule.keywords[0]))
			}
		}

		if outer.keyword(n, "if") != nil && c.shares(inner, n, "if", "then", "else") == nil {
			gaps = append(gaps, c.conditionGaps(inner, outer, n)...)
		}
		if n.Get("$ref") != nil && len(n.refs) == 0 && c.shares(inner, n, "$ref") == nil { // It is to a draft's own schema.
			gaps = append(gaps, gapAt(Demanded, "be a JSON Schema", inner, outer, "$ref"))
		}
	}

	return gaps
}

// conditionGaps compares the outcomes of a condition that both sides have.
func (c *comparison) conditionGaps(inner, outer Shape, conditional *node) (gaps []Gap) {
	own := c.shares(inner, conditional, "if")
	if own == nil {
		return []Gap{gapAt(Undecided, "its rule under if has changed", inner, outer, "if")}
	}

	for _, outcome := range []string{"then", "else"} {
		if demanded := conditional.Get(outcome); demanded != nil {
			gaps = append(gaps, c.between(inner.schema.allOf(slices.Concat(inner.parts, inner.nodesOf(own.Get(outcome)))...), outer.rulesOf(demanded))...)
		}
	}

	return gaps
}
