package schema

import (
	"math"
	"math/big"
)

// Unbounded is the upper end of a count that the schema does not limit.
const Unbounded = math.MaxInt32

// Span is a range of counts.
type Span struct {
	Min int
	Max int
}

// Length returns the range of a string's length in characters.
func (s Shape) Length() Span { return s.Span("minLength", "maxLength") }

// ItemCount returns the range of a list's length.
func (s Shape) ItemCount() Span {
	span := s.Span("minItems", "maxItems")
	if tupleLen := s.TupleLen(); s.Item(tupleLen).Types() == 0 {
		span.Max = min(span.Max, tupleLen)
	}
	return span
}

// Unique reports whether a list's items must all differ.
func (s Shape) Unique() bool { return s.Annotation("uniqueItems").IsTrue() }

// Span returns the range that a pair of keywords allows, such as minProperties and maxProperties.
func (s Shape) Span(minKeyword, maxKeyword string) Span {
	span := Span{Min: 0, Max: Unbounded}
	for _, value := range s.Values(minKeyword) {
		span.Min = max(span.Min, toCount(value.Rat()))
	}
	for _, value := range s.Values(maxKeyword) {
		span.Max = min(span.Max, toCount(value.Rat()))
	}

	return span
}

func toCount(r *big.Rat) int {
	if r == nil {
		return 0
	}

	f, _ := r.Float64()
	return int(min(f, Unbounded))
}

// Bound is one end of a range of numbers.
type Bound struct {
	// Value is nil if the range has no limit at this end.
	Value     *big.Rat
	Exclusive bool
	Upper     bool
}

// Lower returns the tightest lower bound on a number.
func (s Shape) Lower() Bound { return s.tightest(Bound{}, "minimum", "exclusiveMinimum") }

// Upper returns the tightest upper bound on a number.
func (s Shape) Upper() Bound { return s.tightest(Bound{Upper: true}, "maximum", "exclusiveMaximum") }

func (s Shape) tightest(b Bound, inclusiveKeyword, exclusiveKeyword string) Bound {
	for _, n := range s.nodes {
		inclusive := s.Keyword(n, inclusiveKeyword)
		exclusive := s.Keyword(n, exclusiveKeyword)
		b = b.tightened(inclusive.Rat(), exclusive.IsTrue()) // In draft 4, the exclusive keyword is a flag.
		b = b.tightened(exclusive.Rat(), true)
	}
	return b
}

// tightened returns the tighter of the bound and another limit at the same end, which may be nil.
func (b Bound) tightened(value *big.Rat, exclusive bool) Bound {
	other := Bound{Value: value, Exclusive: exclusive, Upper: b.Upper}
	if b.Implies(other) {
		return b
	}
	return other
}

// Implies reports whether every number within the bound is also within another at the same end.
func (b Bound) Implies(other Bound) bool {
	if other.Value == nil {
		return true
	}
	if b.Value == nil {
		return false
	}

	order := b.Value.Cmp(other.Value)
	if order == 0 {
		return b.Exclusive || !other.Exclusive
	}
	return int64(order) == b.inward()
}

// inward is the direction from the bound into its range: 1 or -1.
func (b Bound) inward() int64 {
	if b.Upper {
		return -1
	}
	return 1
}

// Steps returns the n for which n×step is the allowed multiple nearest the bound, or nil if there is no limit.
func (b Bound) Steps(step *big.Rat) *big.Int {
	if b.Value == nil {
		return nil
	}

	exact := new(big.Rat).Quo(b.Value, step)
	count := new(big.Int).Div(exact.Num(), exact.Denom()) // Rounds down.

	isOutside := !b.Upper
	if exact.IsInt() {
		isOutside = b.Exclusive
	}
	if isOutside {
		count.Add(count, big.NewInt(b.inward()))
	}

	return count
}

// OnStep moves the bound inward to the first multiple of a step that it allows. The step may be nil.
func (b Bound) OnStep(step *big.Rat) Bound {
	if b.Value == nil || step == nil {
		return b
	}

	count := new(big.Rat).SetInt(b.Steps(step))
	return Bound{Value: count.Mul(count, step), Upper: b.Upper}
}

// Step returns what every number here is a multiple of, given the types that it may have, or nil.
func (s Shape) Step(types Types) *big.Rat {
	var step *big.Rat
	if types&Fraction == 0 {
		step = big.NewRat(1, 1)
	}

	for _, multiple := range s.Values("multipleOf") {
		step = leastCommonMultiple(step, multiple.Rat())
	}

	return step
}

// leastCommonMultiple accepts nil for either step.
func leastCommonMultiple(a, b *big.Rat) *big.Rat {
	if b == nil || b.Sign() <= 0 {
		return a
	}
	if a == nil {
		return b
	}

	ratio := new(big.Rat).Quo(a, b)
	factor := new(big.Rat).SetInt(ratio.Denom())
	return factor.Mul(factor, a)
}
