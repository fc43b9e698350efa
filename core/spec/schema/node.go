package schema

import (
	"net/url"

	"a2adesk/core/base/jsondoc"
)

// Node is one subschema of a loaded schema. Callers must not change it.
type Node struct {
	*jsondoc.Value
	// Pointer locates the subschema in the schema.
	Pointer string
	// Refs are the subschemas that its references lead to.
	Refs []*Node

	base *url.URL
	// mapped holds the subschemas that its discriminator's mapping leads to, by key.
	mapped map[string]*Node
}

// DeclaredTypes returns the types that the subschema's own type keyword allows.
func (n *Node) DeclaredTypes() Types {
	if n.IsFalse() {
		return 0
	}

	declared := n.Get("type")
	if declared == nil {
		return Any
	}

	types := typeNamed(declared.Str())
	for _, name := range declared.Items() {
		types |= typeNamed(name.Str())
	}

	return types
}

// Draft returns the schema's draft, declared or guessed: 4, 6, 7, 2019 or 2020.
func (s *Schema) Draft() int { return s.draft }

// Root returns the outermost subschema.
func (s *Schema) Root() *Node { return s.root }

// Nodes returns every subschema. Callers must not change the slice.
func (s *Schema) Nodes() []*Node { return s.nodes }

// NodeOf returns the subschema that a value within the schema is, or nil.
func (s *Schema) NodeOf(value *jsondoc.Value) *Node { return s.byValue[value] }

// NodeAt returns the subschema at a pointer, or nil.
func (s *Schema) NodeAt(pointer string) *Node { return s.byPointer[pointer] }

// Has reports whether there is a subschema at a pointer.
func (s *Schema) Has(pointer string) bool { return s.NodeAt(pointer) != nil }

// Note is a keyword that describes a value without constraining it, such as description.
type Note struct {
	Pointer string
	Value   *jsondoc.Value
}

// Notes lists the schema's annotations and its custom keywords.
func (s *Schema) Notes() []Note {
	var notes []Note
	for _, n := range s.nodes {
		for _, m := range n.Members() {
			if !IsConstraint(m.Key, m.Value) && m.Key != "$defs" && m.Key != "definitions" {
				notes = append(notes, Note{Pointer: jsondoc.Child(n.Pointer, m.Key), Value: m.Value})
			}
		}
	}

	return notes
}
