package compare

import (
	"errors"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// errGaveUp means that a value could not be checked within the budget.
var errGaveUp = errors.New("the value is too costly to check")

// maxUnionDepth bounds how deep unions within unions are followed for one value.
const maxUnionDepth = 100

// choicesKey identifies a comparison of choices. It is the same for all the fields that refer to one enum.
type choicesKey struct {
	cacheKey
	sourceTypes schema.Types
}

func (c *comparison) choicesKeyOf(source, target schema.Shape) choicesKey {
	return choicesKey{
		cacheKey: cacheKey{
			source:  nodesKey(constrainingNodes(source)),
			target:  nodesKey(constrainingNodes(target)),
			swapped: source.Schema() != c.source,
		},
		sourceTypes: source.DeclaredTypes(),
	}
}

// constrainingNodes returns a shape's subschemas, less those that only refer to others of them.
func constrainingNodes(shape schema.Shape) []*schema.Node {
	return slices.DeleteFunc(slices.Clone(shape.Nodes()), func(n *schema.Node) bool {
		return !n.IsFalse() && !slices.ContainsFunc(n.Members(), func(m jsondoc.Member) bool {
			isFollowed := m.Key == "allOf" || (m.Key == "$ref" && len(n.Refs) > 0)
			return !isFollowed && schema.IsConstraint(m.Key, m.Value)
		})
	})
}

// compareEnum compares a source that has a fixed set of values, and reports whether it has.
func (c *comparison) compareEnum(source, target schema.Shape) (diffs []Difference, isEnum bool) {
	key := c.choicesKeyOf(source, target)

	verdict, isKnown := c.choiceVerdicts[key]
	if !isKnown {
		choices, isEnum := source.Enum()
		if !isEnum {
			return nil, false
		}

		verdict = c.checkChoices(choices, source, target)
		c.choiceVerdicts[key] = verdict
	}

	return verdict.differences(source, target), true
}

// choiceVerdict is what came of checking a source's choices. It has no detail if the target allows them all.
type choiceVerdict struct {
	kind   Kind
	detail string
}

func (v choiceVerdict) differences(source, target schema.Shape) []Difference {
	if v.detail == "" {
		return nil
	}
	return []Difference{keywordDifference(v.kind, v.detail, source, target, "enum", "const")}
}

// checkChoices finds the choices that only the source allows. It is exact, since it validates each.
func (c *comparison) checkChoices(choices []schema.Choice, source, target schema.Shape) choiceVerdict {
	const maxShown = 5

	var lost []string
	for _, choice := range choices {
		isLost, err := c.onlyTargetRejects(choice.Value, source, target)
		if err != nil {
			return choiceVerdict{kind: Undecided, detail: "its choices are too costly to check"}
		}

		if isLost {
			lost = append(lost, human.Line(choice.Value.String(), 60))
		}
	}

	if len(lost) == 0 {
		return choiceVerdict{}
	}
	if hidden := len(lost) - maxShown; hidden > 0 {
		lost = append(lost[:maxShown], human.Count(hidden, "other value"))
	}

	return choiceVerdict{kind: ValuesAllowed, detail: human.JoinOr(lost)}
}

// onlyTargetRejects reports whether a value passes the source and fails the target.
func (c *comparison) onlyTargetRejects(value *jsondoc.Value, source, target schema.Shape) (bool, error) {
	candidate := keyedValue{Value: value, key: schema.ValueKey(value)}

	passesTarget, err := c.passes(target, candidate, 0)
	if passesTarget || err != nil {
		return false, err
	}

	return c.passes(source, candidate, 0)
}

// keyedValue is a value with its schema.ValueKey.
type keyedValue struct {
	*jsondoc.Value
	key string
}

// passes validates a value. The validator would read a whole enum or union for each value, so those
// are looked up here. Depth counts the unions that led to the shape.
func (c *comparison) passes(shape schema.Shape, value keyedValue, depth int) (bool, error) {
	if !c.takeStep() || shape.Truncated() || depth > maxUnionDepth {
		return false, errGaveUp
	}

	for _, enum := range shape.Values("enum") {
		if !c.keysOf(enum)[value.key] {
			return false, nil
		}
	}

	validator := shape.Schema().QuickValidator()
	for _, n := range shape.Nodes() {
		if passes, err := validator.PassesOwnRules(n, value.Value, c.deadline); !passes {
			return false, err
		}
	}

	for _, union := range slices.Concat(shape.Values("oneOf"), shape.Values("anyOf")) {
		if passes, err := c.passesUnion(shape, union, value, depth); !passes {
			return false, err
		}
	}

	return true, nil
}

func (c *comparison) passesUnion(shape schema.Shape, union *jsondoc.Value, value keyedValue, depth int) (bool, error) {
	index := c.indexOf(shape, unionPosition{union: union})
	isExclusive := isOneOf(shape, union)

	matches := 0
	for _, i := range slices.Concat(index.byKey[value.key], index.open) {
		passes, err := c.passes(shape.Schema().ExactShape(index.branches[i]), value, depth+1)
		if err != nil {
			return false, err
		}

		if passes {
			matches++
		}
		if matches > 1 || (passes && !isExclusive) {
			break
		}
	}

	return matches == 1, nil
}

// keysOf returns the keys of a list's items.
func (c *comparison) keysOf(list *jsondoc.Value) map[string]bool {
	keys, isKnown := c.listKeys[list]
	if isKnown {
		return keys
	}

	keys = make(map[string]bool, list.Len())
	for _, item := range list.Items() {
		keys[schema.ValueKey(item)] = true
	}

	c.listKeys[list] = keys
	return keys
}

func areDisjointEnums(a, b schema.Shape) bool {
	aChoices, aIsEnum := a.Enum()
	bChoices, bIsEnum := b.Enum()
	if !aIsEnum || !bIsEnum {
		return false
	}

	inA := make(map[string]bool, len(aChoices))
	for _, choice := range aChoices {
		inA[schema.ValueKey(choice.Value)] = true
	}

	return !slices.ContainsFunc(bChoices, func(choice schema.Choice) bool { return inA[schema.ValueKey(choice.Value)] })
}

// booleansAndNull lists those of true, false and null that some types allow.
func booleansAndNull(types schema.Types) []schema.Choice {
	var choices []schema.Choice
	for _, value := range []*jsondoc.Value{jsondoc.NewBool(true), jsondoc.NewBool(false), jsondoc.NewNull()} {
		if types.Allows(value) {
			choices = append(choices, schema.Choice{Value: value})
		}
	}
	return choices
}
