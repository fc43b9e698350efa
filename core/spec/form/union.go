package form

import (
	"strconv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

// setVariant gives a Union a new child for one of its alternatives, and returns it.
func (f *Field) setVariant(index int) *Field {
	child := f.form.newField(f, f.Name, f.Variants[index].Shape, f.Required)
	f.value = nil
	f.open = true
	f.Chosen = index
	f.Children = []*Field{child}
	return child
}

// expandFirstVariant starts a Union with its first alternative.
func (f *Field) expandFirstVariant() {
	child := f.setVariant(0)
	if f.Required || f.Variants[0].Tag.Value == nil {
		child.reset()
	} else {
		child.resetAndExpand() // Only the user opens an optional union, and a variant that is shown sends its tag.
	}
}

// tagValue returns the value that a member must have because it is a union's tag, or else nil.
func (f *Field) tagValue() *jsondoc.Value {
	if f.parent == nil || f.parent.Kind != Object || f.Extra {
		return nil
	}
	return f.parent.Shape.TagValue(f.Name)
}

// LacksTag reports whether a Union was loaded with an object whose tag is missing, or names no variant.
// The object is kept as it is until the user chooses one.
func (f *Field) LacksTag() bool {
	if f.Kind != Union || !f.open {
		return false
	}

	tag := f.Variants[f.Chosen].Tag
	value := f.form.asSent(f.Value())
	return tag.Value != nil && value.Kind() == jsondoc.Object && !jsondoc.Equal(value.Get(tag.Name), tag.Value)
}

// restoreTags gives a variant the tags of the unions around it.
func (f *Field) restoreTags() {
	for _, child := range f.Children {
		switch {
		case f.Kind == Union:
			child.restoreTags()
		case child.tagValue() != nil:
			child.load(child.tagValue())
		}
	}
}

// problemOwner returns the field that shows this one's problems. For a tag, that is the Union that sets it.
func (f *Field) problemOwner() *Field {
	if f.tagValue() == nil {
		return f
	}

	for union := f.parent.parent; union != nil && union.Kind == Union; union = union.parent {
		if union.Variants[union.Chosen].Tag.Name == f.Name {
			return union
		}
	}
	return f.parent
}

// Choose switches a Union to an alternative. Members that both have keep their values, and
// switching back restores the rest.
func (f *Field) Choose(index int) {
	f.edit(func() {
		previous := f.Value()
		if f.stash == nil {
			f.stash = map[string]*Field{}
		}
		if f.open {
			f.stash[strconv.Itoa(f.Chosen)] = f.Children[0]
		}

		child := f.setVariant(index)
		if stashed := f.stash[strconv.Itoa(index)]; stashed != nil && stashed.Shape.Same(child.Shape) {
			child = stashed
			f.Children[0] = stashed
		} else {
			child.resetAndExpand()
		}

		if child.Kind == Object {
			child.keepEmpty = true
			child.copyMatchingMembers(previous)
		}

		child.restoreTags()
		if child.Kind == Object {
			child.applyConditions()
		}
	})
}

// copyMatchingMembers loads those of an object's members that pass the schema of the child of the same name.
func (f *Field) copyMatchingMembers(object *jsondoc.Value) {
	for _, child := range f.Children {
		if value := object.Get(child.Name); value != nil && child.Shape.Matches(value, f.form.deadline) {
			child.load(value)
			child.Revision++
		}
	}
}

// The points that an alternative scores for resembling a value. Each is meant to outweigh those below it.
const (
	scorePasses       = 1 << 20
	scoreSameType     = 1 << 16
	scoreSameConstant = 1 << 8
	scoreSameName     = 1
)

// bestVariant returns the index of the alternative that a value's tag names, or else that it passes or most resembles.
func (f *Field) bestVariant(value *jsondoc.Value) int {
	if named := schema.NamedVariant(f.Variants, value); named >= 0 {
		return named
	}

	best := 0
	bestScore := -1
	for i, variant := range f.Variants {
		if score := f.scoreVariant(variant.Shape, value); score > bestScore {
			best = i
			bestScore = score
		}
	}
	return best
}

func (f *Field) scoreVariant(shape schema.Shape, value *jsondoc.Value) int {
	score := 0
	if shape.Matches(shape.WithTags(value, f.form.deadline), f.form.deadline) {
		score += scorePasses
	}
	if shape.Types().Allows(value) {
		score += scoreSameType
	}

	for _, name := range shape.Names() {
		member := value.Get(name)
		if member == nil {
			continue
		}

		score += scoreSameName
		if choices := shape.Property(name).Choices(); len(choices) == 1 && jsondoc.Equal(choices[0].Value, member) {
			score += scoreSameConstant
		}
	}

	return score
}
