package sample

import (
	"math/big"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxDecimals bounds the search for a step that is fine enough for a narrow range.
	maxDecimals = 400
	// maxSpread is how many steps a random number may lie from the plausible one.
	maxSpread = 1000
)

// proposeNumber picks a number near 1, using the coarsest step that has a multiple within the bounds.
// The type is Integer or Number.
func (g *Generator) proposeNumber(shape schema.Shape, numberType schema.Types, at position) *jsondoc.Value {
	step := shape.Step(numberType)
	stepsToTry := 1
	if step == nil {
		stepsToTry = maxDecimals
		step = big.NewRat(1, 1)
		if g.pick(2, at) == 1 {
			step = big.NewRat(1, 10)
		}
	}

	lower := shape.Lower()
	upper := shape.Upper()
	for range stepsToTry {
		first := lower.Steps(step)
		last := upper.Steps(step)
		if first == nil || last == nil || first.Cmp(last) <= 0 {
			count := new(big.Rat).SetInt(g.pickBetween(first, last, at))
			number := new(big.Rat).Mul(step, count)
			return jsondoc.NewNumber(schema.Decimal(number))
		}

		step = new(big.Rat).Quo(step, big.NewRat(10, 1))
	}

	return nil
}

// pickBetween picks a whole number in a range whose ends may be nil.
func (g *Generator) pickBetween(first, last *big.Int, at position) *big.Int {
	clamp := func(n *big.Int) *big.Int {
		switch {
		case first != nil && n.Cmp(first) < 0:
			return first
		case last != nil && n.Cmp(last) > 0:
			return last
		default:
			return n
		}
	}

	nearOne := clamp(big.NewInt(1))
	if !at.randomize {
		return nearOne
	}

	spread := g.random.IntN(maxSpread) >> g.random.IntN(8) // The shift favours small numbers.
	radius := big.NewInt(int64(1 + spread))
	from := clamp(new(big.Int).Sub(nearOne, radius))
	to := clamp(new(big.Int).Add(nearOne, radius))

	width := new(big.Int).Sub(to, from).Int64()
	offset := big.NewInt(g.random.Int64N(width + 1))
	return offset.Add(offset, from)
}
