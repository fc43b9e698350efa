package compare

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// alternative is a source shape with some of its unions decided.
type alternative struct {
	schema.Shape
	// branch is the last branch that was chosen, or nil.
	branch *schema.Node
	// branchIndex is its index in its union. The target's counterpart most likely has the same index.
	branchIndex int
	// picks holds the branch that was chosen in each oneOf. The alternative's values fail all the others.
	picks []pick
	// sharedUnions are those that both sides have, so that no branch needs choosing.
	sharedUnions []*jsondoc.Value
}

// pick is one branch of a union.
type pick struct {
	branches []*schema.Node
	chosen   *schema.Node
}

// compareShapes compares the shapes at one position. Each branch of the source's unions must fit
// some branch of the target's.
func (c *comparison) compareShapes(source alternative, target schema.Shape) []Difference {
	if c.takeStep() && !target.Truncated() {
		diffs := c.compareWholeTarget(source, target)

		// The subschemas that the source lacks may rule out the values that fail.
		if !source.Truncated() || !anyBreaking(diffs) {
			return diffs
		}
	}

	return []Difference{keywordDifference(Undecided, "it is made of too many subschemas", source.Shape, target)}
}

// compareWholeTarget is compareShapes for a target that is not truncated.
func (c *comparison) compareWholeTarget(source alternative, target schema.Shape) []Difference {
	if allowsNothing(source.Shape) {
		return nil
	}
	if diffs, isEnum := c.compareEnum(source.Shape, target); isEnum {
		return diffs
	}

	source, target = c.settleSharedUnions(source, target)
	if sourceUnions := source.OpenUnions(); len(sourceUnions) > 0 {
		return c.compareEachBranch(source, sourceUnions[0], target)
	}

	targetUnions := target.OpenUnions()
	if len(targetUnions) == 0 {
		return c.compareConstraints(source, target)
	}

	var diffs []Difference
	for _, single := range c.possibleTypes(source.Shape).Each() {
		narrowed := source
		narrowed.Shape = source.LimitedTo(single)
		diffs = append(diffs, c.compareBestBranch(narrowed, target, targetUnions[0])...)
	}

	return diffs
}

func (c *comparison) settleSharedUnions(source alternative, target schema.Shape) (alternative, schema.Shape) {
	for _, n := range target.Nodes() {
		for _, keyword := range []string{"oneOf", "anyOf"} {
			targetUnion := target.Keyword(n, keyword)
			if targetUnion == nil || target.IsSettled(targetUnion) {
				continue
			}

			counterpart := c.findEquivalent(source.Shape, n, keyword)
			if counterpart == nil {
				continue
			}

			sourceUnion := counterpart.Get(keyword)
			source.Shape = source.Settle(sourceUnion)
			source.sharedUnions = append(slices.Clip(source.sharedUnions), sourceUnion)
			target = target.Settle(targetUnion)
		}
	}

	return source, target
}

func isOneOf(shape schema.Shape, union *jsondoc.Value) bool {
	return slices.Contains(shape.Values("oneOf"), union)
}

func without(branches []*schema.Node, branch *schema.Node) []*schema.Node {
	return slices.DeleteFunc(slices.Clone(branches), func(n *schema.Node) bool { return n == branch })
}

// compareEachBranch compares every branch of one of the source's unions with the target.
func (c *comparison) compareEachBranch(source alternative, union *jsondoc.Value, target schema.Shape) []Difference {
	var diffs []Difference
	branches := nodesOf(source.Shape, union.Items()...)
	for i, branch := range branches {
		if !c.takeStep() {
			break
		}

		decided := source
		decided.Shape = source.Settle(union).AndExact(branch)
		decided.branch = branch
		decided.branchIndex = i
		if isOneOf(source.Shape, union) {
			decided.picks = append(slices.Clip(source.picks), pick{branches: branches, chosen: branch})
		}

		diffs = append(diffs, c.compareShapes(decided, target)...)
	}

	return distinct(diffs) // The keywords beside a union give the same differences in every branch.
}

// compareBestBranch returns the differences from the branch of a target's union that fits best.
func (c *comparison) compareBestBranch(source alternative, target schema.Shape, union *jsondoc.Value) []Difference {
	candidates := c.overlappingBranches(source, target, union)
	if len(candidates) == 0 {
		detail := c.describe(source)
		return []Difference{keywordDifference(ValuesAllowed, detail, source.Shape, target, "oneOf", "anyOf")}
	}

	var best []Difference
	for i, branch := range candidates {
		mark := len(c.cacheOrder)
		diffs := c.compareShapes(source, target.Settle(union).AndExact(branch))

		switch {
		case len(candidates) > 1 && anyBreaking(diffs):
			c.rollBackCache(mark)
		case isOneOf(target, union) && !c.failsAll(source, target.Schema(), without(candidates, branch)):
			const reason = "a value may fit more than one alternative"
			diffs = append(slices.Clip(diffs), keywordDifference(Undecided, reason, source.Shape, target, "oneOf"))
		}

		if i == 0 || fitsBetter(diffs, best) {
			best = diffs
		}
		if len(best) == 0 || !c.takeStep() {
			break
		}
	}

	return best
}

// overlappingBranches returns the branches of a target's union that may share values with the
// source, starting with the likeliest.
func (c *comparison) overlappingBranches(source alternative, target schema.Shape, union *jsondoc.Value) []*schema.Node {
	branches, candidates := c.candidateBranches(source.Shape, target, union)
	start, _ := slices.BinarySearch(candidates, source.branchIndex)

	var overlapping []*schema.Node
	for _, i := range slices.Concat(candidates[start:], candidates[:start]) {
		branch := branches[i]
		if c.takeStep() && !c.areDisjoint(source.Shape, target.Schema().ExactShape(branch)) {
			overlapping = append(overlapping, branch)
		}
	}

	return overlapping
}

func fitsBetter(a, b []Difference) bool {
	if anyBreaking(a) != anyBreaking(b) {
		return anyBreaking(b)
	}
	return len(a) < len(b)
}

// failsAll reports whether the source's values provably fail each of some branches of the target.
func (c *comparison) failsAll(source alternative, target *schema.Schema, branches []*schema.Node) bool {
	wasStrict := c.strict
	c.strict = true
	defer func() { c.strict = wasStrict }()

	for _, branch := range branches {
		if !c.isWithinRejected(source, target, branch) {
			return false
		}
	}

	return true
}

// isWithinRejected reports whether a target's branch allows no more than a branch that the source's values fail.
func (c *comparison) isWithinRejected(source alternative, target *schema.Schema, branch *schema.Node) bool {
	for _, p := range source.picks {
		for _, rejected := range without(p.branches, p.chosen) {
			if !c.takeStep() {
				return false
			}

			mark := len(c.cacheOrder)
			diffs := c.compareCached(target.ExactShape(branch), source.Schema().ExactShape(rejected))
			if !anyBreaking(diffs) {
				return true
			}

			c.rollBackCache(mark)
		}
	}

	return false
}

// areDisjoint reports whether two shapes plainly have no value in common, by their types or by a
// required field that tells them apart.
func (c *comparison) areDisjoint(source, target schema.Shape) bool {
	common := c.possibleTypes(source) & target.DeclaredTypes()
	if common != schema.Object {
		return common == 0
	}

	for _, name := range source.RequiredNames() {
		a := memberShape(source, name)
		b := memberShape(target, name)
		if a.DeclaredTypes()&b.DeclaredTypes() == 0 || areDisjointEnums(a, b) {
			return true
		}
	}

	return false
}

// describe names an alternative for which the target has no counterpart.
func (c *comparison) describe(source alternative) string {
	if types := c.possibleTypes(source.Shape); types != schema.Object || source.branch == nil {
		return types.Describe()
	}

	title := source.Schema().ExactShape(source.branch).VariantTitle()
	return `the alternative "` + title + `"`
}
