package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// This file is the lower level of Shape: how one is built from subschemas, and its raw keywords.

// maxShapeNodes bounds the work that a hostile schema can demand of a form. Validation has no such limit.
const maxShapeNodes = 200

// ShapeOf returns the shape that some subschemas describe together. Like every shape that Shape,
// Property and Item return, it has its trivial unions folded away, such as "this or null".
func (s *Schema) ShapeOf(subschemas ...*jsondoc.Value) Shape {
	return Shape{schema: s}.And(subschemas...)
}

// ExactShape is like ShapeOf, but leaves every union open.
func (s *Schema) ExactShape(nodes ...*Node) Shape {
	return Shape{schema: s}.AndExact(nodes...)
}

// And narrows the shape by more subschemas, and folds away trivial unions. It skips values that are
// not subschemas.
func (s Shape) And(subschemas ...*jsondoc.Value) Shape {
	s.nodes = slices.Clone(s.nodes)
	for _, subschema := range subschemas {
		s.nodes = s.appendNode(s.nodes, s.schema.byValue[subschema])
	}
	return s.simplified()
}

// AndExact is like And, but leaves every union open. It skips nil nodes.
func (s Shape) AndExact(nodes ...*Node) Shape {
	s.nodes = slices.Clone(s.nodes)
	for _, n := range nodes {
		s.nodes = s.appendNode(s.nodes, n)
	}
	return s
}

// appendNode appends a node, and then all that it includes through references and allOf.
func (s Shape) appendNode(nodes []*Node, n *Node) []*Node {
	if n == nil || len(nodes) >= maxShapeNodes || slices.Contains(nodes, n) {
		return nodes
	}

	nodes = append(nodes, n)
	for _, target := range n.Refs {
		nodes = s.appendNode(nodes, target)
	}
	for _, item := range s.Keyword(n, "allOf").Items() {
		nodes = s.appendNode(nodes, s.schema.byValue[item])
	}

	return nodes
}

// LimitedTo returns the shape with all other types ruled out. It replaces any earlier limit.
func (s Shape) LimitedTo(types Types) Shape {
	s.excluded = Any &^ types
	return s
}

// Schema returns the schema that the shape belongs to.
func (s Shape) Schema() *Schema { return s.schema }

// Nodes returns the subschemas that apply, the outermost first. Callers must not change the slice.
func (s Shape) Nodes() []*Node { return s.nodes }

// Truncated reports whether the shape reached its limit of subschemas, and so may lack some.
func (s Shape) Truncated() bool { return len(s.nodes) >= maxShapeNodes }

// ignoresKeywords reports whether a node's own keywords have no effect. Before draft 2019-09, the
// keywords beside a $ref are ignored.
func (s Shape) ignoresKeywords(n *Node) bool {
	return s.schema.draft < 2019 && len(n.Refs) > 0
}

// Keyword returns a keyword's value in one node, or nil if it is absent or the draft ignores it there.
func (s Shape) Keyword(n *Node, keyword string) *jsondoc.Value {
	if s.ignoresKeywords(n) {
		return nil
	}
	return n.Get(keyword)
}

// Values returns a keyword's value in each node that has it.
func (s Shape) Values(keyword string) []*jsondoc.Value {
	var values []*jsondoc.Value
	for _, n := range s.nodes {
		if value := s.Keyword(n, keyword); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// DeclaredTypes returns the types that the type keywords allow. Unlike Types, it infers nothing.
func (s Shape) DeclaredTypes() Types {
	types := Any &^ s.excluded
	for _, n := range s.nodes {
		if !s.ignoresKeywords(n) {
			types &= n.DeclaredTypes()
		}
	}
	return types
}

// OpenUnions returns the oneOf and anyOf lists that are not settled.
func (s Shape) OpenUnions() []*jsondoc.Value {
	unions := append(s.Values("oneOf"), s.Values("anyOf")...)
	return slices.DeleteFunc(unions, s.IsSettled)
}

// Settle returns the shape with a union marked as decided. The caller adds the branch, if any.
func (s Shape) Settle(union *jsondoc.Value) Shape {
	s.settled = append(slices.Clone(s.settled), union)
	return s
}

// IsSettled reports whether a union is marked as decided.
func (s Shape) IsSettled(union *jsondoc.Value) bool { return slices.Contains(s.settled, union) }
