package contract

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
)

// maxOutcomes is how many ways of meeting an object's conditions are read.
const maxOutcomes = 16

func (b *builder) addObject(at position, object *jsondoc.Value) {
	holder := b.add(at.slot, choice{value: object, remark: at.variantRemark()})

	b.expandLater(at, func() {
		b.addFields(at, holder)
		if at.shape.Conditional() {
			b.isConditional = true
			b.addConditionalFields(at, holder)
		}

		holder.fixed = neededMembers(at.shape, holder)
	})
}

// neededMembers returns the members of an object that got no slot, and that it may be invalid without.
func neededMembers(shape schema.Shape, holder *choice) []jsondoc.Member {
	required := shape.Required()
	mayNeedAny := shape.Conditional() || len(shape.OpenUnions()) > 0 || shape.Annotation("minProperties") != nil

	return slices.DeleteFunc(slices.Clone(holder.value.Members()), func(member jsondoc.Member) bool {
		return holder.child(member.Key) != nil || !required[member.Key] && !mayNeedAny
	})
}

// child returns the slot of an object's field, or nil.
func (c *choice) child(key string) *slot {
	for _, s := range c.children {
		if s.key == key {
			return s
		}
	}

	return nil
}

func (b *builder) addFields(at position, holder *choice) {
	object := holder.value
	required := at.shape.Required()
	given := b.given(at.shape, object)

	for _, name := range fieldNames(at.shape, object) {
		// A field that only a condition describes takes its first values from that condition.
		shape := at.shape.Property(name)
		if !at.shape.Same(given) && !slices.Contains(at.shape.Names(), name) {
			shape = given.Property(name)
		}

		if at.shape.TagValue(name) == nil {
			b.addField(at, holder, name, shape, required[name])
		}
	}
}

func (b *builder) addField(at position, holder *choice, name string, shape schema.Shape, isRequired bool) {
	value := holder.value.Get(name)
	isPresent := value != nil
	isDiscouraged := shape.ReadOnly() || shape.Annotation("deprecated").IsTrue()
	if shape.Types() == 0 || isDiscouraged && !isPresent {
		return
	}

	pointer := jsondoc.Child(at.slot.pointer, name)
	if !b.hasRoom() {
		b.omit(describePointer(pointer), tooLargeReason)
		return
	}

	if !isPresent {
		value = b.plausible(shape, name)
	}
	if value == nil {
		b.omit(describePointer(pointer), "No valid value was found")
		return
	}

	s := b.newSlot(holder, name, pointer)
	b.fill(at.inner(s, shape), value)

	if !isRequired || !isPresent {
		s.absent = b.add(s, choice{})
	}
	if !isPresent {
		b.start[s.index] = s.absent
	}
}

// fieldNames returns the fields that an object's schema names, those that it has, and one for each kind of field
// that the schema describes without a name.
func fieldNames(shape schema.Shape, object *jsondoc.Value) []string {
	names := shape.Names()
	unnamed := slices.DeleteFunc(object.Keys(), func(key string) bool { return slices.Contains(names, key) })
	hadUnnamed := len(unnamed) > 0

	for _, patterns := range shape.Values("patternProperties") {
		for _, pattern := range firstN(patterns.Keys(), maxOutcomes) {
			matches := func(key string) bool { return shape.Schema().NameMatches(pattern, key) }
			if !slices.ContainsFunc(unnamed, matches) {
				unnamed = append(unnamed, nameMatching(pattern))
			}
		}
	}

	const otherName = "other"
	_, expectsOthers := shape.Extra()
	if expectsOthers && !hadUnnamed && shape.Property(otherName).Types() != schema.Any {
		unnamed = append(unnamed, otherName)
	}

	for _, name := range firstN(unnamed, maxSlots) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}

	return names
}

// nameMatching returns a text that matches a pattern, or "".
func nameMatching(pattern string) string {
	nameSchema, err := schema.Load(jsondoc.NewObject(jsondoc.Pair("pattern", jsondoc.NewString(pattern))))
	if err != nil {
		return ""
	}

	name, _ := sample.Generate(nameSchema, 0, time.Time{})
	return name.Str()
}

// addConditionalFields adds the fields and limits that an object has only under some condition.
func (b *builder) addConditionalFields(at position, holder *choice) {
	outcomes := []schema.Shape{at.shape}
	addOutcomeOf := func(object *jsondoc.Value) {
		outcome := b.given(at.shape, object)
		if len(outcomes) < maxOutcomes && !slices.ContainsFunc(outcomes, outcome.Same) {
			outcomes = append(outcomes, outcome)
			b.addOutcome(at, holder, outcome, object)
		}
	}

	addOutcomeOf(holder.value)

	for _, condition := range at.shape.Values("if") {
		meeting := at.shape.And(condition)
		if object := b.plausible(meeting, at.name()); object != nil {
			b.addOutcome(at, holder, meeting, object)
			addOutcomeOf(object)
		}
	}

	// An outcome adds fields, which may meet further conditions.
	for i := 0; i < len(holder.children); i++ {
		field := holder.children[i]
		for _, c := range field.choices {
			addOutcomeOf(holder.value.With(field.key, c.value))
		}
	}
}

// addOutcome adds the choices for the fields that an outcome describes in a way of its own.
func (b *builder) addOutcome(at position, holder *choice, outcome schema.Shape, object *jsondoc.Value) {
	for _, name := range outcome.Names() {
		shape := outcome.Property(name)
		field := holder.child(name)

		switch {
		case at.shape.TagValue(name) != nil:
		case field == nil:
			b.addField(at, holder, name, shape, false)
		case !shape.Same(at.shape.Property(name)) && b.hasRoom():
			b.addChoices(at.inner(field, shape), object.Get(name))
		}
	}
}
