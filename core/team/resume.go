package team

import (
	"errors"
	"math"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

const lostRunNote = "Its run is not in the history: it was deleted, or A2A Desk stopped just as it was sent. " +
	"It was not sent again."

var errNoSuchRun = fault.New(fault.Usage, "There is no such run of a team")

// Resume continues the runs that were unfinished when the program last stopped.
func (m *Manager) Resume() error {
	m.mu.Lock()
	stored := slices.Clone(m.summaries)
	m.mu.Unlock()

	var errs []error
	for _, summary := range slices.Backward(stored) {
		if !IsUnfinished(summary.State) {
			continue
		}
		if _, err := m.Open(summary.ID); err != nil {
			errs = append(errs, err)
		}
	}

	return errors.Join(errs...)
}

// Open returns a run. If it is not in memory, it is read with its steps' runs. It continues if it was unfinished,
// unless another process is carrying it out. Then it only shows what that one does.
func (m *Manager) Open(id string) (*Run, error) {
	m.mu.Lock()
	r := m.loaded[id].Value()
	_, exists := m.findSummary(id)
	isAbandoned := m.abandoned[id]
	m.mu.Unlock()

	if r != nil {
		if isAbandoned {
			r.command(func() {})
		}
		return r, nil
	}
	if !exists {
		return nil, errNoSuchRun
	}

	release, isClaimed := m.claim(id)

	r, err := m.load(id, isClaimed)
	if err != nil {
		if isClaimed {
			release()
		}
		return nil, err
	}

	r.control.release = release
	return m.activate(r), nil
}

func (m *Manager) load(id string, isClaimed bool) (*Run, error) {
	rec, err := m.records.load(id)
	if err != nil {
		return nil, err
	}
	if rec.ID == "" { // Another process has deleted it.
		return nil, errNoSuchRun
	}

	rec.maskStored()
	r := m.newRun(rec)
	r.saved = rec.standing()

	if isClaimed {
		return r, r.takeUp()
	}

	return r, r.openChildren(false)
}

// takeUp gets a run ready to continue from where it was stored.
func (r *Run) takeUp() error {
	// The process that had it may have died a moment ago, so that its steps still look live.
	runs := r.manager.runs
	if err := errors.Join(runs.Reload(runs.IDs(r.isStep)...), r.openChildren(true)); err != nil {
		return err
	}

	if r.hasLostSteps() { // Another process may have stored their runs since we last looked.
		if err := errors.Join(runs.ReloadAll(), r.openChildren(true)); err != nil {
			return err
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.graceEnd = r.elapsed() + resumeGrace
	r.interruptLostSteps()

	view := r.viewLocked()
	r.openQuestions = view.Count((*Progress).NeedsInput)

	return nil
}

func (r *Run) isStep(s *run.Summary) bool { return s.Team.Run == r.ID }

// isLost reports whether a step is recorded as sent, but has no run. The caller holds the lock.
func (r *Run) isLost(index int) bool {
	j := &r.record.Jobs[index]
	return j.Begun && j.Ask == "" && j.Outcome == "" && r.children[index].main == nil
}

func (r *Run) hasLostSteps() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	for i := range r.record.Jobs {
		if r.isLost(i) {
			return true
		}
	}

	return false
}

// interruptLostSteps ends the steps that are lost. The caller holds the lock.
func (r *Run) interruptLostSteps() {
	for i := range r.record.Jobs {
		if r.isLost(i) {
			r.endStep(i, timeline.Interrupted, lostRunNote)
			r.record.Jobs[i].End = r.record.Jobs[i].Start
		}
	}
}

// openChildren opens the runs of each step's current attempt, and may resume those of an unfinished run.
func (r *Run) openChildren(mayResume bool) error {
	r.mu.Lock()
	stored := r.record.standing()
	r.mu.Unlock()

	runs := r.manager.runs
	children, _ := runs.List(math.MaxInt, r.isStep)

	for _, summary := range children {
		link := summary.Team
		index, exists := r.record.indexByID[link.Step]
		if !exists {
			continue
		}
		if j, _ := r.copyJob(index); j.Number != link.Attempt {
			continue
		}

		child, err := runs.Open(summary.ID)
		if err != nil {
			return err
		}

		if mayResume && IsUnfinished(stored.State) {
			// Resume it before the team looks at it, or it would seem to have failed.
			if summary.Pending {
				child.Resume()
			}
			// The program may have stopped before the cancel reached the agent.
			if stored.Canceled {
				child.CancelWhenTaskKnown()
			}
		}

		r.setChild(index, link, child)
	}

	r.openEarlierResults()
	return nil
}

// openEarlierResults opens the runs of the results that the steps had before. One that is gone shows in its step.
func (r *Run) openEarlierResults() {
	for index := range r.children {
		j, _ := r.copyJob(index)
		if j.Earlier == nil || j.Earlier.Run == 0 {
			continue
		}

		earlier, err := r.manager.runs.Open(j.Earlier.Run)
		if err != nil {
			earlier = nil
		}

		r.mu.Lock()
		r.children[index].earlier = earlier
		r.stale.add(index)
		r.mu.Unlock()
	}
}

func (r *Run) setChild(index int, link run.TeamLink, child *run.Run) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if link.FollowUp {
		r.children[index].followUp = child
	} else {
		r.children[index].main = child
	}
	r.stale.add(index)
}
