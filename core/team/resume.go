package team

import (
	"errors"
	"math"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Resume carries on with the runs that were unfinished when the program last stopped.
func (m *Manager) Resume() (err error) {
	for _, summary := range m.List(math.MaxInt, "") {
		if Unfinished(summary.State) {
			_, openErr := m.Open(summary.ID)
			err = errors.Join(err, openErr)
		}
	}
	return err
}

// Open returns a run, reading it and its steps' runs if it is not in memory. One that was unfinished carries on.
func (m *Manager) Open(id string) (*Run, error) {
	m.mu.Lock()
	r := m.loaded[id].Value()
	_, listed := m.position(id)
	m.mu.Unlock()

	if r != nil {
		return r, nil
	}
	if !listed {
		return nil, fault.New(fault.Usage, "There is no such run of a team")
	}

	stored, _, err := m.records.Load(id)
	if err != nil {
		return nil, err
	}

	r = m.newRun(stored)
	r.resumed = r.now() + resumeGrace
	if err := m.openChildren(r); err != nil {
		return nil, err
	}

	for i, j := range stored.Jobs {
		if j.Begun && j.Ask == "" && j.Outcome == "" && r.children[i].main == nil {
			r.end(i, timeline.Interrupted, "Its run is not in the history: it was deleted, or A2A Desk stopped just as it was sent. It was not sent again.")
			r.record.Jobs[i].End = j.Start
		}
	}

	view := r.View()
	r.asks = view.Count((*Progress).Asks)
	return m.adopt(r), nil
}

func (m *Manager) childrenOf(id string) []run.Summary {
	found, _ := m.runs.List(math.MaxInt, func(s *run.Summary) bool { return s.Team.Run == id })
	return found
}

func (m *Manager) openChildren(r *Run) error {
	for _, summary := range m.childrenOf(r.ID) {
		place := slices.IndexFunc(r.record.Jobs, func(j job) bool { return j.ID == summary.Team.Step && j.Number == summary.Team.Attempt })
		if place < 0 {
			continue
		}

		child, err := m.runs.Open(summary.ID)
		if err != nil {
			return err
		}

		if Unfinished(r.record.State) {
			if summary.Pending { // Before the team looks at it, or it would seem to have failed.
				child.Resume()
			}
			if r.record.Canceled { // The program may have stopped before the agent was told.
				child.CancelOnceNamed()
			}
		}

		if summary.Team.FollowUp {
			r.children[place].followUp = child
		} else {
			r.children[place].main = child
		}
	}

	return nil
}

// Delete removes a team's run with its steps' runs. Their agents are not told.
func (m *Manager) Delete(id string) error {
	m.mu.Lock()
	r := m.loaded[id].Value()
	delete(m.loaded, id)
	delete(m.unfinished, id)
	if i, listed := m.position(id); listed {
		m.summaries = slices.Delete(m.summaries, i, i+1)
	}
	m.mu.Unlock()

	if r != nil {
		r.halt()
	}

	err := m.records.Delete(id)
	for _, child := range m.childrenOf(id) {
		err = errors.Join(err, m.runs.Delete(child.ID))
	}

	m.events.Publish(RunChanged{})
	return err
}

// halt ends every step, and waits until nothing more is being sent or stored.
func (r *Run) halt() {
	r.mu.Lock()
	for i := range r.record.Jobs {
		r.end(i, canceled, "")
	}

	advancing := r.advancing
	moved := r.moved
	r.poked = r.poked || advancing
	r.mu.Unlock()

	if advancing {
		<-moved
	}
}
