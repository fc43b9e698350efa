package contract

import (
	"math"
	"math/big"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const (
	// maxNumber is the largest limit that is tried. Its neighbours are still exact for an agent that reads floats.
	maxNumber = 1e12
	// largeNumber is tried if the schema sets no maximum. A larger one could make a correct agent do a lot of work.
	largeNumber = 1000
	// openRangeWidth is how far the numbers are spread from a range's only limit, or from zero.
	openRangeWidth = 100
	// spreadCount is how many numbers are spread evenly over a range.
	spreadCount = 12
	// maxStepsInSmallRange is how many steps a range may have for each of its numbers to be tried.
	maxStepsInSmallRange = 100
)

func (b *builder) addNumbers(at position, ordinary *jsondoc.Value) {
	b.offer(at, choice{}, ordinary)
	if at.slot.isSecret {
		return
	}

	low, high := b.addEdges(at)
	step := at.shape.Step(at.shape.Types())
	offerNear := func(c choice, numbers ...float64) {
		var values []*jsondoc.Value
		for _, number := range numbers {
			values = append(values, nearestMultiple(number, step))
		}

		c.kind = extreme
		b.offer(at, c, values...)
	}

	offerNear(choice{}, 0)
	offerNear(choice{}, -3, -1)
	if math.IsInf(high, 1) {
		offerNear(choice{}, largeNumber+max(low, 0))
	}

	b.offerFillers(at, extreme, fillerNumbers(low, high, step))

	low, high = closedRange(low, high)
	width := high - low

	if step == nil || !step.IsInt() {
		near := math.Floor(floatOf(ordinary))
		offerNear(choice{remark: "a fraction"}, near+0.37, near-0.63, low+width*0.37)
	}

	if step == nil && width > 0 { // Round numbers are easier to read.
		step = powerOfTen(min(int(math.Floor(math.Log10(width/spreadCount))), 0))
	}

	for _, share := range []float64{0.25, 0.5, 0.75} {
		offerNear(choice{}, low+width*share)
	}

	offset := b.random.Float64()
	for i := range spreadCount {
		offerNear(choice{isExtra: true}, low+width*(float64(i)+offset)/spreadCount)
	}
}

// fillerNumbers returns every number of a small range. Of another it returns round numbers of each size, since an
// even spread has no small ones, and since that is where an agent's own thresholds tend to be.
func fillerNumbers(low, high float64, step *big.Rat) []*jsondoc.Value {
	var numbers []*jsondoc.Value

	if step != nil {
		size, _ := step.Float64()
		if steps := math.Round((high - low) / size); steps <= maxStepsInSmallRange {
			for i := range int(steps) {
				numbers = append(numbers, nearestMultiple(low+float64(i)*size, step))
			}

			return numbers
		}
	}

	if math.IsInf(high, 1) {
		high = largeNumber + max(low, 0)
	}

	for power := 1.0; power < high; power *= 10 {
		for _, digit := range []float64{1, 2, 3, 5, 7} {
			if number := digit * power; number > low && number < high {
				numbers = append(numbers, nearestMultiple(number, step))
			}
		}
	}

	return numbers
}

// addEdges adds the number at each limit, and returns those numbers. One that is missing is infinite.
func (b *builder) addEdges(at position) (low, high float64) {
	low = math.Inf(-1)
	high = math.Inf(1)

	for _, edge := range at.shape.Edges() {
		if isTooLarge(edge.Limit) {
			b.omit(describePointer(at.slot.pointer)+" at "+describeLimit(edge), limitTooLargeReason)
			continue
		}

		remark := "at " + describeLimit(edge)
		if !jsondoc.Equal(edge.Inside, edge.Limit) {
			remark = "just inside " + describeLimit(edge)
		}

		inside := edge.Inside.Rat()
		inward := new(big.Rat).Sub(inside, edge.Outside.Rat())
		inward.Add(inward, inside)
		b.offer(at, choice{kind: extreme, remark: remark, inward: numberOf(inward)}, edge.Inside)

		if edge.Upper {
			high = floatOf(edge.Inside)
		} else {
			low = floatOf(edge.Inside)
		}
	}

	return low, high
}

// closedRange gives a range the ends that it lacks.
func closedRange(low, high float64) (from, to float64) {
	if math.IsInf(low, -1) {
		low = min(high-openRangeWidth, 0)
	}
	if math.IsInf(high, 1) {
		high = max(low, 0) + openRangeWidth
	}

	return low, high
}

func boundName(edge schema.Edge) string {
	if edge.Upper {
		return "maximum"
	}

	return "minimum"
}

func describeLimit(edge schema.Edge) string {
	return "the " + boundName(edge) + " of " + human.Line(edge.Limit.Text(), 20)
}

func isTooLarge(number *jsondoc.Value) bool {
	return number.IsOversized() || math.Abs(floatOf(number)) > maxNumber
}

func floatOf(number *jsondoc.Value) float64 {
	approximate, _ := strconv.ParseFloat(number.Text(), 64) // One that is out of range is infinite.
	return approximate
}

func numberOf(r *big.Rat) *jsondoc.Value { return jsondoc.NewNumber(schema.Decimal(r)) }

func powerOfTen(exponent int) *big.Rat {
	power, _ := new(big.Rat).SetString("1e" + strconv.Itoa(exponent))
	return power
}

// nearestMultiple rounds a number to a step or, if that is nil, to ten digits. It returns nil for one that is
// too large.
func nearestMultiple(number float64, step *big.Rat) *jsondoc.Value {
	exact, isFinite := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', 10, 64))
	if !isFinite || math.Abs(number) > maxNumber {
		return nil
	}
	if step == nil {
		return numberOf(exact)
	}

	count, _ := new(big.Rat).SetString(exact.Quo(exact, step).FloatString(0))
	return numberOf(count.Mul(count, step))
}
