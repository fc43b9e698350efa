package timeline

import "sort"

// rowIndex is a rising list of entry numbers, kept as runs of neighbours. A million status updates,
// or a million chunks, take one run. Its fields are exported for checkpoints.
type rowIndex struct {
	Runs  []indexRun
	Count int
}

type indexRun struct{ Position, Entry int }

func (x *rowIndex) add(entry int) {
	if n := len(x.Runs); n == 0 || entry-x.Runs[n-1].Entry != x.Count-x.Runs[n-1].Position {
		x.Runs = append(x.Runs, indexRun{x.Count, entry})
	}
	x.Count++
}

func (x *rowIndex) at(position int) int {
	run := x.Runs[sort.Search(len(x.Runs), func(i int) bool { return x.Runs[i].Position > position })-1]
	return run.Entry + position - run.Position
}

// position finds the last number that is at most entry, and reports whether it is that entry.
func (x *rowIndex) position(entry int) (position int, found bool) {
	next := sort.Search(len(x.Runs), func(i int) bool { return x.Runs[i].Entry > entry })
	end := x.Count
	if next == 0 {
		return 0, false
	}
	if next < len(x.Runs) {
		end = x.Runs[next].Position
	}

	position = x.Runs[next-1].Position + entry - x.Runs[next-1].Entry
	return min(position, end-1), position < end
}
