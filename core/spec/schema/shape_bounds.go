package schema

import (
	"math"
	"math/big"
)

// Unbounded is the upper end of a count that the schema does not limit.
const Unbounded = math.MaxInt32

// Span is a range of counts.
type Span struct{ Min, Max int }

// Length returns the range of a string's characters.
func (s Shape) Length() Span { return s.span("minLength", "maxLength") }

// ItemCount returns the range of a list's items.
func (s Shape) ItemCount() Span {
	span := s.span("minItems", "maxItems")
	if tuple := s.TupleLen(); s.Item(tuple).Types() == 0 {
		span.Max = min(span.Max, tuple)
	}
	return span
}

// Unique reports whether a list's items must all differ.
func (s Shape) Unique() bool { return s.Annotation("uniqueItems").IsTrue() }

func (s Shape) span(least, most string) Span {
	span := Span{0, Unbounded}
	count := func(r *big.Rat) int {
		if r == nil {
			return 0
		}
		f, _ := r.Float64()
		return int(min(f, Unbounded))
	}

	for _, value := range s.values(least) {
		span.Min = max(span.Min, count(value.Rat()))
	}

	for _, value := range s.values(most) {
		span.Max = min(span.Max, count(value.Rat()))
	}

	return span
}

// bound is one end of a range of numbers. Its value is nil if that end is open.
type bound struct {
	value     *big.Rat
	exclusive bool
}

func (s Shape) lower() bound { return s.bound("minimum", "exclusiveMinimum", 1) }
func (s Shape) upper() bound { return s.bound("maximum", "exclusiveMaximum", -1) }

// bound finds the tightest limit, where tighter is the sign of a comparison.
func (s Shape) bound(inclusive, exclusive string, tighter int) bound {
	var b bound
	consider := func(value *big.Rat, exclusive bool) {
		if value != nil && (b.value == nil || value.Cmp(b.value) == tighter || exclusive && value.Cmp(b.value) == 0) {
			b = bound{value, exclusive}
		}
	}

	for _, n := range s.parts {
		consider(s.keyword(n, inclusive).Rat(), s.keyword(n, exclusive).IsTrue()) // Draft 4 has a flag.
		consider(s.keyword(n, exclusive).Rat(), true)
	}

	return b
}
