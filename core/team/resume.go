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

// Resume continues the runs that were unfinished when the program last stopped.
func (m *Manager) Resume() error {
	var errs []error
	for _, summary := range m.List(math.MaxInt, "") {
		if !IsUnfinished(summary.State) {
			continue
		}
		if _, err := m.Open(summary.ID); err != nil {
			errs = append(errs, err)
		}
	}

	return errors.Join(errs...)
}

// Open returns a run. If it is not in memory, it is read with its steps' runs, and continues if it was unfinished.
func (m *Manager) Open(id string) (*Run, error) {
	m.mu.Lock()
	r := m.loaded[id].Value()
	_, exists := m.findSummary(id)
	m.mu.Unlock()

	if r != nil {
		return r, nil
	}
	if !exists {
		return nil, fault.New(fault.Usage, "There is no such run of a team")
	}

	rec, err := m.records.load(id)
	if err != nil {
		return nil, err
	}

	rec.mask(nil)
	r = m.newRun(rec)
	r.saved = rec.standing()
	r.graceEnd = r.elapsed() + resumeGrace
	if err := m.openChildren(r); err != nil {
		return nil, err
	}
	r.interruptLostSteps()

	view := r.View()
	r.openQuestions = view.Count((*Progress).NeedsInput)

	return m.activate(r), nil
}

// interruptLostSteps ends the steps that are recorded as sent, but have no run. The run must not be shared yet.
func (r *Run) interruptLostSteps() {
	for i := range r.record.Jobs {
		j := &r.record.Jobs[i]

		needsRun := j.Begun && j.Ask == "" && j.Outcome == ""
		if needsRun && r.children[i].main == nil {
			r.endStep(i, timeline.Interrupted, lostRunNote)
			j.End = j.Start
		}
	}
}

// openChildren opens the runs of each step's current attempt.
func (m *Manager) openChildren(r *Run) error {
	children, _ := m.runs.List(math.MaxInt, func(s *run.Summary) bool { return s.Team.Run == r.ID })
	for _, summary := range children {
		link := summary.Team
		index, exists := r.record.indexByID[link.Step]
		if !exists || r.record.Jobs[index].Number != link.Attempt {
			continue
		}

		child, err := m.runs.Open(summary.ID)
		if err != nil {
			return err
		}

		if IsUnfinished(r.record.State) {
			// Resume it before the team looks at it, or it would seem to have failed.
			if summary.Pending {
				child.Resume()
			}
			// The program may have stopped before the cancel reached the agent.
			if r.record.Canceled {
				child.CancelWhenTaskKnown()
			}
		}

		if link.FollowUp {
			r.children[index].followUp = child
		} else {
			r.children[index].main = child
		}
	}

	return nil
}

// Delete removes a team's run with its steps' runs. Their agents are not told.
func (m *Manager) Delete(id string) error {
	if r := m.untrack(id); r != nil {
		r.halt()
	}

	recordErr := m.records.remove(id)
	children := m.runs.IDs(func(s *run.Summary) bool { return s.Team.Run == id })
	childrenErr := m.runs.Delete(children...)

	m.events.Publish(RunChanged{})
	return errors.Join(recordErr, childrenErr)
}

// untrack removes all that the manager holds in memory about a run. It returns the run if it was loaded.
func (m *Manager) untrack(id string) *Run {
	m.mu.Lock()
	defer m.mu.Unlock()

	r := m.loaded[id].Value()
	delete(m.loaded, id)
	delete(m.unfinished, id)

	if i, found := m.findSummary(id); found {
		m.summaries = slices.Delete(m.summaries, i, i+1)
	}

	return r
}

// halt ends every step, and waits until nothing more is being sent or stored.
func (r *Run) halt() {
	r.mu.Lock()
	for i := range r.record.Jobs {
		r.endStep(i, stateCanceled, "")
	}

	if !r.advancing {
		r.mu.Unlock()
		r.scheduleAdvance() // It stores nothing, and tells those who watch the run.
		return
	}

	// The loop may have just closed the last channel, so ask for one more advance to close this one.
	r.needsAdvance = true
	changed := r.changed
	r.mu.Unlock()

	<-changed
}
