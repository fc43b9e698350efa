package team

import (
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Run is one request being carried out by a team. It is safe for concurrent use.
type Run struct {
	ID string

	manager *Manager
	// metadata is sent with every message.
	metadata string
	// plan has the request and the team's input. It is nil after a restart.
	plan *Plan
	// tracker is changed only by advance, with the lock held.
	tracker tracker

	// reloadMu is held while the record is read again.
	reloadMu sync.Mutex

	// mu is only held briefly, so the UI thread may take it.
	mu       sync.Mutex
	record   record
	children []childRuns
	// values holds each job's input values, including passwords. They are nil after a restart.
	values []*jsondoc.Value
	// graceEnd is when time limits apply again, in a run that was resumed. See resumeGrace.
	graceEnd time.Duration
	// stale holds the steps that may have changed since the tracker last saw them.
	stale stepQueue
	// unsaved holds the jobs that have changed since they were stored.
	unsaved stepQueue
	// isSettledUnsaved is set if the settled values have changed since they were stored.
	isSettledUnsaved bool
	// version changes whenever a job does.
	version int
	// saved is the standing that is stored. It is empty until the record is.
	saved     standing
	saveFault *fault.Fault
	// openQuestions is how many steps were waiting for the user at the last advance.
	openQuestions int
	// ended has a step each time that one ends.
	ended  []Progress
	status Status
	// changed is closed and replaced after each advance.
	changed chan struct{}
	// timers holds, for each step that has one, the timer for when it passes its deadline or becomes late.
	timers  []clock.Timer
	control control
	// advancing is set while a goroutine runs advanceLoop. There is at most one.
	advancing bool
	// needsAdvance makes that goroutine advance the run once more.
	needsAdvance bool
}

// childRuns are the runs of a job's current attempt. Either may be nil.
type childRuns struct {
	main     *run.Run
	followUp *run.Run
	// earlier has the job's earlier result.
	earlier *run.Run
}

// all returns the runs of the attempt that are not nil.
func (c childRuns) all() []*run.Run {
	runs := make([]*run.Run, 0, 2)
	if c.main != nil {
		runs = append(runs, c.main)
	}
	if c.followUp != nil {
		runs = append(runs, c.followUp)
	}
	return runs
}

func (c childRuns) cancel() {
	for _, child := range c.all() {
		child.CancelWhenTaskKnown()
	}
}

// elapsed returns the time since the run started.
func (r *Run) elapsed() time.Duration {
	return r.manager.clock.Since(r.record.Started)
}

// progressLocked returns one step's current state. The caller holds the lock.
func (r *Run) progressLocked(index int) Progress {
	return r.record.progress(index, r.children[index], r.tracker.view.Steps, r.elapsed())
}

// SaveFault says why the run, or a change to it, could not be stored. It is nil if all was.
func (r *Run) SaveFault() *fault.Fault {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.saveFault
}

// copyJob returns a copy of a job, with its input values including passwords.
func (r *Run) copyJob(index int) (job, *jsondoc.Value) {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.record.Jobs[index], r.values[index]
}

// change calls edit with the lock held, so that it can change the record, and then advances the run.
func (r *Run) change(edit func()) {
	r.mu.Lock()
	edit()
	r.mu.Unlock()

	r.scheduleAdvance()
}

// markChanged has the next advance store a job, and look at its step again. The caller holds the lock.
func (r *Run) markChanged(index int) {
	r.version++
	r.unsaved.add(index)
	r.stale.add(index)
}

// revisit advances the run for the sake of one step, whose run has changed or whose time has come.
func (r *Run) revisit(stepID string) {
	r.change(func() {
		if index, exists := r.record.indexByID[stepID]; exists {
			r.stale.add(index)
		}
		r.control.isWanted = true
	})
}

// endStep gives a step its outcome. The caller holds the lock.
func (r *Run) endStep(index int, outcome timeline.State, note string) {
	j := &r.record.Jobs[index]
	j.Held = false
	j.Outcome = outcome
	j.Note = note
	j.End = r.elapsed()

	r.markChanged(index)
}

// Answer answers a step that asks the user. An agent's question is answered on the step's own run instead.
func (r *Run) Answer(stepID, text string) {
	r.commandSoon(func() { r.answerLocked(stepID, text) })
}

func (r *Run) answerLocked(stepID, text string) {
	index, exists := r.record.indexByID[stepID]
	if !exists {
		return
	}

	step := r.progressLocked(index)
	if step.NeedsInput() && step.Run == nil {
		j := &r.record.Jobs[index]
		j.Answer = secret.Mask(nil).With(j.unmasked.secrets...).Text(text)
		j.unmaskedAnswer = text
		j.answerIsTrue = true

		r.endStep(index, stateCompleted, "")
	}
}

// Cancel cancels the task of every step that has one, and starts no more steps.
func (r *Run) Cancel() {
	r.commandSoon(func() {
		view := r.viewLocked()
		for i := range view.Steps {
			r.cancelStep(i, &view.Steps[i])
		}
	})
}

// cancelStep cancels what is left of a step. The caller holds the lock.
func (r *Run) cancelStep(index int, step *Progress) {
	// The task of an interrupted step may still be running, and so may the follow-up of any step.
	if step.IsOver() && step.State != timeline.Interrupted {
		if step.FollowUpRun != nil {
			step.FollowUpRun.CancelWhenTaskKnown()
		}
		return
	}

	r.record.Canceled = true
	r.children[index].cancel()
	if step.Run == nil {
		r.endStep(index, stateCanceled, "")
	}
}
