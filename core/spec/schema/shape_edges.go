package schema

import (
	"math/big"

	"a2adesk/core/base/jsondoc"
)

// Edge is one end of a range of numbers, with the values that test it.
type Edge struct {
	Limit     *jsondoc.Value
	Upper     bool
	Exclusive bool
	// Inside is the allowed multiple of the shape's step that is nearest the limit.
	Inside *jsondoc.Value
	// Outside is one step beyond Inside.
	Outside *jsondoc.Value
}

// Edges returns the ends of the range that have a limit.
func (s Shape) Edges() []Edge {
	bounds := []Bound{s.Lower(), s.Upper()}
	step := s.Step(s.Types())
	if step == nil {
		step = finerStep(bounds)
	}

	var edges []Edge
	for _, bound := range bounds {
		if bound.Value == nil {
			continue
		}

		inside := bound.OnStep(step).Value
		inwardStep := new(big.Rat).Mul(step, big.NewRat(bound.inward(), 1))
		outside := new(big.Rat).Sub(inside, inwardStep)
		edges = append(edges, Edge{
			Limit:     numberOf(bound.Value),
			Upper:     bound.Upper,
			Exclusive: bound.Exclusive,
			Inside:    numberOf(inside),
			Outside:   numberOf(outside),
		})
	}

	return edges
}

// finerStep returns a step with one more decimal place than the bounds have. That is close enough
// to test them, and is not lost when an agent reads the number as a float.
func finerStep(bounds []Bound) *big.Rat {
	decimals := 0
	for _, bound := range bounds {
		if bound.Value != nil {
			own, _ := bound.Value.FloatPrec()
			decimals = max(decimals, own)
		}
	}

	denominator := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals+1)), nil)
	return new(big.Rat).SetFrac(big.NewInt(1), denominator)
}

// OffStep returns the number half a step above one that passes, or nil if the shape has no step.
func (s Shape) OffStep(number *jsondoc.Value) *jsondoc.Value {
	step := s.Step(s.Types())
	from := number.Rat()
	if step == nil || from == nil {
		return nil
	}

	halfStep := new(big.Rat).Quo(step, big.NewRat(2, 1))
	return numberOf(from.Add(from, halfStep))
}

func numberOf(r *big.Rat) *jsondoc.Value { return jsondoc.NewNumber(Decimal(r)) }
