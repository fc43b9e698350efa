package contract

import (
	"slices"
)

// maxSwitches is how many of a row's switches are counted in triples.
const maxSwitches = 12

// triples counts the rows that have had each three switches, by their ids. No row is made for a triple, but one
// that is made anyway gets those that are new.
type triples map[[3]int]int32

// isSwitch reports whether a choice is a value that code is likely to branch on: an enum's or a boolean.
func isSwitch(c *choice) bool { return c.value != nil && c.slot.isEnum && !c.slot.isRepeat }

// switchesAmong returns the switches with the lowest ids, which are the least deep.
func switchesAmong(choices []*choice) []*choice {
	switches := slices.DeleteFunc(slices.Clone(choices), func(c *choice) bool { return !isSwitch(c) })
	slices.SortFunc(switches, func(a, b *choice) int { return a.id - b.id })

	return firstN(switches, maxSwitches)
}

func tripleOf(a, b, c *choice) [3]int {
	ids := [3]int{a.id, b.id, c.id}
	slices.Sort(ids[:])

	return ids
}

// count adds a step to each triple among a row's choices.
func (t triples) count(used []*choice, step int32) {
	switches := switchesAmong(used)
	for i, a := range switches {
		for j, b := range switches[:i] {
			for _, c := range switches[:j] {
				t[tripleOf(a, b, c)] += step
			}
		}
	}
}

// newWith counts the triples that no row has had, and that a choice would make with some switches.
func (t triples) newWith(a *choice, switches []*choice) int {
	if !isSwitch(a) {
		return 0
	}

	count := 0
	for i, b := range switches {
		for _, c := range switches[:i] {
			if t[tripleOf(a, b, c)] == 0 {
				count++
			}
		}
	}

	return count
}
