package compare

import (
	"slices"

	"a2adesk/core/spec/schema"
)

// opaqueRules are those that the comparison cannot reason about. A source meets one only by having
// the same rule. The first keyword of each is the main one.
var opaqueRules = []struct {
	types    schema.Types
	keywords []string
}{
	{schema.Any, []string{"not"}},
	{schema.Array, []string{"contains", "minContains", "maxContains"}},
	{schema.Object, []string{"dependencies"}},
	{schema.Object, []string{"dependentSchemas"}},
}

// compareOpaque compares the opaque rules, conditions and references to a meta-schema.
func (c *comparison) compareOpaque(source, target schema.Shape, types schema.Types) []Difference {
	var diffs []Difference
	for _, n := range target.Nodes() {
		for _, rule := range opaqueRules {
			keyword := rule.keywords[0]
			applies := types&rule.types != 0 && target.Keyword(n, keyword) != nil
			if applies && c.findEquivalent(source, n, rule.keywords...) == nil {
				diffs = append(diffs, changedRule(keyword, source, target))
			}
		}

		if target.Keyword(n, "if") != nil && c.findEquivalent(source, n, "if", "then", "else") == nil {
			diffs = append(diffs, c.compareOutcomes(source, target, n)...)
		}

		refersToMetaSchema := n.Get("$ref") != nil && len(n.Refs) == 0
		if refersToMetaSchema && c.findEquivalent(source, n, "$ref") == nil {
			diffs = append(diffs, keywordDifference(Constrained, "be a JSON Schema", source, target, "$ref"))
		}
	}

	return diffs
}

func changedRule(keyword string, source, target schema.Shape) Difference {
	return keywordDifference(Undecided, "its rule under "+keyword+" has changed", source, target, keyword)
}

// compareOutcomes compares then and else in one of the target's subschemas, if the source has the same condition.
func (c *comparison) compareOutcomes(source, target schema.Shape, conditional *schema.Node) []Difference {
	counterpart := c.findEquivalent(source, conditional, "if")
	if counterpart == nil {
		return []Difference{changedRule("if", source, target)}
	}

	var diffs []Difference
	for _, keyword := range []string{"then", "else"} {
		targetOutcome := conditional.Get(keyword)
		if targetOutcome == nil {
			continue
		}

		nodes := slices.Concat(source.Nodes(), nodesOf(source, counterpart.Get(keyword)))
		withOutcome := source.Schema().ExactShape(nodes...)
		diffs = append(diffs, c.compareCached(withOutcome, exactShapeOf(target, targetOutcome))...)
	}

	return diffs
}
