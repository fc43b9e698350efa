package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

const (
	sampleAttempts = 40
	// maxSampleSize bounds the values and characters of a sample, against a minimum such as 1e9 items.
	maxSampleSize = 2 << 20
)

// sampler proposes values and keeps the first that the validator passes. The first proposal is the
// one a person would like to see; later ones are more and more random.
type sampler struct {
	validator *validator
	random    *rand.Rand
	deadline  time.Time
	day       time.Time // Each date falls after the last, so that a stay ends after it begins.
	size      int
	stuckAt   string
}

// place is where in the sample a value goes.
type place struct {
	pointer string
	name    string
	outer   []Shape
	// varied skips the first proposal, when an outer value failed or the items of a list must differ.
	varied bool
}

// Sample makes a value that passes the schema. The same seed and day give the same value.
func (s *Schema) Sample(seed uint64, today time.Time) (*jsondoc.Value, error) {
	validator, err := s.thorough()
	if err != nil {
		return nil, err
	}

	g := &sampler{validator: validator, random: rand.New(rand.NewPCG(seed, 0)), deadline: time.Now().Add(limit.Validation), day: today.AddDate(0, 0, 7)}
	if value := g.sample(s.Shape(), place{name: "text", varied: seed != 0}); value != nil && validator.accepts(s.root, value, time.Now().Add(limit.Validation)) {
		return value, nil
	}
	if g.size > maxSampleSize {
		return nil, errors.New("the smallest value that passes is too large to make")
	}

	return nil, fmt.Errorf("found no value that passes the rules at %s", cmp.Or(g.stuckAt, "the root"))
}

func (g *sampler) spent() bool { return g.size > maxSampleSize || time.Now().After(g.deadline) }

func (g *sampler) passes(shape Shape, value *jsondoc.Value) bool {
	return value != nil && shape.passes(g.validator, value, g.deadline)
}

// sample returns nil if it finds no value.
func (g *sampler) sample(shape Shape, at place) *jsondoc.Value {
	if shape.Types() == 0 || len(at.outer) > limit.Depth/2 {
		return nil
	}

	if !at.varied {
		for _, offered := range append(slices.Clip(shape.Annotation("examples").Items()), shape.Annotation("example"), shape.Annotation("default")) {
			if offered.Kind() > jsondoc.Null && offered.String() != "[]" && g.passes(shape, offered) {
				return offered
			}
		}
	}

	// Recursion must end, and null is the shortest way out.
	if shape.Nullable() && slices.ContainsFunc(at.outer, shape.Recurs) && g.passes(shape, jsondoc.NewNull()) {
		return jsondoc.NewNull()
	}

	attempts := sampleAttempts
	if shape.Types()&(Object|Array) != 0 {
		attempts = max(2, sampleAttempts>>len(at.outer)) // Retries multiply with depth.
	}

	for attempt := 0; attempt < attempts && !g.spent(); attempt++ {
		at.varied = at.varied || attempt > 0
		size := g.size
		if value := g.propose(shape, at); g.passes(shape, value) {
			return value
		}
		if !g.spent() {
			g.size = size
		}
	}

	if shape.Types()&Null != 0 && g.passes(shape, jsondoc.NewNull()) {
		return jsondoc.NewNull()
	}

	g.stuckAt = cmp.Or(g.stuckAt, at.pointer)
	return nil
}

// pick returns an index below n: the first, or any when varied.
func (g *sampler) pick(n int, at place) int {
	if at.varied {
		return g.random.IntN(n)
	}
	return 0
}

func (g *sampler) propose(shape Shape, at place) *jsondoc.Value {
	g.size += 16
	if choices := shape.Choices(); len(choices) > 0 {
		return choices[g.pick(len(choices), at)].Value
	}

	for _, union := range shape.unions() {
		variants := shape.variantsOf(union)
		if ending := slices.DeleteFunc(slices.Clone(variants), func(v Variant) bool { return slices.ContainsFunc(at.outer, v.Shape.Recurs) }); len(ending) > 0 {
			variants = ending
		}
		if len(variants) > 0 {
			return g.propose(variants[g.pick(len(variants), at)].Shape, at)
		}
	}

	types := (shape.Types() &^ Null).Each()
	if len(types) == 0 {
		return jsondoc.NewNull()
	}

	single := types[g.pick(len(types), at)]
	if single == Object {
		return g.object(shape, at)
	}

	if at.varied && shape.Annotation("if") != nil { // Aim for one outcome of the condition.
		for _, keyword := range [][]string{{"if", "then"}, {"else"}}[g.pick(2, at)] {
			shape = shape.and(shape.schema.byValue[shape.Annotation(keyword)])
		}
		if choices := shape.Choices(); len(choices) > 0 {
			return choices[g.pick(len(choices), at)].Value
		}
	}

	switch single {
	case Array:
		return g.array(shape, at)
	case Boolean:
		return jsondoc.NewBool(g.pick(2, at) == 0)
	case String:
		return g.text(shape, at)
	default:
		return g.number(shape, single == Integer, at)
	}
}
