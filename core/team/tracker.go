package team

import "a2adesk/core/run/timeline"

// tracker keeps the states of a run's steps from one advance to the next, so that a change costs only as much
// as the steps that it affects.
type tracker struct {
	// view has the current state of each step. Its times and notes may be old.
	view  View
	tally tally
	// dependents holds, for each step, the indexes of the steps that need it.
	dependents [][]int
	obstacles  []obstacles
}

// obstacles counts the steps that keep one from beginning.
type obstacles struct {
	unfinished int
	blocking   int
}

// count adds or takes away an earlier step, as delta is 1 or -1.
func (o *obstacles) count(step, earlier *Progress, delta int) {
	if !earlier.IsOver() {
		o.unfinished += delta
	}
	if step.isBlockedBy(earlier) {
		o.blocking += delta
	}
}

// hasSameEffect reports whether a step would be in the same state with either count.
func (o *obstacles) hasSameEffect(other obstacles) bool {
	return (o.unfinished == 0) == (other.unfinished == 0) && (o.blocking == 0) == (other.blocking == 0)
}

// newTracker starts with every step queued.
func newTracker(rec *record) tracker {
	count := len(rec.Jobs)
	t := tracker{
		view:       View{Summary: rec.Summary, Steps: make([]Progress, count), indexByID: rec.indexByID},
		dependents: dependentIndexes(rec.dependencies),
		obstacles:  make([]obstacles, count),
	}

	for i := range rec.Jobs {
		t.view.Steps[i] = Progress{Step: rec.Jobs[i].Step, State: timeline.Queued}
		t.obstacles[i].unfinished = len(rec.dependencies[i])
	}

	return t
}

// set replaces a step's progress, and adds to stale the steps whose state that may change.
func (t *tracker) set(index int, current Progress, stale *stepQueue) (stateChanged bool) {
	previous := t.view.Steps[index]
	t.view.Steps[index] = current
	if current.State == previous.State {
		return false
	}

	t.tally.count(&previous, -1)
	t.tally.count(&current, 1)

	for _, i := range t.dependents[index] {
		dependent := &t.view.Steps[i]
		o := &t.obstacles[i]
		before := *o

		o.count(dependent, &previous, -1)
		o.count(dependent, &current, 1)
		if !o.hasSameEffect(before) {
			stale.add(i)
		}
	}

	return true
}

// stepQueue holds the indexes of steps, each at most once, in the order in which they were added.
type stepQueue struct {
	indexes []int
	has     map[int]bool
}

func (q *stepQueue) add(index int) {
	if q.has[index] {
		return
	}
	if q.has == nil {
		q.has = map[int]bool{}
	}

	q.has[index] = true
	q.indexes = append(q.indexes, index)
}

// addAll adds every step of a run that has count of them.
func (q *stepQueue) addAll(count int) {
	for i := range count {
		q.add(i)
	}
}

func (q *stepQueue) isEmpty() bool { return len(q.indexes) == 0 }

// take removes and returns the first index.
func (q *stepQueue) take() int {
	index := q.indexes[0]
	q.indexes = q.indexes[1:]
	delete(q.has, index)

	return index
}
