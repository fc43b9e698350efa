package sample

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/schema"
)

const (
	maxAttempts = 40
	// maxSize bounds a sample's values and characters, since a schema may ask for 1e9 items.
	maxSize = 2 << 20
	// valueSize is what each value counts towards maxSize.
	valueSize = 16
)

// position is where in the sample a value goes.
type position struct {
	pointer string
	// name is the field's name, from which placeholder text is made.
	name      string
	ancestors []schema.Shape
	// randomize skips the readable first proposal. It is set on a retry, and when values must differ.
	randomize bool
}

// child returns the position of a member or item of the container that is at p.
func (p position) child(container schema.Shape, key, name string) position {
	return position{
		pointer:   jsondoc.Child(p.pointer, key),
		name:      name,
		ancestors: append(slices.Clip(p.ancestors), container),
		randomize: p.randomize,
	}
}

// recurs reports whether a shape repeats one that encloses the position.
func (p position) recurs(shape schema.Shape) bool {
	return slices.ContainsFunc(p.ancestors, shape.Recurs)
}

func (g *Generator) passes(shape schema.Shape, value *jsondoc.Value) bool {
	return value != nil && g.validator.Matches(shape, value, g.deadline)
}

// pick returns an index below n. It is 0 unless the position is randomized.
func (g *Generator) pick(n int, at position) int {
	if at.randomize {
		return g.random.IntN(n)
	}
	return 0
}

// generate returns a value that passes a shape, or nil if it finds none.
func (g *Generator) generate(shape schema.Shape, at position) *jsondoc.Value {
	types := shape.Types()
	if types == 0 || len(at.ancestors) > limit.Depth/2 {
		return nil
	}

	if !at.randomize {
		if example := g.ownExample(shape); example != nil {
			return example
		}
	}

	// Null is the shortest way to end a recursion.
	if shape.Nullable() && at.recurs(shape) && g.passes(shape, jsondoc.NewNull()) {
		return jsondoc.NewNull()
	}

	if value := g.search(shape, at); value != nil {
		return value
	}
	if types&schema.Null != 0 && g.passes(shape, jsondoc.NewNull()) {
		return jsondoc.NewNull()
	}

	if g.failedAt == "" {
		g.failedAt = at.pointer
	}
	return nil
}

// ownExample returns the first of a shape's examples and default that passes and is not null or [].
func (g *Generator) ownExample(shape schema.Shape) *jsondoc.Value {
	candidates := slices.Clip(shape.Annotation("examples").Items())
	candidates = append(candidates, shape.Annotation("example"), shape.Annotation("default"))

	for _, candidate := range candidates {
		if g.makesOutput {
			candidate = shape.WithTags(candidate, g.deadline)
		} else {
			candidate = shape.AsInput(candidate, g.deadline)
		}

		hasContent := candidate.Kind() > jsondoc.Null && candidate.String() != "[]"
		if hasContent && g.passes(shape, candidate) {
			return candidate
		}
	}

	return nil
}

// search proposes values until one passes. It returns nil when it runs out of attempts or budget.
func (g *Generator) search(shape schema.Shape, at position) *jsondoc.Value {
	attempts := maxAttempts
	if shape.Types()&(schema.Object|schema.Array) != 0 {
		attempts = max(2, maxAttempts>>len(at.ancestors)) // Retries multiply with depth.
	}

	for attempt := 0; attempt < attempts && !g.overBudget(); attempt++ {
		sizeBefore := g.size
		if value := g.propose(shape, at); g.passes(shape, value) {
			return value
		}

		if !g.overBudget() {
			g.size = sizeBefore
		}
		at.randomize = true
	}

	return nil
}

// propose makes a value that is likely to pass, or returns nil.
func (g *Generator) propose(shape schema.Shape, at position) *jsondoc.Value {
	g.size += valueSize
	if choices := shape.Choices(); len(choices) > 0 {
		return choices[g.pick(len(choices), at)].Value
	}

	for _, union := range shape.OpenUnions() {
		if variants := preferNonRecursive(shape.VariantsOf(union), at); len(variants) > 0 {
			variant := variants[g.pick(len(variants), at)]
			return g.propose(variant.Shape, at)
		}
	}

	types := (shape.Types() &^ schema.Null).Each()
	if len(types) == 0 {
		return jsondoc.NewNull()
	}

	single := types[g.pick(len(types), at)]
	if single == schema.Object {
		return g.proposeObject(shape, at)
	}

	if at.randomize && shape.Annotation("if") != nil {
		shape = g.pickOutcome(shape, at)
		if choices := shape.Choices(); len(choices) > 0 {
			return choices[g.pick(len(choices), at)].Value
		}
	}

	switch single {
	case schema.Array:
		return g.proposeArray(shape, at)
	case schema.Boolean:
		return jsondoc.NewBool(g.pick(2, at) == 0)
	case schema.String:
		return g.proposeString(shape, at)
	default:
		return g.proposeNumber(shape, single, at)
	}
}

// preferNonRecursive returns the variants that end a recursion, or all of them if none does.
func preferNonRecursive(variants []schema.Variant, at position) []schema.Variant {
	var ending []schema.Variant
	for _, variant := range variants {
		if !at.recurs(variant.Shape) {
			ending = append(ending, variant)
		}
	}

	if len(ending) == 0 {
		return variants
	}
	return ending
}

// pickOutcome narrows a shape to one outcome of its condition.
func (g *Generator) pickOutcome(shape schema.Shape, at position) schema.Shape {
	if g.pick(2, at) == 1 {
		return shape.And(shape.Annotation("else"))
	}

	shape = shape.And(shape.Annotation("if"))
	return shape.And(shape.Annotation("then"))
}
