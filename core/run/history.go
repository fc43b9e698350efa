package run

import (
	"slices"
	"sort"
)

// List returns up to limit runs that pass a filter, newest first, and how many pass in all. A nil filter
// passes every run. Like IDs and Each, it has only the tapped runs that are listed.
func (m *Manager) List(limit int, keep func(*Summary) bool) (runs []Summary, total int) {
	m.Each(keep, func(summary *Summary) {
		total++
		if total <= limit {
			runs = append(runs, *summary)
		}
	})

	return runs, total
}

// IDs returns the ids of the runs that pass a filter, newest first.
func (m *Manager) IDs(keep func(*Summary) bool) []ID {
	var ids []ID
	m.Each(keep, func(summary *Summary) {
		ids = append(ids, summary.ID)
	})

	return ids
}

// Each visits the summaries that pass a filter, newest first, with the lock held.
func (m *Manager) Each(keep func(*Summary) bool, visit func(*Summary)) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for _, i := range m.newestFirstLocked() {
		summary := &m.summaries[i]
		if keep == nil || keep(summary) {
			visit(summary)
		}
	}
}

func (m *Manager) newestFirstLocked() []int {
	if m.newestFirst == nil {
		m.newestFirst = sortNewestFirst(m.summaries)
	}

	return m.newestFirst
}

// sortNewestFirst returns the indexes of some summaries.
func sortNewestFirst(summaries []Summary) []int {
	indexes := make([]int, len(summaries))
	for i := range indexes {
		indexes[i] = len(summaries) - 1 - i // Unless runs were imported, this is the order already.
	}

	slices.SortFunc(indexes, func(a, b int) int { return summaries[b].CompareStart(&summaries[a]) })
	return indexes
}

// Get returns a run's summary. It reads the store for a tapped run that is not listed.
func (m *Manager) Get(id ID) (Summary, bool) {
	if summary, isListed := m.getListed(id); isListed {
		return summary, true
	}

	return m.getUnlisted(id)
}

func (m *Manager) getListed(id ID) (Summary, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if i, found := m.findSummaryLocked(id); found {
		return m.summaries[i], true
	}

	return Summary{}, false
}

// findSummaryLocked returns the index where a run's summary is, or belongs.
func (m *Manager) findSummaryLocked(id ID) (index int, found bool) {
	index = sort.Search(len(m.summaries), func(i int) bool { return m.summaries[i].ID >= id })
	return index, index < len(m.summaries) && m.summaries[index].ID == id
}

// updateSummary replaces or adds a run's summary, and publishes the change.
func (m *Manager) updateSummary(summary Summary) {
	hasEnded := m.putSummary(summary)

	m.client.Events.Publish(Changed{Team: summary.Team})
	if hasEnded {
		m.client.Events.Publish(Ended{Summary: summary})
	}
}

// putSummary reports whether the run has just stopped being active.
func (m *Manager) putSummary(summary Summary) (hasEnded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	i, isListed := m.findSummaryLocked(summary.ID)
	wasActive := isListed && m.summaries[i].State.Active() && !m.summaries[i].IsElsewhere

	_, exists := m.loaded[summary.ID] // A run that has been deleted must not come back.
	if isListed || (exists && m.journal != nil) {
		m.listLocked(summary)
	}

	return wasActive && !summary.State.Active()
}

// listLocked replaces or adds a run's summary.
func (m *Manager) listLocked(summary Summary) {
	m.noteElsewhereLocked(&summary)
	if summary.IsTapped() {
		m.forgetPageLocked(summary.ID)
		defer m.trimTappedLocked()
	}

	i, isListed := m.findSummaryLocked(summary.ID)
	if isListed {
		m.reindexLocked(&m.summaries[i], &summary)
		m.summaries[i] = summary
		return
	}

	m.summaries = slices.Insert(m.summaries, i, summary)
	m.newestFirst = nil
	m.reindexLocked(nil, &summary)

	if summary.IsTapped() {
		m.tapped.listed++
	}
}

// Delete stops following some runs and removes them from the history. It deletes none if another process is
// recording one of them.
func (m *Manager) Delete(ids ...ID) error {
	if len(ids) == 0 {
		return nil
	}

	release, err := m.claimUnfinished(ids)
	defer release()
	if err != nil {
		return err
	}

	for _, id := range ids {
		if r := m.loadedRun(id); r != nil {
			r.StopFollowing()
			<-r.Done()
			r.inbox.currentHook().Close()
		}
	}

	if m.BeforeDelete != nil {
		if err := m.BeforeDelete(ids); err != nil {
			return err
		}
	}

	m.reloadMu.Lock()
	defer m.reloadMu.Unlock()

	if err := m.journal.DeleteRuns(ids...); err != nil {
		return err
	}

	m.forgetRuns(ids)
	m.client.Events.Publish(Changed{})

	return nil
}

func (m *Manager) forgetRuns(ids []ID) {
	deleted := map[ID]bool{}
	for _, id := range ids {
		deleted[id] = true
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	for id := range deleted {
		delete(m.loaded, id)
		delete(m.tapped.held, id)
		m.forgetPageLocked(id)
		delete(m.unsaved, id)
		delete(m.elsewhere, id)
	}
	m.summaries = slices.DeleteFunc(m.summaries, func(s Summary) bool {
		if deleted[s.ID] && s.IsTapped() {
			m.tapped.listed--
		}
		return deleted[s.ID]
	})
	m.conversations = nil
	m.newestFirst = nil
}
