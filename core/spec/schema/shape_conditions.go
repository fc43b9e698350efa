package schema

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
)

// Conditional reports whether the shape depends on its value.
func (s Shape) Conditional() bool {
	if s.Annotation("if") != nil {
		return true
	}

	return slices.ContainsFunc(DependencyKeywords, func(keyword string) bool {
		return s.Annotation(keyword) != nil
	})
}

// Given returns the shape with its conditions and dependencies applied to a value.
func (s Shape) Given(value *jsondoc.Value, deadline time.Time) Shape {
	return s.schema.quick.Given(s, value, deadline)
}

// Given is Shape.Given with this validator.
func (v *Validator) Given(shape Shape, value *jsondoc.Value, deadline time.Time) Shape {
	for i := 0; i < len(shape.nodes); i++ { // Applying a condition may add nodes.
		n := shape.nodes[i]
		if condition := shape.Keyword(n, "if"); condition != nil && shape.schema.draft >= 7 {
			outcome := "else"
			if v.accepts(shape.schema.byValue[condition], value, deadline) {
				outcome = "then"
			}
			shape = shape.And(n.Get(outcome))
		}

		for _, keyword := range DependencyKeywords {
			for _, m := range shape.Keyword(n, keyword).Members() {
				if value.Get(m.Key) != nil {
					shape = v.applyDependency(shape, m.Value, value, deadline)
				}
			}
		}
	}

	return shape
}

// applyDependency narrows a shape by a dependency, which is a list of names or a subschema.
func (v *Validator) applyDependency(shape Shape, dependency, value *jsondoc.Value, deadline time.Time) Shape {
	for _, name := range dependency.Items() {
		shape.alsoRequired = append(slices.Clip(shape.alsoRequired), name.Str())
	}

	// In a dependency that is a oneOf, the user does not choose. The first property of each branch selects it.
	union := dependency.Get("oneOf")
	for _, branch := range union.Items() {
		properties := branch.Get("properties").Members()
		if len(properties) == 0 {
			continue
		}

		selector := properties[0]
		member := value.Get(selector.Key)
		if member != nil && v.accepts(shape.schema.byValue[selector.Value], member, deadline) {
			return shape.Settle(union).And(dependency, branch)
		}
	}

	return shape.And(dependency)
}
