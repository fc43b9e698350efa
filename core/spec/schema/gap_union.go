package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// alternative is the inner shape with some of its unions decided.
type alternative struct {
	Shape
	// branch is the last that was taken, and index is its place, where its counterpart is likeliest to be.
	branch *node
	index  int
	// rivals are the other branches of each oneOf, which its values fail.
	rivals []*node
	// shared are the unions that both sides have, and that so need no deciding.
	shared []*jsondoc.Value
}

// within finds the gaps of one place. Each branch of the inner's unions must fit one of the outer's.
func (c *comparison) within(inner alternative, outer Shape) []Gap {
	if c.spent() || len(outer.parts) >= maxParts {
		return []Gap{gapAt(Undecided, "it is made of too many subschemas", inner.Shape, outer)}
	}
	if inner.declared() == 0 {
		return nil
	}
	if choices, closed := inner.enumeration(); closed {
		return c.choiceGaps(choices, inner.Shape, outer)
	}

	inner, outer = c.settleShared(inner, outer)
	if unions := inner.unions(); len(unions) > 0 {
		return c.eachBranch(inner, unions[0], outer)
	}

	unions := outer.unions()
	if len(unions) == 0 {
		return c.ruleGaps(inner, outer)
	}

	var gaps []Gap
	for _, single := range c.typesOf(inner.Shape).Each() {
		narrowed := inner
		narrowed.excluded |= Any &^ single
		gaps = append(gaps, c.someBranch(narrowed, outer, unions[0])...)
	}

	return gaps
}

func (c *comparison) settleShared(inner alternative, outer Shape) (alternative, Shape) {
	for _, n := range outer.parts {
		for _, keyword := range []string{"oneOf", "anyOf"} {
			union := outer.keyword(n, keyword)
			if union == nil || slices.Contains(outer.settled, union) {
				continue
			}

			if own := c.shares(inner.Shape, n, keyword); own != nil {
				inner.Shape = inner.settle(own.Get(keyword))
				outer = outer.settle(union)
				inner.shared = append(slices.Clip(inner.shared), own.Get(keyword))
			}
		}
	}

	return inner, outer
}

func (s Shape) nodesOf(subschemas ...*jsondoc.Value) (nodes []*node) {
	for _, subschema := range subschemas {
		if n := s.schema.byValue[subschema]; n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (s Shape) isOneOf(union *jsondoc.Value) bool { return slices.Contains(s.values("oneOf"), union) }

func without(branches []*node, one *node) []*node {
	return slices.DeleteFunc(slices.Clone(branches), func(n *node) bool { return n == one })
}

func (c *comparison) eachBranch(inner alternative, union *jsondoc.Value, outer Shape) (gaps []Gap) {
	all := inner.nodesOf(union.Items()...)
	for i, branch := range all {
		if c.spent() {
			break
		}

		decided := alternative{inner.settle(union).flat(branch), branch, i, inner.rivals, inner.shared}
		if _, closed := decided.enumeration(); !closed && inner.isOneOf(union) {
			decided.rivals = slices.Concat(inner.rivals, without(all, branch))
		}

		gaps = append(gaps, c.within(decided, outer)...)
	}

	return distinct(gaps) // The rules beside a union hold in every branch.
}

// someBranch returns the gaps of the branch that fits best.
func (c *comparison) someBranch(inner alternative, outer Shape, union *jsondoc.Value) []Gap {
	all := outer.nodesOf(union.Items()...)
	start := min(inner.index, len(all))
	var meeting []*node

	for _, branch := range slices.Concat(all[start:], all[:start]) {
		if !c.spent() && !c.apart(inner.Shape, outer.schema.allOf(branch)) {
			meeting = append(meeting, branch)
		}
	}

	if len(meeting) == 0 {
		return []Gap{gapAt(Allowed, c.describe(inner), inner.Shape, outer, "oneOf", "anyOf")}
	}

	var best []Gap
	for i, branch := range meeting {
		mark := len(c.learnt)
		gaps := c.within(inner, outer.settle(union).flat(branch))
		if len(meeting) > 1 && hasBreak(gaps) {
			c.forgetSince(mark)
		} else if outer.isOneOf(union) && slices.ContainsFunc(without(meeting, branch), func(rival *node) bool { return !c.avoids(inner, outer, rival) }) {
			gaps = append(slices.Clip(gaps), gapAt(Undecided, "a value may fit more than one alternative", inner.Shape, outer, "oneOf"))
		}

		if i == 0 || closer(gaps, best) {
			best = gaps
		}
		if len(best) == 0 || c.spent() {
			break
		}
	}

	return best
}

func closer(a, b []Gap) bool {
	if hasBreak(a) != hasBreak(b) {
		return hasBreak(b)
	}
	return len(a) < len(b)
}

// avoids reports whether an outer branch allows no more than one that the inner's values fail.
func (c *comparison) avoids(inner alternative, outer Shape, branch *node) bool {
	defer func(strict bool) { c.strict = strict }(c.strict)

	c.strict = true
	return slices.ContainsFunc(inner.rivals, func(rival *node) bool {
		mark := len(c.learnt)
		fails := hasBreak(c.between(outer.schema.allOf(branch), inner.schema.allOf(rival)))
		if fails {
			c.forgetSince(mark)
		}
		return !fails
	})
}

// apart reports whether two shapes plainly have no value in common: by type, or by a field that tells them apart.
func (c *comparison) apart(inner, outer Shape) bool {
	common := c.typesOf(inner) & outer.declared()
	if common != Object {
		return common == 0
	}

	for _, name := range inner.requiredNames() {
		if mine, theirs := inner.memberRules(name), outer.memberRules(name); mine.declared()&theirs.declared() == 0 || choicesDiffer(mine, theirs) {
			return true
		}
	}

	return false
}

func choicesDiffer(a, b Shape) bool {
	mine, closed := a.enumeration()
	theirs, alsoClosed := b.enumeration()
	return closed && alsoClosed && len(mine)*len(theirs) < 10_000 && !slices.ContainsFunc(mine, func(x Choice) bool {
		return slices.ContainsFunc(theirs, func(y Choice) bool { return jsondoc.Equal(x.Value, y.Value) })
	})
}

// describe words an alternative that the outer has nothing like.
func (c *comparison) describe(inner alternative) string {
	if types := c.typesOf(inner.Shape); types != Object || inner.branch == nil {
		return wordTypes(types)
	}
	return `the alternative "` + inner.schema.allOf(inner.branch).variantTitle() + `"`
}
