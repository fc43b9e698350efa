package timeline

import "sort"

// rowIndex is a rising list of entry numbers, kept as runs of neighbours. A million status updates,
// or a million chunks, take one run.
type rowIndex struct {
	runs  []indexRun
	count int
}

type indexRun struct{ position, entry int }

func (x *rowIndex) add(entry int) {
	if n := len(x.runs); n == 0 || entry-x.runs[n-1].entry != x.count-x.runs[n-1].position {
		x.runs = append(x.runs, indexRun{x.count, entry})
	}
	x.count++
}

func (x *rowIndex) at(position int) int {
	run := x.runs[sort.Search(len(x.runs), func(i int) bool { return x.runs[i].position > position })-1]
	return run.entry + position - run.position
}

// position finds the last number that is at most entry.
func (x *rowIndex) position(entry int) int {
	return max(0, sort.Search(x.count, func(i int) bool { return x.at(i) > entry })-1)
}
