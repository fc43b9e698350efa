package team

import "a2adesk/core/run/timeline"

// tally counts the steps in the states that decide the state of their run.
type tally struct {
	active    int
	questions int
	missing   int
	completed int
}

// count adds or takes away a step, as delta is 1 or -1.
func (t *tally) count(step *Progress, delta int) {
	switch {
	case step.State.Active():
		t.active += delta
	case step.NeedsInput():
		t.questions += delta
	case step.IsMissing():
		t.missing += delta
	case step.State == stateCompleted:
		t.completed += delta
	}
}

// state returns the state of the run.
func (t *tally) state(wasCanceled bool) timeline.State {
	switch {
	case t.active > 0:
		return stateWorking
	case t.questions > 0:
		return stateInputRequired
	case t.missing == 0:
		return stateCompleted
	case wasCanceled:
		return stateCanceled
	case t.completed > 0:
		return timeline.Partial
	default:
		return stateFailed
	}
}
