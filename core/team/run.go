package team

import (
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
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

	// mu is only held briefly, so the UI thread may take it.
	mu       sync.Mutex
	record   record
	children []childRuns
	// values holds each job's input values, including passwords. They are nil after a restart.
	values []*jsondoc.Value
	// graceEnd is when time limits apply again, in a run that was resumed. See resumeGrace.
	graceEnd time.Duration
	// unsaved is set if the record has changed since it was stored.
	unsaved   bool
	saveFault *fault.Fault
	// openQuestions is how many steps were waiting for the user at the last advance.
	openQuestions int
	// changed is closed and replaced after each advance.
	changed chan struct{}
	// timer fires when the next step passes its deadline or becomes late.
	timer clock.Timer
	// advancing is set while a goroutine runs advanceLoop. There is at most one.
	advancing bool
	// needsAdvance makes that goroutine advance the run once more.
	needsAdvance bool
}

// childRuns are the runs of a job's current attempt. Either may be nil.
type childRuns struct {
	main     *run.Run
	followUp *run.Run
}

// all returns the runs that are not nil.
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

// viewLocked is View for a caller that holds the lock.
func (r *Run) viewLocked() View {
	return r.record.view(r.children, r.elapsed())
}

// Watch returns the run's current state, and a channel that is closed when that may have changed.
func (r *Run) Watch() (View, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.viewLocked(), r.changed
}

// View returns the run's current state.
func (r *Run) View() View {
	view, _ := r.Watch()
	return view
}

// SaveFault says why the run could not be stored, or is nil.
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
func (r *Run) change(edit func(View)) {
	r.mu.Lock()
	edit(r.viewLocked())
	r.unsaved = true
	r.mu.Unlock()

	r.scheduleAdvance()
}

// endStep gives a step its outcome. The caller holds the lock.
func (r *Run) endStep(index int, outcome timeline.State, note string) {
	j := &r.record.Jobs[index]
	j.Outcome = outcome
	j.Note = note
	j.End = r.elapsed()

	r.unsaved = true
}

// Answer answers a step that asks the user. An agent's question is answered on the step's own run instead.
func (r *Run) Answer(stepID, text string) {
	r.change(func(view View) {
		for i := range view.Steps {
			step := &view.Steps[i]
			if step.ID == stepID && step.NeedsInput() && step.Run == nil {
				r.record.Jobs[i].Answer = text
				r.endStep(i, stateCompleted, "")
			}
		}
	})
}

// Cancel cancels the task of every step that has one, and starts no more steps.
func (r *Run) Cancel() {
	r.change(func(view View) {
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
