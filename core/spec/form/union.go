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

// bestVariant returns the index of the alternative that a value passes, or else most resembles.
func (f *Field) bestVariant(value *jsondoc.Value) int {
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
	if shape.Matches(value, f.form.deadline) {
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
