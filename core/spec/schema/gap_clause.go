package schema

import (
	"slices"

	"a2adesk/core/base/jsondoc"
)

// gapAt makes a gap of the first of some keywords that each shape has.
func gapAt(kind GapKind, detail string, inner, outer Shape, keywords ...string) Gap {
	return Gap{Kind: kind, Detail: detail, Inner: inner.clause(keywords...), Outer: outer.clause(keywords...)}
}

// fieldGap makes a gap of a field as a whole.
func fieldGap(kind GapKind, name string, inner, outer Shape) Gap {
	return Gap{Kind: kind, Detail: name, Inner: inner.fieldClause(name), Outer: outer.fieldClause(name)}
}

// clause finds the first of some keywords, in the most specific part that has it.
func (s Shape) clause(keywords ...string) Clause {
	for _, keyword := range keywords {
		for _, n := range slices.Backward(s.parts) {
			if value := s.keyword(n, keyword); value != nil {
				return Clause{jsondoc.Child(n.at, keyword), value.String()}
			}
		}
	}

	if len(s.parts) == 0 {
		return Clause{}
	}

	return Clause{Pointer: s.parts[0].at}
}

// fieldClause finds where a field is described. Its text is the field's type.
func (s Shape) fieldClause(name string) Clause {
	for _, n := range s.parts {
		if described := s.keyword(n, "properties").Get(name); described != nil {
			return Clause{jsondoc.Child(n.at, "properties", name), s.of(described).TypeName()}
		}
	}
	return s.clause()
}

// Note is a keyword that says something of a value but demands nothing, such as a description.
type Note struct {
	Pointer string
	Value   *jsondoc.Value
}

// Notes lists the schema's annotations, and the keywords that it made up.
func (s *Schema) Notes() (notes []Note) {
	for _, n := range s.nodes {
		for _, m := range n.Members() {
			if !isDemand(m) && m.Key != "$defs" && m.Key != "definitions" {
				notes = append(notes, Note{jsondoc.Child(n.at, m.Key), m.Value})
			}
		}
	}
	return notes
}

// Has reports whether there is a subschema at a pointer.
func (s *Schema) Has(pointer string) bool { return s.byPointer[pointer] != nil }
