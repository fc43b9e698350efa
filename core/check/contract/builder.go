package contract

import (
	"math/rand/v2"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// These bound the model of a large schema. What they cut off is reported as not tried.
const (
	maxSlots   = 200
	maxChoices = 3000
	// maxEnumValues are tried, and the first maxPairedValues of those are tried with every other choice.
	maxEnumValues   = 300
	maxPairedValues = 24
	// maxUnionDepth is how many unions may be nested at one position.
	maxUnionDepth = 4
)

const tooLargeReason = "The schema has more fields and values than the limit"

// builder makes a model's slots and choices. It goes breadth first, so that the limits cut off the deepest.
type builder struct {
	*model
	random *rand.Rand

	// start has the choices that make up the first valid input.
	start       row
	choiceCount int
	// pending holds the objects and lists whose slots have yet to be made.
	pending []func()
	// repeats holds the lists whose second item has yet to get its slots, and fillers the values yet to be added.
	// They get the room that the rest of the schema leaves.
	repeats []func()
	fillers []func()
}

// position is a slot as one part of the schema describes it. Unions and conditions give a slot several.
type position struct {
	slot  *slot
	shape schema.Shape
	// enclosing holds the shapes around it, to detect recursion.
	enclosing []schema.Shape
	// variants names the alternatives that lead to this shape.
	variants []string
}

// name is the hint from which the sampler makes a plausible value.
func (p position) name() string {
	s := p.slot
	for s.key == "" && s.parent != nil {
		s = s.parent
	}

	return s.key
}

// inner returns the position of a member or an item.
func (p position) inner(s *slot, shape schema.Shape) position {
	return position{slot: s, shape: shape, enclosing: append(slices.Clip(p.enclosing), p.shape)}
}

// build makes all the slots, and returns the row of the first valid input.
func (b *builder) build(first *jsondoc.Value) row {
	root := b.newSlot(nil, "", "")
	b.fill(position{slot: root, shape: b.schema.Shape()}, first)

	// Before A2A 1.0 a data part can only hold an object, so the root keeps its type.
	root.choices = slices.DeleteFunc(root.choices, func(c *choice) bool { return c.value.Kind() != first.Kind() })

	drain(&b.pending)

	omissions := len(b.omissions)
	drain(&b.repeats)
	drain(&b.pending)
	b.omissions = b.omissions[:omissions] // What a second item lacks is tried in the first, or named there.

	drain(&b.fillers)

	return b.start
}

// drain runs the steps in a queue, including those that they add to it.
func drain(queue *[]func()) {
	for len(*queue) > 0 {
		step := (*queue)[0]
		*queue = (*queue)[1:]
		step()
	}
}

// offerFillers queues values that are tried once each. A list's first item has them, and its second needs none.
func (b *builder) offerFillers(at position, kind choiceKind, values []*jsondoc.Value) {
	if at.slot.isRepeat {
		return
	}

	b.fillers = append(b.fillers, func() {
		for _, value := range values {
			if b.hasRoom() {
				b.offer(at, choice{kind: kind, isExtra: true, isFiller: true}, value)
			}
		}
	})
}

func (b *builder) hasRoom() bool {
	return len(b.slots) < maxSlots && b.choiceCount < maxChoices && b.err() == nil
}

// newSlot adds a slot inside a choice, which is nil for the root. The caller must give it a choice.
func (b *builder) newSlot(holder *choice, key, pointer string) *slot {
	s := &slot{index: len(b.slots), key: key, pointer: pointer}
	if holder != nil {
		s.parent = holder.slot
		s.depth = s.parent.depth + 1
		s.isSecret = s.parent.isSecret
		s.isRepeat = s.parent.isRepeat
		s.holders = []*choice{holder}
		holder.children = append(holder.children, s)
	}

	b.slots = append(b.slots, s)
	b.start = append(b.start, nil)

	return s
}

// fill gives a new slot its choices. The first of them is a value that is known to be valid there.
func (b *builder) fill(at position, value *jsondoc.Value) {
	b.addChoices(at, value)

	s := at.slot
	start := s.find(value)
	if start == nil {
		start = b.add(s, choice{value: value})
	}

	s.ordinary = s.choices[0]
	b.start[s.index] = start
}

// find returns the slot's choice with a value, or nil.
func (s *slot) find(value *jsondoc.Value) *choice {
	for _, c := range s.choices {
		if c.value.Kind() == value.Kind() && jsondoc.Equal(c.value, value) {
			return c
		}
	}

	return nil
}

func (b *builder) add(s *slot, c choice) *choice {
	c.slot = s
	s.choices = append(s.choices, &c)
	b.choiceCount++

	return &c
}

// offer adds a choice with the first of some values that is valid at a position. If the slot has that value
// already, that choice stands for both. It returns nil if none is valid.
func (b *builder) offer(at position, c choice, values ...*jsondoc.Value) *choice {
	for _, value := range values {
		if !b.matches(at.shape, value) {
			continue
		}

		existing := at.slot.find(value)
		if existing == nil {
			c.value = value
			return b.add(at.slot, c)
		}

		existing.isExtra = existing.isExtra && c.isExtra
		return existing
	}

	return nil
}

// addChoices adds what is worth trying at a position. It starts from the sample, if that is valid there.
func (b *builder) addChoices(at position, sample *jsondoc.Value) {
	isScalar := at.shape.Types()&(schema.Object|schema.Array) == 0
	if at.shape.Secret() || isScalar && at.shape.HoldsSecret() {
		at.slot.isSecret = true
	}

	if variants := at.shape.Variants(); variants != nil && len(at.variants) < maxUnionDepth {
		b.addVariants(at, variants, sample)
	} else {
		b.addValues(at, sample)
	}

	if at.shape.Nullable() {
		b.offer(at, choice{}, jsondoc.NewNull())
	}
}

func (b *builder) addVariants(at position, variants []schema.Variant, sample *jsondoc.Value) {
	add := func(variant schema.Variant, sample *jsondoc.Value) {
		branch := at
		branch.shape = variant.Shape
		branch.variants = append(slices.Clip(at.variants), human.Line(variant.Title, 60))
		b.addChoices(branch, sample)
	}

	own := b.variantOf(variants, sample)
	if own >= 0 {
		add(variants[own], sample)
	}

	for i, variant := range variants {
		switch {
		case i == own:
		case b.hasRoom():
			add(variant, nil)
		default:
			b.omit(describePointer(at.slot.pointer)+" as "+human.Line(variant.Title, 60), tooLargeReason)
		}
	}
}

func (b *builder) addValues(at position, value *jsondoc.Value) {
	if value.Kind() <= jsondoc.Null || !b.matches(at.shape, value) {
		value = b.plausible(at.shape, at.name())
	}
	if value.Kind() <= jsondoc.Null {
		return
	}

	if listed := at.shape.Choices(); len(listed) > 0 {
		b.addEnum(at, value, listed)
		return
	}

	switch value.Kind() {
	case jsondoc.Bool:
		at.slot.isEnum = true
		b.offer(at, choice{}, value)
		b.offer(at, choice{}, jsondoc.NewBool(value.IsFalse()))
	case jsondoc.Number:
		b.addNumbers(at, value)
	case jsondoc.String:
		b.addTexts(at, value)
	case jsondoc.Array:
		b.addLists(at, value)
	default:
		b.addObject(at, value)
	}
}

func (b *builder) addEnum(at position, ordinary *jsondoc.Value, listed []schema.Choice) {
	at.slot.isEnum = true
	b.offer(at, choice{}, ordinary)

	// The seed decides which values of a long list are paired, and which are left out.
	if len(listed) > maxPairedValues {
		b.random.Shuffle(len(listed), func(i, j int) { listed[i], listed[j] = listed[j], listed[i] })
	}

	for i, each := range listed {
		if i == maxEnumValues || b.choiceCount >= maxChoices {
			b.omit(human.Count(len(listed)-i, "more value")+" of "+describePointer(at.slot.pointer), tooLargeReason)
			break
		}

		b.offer(at, choice{isExtra: i >= maxPairedValues}, each.Value)
	}
}

// expandLater queues the making of the slots in an object or a list. One that repeats what encloses it stays whole.
func (b *builder) expandLater(at position, expand func()) {
	if !slices.ContainsFunc(at.enclosing, at.shape.Recurs) {
		b.pending = append(b.pending, expand)
	}
}

// variantRemark names the alternative that a position is in, as in "as Courier". It is empty outside a union.
func (p position) variantRemark() string {
	if len(p.variants) == 0 {
		return ""
	}

	return "as " + strings.Join(p.variants, ", ")
}
