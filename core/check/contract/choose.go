package contract

import (
	"cmp"
	"iter"
	"slices"

	"a2adesk/core/base/jsondoc"
)

// candidate is a case that may be worth making. Most are never chosen, so its input is built on demand.
type candidate struct {
	Case
	// showsValue is set if the title is to start with the field and its value.
	showsValue bool
	// base is a valid input.
	base *jsondoc.Value
	// values are tried in turn at the case's pointer in base. Nil removes what is there.
	values iter.Seq[*jsondoc.Value]
	// index is the order in which it was proposed.
	index int
}

// choose makes up to count cases. It always picks the field with the fewest cases so far, and then the
// least tested keyword, so that a limit cuts evenly. The seed breaks ties.
func (g *generator) choose(count int) []Case {
	remaining := g.candidates
	g.random.Shuffle(len(remaining), func(i, j int) {
		remaining[i], remaining[j] = remaining[j], remaining[i]
	})

	var chosen []candidate
	covered := coverage{byPointer: map[string]int{}, byConstraint: map[constraint]int{}}

	for len(chosen) < count && len(remaining) > 0 && !g.inputs.outOfTime() {
		next := slices.MinFunc(remaining, covered.compare)
		remaining = slices.DeleteFunc(remaining, func(c candidate) bool { return c.index == next.index })

		if c, ok := g.buildCase(next); ok {
			next.Case = c
			chosen = append(chosen, next)
			covered.add(c)
		}
	}

	slices.SortFunc(chosen, compareSendOrder)

	cases := make([]Case, len(chosen))
	for i := range chosen {
		cases[i] = chosen[i].Case
	}

	return cases
}

// buildCase uses the first of a candidate's values that gives the kind of input that it claims.
func (g *generator) buildCase(proposed candidate) (Case, bool) {
	for value := range proposed.values {
		input := setAt(proposed.base, proposed.Pointer, value)
		if proposed.Kind != Invalid {
			input = g.inputs.fixRanges(input, proposed.Pointer)
		}

		if c, ok := g.confirm(proposed, input); ok {
			return c, true
		}
		if g.inputs.outOfTime() {
			break
		}
	}

	return Case{}, false
}

func compareSendOrder(a, b candidate) int {
	byKind := slices.Index(kindsInSendOrder, a.Kind) - slices.Index(kindsInSendOrder, b.Kind)
	return cmp.Or(byKind, a.index-b.index)
}

// constraint is a schema keyword, as tested by one kind of input.
type constraint struct {
	kind    Kind
	keyword string
}

func (c Case) constraint() constraint {
	return constraint{kind: c.Kind, keyword: c.Keyword}
}

// coverage counts the cases chosen so far.
type coverage struct {
	byPointer    map[string]int
	byConstraint map[constraint]int
}

func (cov coverage) add(c Case) {
	cov.byPointer[c.Pointer]++
	cov.byConstraint[c.constraint()]++
}

// compare puts the less covered candidate first.
func (cov coverage) compare(a, b candidate) int {
	return cmp.Or(
		cov.byPointer[a.Pointer]-cov.byPointer[b.Pointer],
		cov.byConstraint[a.constraint()]-cov.byConstraint[b.constraint()],
	)
}
