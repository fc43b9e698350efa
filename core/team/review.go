package team

// Whenever no step is at work, the run is reviewed: the new results go into the settled values, and each step whose
// input has changed runs again. The others are kept. The run is over once a review finds nothing to send.

import (
	"fmt"
	"maps"
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
)

// maxReruns stops members that keep changing one another's values. A retry starts the count again.
const maxReruns = 3

// review works on a copy of a run, outside its lock, because it reads results and may validate values.
type review struct {
	jobs     []job
	children []childRuns
	view     View
	settled  settledValues
	record   *record

	// edited has the indexes of the jobs that the review has changed.
	edited stepQueue
	// hasReleased is set once a step is to be sent.
	hasReleased bool
}

// reviewIfIdle reviews the run if that is due, and reports whether it did.
func (r *Run) reviewIfIdle() bool {
	rv, version := r.beginReview()
	if rv == nil {
		return false
	}

	rv.settleResults()
	if !rv.record.Canceled {
		rv.decideSteps()
	}

	if !rv.hasReleased {
		rv.record.FitsNobody = rv.fitsNobody()
		rv.record.Unclaimed = stillUnclaimed(rv.record.Unclaimed, rv.view.Steps)
	}

	r.endReview(rv, version)
	return true
}

func (r *Run) beginReview() (rv *review, version int) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if counts := r.tracker.tally; counts.active > 0 || counts.questions > 0 {
		r.record.NeedsReview = true
		return nil, 0
	}
	if !r.record.NeedsReview || !r.stale.isEmpty() {
		return nil, 0
	}

	rec := r.record
	rec.Jobs = slices.Clone(rec.Jobs)

	view := r.tracker.view
	view.Steps = slices.Clone(view.Steps)
	view.Elapsed = r.elapsed()

	rv = &review{jobs: rec.Jobs, children: slices.Clone(r.children), view: view, settled: rec.Settled, record: &rec}
	return rv, r.version
}

func (r *Run) endReview(rv *review, version int) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.version != version { // The user has acted meanwhile, and the next advance reviews that.
		r.needsAdvance = true
		return
	}

	for _, i := range rv.edited.indexes {
		r.record.Jobs[i] = rv.jobs[i]
		r.children[i] = rv.children[i]
		r.markChanged(i)
	}

	r.isSettledUnsaved = r.isSettledUnsaved || !maps.Equal(r.record.Settled, rv.settled)
	r.record.Settled = rv.settled
	r.record.NeedsReview = rv.hasReleased
	r.record.FitsNobody = rv.record.FitsNobody
	r.record.Unclaimed = rv.record.Unclaimed
}

// settleResults takes in the results that have come since the last review. Where two differ, the first step's counts.
func (rv *review) settleResults() {
	wanted := wantedNames(rv.jobs)
	changes := settledValues{}

	for i := range rv.jobs {
		j, step := &rv.jobs[i], &rv.view.Steps[i]
		if j.Reviewed || step.State != stateCompleted || step.IsKept() {
			continue
		}

		j.Reviewed = true
		rv.edited.add(i)

		earlier := j.earlierProgress(rv.children[i])
		if earlier != nil {
			j.Unchanged = isSameResult(earlier.maskedOutput(), step.maskedOutput())
			if j.Earlier.Turn == rv.record.Turn { // It is still news if the first answer of this turn was.
				j.Unchanged = j.Unchanged && j.Earlier.Unchanged
			}
			step.Unchanged = j.Unchanged
		}

		// A final step only sums up the others, unless the user has spoken to it.
		if len(wanted)+len(rv.settled) == 0 || (j.IsFinal && j.Role != Asked) {
			continue
		}

		for name, value := range rv.newValues(j, step, earlier) {
			isWanted := wanted[name] || rv.settled[name] != nil
			if isWanted && changes[name] == nil && !secret.IsMasked(value.String()) {
				changes[name] = value
			}
		}
	}

	if len(changes) > 0 {
		settled := settledValues{}
		maps.Copy(settled, rv.settled)
		maps.Copy(settled, changes)
		rv.settled = settled
	}
}

// newValues returns what a step's result changes. A value that it only repeats, from its last result or from the
// settled ones, must not undo another member's change.
func (rv *review) newValues(j *job, step, earlier *Progress) settledValues {
	values := j.reported(step.maskedOutput())

	var before settledValues
	if earlier != nil {
		before = j.reported(earlier.maskedOutput())
	}

	maps.DeleteFunc(values, func(name string, value *jsondoc.Value) bool {
		current := rv.settled[name]
		return current != nil && (jsondoc.Equal(value, current) || jsondoc.Equal(value, before[name]))
	})

	return values
}

// decideSteps goes through the steps in order. The final ones wait until no other has more to do.
func (rv *review) decideSteps() {
	for i := range rv.jobs {
		j := &rv.jobs[i]
		isWaiting := func(index int) bool { return !rv.view.Steps[index].IsOver() }

		switch {
		case j.Role == Left:
		case slices.ContainsFunc(rv.record.dependencies[i], isWaiting), j.IsFinal && rv.hasReleased:
			if rv.view.Steps[i].State == timeline.Blocked {
				rv.refresh(i)
			}
		default:
			rv.decide(i)
		}
	}
}

// decide settles what becomes of a step, all of whose dependencies have ended.
func (rv *review) decide(index int) {
	j, step := &rv.jobs[index], &rv.view.Steps[index]

	isRetriedByHand := step.CanRetry() && !j.IsCarried
	if isRetriedByHand {
		return
	}
	if !j.Held && !j.Begun && j.Outcome == "" { // It follows its dependencies without a review.
		rv.refresh(index)
		rv.hasReleased = rv.hasReleased || step.isReady()
		return
	}

	if slices.ContainsFunc(step.DependsOn, func(i int) bool { return step.isBlockedBy(&rv.view.Steps[i]) }) {
		if !j.Held {
			rv.hold(index)
		}
		rv.refresh(index)
		return
	}

	if end := j.checkPreconditions(&rv.view); end != nil {
		if j.Outcome != end.state {
			rv.hold(index)
			if j.Earlier != nil {
				end.note += fmt.Sprintf(". It did run in turn %d", j.Earlier.Turn)
			}
			rv.end(index, end.state, end.note)
		}
		return
	}

	if j.Outcome == timeline.Skipped || j.Outcome == timeline.Blocked {
		rv.hold(index)
	}
	rv.runOrKeep(index)
}

// runOrKeep releases a step if it has no result for its present input.
func (rv *review) runOrKeep(index int) {
	j, step := &rv.jobs[index], &rv.view.Steps[index]
	changed := rv.changedFields(index)

	isDue := j.Held && (j.isAddressed() || (j.Earlier == nil && j.Missed == nil))
	switch {
	case !isDue && changed == nil && !j.Held:
	case !isDue && changed == nil && j.Missed != nil:
		j.IsCarried = true
		rv.end(index, j.Missed.State, j.Missed.Note)
	case !isDue && changed == nil:
		j.IsCarried = true
		rv.end(index, stateCompleted, "")
	case j.Reruns >= maxReruns:
		rv.hold(index)
		rv.end(index, stateFailed, "Its input kept changing, so it was not sent again")
	default:
		if !j.Held {
			j.retire(step, &rv.children[index], rv.record.Turn)
			j.Reruns++
		}

		j.Held = false
		j.ChangedFields = changed
		rv.hasReleased = true
		rv.edited.add(index)
		rv.refresh(index)
	}
}

// changedFields compares a step's input with that of its result or, if it went wrong before, of that attempt.
func (rv *review) changedFields(index int) []string {
	j := &rv.jobs[index]

	result := &rv.view.Steps[index]
	basis := j.Basis
	switch {
	case j.Begun && !result.Declined:
	case j.Missed != nil:
		basis, result = j.Missed.Basis, &Progress{}
	case j.Earlier != nil:
		basis, result = j.Earlier.Basis, j.earlierProgress(rv.children[index])
	default:
		return nil
	}

	if basis == nil && j.Begun { // An earlier version stored it.
		return nil
	}

	changed := j.changedFields(j.digestInput(rv.settled, &rv.view), basis, rv.settled, result.maskedOutput)
	if j.Role == Planned && !j.IsFinal { // All have read the same request, and none has changed anything.
		changed = slices.DeleteFunc(changed, func(field string) bool { return j.Shares[field] != "" })
	}
	if len(changed) == 0 {
		return nil
	}

	return changed
}

// hold takes back how a step has ended, so that it can be decided anew. Its result is put by.
func (rv *review) hold(index int) {
	j := &rv.jobs[index]
	if !j.Held {
		j.retire(&rv.view.Steps[index], &rv.children[index], rv.record.Turn)
		j.Held = true
		rv.edited.add(index)
	}
}

func (rv *review) end(index int, outcome timeline.State, note string) {
	j := &rv.jobs[index]
	j.Held = false
	j.Outcome = outcome
	j.Note = note
	j.End = rv.view.Elapsed

	rv.edited.add(index)
	rv.refresh(index)
}

// refresh lets the steps after one see what has become of it.
func (rv *review) refresh(index int) {
	rv.view.Steps[index] = rv.record.progress(index, rv.children[index], rv.view.Steps, rv.view.Elapsed)
}

// fitsNobody reports whether all who were asked have rejected the request, and nothing else has come of it.
func (rv *review) fitsNobody() bool {
	hasRejection := false
	for i := range rv.jobs {
		j, step := &rv.jobs[i], &rv.view.Steps[i]
		switch {
		case step.Declined, step.Begun && step.State == stateRejected:
			hasRejection = true
		case step.Begun, j.HasJustLeft, step.CanRetry() && !j.IsCarried:
			return false
		}
	}

	return hasRejection || len(rv.jobs) == 0
}
