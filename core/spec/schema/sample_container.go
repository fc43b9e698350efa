package schema

import (
	"slices"
	"strconv"

	"a2adesk/core/base/jsondoc"
)

// optionalDepth is how deep a sample fills in what it could leave out.
const optionalDepth = 3

func (p place) inside(shape Shape, key, name string) place {
	return place{jsondoc.Child(p.pointer, key), name, append(slices.Clip(p.outer), shape), p.varied}
}

// wanted reports whether to fill in a value that may be left out.
func (g *sampler) wanted(shape Shape, at place) bool {
	if shape.Types()&^Null == Array {
		shape = shape.Item(0)
	}
	return len(at.outer) <= optionalDepth && !slices.ContainsFunc(at.outer, shape.Recurs) &&
		!shape.Annotation("readOnly").IsTrue() && !shape.Annotation("deprecated").IsTrue() && g.pick(2, at) == 0
}

func (g *sampler) object(base Shape, at place) *jsondoc.Value {
	object := jsondoc.NewObject()
	shape := base
	for round := range 4 { // A value may meet a condition, which may ask for another value.
		object = g.members(shape, object, round == 0, at)
		if object == nil || !base.Conditional() {
			break
		}

		shape = base.given(g.validator, object, g.deadline)
		if g.passes(base, object) {
			break
		}
	}

	if object == nil {
		return nil
	}

	return g.extras(shape, object, at)
}

// members keeps the values of an earlier round that still pass, and makes the rest.
func (g *sampler) members(shape Shape, earlier *jsondoc.Value, optional bool, at place) *jsondoc.Value {
	required := shape.Required()
	count := shape.span("minProperties", "maxProperties")
	var members []jsondoc.Member
	room := count.Max - len(required)
	for _, name := range shape.Names() {
		property := shape.Property(name)
		inner := at.inside(shape, name, name)
		value := earlier.Get(name)
		switch {
		case g.spent():
			return nil
		case g.passes(property, value):
		case required[name]:
			value = g.sample(property, inner)
			if value == nil {
				return nil
			}
		case room > 0 && (len(members) < count.Min || optional && g.wanted(property, inner)):
			stuckAt := g.stuckAt
			value = g.sample(property, inner)
			room = room - 1
			g.stuckAt = stuckAt
		default:
			value = nil
		}

		if value != nil {
			members = append(members, jsondoc.Pair(name, value))
		}
	}

	return jsondoc.NewObject(members...)
}

// extras adds members with free names: as many as are needed, or one to show what a map holds.
func (g *sampler) extras(shape Shape, object *jsondoc.Value, at place) *jsondoc.Value {
	count := shape.span("minProperties", "maxProperties")
	if extra, invited := shape.Extra(); invited && object.Len() == 0 && extra.Types() != Any && g.wanted(extra, at.inside(shape, "", "")) {
		count.Min = min(max(count.Min, 1), count.Max)
	}

	members := slices.Clone(object.Members())
	for i := len(members); i < count.Min && !g.spent(); i++ {
		name := g.key(shape, i, at)
		members = append(members, jsondoc.Pair(name, g.sample(shape.Property(name), at.inside(shape, name, "value"))))
	}

	return jsondoc.NewObject(members...)
}

func (g *sampler) key(shape Shape, index int, at place) string {
	at.name = "key"
	at.varied = at.varied || index > 0
	if rules := shape.values("propertyNames"); len(rules) > 0 {
		names := shape.of(rules...)
		names.excluded = Any &^ String
		return g.sample(names, at).Str()
	}

	for _, patterns := range shape.values("patternProperties") {
		if patterns.Len() > 0 {
			return g.matching(patterns.Members()[g.pick(patterns.Len(), at)].Key, Span{1, Unbounded}, at)
		}
	}

	return "key" + strconv.Itoa(index+1)
}

func (g *sampler) array(shape Shape, at place) *jsondoc.Value {
	count := shape.ItemCount()
	contains := shape.values("contains")
	matches := 0
	if len(contains) > 0 {
		matches = shape.span("minContains", "maxContains").Min
		if shape.Annotation("minContains") == nil {
			matches = 1
		}
	}

	length := max(count.Min, matches)
	if g.wanted(shape.Item(0), at.inside(shape, "", "")) && (len(contains) == 0 || matches > 0) {
		length = max(length, shape.TupleLen(), 1)
	}
	if len(contains) > 0 && at.varied {
		length = max(length, shape.TupleLen()+matches)
	}

	length = min(length, count.Max)
	items := []*jsondoc.Value{}
	seen := map[string]bool{}
	for i := 0; i < length; i++ {
		item := shape.Item(i)
		inner := at.inside(shape, strconv.Itoa(i), at.name)
		if i >= length-matches {
			item = item.and(shape.schema.byValue[contains[0]])
		}

		value := g.sample(item, inner)
		for retry := 0; shape.Unique() && seen[value.String()] && retry < sampleAttempts*5; retry++ {
			inner.varied = true
			value = g.sample(item, inner)
		}

		g.size += 16
		if value == nil || g.spent() {
			return nil
		}

		items = append(items, value)
		seen[value.String()] = true
	}

	return jsondoc.NewArray(items...)
}
