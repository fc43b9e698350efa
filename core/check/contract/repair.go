package contract

import (
	"iter"
	"slices"
)

// These bound the search for a valid row.
const (
	spareRepairRounds = 3
	maxNeighbours     = 80
)

// flaw is one reason why a row must not be sent as a valid input.
type flaw struct {
	// pointers lead to the values that are most likely to need a change.
	pointers []string
	message  string
}

// flawsOf lists where a row breaks the schema, has a range that ends before it starts, or has an avoided cause.
func (m *model) flawsOf(r row, avoided []cause) []flaw {
	input := r.input()
	breach, ok := m.breach(input)
	if !ok {
		return []flaw{{message: "unchecked"}}
	}

	var flaws []flaw
	for _, problem := range breach.Problems {
		flaws = append(flaws, flaw{pointers: []string{problem.Pointer}, message: problem.String()})
	}

	if m.ordersRanges {
		for _, reversed := range reversedRanges(input) {
			flaws = append(flaws, flaw{pointers: []string{reversed.end, reversed.start}, message: reversed.end})
		}
	}

	for _, known := range avoided {
		if known.isIn(r) {
			flaws = append(flaws, flaw{pointers: known.pointers(), message: known.describe()})
		}
	}

	return flaws
}

func (m *model) isSound(r row, avoided []cause) bool { return len(m.flawsOf(r, avoided)) == 0 }

// repair changes a few slots of a row, apart from those of the pinned choices, until it has no flaws.
func (m *model) repair(r row, pinned []*choice, avoided []cause) (row, bool) {
	flaws := m.flawsOf(r, avoided)

	for rounds := len(flaws) + spareRepairRounds; len(flaws) > 0; rounds-- {
		if rounds == 0 {
			return nil, false
		}

		change, left := m.bestChange(r, flaws, pinned, avoided)
		if change == nil {
			return nil, false
		}

		r = r.with(change)
		flaws = left
		pinned = append(slices.Clip(pinned), change)
	}

	return r, true
}

// bestChange returns the change that mends a row's first flaw and leaves the fewest, or nil.
func (m *model) bestChange(r row, flaws []flaw, pinned []*choice, avoided []cause) (best *choice, left []flaw) {
	isFirstFlaw := func(f flaw) bool { return f.message == flaws[0].message }

	tried := 0
	for change := range m.changesFor(r, flaws[0]) {
		changed := r.with(change)
		if slices.ContainsFunc(pinned, func(c *choice) bool { return !changed.has(c) }) {
			continue
		}

		found := m.flawsOf(changed, avoided)
		if !slices.ContainsFunc(found, isFirstFlaw) && (best == nil || len(found) < len(left)) {
			best = change
			left = found
		}

		tried++
		if best != nil && len(left) < len(flaws) || tried == maxNeighbours {
			break
		}
	}

	return best, left
}

// changesFor yields the choices that might mend a flaw: any in the slots that it names, and then the other slots'
// listed ones, on which conditions tend to depend.
func (m *model) changesFor(r row, f flaw) iter.Seq[*choice] {
	return func(yield func(*choice) bool) {
		for _, isNamed := range []bool{true, false} {
			for _, s := range m.slots {
				if slices.Contains(f.pointers, s.pointer) != isNamed || !r.uses(s) {
					continue
				}

				for _, c := range s.choices {
					isLikely := isNamed && !c.isFiller || c.kind == listed
					if isLikely && c != r[s.index] && !yield(c) {
						return
					}
				}
			}
		}
	}
}
