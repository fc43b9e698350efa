package team

import (
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/route"
)

const errNewOrigin = "This conversation has a secret, and began before its member was at this origin. Start a new one"

// Retry sends a step that went wrong again, as a new task. The steps that depend on it are then reconsidered, and
// those whose input it changes run again. Only the last turn of a conversation can be retried; for another, SaveFault
// says so.
//
// If the roster has the step's member, the message goes to that member's current address. If the member has been
// swapped for another agent, that one starts afresh from the settled values, even if the step had completed.
// It may compile schemas, and waits for the store.
func (r *Run) Retry(stepID string, roster Roster) {
	index, exists := r.record.indexByID[stepID]
	if !exists {
		return
	}

	release, err := r.manager.claimLastTurn(r.tracker.view.Summary)
	if err != nil {
		r.change(func() { r.saveFault = fault.From(err) })
		return
	}
	defer release()

	j, values := r.copyJob(index)
	failedAttempt := j.Number

	s := roster.Find(j.Agent)
	isSwapped := j.Agent != "" && s != nil && s.Environment == r.record.Environment && !j.isOf(s) && s.Card != nil
	if isSwapped {
		j, values = j.handOver(s, roster)
	} else {
		j, values = r.refreshJob(j, values, roster)
	}

	if j.SetupError == "" && j.Agent != "" && r.plan != nil && !r.plan.mayGoTo(j.Setup.Target) {
		j.SetupError = errNewOrigin
	}

	r.command(func() {
		view := r.viewLocked()
		step := &view.Steps[index]
		isDue := step.CanRetry() || (isSwapped && step.State == stateCompleted)
		retriedMeanwhile := r.record.Jobs[index].Number != failedAttempt
		if !isDue || retriedMeanwhile {
			return
		}

		// The old task of an interrupted step may still be running.
		if step.State == timeline.Interrupted {
			r.children[index].cancel()
		}

		// One that was stopped before its review may have nothing to do. Any other is now due.
		wasUndecided := j.Role == StoodBy && !j.Begun && !j.IsCarried && step.State == stateCanceled
		if step.Note == lostResultNote {
			j.Earlier = nil
		}

		j.Number = failedAttempt
		r.record.Jobs[index] = j
		r.values[index] = values
		r.resetWithDependents(index, view)

		retried := &r.record.Jobs[index]
		retried.Held = wasUndecided
		retried.ChangedFields = j.ChangedFields
		retried.countEarlier(step, r.elapsed())

		r.record.Canceled = false
		r.record.FitsNobody = false
		r.record.NeedsReview = true

		// A cancel may have held back the follow-up of any step.
		r.stale.addAll(len(view.Steps))
	})
}

// countEarlier takes over the times of the attempt that went wrong, and adds the wait until it was retried.
func (a *attempt) countEarlier(failed *Progress, retriedAt time.Duration) {
	a.Worked = failed.Worked()
	a.Waited = failed.Waited + max(retriedAt-failed.End, 0)
}

// resetWithDependents gives a new attempt to a step, and to the steps that never began and may depend on it.
// A review deals with those that did begin. The caller holds the lock.
func (r *Run) resetWithDependents(index int, view View) {
	resets := map[int]bool{index: true}
	isReset := func(i int) bool { return resets[i] }

	for i, step := range view.Steps {
		j := &r.record.Jobs[i]
		j.Reruns = 0

		wasUndecided := j.Role == StoodBy && step.State == stateCanceled
		isDependent := wasUndecided || slices.ContainsFunc(step.DependsOn, isReset)
		if i != index && (step.Begun || j.IsCarried || j.Role == Left || !isDependent) {
			continue
		}

		resets[i] = true
		r.children[i] = childRuns{earlier: r.children[i].earlier}

		j.attempt = attempt{Number: j.Number + 1, Held: j.Role == StoodBy || j.IsFinal || j.HasHeard}
		r.markChanged(i)
	}
}

// handOver returns the job and its values for another agent, which gets nothing that was private to the one before.
func (j *job) handOver(s *Specialist, roster Roster) (job, *jsondoc.Value) {
	step := j.Step
	if s.Card.Skill(step.Skill) == nil {
		step.Skill = s.skillLike(step.Skill + " " + j.Setup.Skill)
	}

	next, _ := newJob(&Plan{}, step, roster)
	next.Role, next.Words, next.IsFinal, next.Said = j.Role, j.Words, j.IsFinal, j.Said
	next.ChangedFields = j.ChangedFields
	next.unmasked = j.unmasked
	next.StoredValues = withoutMasked(j.StoredValues)
	next.addOwn(j.Own)

	return next, next.StoredValues
}

// refreshJob resolves a job's target again. If its member had no card until now, the job also gets the
// skill and the values that it lacked. A run stays in its environment, whichever the roster is from.
func (r *Run) refreshJob(j job, values *jsondoc.Value, roster Roster) (job, *jsondoc.Value) {
	s := roster.Find(j.Agent)
	if j.Agent == "" || s == nil || s.Environment != r.record.Environment {
		return j, values
	}

	hadTarget := j.Setup.Target.URL != ""
	if hadTarget || r.plan == nil {
		j.resolveTarget(s, roster)
		return j, values
	}

	if j.Reason == missingCardReason && j.Skill == "" {
		for _, pick := range route.PickSkills(r.plan.Request, roster.Cards()) {
			if &roster[pick.Member] == s {
				j.Skill = pick.Skill.ID
				j.Reason = pick.Reason()
				break
			}
		}
	}

	refreshed, values := newJob(r.plan, j.Step, roster)
	refreshed.Role, refreshed.Words, refreshed.memory = j.Role, j.Words, j.memory
	refreshed.unmasked = j.unmasked
	refreshed.StoredValues = secret.Mask(nil).With(r.plan.secrets...).Value(refreshed.StoredValues)

	return refreshed, values
}
