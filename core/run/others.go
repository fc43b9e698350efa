package run

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"a2adesk/core/base/secret"
)

// asShown gives a stored summary its live state, if another process is at work on the run.
func (m *Manager) asShown(stored Summary) Summary {
	for stored.LiveState != "" || stored.Importing {
		if m.journal.IsClaimed(stored.claim()) {
			stored.IsElsewhere = true
			stored.State = cmp.Or(stored.LiveState, stored.State)
			break
		}

		// Its process has either died, or finished since the summary was read.
		latest, _ := m.journal.Summaries(stored.ID)
		if len(latest) == 0 || (latest[0].Entries == stored.Entries && latest[0].Importing == stored.Importing) {
			break
		}
		stored = latest[0]
	}

	stored.LiveState = ""
	return stored
}

// Reload reads again some runs that another process has stored, added to or deleted.
func (m *Manager) Reload(ids ...ID) error {
	if len(ids) == 0 || m.journal == nil {
		return nil
	}

	return m.reload(ids, func() ([]Summary, error) { return m.journal.Summaries(ids...) })
}

// ReloadAll is Reload for when it is not known which runs have changed.
func (m *Manager) ReloadAll() error { return m.reload(m.IDs(nil), m.readAllListable) }

// CheckOthers finds the runs whose processes have died.
func (m *Manager) CheckOthers() error {
	m.mu.Lock()
	claims := maps.Clone(m.elsewhere)
	m.mu.Unlock()

	var abandoned []ID
	for id, claim := range claims {
		if !m.journal.IsClaimed(claim) {
			abandoned = append(abandoned, id)
		}
	}

	return m.Reload(abandoned...)
}

// reload takes in the summaries that read returns. The expected runs that are not among them have been deleted.
func (m *Manager) reload(expected []ID, read func() ([]Summary, error)) error {
	isNotStoredYet := func(id ID) bool {
		r := m.loadedRun(id)
		return r != nil && r.isOnlyInMemory()
	}
	expected = slices.DeleteFunc(slices.Clone(expected), isNotStoredYet)

	unfinishedImports, err := m.takeIn(expected, read)
	return errors.Join(err, m.Delete(unfinishedImports...))
}

func (m *Manager) takeIn(expected []ID, read func() ([]Summary, error)) (unfinishedImports []ID, err error) {
	m.reloadMu.Lock()
	defer m.reloadMu.Unlock()

	summaries, err := read()
	if err != nil {
		return nil, err
	}

	isStored := make(map[ID]bool, len(summaries))
	for i := range summaries {
		summary := m.asShown(summaries[i])
		isStored[summary.ID] = true
		err = errors.Join(err, m.adopt(summary))

		if summary.Importing && !summary.IsElsewhere && summary.Importer != m.importClaim {
			unfinishedImports = append(unfinishedImports, summary.ID)
		}
	}

	deleted := slices.DeleteFunc(expected, func(id ID) bool { return isStored[id] })
	if len(deleted) > 0 {
		m.forgetRuns(deleted)
		m.client.Events.Publish(Changed{IsElsewhere: true})
	}

	return unfinishedImports, err
}

// adopt lists a run as it is stored, or has it catch up if it is in memory.
func (m *Manager) adopt(summary Summary) error {
	m.mu.Lock()
	r := m.loadedRunLocked(summary.ID)
	i, isListed := m.findSummaryLocked(summary.ID)

	isNews := r == nil && (!isListed || summary.supersedes(&m.summaries[i]))
	if isNews {
		summary.Title = secret.Mask(nil).Text(summary.Title)
		m.listLocked(summary)
	}
	m.mu.Unlock()

	if r != nil {
		return r.catchUp(summary)
	}
	if isNews {
		m.client.Events.Publish(Changed{Team: summary.Team, IsElsewhere: true})
	}

	return nil
}

func (s *Summary) supersedes(listed *Summary) bool {
	return s.Entries != listed.Entries || s.IsElsewhere != listed.IsElsewhere || s.Importing != listed.Importing ||
		s.isOutdated() != listed.isOutdated()
}

// noteElsewhereLocked keeps track of the runs whose claims CheckOthers must look at.
func (m *Manager) noteElsewhereLocked(summary *Summary) {
	if summary.IsElsewhere {
		m.elsewhere[summary.ID] = summary.claim()
	} else {
		delete(m.elsewhere, summary.ID)
	}
}
