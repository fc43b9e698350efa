package compare

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// unionPosition is where the branches of a union may have fixed values: in the value itself, or in one of its fields.
type unionPosition struct {
	union   *jsondoc.Value
	isField bool
	field   string
}

// unionIndex finds the branches that may allow a value at one position, without trying them all.
type unionIndex struct {
	branches []*schema.Node
	// byKey holds the indexes of the branches that list a value, by its schema.ValueKey.
	byKey map[string][]int
	// open holds the indexes of the branches that have no fixed values there.
	open []int
}

// indexOf returns the index of one of a shape's unions.
func (c *comparison) indexOf(shape schema.Shape, position unionPosition) *unionIndex {
	if index := c.unionIndexes[position]; index != nil {
		return index
	}

	index := &unionIndex{branches: nodesOf(shape, position.union.Items()...), byKey: map[string][]int{}}
	for i, branch := range index.branches {
		indexed := shape.Schema().ExactShape(branch)
		if position.isField {
			indexed = memberShape(indexed, position.field)
		}

		// Leaving a branch open is always right, and the comparison is about to give up.
		if !c.takeStep() {
			index.open = append(index.open, i)
			continue
		}
		index.add(i, indexed)
	}

	c.unionIndexes[position] = index
	return index
}

func (x *unionIndex) add(branch int, shape schema.Shape) {
	choices, isEnum := shape.Enum()
	if !isEnum {
		x.open = append(x.open, branch)
	}

	for _, choice := range choices {
		key := schema.ValueKey(choice.Value)

		listing := x.byKey[key]
		isRepeat := len(listing) > 0 && listing[len(listing)-1] == branch
		if !isRepeat {
			x.byKey[key] = append(listing, branch)
		}
	}
}

// branchesFor returns, in order, the indexes of the branches that may allow any of some choices.
func (x *unionIndex) branchesFor(choices []schema.Choice) []int {
	found := slices.Clone(x.open)
	for _, choice := range choices {
		found = append(found, x.byKey[schema.ValueKey(choice.Value)]...)
	}

	slices.Sort(found)
	return slices.Compact(found)
}

// candidateBranches returns the branches of a target's union, with the indexes of those that a source's
// tags do not rule out. A tag is a required field with fixed values.
func (c *comparison) candidateBranches(
	source, target schema.Shape, union *jsondoc.Value,
) (branches []*schema.Node, candidates []int) {
	branches = c.indexOf(target, unionPosition{union: union}).branches

	var tags []string
	if c.possibleTypes(source) == schema.Object {
		tags = source.RequiredNames()
	}

	isNarrowed := false
	for _, name := range tags {
		choices, isEnum := memberShape(source, name).Enum()
		if !isEnum || !c.takeStep() {
			continue
		}

		index := c.indexOf(target, unionPosition{union: union, isField: true, field: name})
		found := index.branchesFor(choices)
		if !isNarrowed || len(found) < len(candidates) {
			candidates = found
			isNarrowed = true
		}
		if len(candidates) <= 1 {
			break
		}
	}

	if !isNarrowed {
		for i := range branches {
			candidates = append(candidates, i)
		}
	}

	return branches, candidates
}
