package contract

import (
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// These bound the search in a large or recursive schema.
const (
	maxNodes        = 400
	maxDepth        = 5
	maxAlternatives = 12
)

// explore proposes candidates for every node. It goes breadth first, so that maxNodes cuts off the deepest.
func (g *generator) explore(root node) {
	// The branches of a union share a pointer, whose types are proposed once.
	typesProposed := map[string]bool{}

	queue := []node{root}
	for len(queue) > 0 && !g.inputs.outOfTime() {
		n := queue[0]
		queue = queue[1:]

		n.shape = n.shape.Given(n.value(), g.inputs.deadline)
		variants := n.shape.Variants()

		// The root keeps its type, because before A2A 1.0 a data part can only hold an object.
		if n.pointer != "" && !typesProposed[n.pointer] {
			typesProposed[n.pointer] = true
			g.proposeTypes(n, variants)
		}

		if len(variants) > 0 {
			queue = append(queue, g.proposeBranches(n, variants)...)
			continue
		}

		g.proposeValues(n)

		depth := strings.Count(n.pointer, "/")
		if depth < maxDepth && n.shape.Choices() == nil {
			queue = append(queue, g.populateChildren(n)...)
		}
	}
}

// proposeBranches proposes a valid value for each branch of a union, and returns the branches as nodes.
func (g *generator) proposeBranches(n node, variants []schema.Variant) []node {
	var branches []node
	for _, variant := range firstN(variants, maxAlternatives) {
		n.shape = variant.Shape
		branch, ok := g.inputs.populate(n)
		if !ok {
			continue
		}

		title := describePointer(n.pointer) + " as " + human.Line(variant.Title, 60)
		g.propose(branch, Valid, "anyOf", title, sequenceOf(branch.value()))
		branches = append(branches, branch)
	}

	return branches
}

// populateChildren returns those of a node's children that could be given a value.
func (g *generator) populateChildren(n node) []node {
	var populated []node
	for _, child := range childrenOf(n) {
		if child, ok := g.inputs.populate(child); ok {
			populated = append(populated, child)
		}
	}

	return populated
}

// childrenOf returns an object's fields, a tuple's items, or a list's first item.
func childrenOf(n node) []node {
	var children []node

	switch n.value().Kind() {
	case jsondoc.Object:
		for _, name := range n.settableFields() {
			children = append(children, n.member(name))
		}
	case jsondoc.Array:
		distinctItems := max(n.shape.TupleLen(), 1)
		reachableItems := n.value().Len() + 1 // One item can be appended.
		for i := range min(distinctItems, reachableItems, maxAlternatives) {
			children = append(children, n.item(i))
		}
	default:
	}

	return children
}
