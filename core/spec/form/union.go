package form

import (
	"strconv"

	"a2adesk/core/base/jsondoc"
)

// choose makes a new field for one of a Union's alternatives.
func (f *Field) choose(index int) *Field {
	inner := f.form.newField(f, f.Name, f.Variants[index].Shape, f.Required)
	f.held = nil
	f.open = true
	f.Chosen = index
	f.Children = []*Field{inner}
	return inner
}

// Choose switches a Union to an alternative. Members that both have keep their values, and
// switching back restores the rest.
func (f *Field) Choose(index int) {
	f.edit(func() {
		previous := f.Value()
		if f.dormant == nil {
			f.dormant = map[string]*Field{}
		}
		if f.open {
			f.dormant[strconv.Itoa(f.Chosen)] = f.Children[0]
		}

		inner := f.choose(index)
		if earlier := f.dormant[strconv.Itoa(index)]; earlier != nil && earlier.Shape.Same(inner.Shape) {
			inner = earlier
			f.Children[0] = earlier
		} else if inner.start(); inner.Kind.container() && !inner.open && inner.held == nil {
			inner.unfold()
		}

		if inner.Kind != Object {
			return
		}

		inner.keepEmpty = true
		for _, child := range inner.Children {
			if value := previous.Get(child.Name); value != nil && child.Shape.Matches(value, f.form.deadline) {
				child.load(value)
				child.Revision++
			}
		}

		inner.resync()
	})
}

// bestVariant finds the alternative that a value passes, or else the one that it most resembles.
func (f *Field) bestVariant(value *jsondoc.Value) int {
	best := 0
	bestScore := -1 << 30
	for i, variant := range f.Variants {
		score := 0
		if variant.Shape.Matches(value, f.form.deadline) {
			score += 1 << 20
		}
		if variant.Shape.Types().Allows(value) {
			score += 1 << 16
		}

		for _, name := range variant.Shape.Names() {
			member := value.Get(name)
			if member == nil {
				continue
			}

			score++
			if choices := variant.Shape.Property(name).Choices(); len(choices) == 1 && jsondoc.Equal(choices[0].Value, member) {
				score += 1 << 8
			}
		}

		if score > bestScore {
			best = i
			bestScore = score
		}
	}

	return best
}
