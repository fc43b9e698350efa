package schema

import (
	"math/big"

	"a2adesk/core/base/jsondoc"
)

// Edge is one end of a range of numbers.
type Edge struct {
	Limit            *jsondoc.Value
	Upper, Exclusive bool
	// Inside and Outside are the nearest numbers on each side that keep to the shape's step.
	Inside, Outside *jsondoc.Value
}

// Edges returns the ends of the range that are not open.
func (s Shape) Edges() (edges []Edge) {
	ends := []bound{s.lower(), s.upper()}
	step := s.step(s.Types())
	if step == nil { // One more decimal than the limits have is near enough, and survives a float.
		digits := 0
		for _, end := range ends {
			if end.value != nil {
				own, _ := end.value.FloatPrec()
				digits = max(digits, own)
			}
		}

		step = new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits+1)), nil))
	}

	for i, end := range ends {
		if inward := int64(1 - 2*i); end.value != nil {
			inside := end.onStep(step, inward).value
			outside := new(big.Rat).Sub(inside, new(big.Rat).Mul(step, big.NewRat(inward, 1)))
			edges = append(edges, Edge{numberOf(end.value), inward < 0, end.exclusive, numberOf(inside), numberOf(outside)})
		}
	}

	return edges
}

// OffStep returns the number half a step above one that passes, or nil if any fraction will do.
func (s Shape) OffStep(number *jsondoc.Value) *jsondoc.Value {
	step := s.step(s.Types())
	from := number.Rat()
	if step == nil || from == nil {
		return nil
	}
	return numberOf(from.Add(from, new(big.Rat).Quo(step, big.NewRat(2, 1))))
}

// step returns what every number here is a multiple of, given that it is of one of some types, or nil.
func (s Shape) step(types Types) (step *big.Rat) {
	if types&fraction == 0 {
		step = big.NewRat(1, 1)
	}

	for _, multiple := range s.values("multipleOf") {
		step = commonMultiple(step, multiple.Rat())
	}
	return step
}

// onStep moves a bound inward to the first multiple of a step that it allows.
func (b bound) onStep(step *big.Rat, inward int64) bound {
	if b.value == nil || step == nil {
		return b
	}
	return bound{value: new(big.Rat).Mul(step, new(big.Rat).SetInt(b.steps(step, inward)))}
}

func numberOf(r *big.Rat) *jsondoc.Value { return jsondoc.NewNumber(decimal(r)) }
