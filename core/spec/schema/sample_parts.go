package schema

import (
	"math/rand/v2"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Sampler makes values for places within a schema, for a caller that puts them together itself. The
// same seed, day and calls give the same values. It is not safe for concurrent use.
type Sampler struct{ sampler }

// Sampler returns one whose values, unlike those of Sample, are plausible whatever the seed.
func (s *Schema) Sampler(seed uint64, today time.Time) (*Sampler, error) {
	validator, err := s.thorough()
	if err != nil {
		return nil, err
	}
	return &Sampler{sampler{validator: validator, random: rand.New(rand.NewPCG(seed, 0)), day: today.AddDate(0, 0, 7)}}, nil
}

func (p *Sampler) afresh() *sampler {
	p.size = 0
	p.deadline = time.Now().Add(limit.Validation)
	return &p.sampler
}

// Plausible returns an example, the default or a made-up value for a field of some name, or else nil.
func (p *Sampler) Plausible(shape Shape, name string) *jsondoc.Value {
	return p.afresh().sample(shape, place{name: name})
}

// Random returns a value that is likely to differ from the last, or nil.
func (p *Sampler) Random(shape Shape, name string) *jsondoc.Value {
	return p.afresh().sample(shape, place{name: name, varied: true})
}

// Matching proposes, for each of a shape's patterns, a string of a length. Not every pattern has one.
func (p *Sampler) Matching(shape Shape, length int) (texts []string) {
	for _, source := range shape.Patterns() {
		texts = append(texts, p.afresh().matching(source, Span{length, length}, place{}))
	}
	return texts
}

// Patterns returns those that a string here must match.
func (s Shape) Patterns() (sources []string) {
	for _, source := range s.values("pattern") {
		sources = append(sources, source.Str())
	}
	return sources
}
