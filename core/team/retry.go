package team

import (
	"slices"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/route"
)

// Retry sends a step that went wrong again, as a new task. The steps that were blocked or skipped
// because of it are then reconsidered. If the roster has the step's member, the message goes to that
// member's current address. It may compile schemas.
func (r *Run) Retry(stepID string, roster Roster) {
	index, exists := r.record.indexByID[stepID]
	if !exists {
		return
	}

	j, values := r.copyJob(index)
	failedAttempt := j.Number
	j, values = r.refreshJob(j, values, roster)
	if j.SetupError == "" && j.Agent != "" && r.plan != nil && !r.plan.mayGoTo(j.Setup.Target) {
		j.SetupError = "This run has a secret, and began before its member was at this origin. Run the team again"
	}

	r.command(func() {
		view := r.viewLocked()
		step := &view.Steps[index]
		retriedMeanwhile := r.record.Jobs[index].Number != failedAttempt
		if !step.CanRetry() || retriedMeanwhile {
			return
		}

		// The old task of an interrupted step may still be running.
		if step.State == timeline.Interrupted {
			r.children[index].cancel()
		}

		j.Number = failedAttempt
		r.record.Jobs[index] = j
		r.values[index] = values
		r.record.Canceled = false
		r.resetWithDependents(index, view)
		r.record.Jobs[index].countEarlier(step, r.elapsed())

		// A cancel may have held back the follow-up of any step.
		r.stale.addAll(len(view.Steps))
	})
}

// countEarlier takes over the times of the attempt that went wrong, and adds the wait until it was retried.
func (a *attempt) countEarlier(failed *Progress, retriedAt time.Duration) {
	a.Worked = failed.Worked()
	a.Waited = failed.Waited + max(retriedAt-failed.End, 0)
}

// resetWithDependents gives a new attempt to a step, and to the steps that depend on it and never began.
// The caller holds the lock.
func (r *Run) resetWithDependents(index int, view View) {
	resets := map[int]bool{index: true}
	isReset := func(i int) bool { return resets[i] }

	for i, step := range view.Steps {
		isDependent := !step.Begun && slices.ContainsFunc(step.DependsOn, isReset)
		if i != index && !isDependent {
			continue
		}

		resets[i] = true
		r.children[i] = childRuns{}

		j := &r.record.Jobs[i]
		j.attempt = attempt{Number: j.Number + 1}
		r.markChanged(i)
	}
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

	if j.Reason == missingCardReason {
		for _, pick := range route.PickSkills(r.plan.Request, roster.Cards()) {
			if &roster[pick.Member] == s {
				j.Skill = pick.Skill.ID
				j.Reason = pick.Reason()
				break
			}
		}
	}

	refreshed, values := newJob(r.plan, j.Step, roster)
	refreshed.unmasked = j.unmasked
	refreshed.StoredValues = secret.Mask(nil).With(r.plan.secrets...).Value(refreshed.StoredValues)

	return refreshed, values
}
