package team

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

// Reload reads again the runs whose keys another process has changed, or all of them if there are no keys.
func (m *Manager) Reload(keys []string) error {
	ids := map[string]bool{}

	if len(keys) == 0 {
		var err error
		keys, err = m.records.Keys("")
		if err != nil {
			return err
		}

		m.mu.Lock()
		for _, summary := range m.summaries {
			ids[summary.ID] = true
		}
		m.mu.Unlock()
	}

	for _, key := range keys {
		id, _, _ := strings.Cut(key, changeSeparator)
		ids[id] = true
	}

	var errs []error
	for id := range ids {
		errs = append(errs, m.reloadRun(id))
	}

	m.events.Publish(RunChanged{})
	return errors.Join(errs...)
}

// CheckOthers finds the runs that their processes have left.
func (m *Manager) CheckOthers() error {
	m.mu.Lock()
	ids := slices.Collect(maps.Keys(m.elsewhere))
	m.mu.Unlock()

	if left := slices.DeleteFunc(ids, m.isClaimedElsewhere); len(left) > 0 {
		return m.Reload(left)
	}

	return nil
}

func (m *Manager) reloadRun(id string) error {
	m.mu.Lock()
	r := m.loaded[id].Value()
	m.mu.Unlock()

	if r != nil && r.isInControl() {
		return nil
	}

	// The claim is looked at on both sides of the read, since the run may begin or finish in between.
	wasClaimed := m.isClaimedElsewhere(id)

	summary, found, err := m.records.summary(id)
	if err != nil {
		return err
	}
	if !found {
		if deleted := m.untrack(id); deleted != nil {
			deleted.halt()
		}
		return nil
	}

	isElsewhere := IsUnfinished(summary.State) && (wasClaimed || m.isClaimedElsewhere(id))
	m.listOthersRun(summary, isElsewhere)

	if r != nil {
		r.change(func() { r.control.isOutdated = true })
	}

	return nil
}

func (m *Manager) listOthersRun(summary Summary, isElsewhere bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.unfinished[summary.ID] != nil { // This process has taken it up meanwhile.
		return
	}

	summary.Request = secret.Mask(nil).Text(summary.Request)
	m.listLocked(summary)

	delete(m.elsewhere, summary.ID)
	delete(m.abandoned, summary.ID)

	if isElsewhere {
		m.elsewhere[summary.ID] = true
	} else if summary.State.Active() {
		m.abandoned[summary.ID] = true
	}
}

func (r *Run) reloadIfOutdated() {
	r.reloadMu.Lock()
	defer r.reloadMu.Unlock()

	r.mu.Lock()
	isDue := r.control.isOutdated && r.control.release == nil
	r.control.isOutdated = false
	r.mu.Unlock()

	if !isDue {
		return
	}

	err := r.reloadRecord()
	if err == nil {
		err = r.openChildren(false)
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.saveFault = fault.From(err)
}

// reloadRecord takes over what another process has stored. The true texts and values that this one has stay.
// The caller holds reloadMu.
func (r *Run) reloadRecord() error {
	stored, err := r.manager.records.load(r.ID)
	if err != nil {
		return err
	}
	stored.maskStored()

	r.mu.Lock()
	defer r.mu.Unlock()

	if r.control.isHalted || len(stored.Jobs) != len(r.record.Jobs) {
		return errNoSuchRun
	}

	r.record.State = stored.State
	r.record.Canceled = stored.Canceled
	r.record.NeedsReview = stored.NeedsReview
	r.record.Settled = stored.Settled
	r.record.FitsNobody = stored.FitsNobody
	r.record.Unclaimed = stored.Unclaimed
	r.saved = stored.standing()

	for i, j := range stored.Jobs {
		current := &r.record.Jobs[i]
		if j.standsLike(&current.attempt) {
			continue
		}

		if j.Number != current.Number {
			r.children[i] = childRuns{}
		}

		j.unmasked = current.unmasked
		*current = j
		r.version++
		r.stale.add(i)
	}

	return nil
}

// standsLike reports whether two copies of a job's attempt have come equally far.
func (a *attempt) standsLike(other *attempt) bool {
	return a.Number == other.Number && a.Begun == other.Begun && a.FollowedUp == other.FollowedUp &&
		a.Outcome == other.Outcome && a.Held == other.Held && a.Reviewed == other.Reviewed
}
