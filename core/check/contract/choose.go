package contract

import (
	"cmp"
	"iter"
	"slices"

	"a2adesk/core/base/jsondoc"
)

// idea is a case that may be worth making. Most are never chosen, so its input is made on demand.
type idea struct {
	Case
	// showsValue puts the field and its value before the title.
	showsValue bool
	// around is a valid input, and values are what to try at the pointer in it. Nil removes what is there.
	around *jsondoc.Value
	values iter.Seq[*jsondoc.Value]
	order  int
}

// choose makes up to count cases. Each turn goes to the field that has had fewest, and there to the
// rule that has been tried least, so that a limit cuts evenly. The seed breaks ties.
func (g *generator) choose(count int) []Case {
	type aspect struct {
		kind    Kind
		keyword string
	}

	byField := map[string]int{}
	byAspect := map[aspect]int{}
	ideas := g.ideas
	made := []idea(nil)
	g.random.Shuffle(len(ideas), func(i, j int) { ideas[i], ideas[j] = ideas[j], ideas[i] })

	for len(made) < count && len(ideas) > 0 && !g.spent() {
		next := slices.MinFunc(ideas, func(a, b idea) int {
			return cmp.Or(byField[a.Pointer]-byField[b.Pointer], byAspect[aspect{a.Kind, a.Keyword}]-byAspect[aspect{b.Kind, b.Keyword}])
		})
		ideas = slices.DeleteFunc(ideas, func(i idea) bool { return i.order == next.order })
		if c, ok := g.realise(next); ok {
			next.Case = c
			made = append(made, next)
			byField[c.Pointer]++
			byAspect[aspect{c.Kind, c.Keyword}]++
		}
	}

	kinds := []Kind{Valid, Boundary, Invalid}
	slices.SortFunc(made, func(a, b idea) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), a.order-b.order)
	})
	cases := make([]Case, len(made))
	for i := range made {
		cases[i] = made[i].Case
	}

	return cases
}

// realise takes the first of an idea's values that is what it claims.
func (g *generator) realise(i idea) (Case, bool) {
	for value := range i.values {
		input := put(i.around, i.Pointer, value)
		if i.Kind != Invalid {
			input = g.inOrder(input, i.Pointer)
		}
		if c, ok := g.confirm(i, input); ok || g.spent() {
			return c, ok
		}
	}

	return Case{}, false
}
