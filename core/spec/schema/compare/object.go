package compare

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// memberShape returns the exact shape of an object's member. Unlike Shape.Property, it follows the
// validator: each subschema's additionalProperties considers only that subschema's own names.
func memberShape(shape schema.Shape, name string) schema.Shape {
	var subschemas []*jsondoc.Value
	for _, n := range shape.Nodes() {
		before := len(subschemas)
		if named := shape.Keyword(n, "properties").Get(name); named != nil {
			subschemas = append(subschemas, named)
		}

		for _, m := range shape.Keyword(n, "patternProperties").Members() {
			if shape.Schema().NameMatches(m.Key, name) {
				subschemas = append(subschemas, m.Value)
			}
		}

		if additional := shape.Keyword(n, "additionalProperties"); additional != nil && len(subschemas) == before {
			subschemas = append(subschemas, additional)
		}
	}

	if len(subschemas) == 0 {
		return keywordShape(shape, "unevaluatedProperties")
	}
	return exactShapeOf(shape, subschemas...)
}

func (c *comparison) compareObjects(source alternative, target schema.Shape) []Difference {
	var diffs []Difference

	inSource := map[string]bool{}
	for _, name := range source.Names() {
		inSource[name] = true
		diffs = append(diffs, c.compareField(name, source.Shape, target)...)
	}

	mentioned := mentionedNames(source)
	for _, name := range target.Names() {
		if !inSource[name] {
			diffs = append(diffs, c.compareTargetOnlyField(name, mentioned[name], source.Shape, target)...)
		}
	}

	required := source.Required()
	for _, name := range target.RequiredNames() {
		if !required[name] {
			diffs = append(diffs, fieldDifference(FieldRequired, name, source.Shape, target))
		}
	}

	return slices.Concat(
		diffs,
		c.compareUnnamedFields(source.Shape, target),
		c.compareDependentRequired(source.Shape, target),
		fieldCount.compare(source.Shape, target, schema.Span{Min: len(required), Max: schema.Unbounded}),
	)
}

// compareTargetOnlyField compares a field that the source does not name.
func (c *comparison) compareTargetOnlyField(name string, isMentioned bool, source, target schema.Shape) []Difference {
	member := memberShape(source, name)
	if allowsNothing(member) && allowsNothing(memberShape(target, name)) {
		return nil
	}

	isDescribed := !allowsNothing(member) && slices.ContainsFunc(member.Nodes(), hasConstraints)
	if c.strict || isMentioned || isDescribed {
		return c.compareField(name, source, target)
	}

	if fieldClause(target, name).Text == "" {
		return nil // The target only requires it.
	}
	return []Difference{fieldDifference(FieldUnnamed, name, source, target)}
}

func hasConstraints(n *schema.Node) bool {
	return slices.ContainsFunc(n.Members(), func(m jsondoc.Member) bool {
		return schema.IsConstraint(m.Key, m.Value)
	})
}

func (c *comparison) compareField(name string, source, target schema.Shape) []Difference {
	sourceMember := memberShape(source, name)
	if allowsNothing(sourceMember) {
		return nil
	}

	targetMember := memberShape(target, name)
	if allowsNothing(targetMember) {
		return []Difference{fieldDifference(FieldAllowed, name, source, target)}
	}

	isRejected, err := c.onlyTargetRejectsName(name, source, target)
	if err != nil {
		const reason = "the names of its fields are too costly to check"
		return []Difference{keywordDifference(Undecided, reason, source, target, "propertyNames")}
	}
	if isRejected {
		return []Difference{fieldDifference(FieldAllowed, name, source, target)}
	}

	return c.compareChild(name, sourceMember, targetMember)
}

// onlyTargetRejectsName reports whether a name fails the target's propertyNames but passes the source's.
func (c *comparison) onlyTargetRejectsName(name string, source, target schema.Shape) (bool, error) {
	if len(target.Values("propertyNames")) == 0 {
		return false, nil
	}

	sourceNames := keywordShape(source, "propertyNames")
	targetNames := keywordShape(target, "propertyNames")
	return c.onlyTargetRejects(jsondoc.NewString(name), sourceNames, targetNames)
}

func (c *comparison) compareDependentRequired(source, target schema.Shape) []Difference {
	var diffs []Difference
	required := source.Required()
	for _, dependencies := range target.Values("dependentRequired") {
		for _, m := range dependencies.Members() {
			for _, name := range m.Value.Items() {
				if required[name.Str()] || c.requiresWhenPresent(source, name, m.Key) || len(diffs) >= maxDifferences {
					continue
				}

				trigger := jsondoc.NewString(m.Key)
				detail := "have " + human.Line(name.String(), 60) + " when it has " + human.Line(trigger.String(), 60)
				diffs = append(diffs, keywordDifference(Constrained, detail, source, target, "dependentRequired"))
			}
		}
	}

	return diffs
}

// requiresWhenPresent reports whether a shape's dependentRequired asks for a name if trigger is present.
func (c *comparison) requiresWhenPresent(shape schema.Shape, name *jsondoc.Value, trigger string) bool {
	for _, dependencies := range shape.Values("dependentRequired") {
		if c.keysOf(dependencies.Get(trigger))[schema.ValueKey(name)] {
			return true
		}
	}
	return false
}
