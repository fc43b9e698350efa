package schema

import (
	"math"
	"slices"

	"a2adesk/core/base/jsondoc"
)

// Field is a property that an object may have, under any of its alternatives or conditions.
type Field struct {
	Name string
	// Shapes has one shape, or one for each alternative that describes the field in its own way.
	Shapes []Shape
	// Required is set if the object needs the field whichever alternative it takes.
	Required bool
	// IsTag is set if its value names the alternative.
	IsTag bool
}

// Fields returns the object's own properties, and then those of its alternatives and conditions.
func (s Shape) Fields() []Field {
	var fields []Field
	positions := map[string]int{}
	described := map[string]bool{}

	for i, branch := range s.withBranches() {
		for _, name := range branch.Names() {
			if _, listed := positions[name]; !listed {
				positions[name] = len(fields)
				fields = append(fields, Field{Name: name})
			}

			property := branch.Property(name)
			if described[name] || len(property.nodes) == 0 {
				continue
			}

			// What the object itself says of a field holds under every branch.
			described[name] = i == 0
			field := &fields[positions[name]]
			field.Shapes = append(field.Shapes, property)
		}
	}

	variants := s.Variants()
	required := s.alwaysRequired(variants)
	for i := range fields {
		field := &fields[i]
		field.Required = required[field.Name]
		field.IsTag = slices.ContainsFunc(variants, func(v Variant) bool { return v.Shape.TagValue(field.Name) != nil })
		if len(field.Shapes) == 0 {
			field.Shapes = []Shape{s.Property(field.Name)}
		}
	}

	return fields
}

// withBranches returns the shape itself, and then each alternative and conditional part, however deeply nested.
func (s Shape) withBranches() []Shape {
	shapes := []Shape{s}
	seen := slices.Clone(s.nodes)

	for i := 0; i < len(shapes); i++ {
		for _, n := range shapes[i].nodes {
			for _, subschema := range possibleSubschemas(n) {
				branch := s.schema.byValue[subschema]
				if branch == nil || len(shapes) >= maxShapeNodes || slices.Contains(seen, branch) {
					continue
				}

				seen = append(seen, branch)
				shapes = append(shapes, s.schema.ShapeOf(subschema))
			}
		}
	}

	return shapes
}

// possibleSubschemas returns those of a node's subschemas that apply to some values and not to others.
func possibleSubschemas(n *Node) []*jsondoc.Value {
	possible := slices.Concat(n.Get("oneOf").Items(), n.Get("anyOf").Items())
	possible = append(possible, n.Get("then"), n.Get("else"))

	for _, m := range slices.Concat(n.Get("dependentSchemas").Members(), n.Get("dependencies").Members()) {
		possible = append(possible, m.Value)
	}

	return possible
}

// alwaysRequired returns the names that the object requires itself, or in every variant.
func (s Shape) alwaysRequired(variants []Variant) map[string]bool {
	required := s.Required()

	counts := map[string]int{}
	for _, variant := range variants {
		for name := range variant.Shape.Required() {
			counts[name]++
			if counts[name] == len(variants) {
				required[name] = true
			}
		}
	}

	return required
}

// Pointer returns where the shape's outermost subschema is in the schema. It has none if anything is allowed.
func (s Shape) Pointer() (pointer string, ok bool) {
	if len(s.nodes) == 0 {
		return "", false
	}

	return s.nodes[0].Pointer, true
}

// PropertySchemas returns, as the value of a "properties" keyword, the subschemas of the wanted properties.
// They are in the schema's order, and a property that has no subschema is left out.
func (s Shape) PropertySchemas(wanted func(name string) bool) *jsondoc.Value {
	var members []jsondoc.Member
	for _, name := range s.Names() {
		if nodes := s.Property(name).nodes; wanted(name) && len(nodes) > 0 {
			members = append(members, jsondoc.Pair(name, nodes[0].Value))
		}
	}

	return jsondoc.NewObject(members...)
}

// HoldsSecret reports whether a value of this shape can be a password, or have one at any depth.
func (s Shape) HoldsSecret() bool {
	seen := map[*jsondoc.Value]bool{}

	var holds func(v *jsondoc.Value) bool
	holdsNode := func(n *Node) bool { return holds(n.Value) }
	holds = func(v *jsondoc.Value) bool {
		if seen[v] {
			return false
		}
		seen[v] = true

		if n := s.schema.byValue[v]; n != nil {
			if isPassword(n) || slices.ContainsFunc(n.Refs, holdsNode) {
				return true
			}
		}

		return slices.ContainsFunc(v.Items(), holds) ||
			slices.ContainsFunc(v.Members(), func(m jsondoc.Member) bool { return holds(m.Value) })
	}

	return slices.ContainsFunc(s.nodes, holdsNode)
}

// Outline returns the shape of a schema that Load refuses, so that its fields and passwords can still
// be read. Values cannot be matched against it.
func Outline(doc *jsondoc.Value) Shape {
	s := &Schema{index: newIndex(doc, math.MaxInt)}
	return s.Shape()
}
