// Package sample makes values that pass a JSON Schema.
package sample

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/schema"
)

// Generate makes an input that passes a schema, without its read-only fields. Seed 0 gives the most readable value,
// and other seeds give random ones. The same seed and day give the same value.
func Generate(s *schema.Schema, seed uint64, today time.Time) (*jsondoc.Value, error) {
	g, err := NewGenerator(s.ForInput(), seed, today)
	if err != nil {
		return nil, err
	}
	return g.generateRoot(s.ForInput(), seed)
}

// GenerateOutput is Generate for what an agent returns, which has the read-only fields too.
func GenerateOutput(s *schema.Schema, seed uint64, today time.Time) (*jsondoc.Value, error) {
	g, err := NewGenerator(s, seed, today)
	if err != nil {
		return nil, err
	}

	g.makesOutput = true
	return g.generateRoot(s, seed)
}

func (g *Generator) generateRoot(s *schema.Schema, seed uint64) (*jsondoc.Value, error) {
	g.resetBudget()
	value := g.generate(s.Shape(), position{name: "text", randomize: seed != 0})
	if value != nil {
		deadline := time.Now().Add(limit.ValidationTimeout)
		if passes, _ := g.validator.Passes(s.Root(), value, deadline); passes {
			return value, nil
		}
	}

	if g.size > maxSize {
		return nil, errors.New("the smallest value that passes is too large to make")
	}

	where := g.failedAt
	if where == "" {
		where = "the root"
	}
	return nil, fmt.Errorf("found no value that passes the rules at %s", where)
}

// Generator makes values for the shapes of one schema, for a caller that assembles them itself. The
// same seed, day and calls give the same values. It is not safe for concurrent use.
//
// It proposes values and keeps the first that passes validation. The first proposal is the one that
// a person would like to see, and later ones are random.
type Generator struct {
	validator *schema.Validator
	random    *rand.Rand
	// nextDate advances with each date made, so that a check-out follows its check-in.
	nextDate time.Time
	// makesOutput is set if values are to have their read-only fields.
	makesOutput bool

	deadline time.Time
	// size estimates the bytes made so far.
	size int
	// failedAt points to the first position for which no value was found.
	failedAt string
}

// NewGenerator returns a generator of inputs, for the shapes of a schema.
func NewGenerator(s *schema.Schema, seed uint64, today time.Time) (*Generator, error) {
	validator, err := s.ThoroughValidator()
	if err != nil {
		return nil, err
	}

	return &Generator{
		validator: validator,
		random:    rand.New(rand.NewPCG(seed, 0)),
		nextDate:  today.AddDate(0, 0, 7),
	}, nil
}

// Plausible returns an example, the default or a made-up value for a named field, or nil if it finds
// none. Unlike Generate, it prefers a readable value whatever the seed.
func (g *Generator) Plausible(shape schema.Shape, name string) *jsondoc.Value {
	g.resetBudget()
	return g.generate(shape, position{name: name})
}

// Random returns a value that is likely to differ from the last, or nil.
func (g *Generator) Random(shape schema.Shape, name string) *jsondoc.Value {
	g.resetBudget()
	return g.generate(shape, position{name: name, randomize: true})
}

// Matching proposes a string of a given length for each of a shape's patterns. A pattern may have no
// match of that length, so the caller must check them.
func (g *Generator) Matching(shape schema.Shape, length int) []string {
	var texts []string
	for _, source := range shape.Patterns() {
		g.resetBudget()
		texts = append(texts, g.matchPattern(source, schema.Span{Min: length, Max: length}, position{}))
	}
	return texts
}

func (g *Generator) resetBudget() {
	g.size = 0
	g.deadline = time.Now().Add(limit.ValidationTimeout)
}

func (g *Generator) overBudget() bool {
	return g.size > maxSize || time.Now().After(g.deadline)
}
