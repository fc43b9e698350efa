package sample

import (
	"slices"
	"strconv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxOptionalDepth is how deep a sample fills in optional values.
	maxOptionalDepth = 3
	// maxConditionRounds bounds how often an object is remade because its members met a condition.
	maxConditionRounds = 4
	// maxUniqueRetries bounds the search for an item that differs from the earlier ones.
	maxUniqueRetries = 5 * maxAttempts
)

// includeOptional decides whether to fill in a value that may be left out.
func (g *Generator) includeOptional(shape schema.Shape, at position) bool {
	if shape.Types()&^schema.Null == schema.Array {
		shape = shape.Item(0)
	}

	if len(at.ancestors) > maxOptionalDepth || at.recurs(shape) {
		return false
	}
	if shape.Annotation("deprecated").IsTrue() {
		return false
	}

	return g.pick(2, at) == 0
}

func (g *Generator) proposeObject(base schema.Shape, at position) *jsondoc.Value {
	object := jsondoc.NewObject()
	shape := base

	// A member may meet a condition, which may require another member.
	for round := range maxConditionRounds {
		object = g.fillMembers(shape, object, round == 0, at)
		if object == nil {
			return nil
		}
		if !base.Conditional() {
			break
		}

		shape = g.validator.Given(base, object, g.deadline)
		if g.passes(base, object) {
			break
		}
	}

	return g.addExtraMembers(shape, object, at)
}

// fillMembers keeps the members of an earlier round that still pass, and makes the rest.
func (g *Generator) fillMembers(
	shape schema.Shape, earlier *jsondoc.Value, withOptional bool, at position,
) *jsondoc.Value {
	required := shape.Required()
	count := shape.Span("minProperties", "maxProperties")
	optionalLeft := count.Max - len(required)

	var members []jsondoc.Member
	for _, name := range shape.Names() {
		if g.overBudget() {
			return nil
		}

		property := shape.Property(name)
		child := at.child(shape, name, name)
		needsMore := len(members) < count.Min

		var value *jsondoc.Value
		switch {
		case shape.TagValue(name) != nil:
			value = shape.TagValue(name)
		case g.passes(property, earlier.Get(name)):
			value = earlier.Get(name)
		case required[name]:
			value = g.generate(property, child)
			if value == nil {
				return nil
			}
		case property.ReadOnly() && !g.makesOutput:
		case optionalLeft > 0 && (needsMore || withOptional && g.includeOptional(property, child)):
			value = g.generateOptional(property, child)
			optionalLeft--
		}

		if value != nil {
			members = append(members, jsondoc.Pair(name, value))
		}
	}

	return jsondoc.NewObject(members...)
}

// generateOptional is like generate, but does not record a failure.
func (g *Generator) generateOptional(shape schema.Shape, at position) *jsondoc.Value {
	failedAt := g.failedAt
	value := g.generate(shape, at)
	g.failedAt = failedAt
	return value
}

// addExtraMembers adds members that the schema does not name: as many as minProperties needs, or one
// to show what a map holds.
func (g *Generator) addExtraMembers(shape schema.Shape, object *jsondoc.Value, at position) *jsondoc.Value {
	count := shape.Span("minProperties", "maxProperties")
	extra, expected := shape.Extra()
	isEmptyMap := expected && object.Len() == 0 && extra.Types() != schema.Any
	if isEmptyMap && g.includeOptional(extra, at.child(shape, "", "")) {
		count.Min = min(max(count.Min, 1), count.Max)
	}

	members := slices.Clone(object.Members())
	for i := len(members); i < count.Min && !g.overBudget(); i++ {
		name := g.proposeKey(shape, i, at)
		value := g.generate(shape.Property(name), at.child(shape, name, "value"))
		members = append(members, jsondoc.Pair(name, value))
	}

	return jsondoc.NewObject(members...)
}

func (g *Generator) proposeKey(shape schema.Shape, index int, at position) string {
	at.name = "key"
	if index > 0 {
		at.randomize = true
	}

	if subschemas := shape.Values("propertyNames"); len(subschemas) > 0 {
		names := shape.Schema().ShapeOf(subschemas...).LimitedTo(schema.String)
		return g.generate(names, at).Str()
	}

	for _, patterns := range shape.Values("patternProperties") {
		if patterns.Len() > 0 {
			source := patterns.Members()[g.pick(patterns.Len(), at)].Key
			return g.matchPattern(source, schema.Span{Min: 1, Max: schema.Unbounded}, at)
		}
	}

	return "key" + strconv.Itoa(index+1)
}

func (g *Generator) proposeArray(shape schema.Shape, at position) *jsondoc.Value {
	contains := shape.Values("contains")
	length, matches := g.pickLength(shape, len(contains) > 0, at)

	items := []*jsondoc.Value{}
	seen := map[string]bool{}
	for i := range length {
		item := shape.Item(i)
		if i >= length-matches {
			item = item.And(contains[0])
		}

		child := at.child(shape, strconv.Itoa(i), at.name)
		value := g.generate(item, child)
		for retry := 0; shape.Unique() && seen[value.String()] && retry < maxUniqueRetries; retry++ {
			child.randomize = true
			value = g.generate(item, child)
		}

		g.size += valueSize
		if value == nil || g.overBudget() {
			return nil
		}

		items = append(items, value)
		seen[value.String()] = true
	}

	return jsondoc.NewArray(items...)
}

// pickLength returns how many items to make, and how many of the last ones must match contains.
func (g *Generator) pickLength(shape schema.Shape, hasContains bool, at position) (length, matches int) {
	if hasContains {
		matches = 1
		if shape.Annotation("minContains") != nil {
			matches = shape.Span("minContains", "maxContains").Min
		}
	}

	count := shape.ItemCount()
	length = max(count.Min, matches)

	wantsItem := g.includeOptional(shape.Item(0), at.child(shape, "", ""))
	if wantsItem && (!hasContains || matches > 0) {
		length = max(length, shape.TupleLen(), 1)
	}
	if hasContains && at.randomize {
		length = max(length, shape.TupleLen()+matches)
	}

	return min(length, count.Max), matches
}
