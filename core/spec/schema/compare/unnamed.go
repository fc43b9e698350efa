package compare

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// mentionedNames returns the field names in a source's conditions and shared unions. Its values may
// have those fields although the shape does not name them.
func mentionedNames(source alternative) map[string]bool {
	collector := nameCollector{
		shape:   source.Shape,
		names:   map[string]bool{},
		visited: map[*schema.Node]bool{},
	}

	for _, n := range source.Nodes() {
		collector.visitConditions(n)
	}
	for _, union := range source.sharedUnions {
		collector.visit(union.Items()...)
	}

	return collector.names
}

type nameCollector struct {
	shape   schema.Shape
	names   map[string]bool
	visited map[*schema.Node]bool
}

func (c nameCollector) visitConditions(n *schema.Node) {
	c.visit(n.Get("if"), n.Get("then"), n.Get("else"))

	for _, keyword := range schema.DependencyKeywords {
		for _, m := range n.Get(keyword).Members() {
			c.names[m.Key] = true
			for _, name := range m.Value.Items() {
				c.names[name.Str()] = true
			}
			c.visit(m.Value)
		}
	}
}

func (c nameCollector) visit(subschemas ...*jsondoc.Value) {
	for _, start := range nodesOf(c.shape, subschemas...) {
		shape := c.shape.Schema().ExactShape(start)
		for _, name := range shape.Names() {
			c.names[name] = true
		}

		for _, n := range shape.Nodes() {
			if c.visited[n] {
				continue
			}

			c.visited[n] = true
			c.visitConditions(n)
			c.visit(slices.Concat(n.Get("oneOf").Items(), n.Get("anyOf").Items())...)
		}
	}
}

// patternProperties merges those of all of a shape's subschemas into one object.
func patternProperties(shape schema.Shape) *jsondoc.Value {
	var members []jsondoc.Member
	for _, patterns := range shape.Values("patternProperties") {
		members = append(members, patterns.Members()...)
	}
	return jsondoc.NewObject(members...)
}

// additionalShape returns the exact shape of the members that match no name and no pattern.
func additionalShape(shape schema.Shape) schema.Shape {
	if subschemas := shape.Values("additionalProperties"); len(subschemas) > 0 {
		return exactShapeOf(shape, subschemas...)
	}
	return keywordShape(shape, "unevaluatedProperties")
}

// compareUnnamedFields compares the rules for the members that neither side names.
func (c *comparison) compareUnnamedFields(source, target schema.Shape) []Difference {
	var diffs []Difference
	compare := func(sourceMember, targetMember schema.Shape, keyword string) {
		if allowsNothing(targetMember) && !allowsNothing(sourceMember) {
			const detail = "fields that it does not name"
			diffs = append(diffs, keywordDifference(ValuesAllowed, detail, source, target, keyword))
		} else if len(diffs) < maxDifferences {
			diffs = append(diffs, c.compareChild(anyMember, sourceMember, targetMember)...)
		}
	}

	sourceAdditional := additionalShape(source)
	targetAdditional := additionalShape(target)
	compare(sourceAdditional, targetAdditional, "additionalProperties")

	sourcePatterns := patternProperties(source)
	targetPatterns := patternProperties(target)
	for _, m := range sourcePatterns.Members() {
		if targetPatterns.Get(m.Key) == nil {
			compare(exactShapeOf(source, m.Value), targetAdditional, "patternProperties")
		}
	}

	for _, m := range targetPatterns.Members() {
		targetMember := exactShapeOf(target, m.Value)
		if same := sourcePatterns.Get(m.Key); same != nil {
			compare(exactShapeOf(source, same), targetMember, "patternProperties")
			continue
		}

		// A name that matches a pattern of the target's alone may fall under any of the source's rules.
		compare(sourceAdditional, targetMember, "patternProperties")
		for _, sourcePattern := range sourcePatterns.Members() {
			if !c.takeStep() {
				break
			}
			compare(exactShapeOf(source, sourcePattern.Value), targetMember, "patternProperties")
		}
	}

	allowsUnnamed := sourcePatterns.Len() > 0 || !allowsNothing(sourceAdditional)
	if allowsUnnamed && c.narrowsPropertyNames(source, target) {
		const detail = "some names for its fields"
		diffs = append(diffs, keywordDifference(ValuesAllowed, detail, source, target, "propertyNames"))
	}

	return diffs
}

// narrowsPropertyNames reports whether the target's propertyNames may reject a name that the source's allows.
func (c *comparison) narrowsPropertyNames(source, target schema.Shape) bool {
	if len(target.Values("propertyNames")) == 0 {
		return false
	}

	sourceNames := keywordShape(source, "propertyNames").LimitedTo(schema.String)
	targetNames := keywordShape(target, "propertyNames")
	return anyBreaking(c.compareShapes(alternative{Shape: sourceNames}, targetNames))
}
