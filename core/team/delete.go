package team

import (
	"errors"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
)

// Delete removes a conversation's last turn with its steps' runs. Their agents are not told.
// An earlier turn goes only with its conversation, since the later ones keep its results.
func (m *Manager) Delete(id string) error {
	turn, found, err := m.records.summary(id)
	if err != nil {
		return err
	}
	if !found {
		return m.deleteTurn(id)
	}

	if err := m.records.checkIsLast(turn); err != nil {
		return fault.New(fault.Usage, "Later turns build on this one").WithHint("Delete the whole conversation.")
	}
	if err := m.deleteTurn(id); err != nil {
		return err
	}

	turns := m.Turns(turn.Conversation)
	if len(turns) < 2 {
		return m.records.forgetLastTurn(turn.Conversation)
	}
	return kv.Save(m.records, lastTurnKey(turn.Conversation), turns[len(turns)-1].ID)
}

func (m *Manager) deleteTurn(id string) error {
	release, isClaimed := m.claim(id)
	if !isClaimed {
		return errElsewhere
	}
	defer release()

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
	delete(m.elsewhere, id)
	delete(m.abandoned, id)

	if i, found := m.findSummary(id); found {
		m.summaries = slices.Delete(m.summaries, i, i+1)
	}

	return r
}

// halt ends every step, and waits until nothing more is being sent or stored.
func (r *Run) halt() {
	r.reloadMu.Lock()
	r.mu.Lock()
	r.control.isHalted = true
	r.reloadMu.Unlock()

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
