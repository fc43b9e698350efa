package contract

import (
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/sample"
)

// inputBuilder makes and edits inputs for a schema.
type inputBuilder struct {
	schema  *schema.Schema
	sampler *sample.Generator
	// deadline is only ever reached with a schema that is costly to validate.
	deadline time.Time
	// full is a valid input with as many fields as can be set together.
	full *jsondoc.Value
	// nodeCount counts the calls to populate.
	nodeCount int
}

func (b *inputBuilder) outOfTime() bool { return time.Now().After(b.deadline) }

// isValid also demands the tag of every union, even one that the schema leaves optional. It is false for every input
// once time has run out.
func (b *inputBuilder) isValid(input *jsondoc.Value) bool {
	if input == nil || b.outOfTime() {
		return false
	}

	problems, err := b.schema.Validate(input, nil)
	return err == nil && len(problems) == 0 && jsondoc.Equal(input, b.schema.Shape().WithTags(input, b.deadline))
}

// firstValid returns a valid input: one of the skill's examples if possible, and otherwise a sample.
func (b *inputBuilder) firstValid(examples []string, now time.Time) (*jsondoc.Value, error) {
	for _, text := range examples {
		example, _ := jsondoc.Parse(text)
		example = b.schema.Shape().AsInput(example, b.deadline)
		if len(example.Members()) > 0 && b.isValid(example) {
			return example, nil
		}
	}

	plausible := b.sampler.Plausible(b.schema.Shape(), "text")
	if b.isValid(plausible) {
		return b.fixRanges(plausible, ""), nil
	}

	return sample.Generate(b.schema, 0, now) // Its error says which part of the schema could not be met.
}

// withOptionalFields returns the input with every missing field that can be added to it.
func (b *inputBuilder) withOptionalFields(root node) *jsondoc.Value {
	if root.value().Kind() != jsondoc.Object {
		return root.input
	}

	for _, name := range root.settableFields() {
		field := root.member(name)
		if field.value() != nil || b.outOfTime() {
			continue
		}

		field = field.withValue(b.sampler.Plausible(field.shape, name))
		if b.isValid(field.input) {
			root.input = b.fixRanges(field.input, field.pointer)
		}
	}

	return root.input
}

// populate gives a node a value that fits its shape: the one that it has, the full input's, or a new one.
func (b *inputBuilder) populate(n node) (populated node, ok bool) {
	b.nodeCount++
	if b.nodeCount > maxNodes || b.outOfTime() {
		return n, false
	}

	if b.fits(n.shape, n.value()) {
		return n, true
	}

	value := b.full.At(n.pointer)
	if !b.fits(n.shape, value) {
		value = b.sampler.Plausible(n.shape, n.name())
	}
	if value == nil {
		return n, false
	}

	n = n.withValue(value)
	if !b.isValid(n.input) { // It may depend on other fields.
		n.input = b.full
		if !b.fits(n.shape, n.value()) {
			return n, false
		}
	}

	n.input = b.fixRanges(b.minimize(n), n.pointer)
	return n, true
}

// fits reports whether a value matches a shape, and is neither missing nor null.
func (b *inputBuilder) fits(shape schema.Shape, value *jsondoc.Value) bool {
	return value.Kind() > jsondoc.Null && shape.Matches(value, b.deadline)
}

// minimize returns the input without the members that it does not need, at a node and below.
func (b *inputBuilder) minimize(n node) *jsondoc.Value {
	required := n.shape.Required()
	n = b.removeAllOptional(n, required)

	// Some optional members may have to stay, so try the rest one at a time.
	for _, m := range n.value().Members() {
		if b.outOfTime() {
			break
		}

		member := n.member(m.Key)
		if !required[m.Key] {
			if without := member.withValue(nil); b.isValid(without.input) {
				n.input = without.input
				continue
			}
		}

		if m.Value.Len() > 0 {
			n.input = b.minimize(member)
		}
	}

	for i := range firstN(n.value().Items(), maxItems) {
		n.input = b.minimize(n.item(i))
	}

	return n.input
}

// removeAllOptional removes an object's optional members in one step, if the input is still valid then.
func (b *inputBuilder) removeAllOptional(n node, required map[string]bool) node {
	value := n.value()
	requiredOnly := value.MapChildren(func(name string, member *jsondoc.Value) *jsondoc.Value {
		if value.Kind() == jsondoc.Object && !required[name] {
			return nil
		}
		return member
	})

	if requiredOnly.Len() < value.Len() {
		if smaller := n.withValue(requiredOnly); b.isValid(smaller.input) {
			return smaller
		}
	}

	return n
}
