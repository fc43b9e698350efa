package schema

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
)

// WithTags returns a value with the tag that each of its unions lacks, where the other members show which variant is
// meant. It changes nothing else.
func (s Shape) WithTags(value *jsondoc.Value, deadline time.Time) *jsondoc.Value {
	if value.Kind() < jsondoc.Array || len(s.schema.tagNames()) == 0 {
		return value
	}
	return completion{deadline: deadline}.complete(s, value)
}

// AsInput is WithTags for an example that is to be sent. It also leaves out the read-only fields that are not required.
func (s Shape) AsInput(value *jsondoc.Value, deadline time.Time) *jsondoc.Value {
	if value.Kind() < jsondoc.Array || !slices.ContainsFunc(s.schema.nodes, isReadOnly) {
		return s.WithTags(value, deadline)
	}
	return completion{deadline: deadline, dropsReadOnly: true}.complete(s, value)
}

// completion is one walk over a value.
type completion struct {
	deadline      time.Time
	dropsReadOnly bool
}

func (c completion) complete(shape Shape, value *jsondoc.Value) *jsondoc.Value {
	isDescribed := value.Kind() >= jsondoc.Array && len(shape.nodes) > 0
	if !isDescribed || value.Count() > maxWholeValues || time.Now().After(c.deadline) {
		return value
	}

	if variants := shape.Variants(); variants != nil {
		return c.completeUnion(shape, variants, value)
	}

	if value.Kind() == jsondoc.Array {
		index := -1
		return value.MapChildren(func(_ string, item *jsondoc.Value) *jsondoc.Value {
			index++
			return c.complete(shape.Item(index), item)
		})
	}

	for _, tag := range shape.tags {
		if value.Get(tag.Name) == nil {
			value = value.With(tag.Name, tag.Value)
		}
	}

	shape = shape.Given(value, c.deadline)
	required := shape.Required()
	return value.MapChildren(func(name string, member *jsondoc.Value) *jsondoc.Value {
		property := shape.Property(name)
		if c.dropsReadOnly && property.ReadOnly() && !required[name] {
			return nil
		}
		return c.complete(property, member)
	})
}

// completeUnion completes a value as the variant that its tag names, or else as the one that it fits best.
func (c completion) completeUnion(union Shape, variants []Variant, value *jsondoc.Value) *jsondoc.Value {
	if i := NamedVariant(variants, value); i >= 0 {
		return c.complete(variants[i].Shape, value)
	}

	var best []*jsondoc.Value
	mostNamed := 0
	for _, variant := range variants {
		completed := c.complete(variant.Shape, value)
		named := countNamed(variant.Shape, value)
		if named < mostNamed || !variant.Shape.Matches(completed, c.deadline) {
			continue
		}

		if named > mostNamed {
			best = nil
			mostNamed = named
		}
		best = append(best, completed)
	}

	if i := slices.IndexFunc(best, func(v *jsondoc.Value) bool { return hasDefaultTag(union, variants, v) }); i >= 0 {
		return best[i]
	}

	// An agent that takes the value without a tag reads it as the first variant that fits. For any other agent, to
	// pick one of several would be a guess.
	if len(best) == 1 || len(best) > 1 && (areAllEqual(best) || union.Matches(value, c.deadline)) {
		return best[0]
	}
	return value
}

// hasDefaultTag reports whether a value's tag is the default that the union itself gives it.
func hasDefaultTag(union Shape, variants []Variant, value *jsondoc.Value) bool {
	i := NamedVariant(variants, value)
	if i < 0 {
		return false
	}

	tag := variants[i].Tag
	return jsondoc.Equal(union.Property(tag.Name).Annotation("default"), tag.Value)
}

// countNamed counts the members of a value that a shape names, in any of its alternatives.
func countNamed(shape Shape, value *jsondoc.Value) int {
	count := 0
	for _, field := range shape.fieldNames() {
		if value.Get(field) != nil {
			count++
		}
	}
	return count
}

// fieldNames returns the object's own names, and those of the variants that are left to choose from.
func (s Shape) fieldNames() []string {
	names := s.Names()
	for _, variant := range s.Variants() {
		names = append(names, variant.Shape.Names()...)
	}

	slices.Sort(names)
	return slices.Compact(names)
}

func areAllEqual(values []*jsondoc.Value) bool {
	return !slices.ContainsFunc(values, func(v *jsondoc.Value) bool { return !jsondoc.Equal(v, values[0]) })
}
