package schema

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/jsondoc"
)

// Shape is what a schema allows at one place in a value: every subschema that applies there, with
// references and allOf followed. Forms, tables and samples all read schemas through it.
type Shape struct {
	schema *Schema
	parts  []*node
	// settled holds the unions that need no more choosing.
	settled []*jsondoc.Value
	// unionChoices and unionNull come from unions that only list constants or add null.
	unionChoices []Choice
	unionNull    bool
	excluded     Types
	// alsoRequired holds the names that other values have made required.
	alsoRequired []string
}

// maxParts bounds the work that a hostile schema can demand of a form. Validation still sees it all.
const maxParts = 200

// and narrows the shape by more subschemas.
func (s Shape) and(nodes ...*node) Shape { return s.flat(nodes...).simplified() }

func (s Shape) flat(nodes ...*node) Shape {
	s.parts = slices.Clone(s.parts)
	var add func(n *node)
	add = func(n *node) {
		if n == nil || len(s.parts) >= maxParts || slices.Contains(s.parts, n) {
			return
		}

		s.parts = append(s.parts, n)
		for _, target := range n.refs {
			add(target)
		}

		for _, item := range s.keyword(n, "allOf").Items() {
			add(s.schema.byValue[item])
		}
	}

	for _, n := range nodes {
		add(n)
	}

	return s
}

// keyword reads a rule of one part. Before 2019-09 a $ref silences the rules beside it.
func (s Shape) keyword(n *node, name string) *jsondoc.Value {
	if s.schema.draft < 2019 && len(n.refs) > 0 {
		return nil
	}
	return n.Get(name)
}

// values returns a rule's value in each part that has it.
func (s Shape) values(keyword string) []*jsondoc.Value {
	var values []*jsondoc.Value
	for _, n := range s.parts {
		if value := s.keyword(n, keyword); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// of returns the shape that the given subschemas describe together.
func (s Shape) of(subschemas ...*jsondoc.Value) Shape {
	nodes := make([]*node, len(subschemas))
	for i, subschema := range subschemas {
		nodes[i] = s.schema.byValue[subschema]
	}
	return Shape{schema: s.schema}.and(nodes...)
}

// Annotation returns the outermost value of a keyword such as title or default.
func (s Shape) Annotation(keyword string) *jsondoc.Value {
	for _, n := range s.parts {
		if value := n.Get(keyword); value != nil {
			return value
		}
	}
	return nil
}

// OwnTitle returns the title given at this place, not that of a shared definition, which names a type.
func (s Shape) OwnTitle() string {
	if len(s.parts) == 0 {
		return ""
	}
	return s.parts[0].Get("title").Str()
}

// Format returns the format of a string, or "".
func (s Shape) Format() string {
	format := s.Annotation("format").Str()
	if strings.TrimRight(format, "1234567") == "uuid" { // Pydantic adds the version.
		return "uuid"
	}
	return format
}

// Secret reports whether values here are to be hidden and never stored.
func (s Shape) Secret() bool { return s.Format() == "password" }

// Base64 reports whether a string here holds a file.
func (s Shape) Base64() bool {
	return s.Annotation("contentEncoding").Str() == "base64" ||
		slices.Contains([]string{"byte", "base64", "binary"}, s.Format())
}

func (s Shape) declared() Types {
	types := Any &^ s.excluded
	for _, n := range s.parts {
		if s.schema.draft >= 2019 || len(n.refs) == 0 {
			types &= declaredTypes(n)
		}
	}
	return types
}

// Types returns the types allowed, or the one implied by keywords such as properties if none is named.
func (s Shape) Types() Types {
	types := s.declared()
	if types == Any {
		var implied Types
		for _, n := range s.parts {
			for _, m := range n.Members() {
				implied |= impliedBy[m.Key]
			}
		}

		if implied != 0 {
			types = implied
		}
	}

	if s.unionNull {
		types |= Null
	}

	return types
}

// Nullable reports whether null is one of the values on offer.
func (s Shape) Nullable() bool {
	if choices, closed := s.enumeration(); closed {
		return s.unionNull || slices.ContainsFunc(choices, func(c Choice) bool { return c.Value.Kind() == jsondoc.Null })
	}
	return s.Types()&Null != 0 && (s.unionNull || s.Types() != Any)
}

// Same reports whether two shapes are made of the same subschemas.
func (s Shape) Same(other Shape) bool {
	return slices.Equal(s.parts, other.parts) && s.excluded == other.excluded
}

// Recurs reports whether the shape holds itself, in that it shares its structure with an outer shape.
func (s Shape) Recurs(outer Shape) bool {
	return slices.ContainsFunc(s.parts, func(n *node) bool {
		return (n.Get("properties") != nil || n.Get("items") != nil) && slices.Contains(outer.parts, n)
	})
}

// Matches reports whether a value passes. One that cannot be checked by the deadline does not.
func (s Shape) Matches(value *jsondoc.Value, deadline time.Time) bool {
	return s.passes(s.schema.quick, value, deadline)
}

func (s Shape) passes(v *validator, value *jsondoc.Value, deadline time.Time) bool {
	if value.Kind() == jsondoc.Null && s.unionNull {
		return true // The parts include the other alternative, which null would fail.
	}
	return !s.excluded.Allows(value) && !slices.ContainsFunc(s.parts, func(n *node) bool { return !v.accepts(n, value, deadline) })
}

func (v *validator) accepts(n *node, value *jsondoc.Value, deadline time.Time) bool {
	if n == nil || time.Now().After(deadline) {
		return false
	}
	failure, err := v.validate(n, value, deadline)
	return failure == nil && err == nil
}
