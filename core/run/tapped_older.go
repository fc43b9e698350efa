package run

// This file reads the tapped runs that are not listed.

import (
	"cmp"
	"math"
	"slices"
)

const (
	// pageSize is how many consecutive ids are read together, since runs are mostly asked for one after another.
	pageSize = 256
	maxPages = 16
)

// getUnlisted is Get for a run that is not listed.
func (m *Manager) getUnlisted(id ID) (Summary, bool) {
	first := id - id%pageSize

	m.mu.Lock()
	page, isKnown := m.tapped.pages[first]
	changes := m.tapped.changes
	isAllListed := m.tapped.isLoaded && id >= m.tapped.floor
	m.mu.Unlock()

	if id == 0 || m.journal == nil || isAllListed {
		return Summary{}, false
	}
	if !isKnown {
		page = m.readPage(first, changes)
	}

	i, found := slices.BinarySearchFunc(page, id, func(s Summary, id ID) int { return cmp.Compare(s.ID, id) })
	if !found {
		return Summary{}, false
	}

	return page[i], true
}

func (m *Manager) readPage(first ID, changes int) (page []Summary) {
	err := m.journal.EachTapped(first+pageSize, "", func(summary *Summary) bool {
		if summary.ID >= first {
			page = append(page, m.asShown(*summary))
		}
		return summary.ID > first
	})
	slices.Reverse(page)

	m.mu.Lock()
	defer m.mu.Unlock()

	// Whoever opens one of its runs gets the error.
	if err == nil && changes == m.tapped.changes {
		if len(m.tapped.pages) == maxPages {
			clear(m.tapped.pages)
		}
		m.tapped.pages[first] = page
	}

	return page
}

func (m *Manager) forgetPageLocked(id ID) {
	delete(m.tapped.pages, id-id%pageSize)
	m.tapped.changes++
}

func (m *Manager) forgetPagesLocked() {
	clear(m.tapped.pages)
	m.tapped.changes++
}

// EachStoredTapped visits the tapped runs of the store whose ids are below one, from the highest, until visit returns
// false. It skips those whose stored JSON does not contain a text. It must not run on the UI thread.
func (m *Manager) EachStoredTapped(before ID, containing string, visit func(*Summary) bool) error {
	if m.journal == nil {
		return nil
	}

	return m.journal.EachTapped(before, containing, func(summary *Summary) bool {
		if summary.LiveState != "" {
			if listed, isListed := m.getListed(summary.ID); isListed {
				return visit(&listed)
			}
			*summary = m.asShown(*summary)
		}

		return visit(summary)
	})
}

// AllIDs is like IDs, but also reads the tapped runs that are not listed. It must not run on the UI thread.
func (m *Manager) AllIDs(keep func(*Summary) bool) ([]ID, error) {
	type found struct {
		id      ID
		started int64
	}

	var all []found
	isListed := map[ID]bool{}
	consider := func(s *Summary) {
		if keep == nil || keep(s) {
			all = append(all, found{id: s.ID, started: s.Started.UnixNano()})
		}
	}

	m.Each(nil, func(s *Summary) {
		isListed[s.ID] = true
		consider(s)
	})
	err := m.EachStoredTapped(math.MaxInt64, "", func(s *Summary) bool {
		if !isListed[s.ID] {
			consider(s)
		}
		return true
	})

	slices.SortFunc(all, func(a, b found) int {
		return cmp.Or(cmp.Compare(b.started, a.started), cmp.Compare(b.id, a.id))
	})

	ids := make([]ID, len(all))
	for i := range all {
		ids[i] = all[i].id
	}

	return ids, err
}

// Count returns how many runs there are, listed or not. It must not run on the UI thread.
func (m *Manager) Count() (int, error) {
	_, others := m.List(0, func(s *Summary) bool { return !s.IsTapped() })
	tapped, err := m.journal.CountTapped()

	return others + tapped, err
}
