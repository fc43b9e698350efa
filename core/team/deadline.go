package team

import (
	"cmp"
	"math"
	"time"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
)

// resumeGrace is how long time limits are suspended after a restart, so that a step can show that it finished in time.
const resumeGrace = 2 * time.Second

const defaultFollowUp = "This task is late. How does it stand?"

const never = time.Duration(math.MaxInt64)

// limitChecker tests a step's time limits, and remembers the earliest one that is still ahead.
// Its times count from the start of the team's run.
type limitChecker struct {
	now      time.Duration
	graceEnd time.Duration
	next     time.Duration
}

// hasPassed reports whether a limit that counts from start has passed. A zero limit never does.
func (c *limitChecker) hasPassed(start time.Duration, limit yamldoc.Span) bool {
	if limit <= 0 {
		return false
	}

	due := max(start+time.Duration(limit), c.graceEnd)
	if due > c.now {
		c.next = min(c.next, due)
		return false
	}

	return true
}

// checkTimeLimits fails a step that is past its deadline, returns a follow-up if it has become late, and sets
// the timer for its next limit.
func (r *Run) checkTimeLimits(index int) (followUp pendingMessage, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if timer := r.timers[index]; timer != nil {
		timer.Stop()
		r.timers[index] = nil
	}

	j := &r.record.Jobs[index]
	if !j.Begun {
		return pendingMessage{}, false
	}

	step := r.progressLocked(index)
	if step.IsOver() {
		return pendingMessage{}, false
	}

	limits := limitChecker{now: r.elapsed(), graceEnd: r.graceEnd, next: never}
	if limits.hasPassed(j.Start, j.Deadline) {
		r.endStep(index, stateFailed, "It passed its deadline of "+j.Deadline.String())
		r.children[index].cancel()
		r.needsAdvance = true
		return pendingMessage{}, false
	}

	canFollowUp := !j.FollowedUp && step.Run != nil && step.State.Active() && !r.record.Canceled
	if canFollowUp && limits.hasPassed(j.Start, j.Late) {
		followUp, ok = r.beginFollowUp(index, step.Run.UnmaskedTotals())
	}

	if limits.next != never {
		stepID := j.ID
		r.timers[index] = r.manager.clock.AfterFunc(limits.next-limits.now, func() { r.revisit(stepID) })
	}

	return followUp, ok
}

// beginFollowUp marks a late step as followed up, and returns the message to send. It does nothing
// until the step's task has an id. The caller holds the lock.
func (r *Run) beginFollowUp(index int, task timeline.Totals) (message pendingMessage, ok bool) {
	if task.TaskID == "" {
		return pendingMessage{}, false
	}

	j := &r.record.Jobs[index]
	j.FollowedUp = true
	r.markChanged(index)

	prepared, err := j.prepareFollowUp(task, r.metadata)
	if err != nil {
		return pendingMessage{}, false
	}

	return r.newPendingMessage(index, prepared, true), true
}

// prepareFollowUp makes the message that asks for the status of a late task.
func (j *job) prepareFollowUp(task timeline.Totals, metadata string) (request.Prepared, error) {
	c := content{metadata: metadata, secrets: j.unmasked.secrets}
	req := j.newRequest(cmp.Or(j.unmasked.followUp, defaultFollowUp), c)
	req.AllowMasks = false // After a restart, its text or the task's id may be a masked copy.
	req.ContextID = task.ContextID
	if !j.Setup.Target.UsesLegacyProtobuf() { // There, the context alone ties the two together.
		req.References = []string{task.TaskID}
	}
	if req.Delivery == run.Push {
		req.Delivery = run.Poll
	}

	// The reply is not the skill's result, so the output schemas do not apply to it.
	setup := j.Setup
	setup.Outputs = nil

	return request.Prepare(request.RecipientOf(setup, nil), req)
}
