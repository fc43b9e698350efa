package run

// A store may hold millions of tapped runs, so only the newest of them are listed in memory, and none at the start.
// The others are read from the store when they are asked for.

import (
	"cmp"
	"math"
	"slices"
	"weak"
)

// DefaultMaxListedTapped leaves room for a trace of 10,000 calls among as many others.
const DefaultMaxListedTapped = 20_000

const maxListedUnwatched = 256

// tappedRuns is what a manager knows of the tapped runs. The manager's lock guards it.
type tappedRuns struct {
	// held keeps in memory those that a tap of this process may add to.
	held map[ID]*Run
	// listed counts those among the manager's summaries, and trimAt is the count at which the oldest are taken out.
	listed int
	trimAt int
	// isUnwatched is set if nothing shows them.
	isUnwatched bool
	// isLoaded is set once the newest in the store have been listed. From then on, all from the id floor up are.
	isLoaded bool
	floor    ID
	// pages has summaries that were read for Get, by the lowest id that each page can have.
	pages map[ID][]Summary
	// changes grows whenever a page may have gone out of date.
	changes int
}

// ListFewTapped saves memory in a process that records tapped runs, and shows none.
func (m *Manager) ListFewTapped() {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.tapped.isUnwatched = true
}

// LoadTapped lists the newest tapped runs of the store, unless that has been done. It returns the id from which on
// every tapped run is listed, which is zero if all are. It must not run on the UI thread.
func (m *Manager) LoadTapped() (floor ID, err error) {
	m.mu.Lock()
	floor = m.tapped.floor
	isLoaded := m.tapped.isLoaded
	m.mu.Unlock()

	if isLoaded || m.journal == nil {
		return floor, nil
	}

	m.reloadMu.Lock()
	defer m.reloadMu.Unlock()

	newest, floor, err := m.readNewestTapped()
	if err != nil {
		return 0, err
	}
	for i := range newest {
		newest[i] = m.asShown(newest[i])
	}

	m.mu.Lock()
	m.mergeLocked(newest)
	m.tapped.isLoaded = true
	m.tapped.floor = max(m.tapped.floor, floor)
	floor = m.tapped.floor
	m.mu.Unlock()

	if len(newest) > 0 {
		m.client.Events.Publish(Changed{IsElsewhere: true})
	}

	return floor, nil
}

// readNewestTapped returns as many as may be listed, in the order of their ids. Floor is as for LoadTapped.
func (m *Manager) readNewestTapped() (newest []Summary, floor ID, err error) {
	err = m.journal.EachTapped(math.MaxInt64, "", func(summary *Summary) bool {
		if len(newest) == m.MaxListedTapped {
			floor = summary.ID + 1
			return false
		}

		newest = append(newest, *summary)
		return true
	})

	slices.Reverse(newest)
	return newest, floor, err
}

// mergeLocked lists those of some tapped runs that are not listed yet.
func (m *Manager) mergeLocked(summaries []Summary) {
	summaries = slices.DeleteFunc(summaries, func(s Summary) bool {
		_, isListed := m.findSummaryLocked(s.ID)
		return isListed
	})
	for i := range summaries {
		m.noteElsewhereLocked(&summaries[i])
	}

	m.summaries = append(m.summaries, summaries...)
	slices.SortFunc(m.summaries, func(a, b Summary) int { return cmp.Compare(a.ID, b.ID) })
	m.tapped.listed += len(summaries)
	m.newestFirst = nil
}

func (m *Manager) listIfUnlisted(summary Summary) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if _, isListed := m.findSummaryLocked(summary.ID); !isListed {
		m.listLocked(summary)
	}
}

// trimTappedLocked takes the oldest tapped runs out of the list, a good many at a time. Live ones stay.
func (m *Manager) trimTappedLocked() {
	t := &m.tapped

	limit := m.MaxListedTapped
	if t.isUnwatched {
		limit = min(limit, maxListedUnwatched)
	}

	slack := limit / 4
	if t.listed <= max(t.trimAt, limit+slack) {
		return
	}

	floor := t.floor
	for surplus, i := t.listed-limit, 0; surplus > 0; i++ {
		if m.summaries[i].IsTapped() {
			floor = m.summaries[i].ID + 1
			surplus--
		}
	}

	m.unlistTappedLocked(floor)
	t.trimAt = t.listed + slack
}

func (m *Manager) unlistTappedLocked(floor ID) {
	kept := m.summaries[:0]
	for i := range m.summaries {
		s := &m.summaries[i]
		if s.ID >= floor || !s.IsTapped() || s.IsElsewhere || s.State.Active() {
			kept = append(kept, *s)
		}
	}

	m.tapped.listed -= len(m.summaries) - len(kept)
	m.tapped.floor = max(m.tapped.floor, floor)

	clear(m.summaries[len(kept):])
	m.summaries = kept
	m.newestFirst = nil
}

// readAllListable returns the summaries that should be listed, and those of the tapped runs that are.
func (m *Manager) readAllListable() ([]Summary, error) {
	all, err := m.journal.Runs()
	if err != nil {
		return nil, err
	}

	m.mu.Lock()
	isLoaded := m.tapped.isLoaded
	m.mu.Unlock()

	var floor ID = math.MaxInt64
	if isLoaded {
		var newest []Summary
		newest, floor, err = m.readNewestTapped()
		if err != nil {
			return nil, err
		}

		all = append(all, newest...)
	}

	older, err := m.journal.Summaries(m.tappedBelow(floor, isLoaded)...)
	return append(all, older...), err
}

// tappedBelow returns the tapped runs below an id that are in memory, after unlisting those that it may.
func (m *Manager) tappedBelow(floor ID, mayUnlist bool) (ids []ID) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.forgetPagesLocked()
	if mayUnlist {
		m.unlistTappedLocked(floor)
	}

	for i := range m.summaries {
		if s := &m.summaries[i]; s.ID < floor && s.IsTapped() {
			ids = append(ids, s.ID)
		}
	}
	for id, pointer := range m.loaded {
		if r := pointer.Value(); r != nil && id < floor && r.Setup.Tap != "" {
			ids = append(ids, id)
		}
	}

	slices.Sort(ids)
	return slices.Compact(ids)
}

// holdTapped keeps a run in memory. It reports false if another tap of this process has it.
func (m *Manager) holdTapped(r *Run) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.tapped.held[r.ID] != nil {
		return false
	}

	m.tapped.held[r.ID] = r
	return true
}

func (m *Manager) isTapping(id ID) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.tapped.held[id] != nil
}

func (m *Manager) releaseTapped(r *Run) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.tapped.held[r.ID] == r {
		delete(m.tapped.held, r.ID)
	}
}

// dropTapped forgets a copy of a run that is not what the store has.
func (m *Manager) dropTapped(id ID) {
	m.mu.Lock()
	defer m.mu.Unlock()

	delete(m.tapped.held, id)
	delete(m.loaded, id)
}

// listWritten takes in the summaries that a tap has written. A batch with no id was not.
func (m *Manager) listWritten(batches []Batch) {
	m.mu.Lock()
	for i := range batches {
		if summary := &batches[i].Summary; summary.ID != 0 {
			summary.State = cmp.Or(summary.LiveState, summary.State)
			summary.LiveState = ""
			m.listLocked(*summary)
		}
	}
	m.mu.Unlock()

	m.client.Events.Publish(Changed{})
}

// minLoadedSweep is the fewest loaded runs among which the ones that have left memory are looked for.
const minLoadedSweep = 1024

// noteLoadedLocked remembers a run for as long as it is in memory.
func (m *Manager) noteLoadedLocked(r *Run) {
	m.loaded[r.ID] = weak.Make(r)
	if len(m.loaded) < max(m.sweepLoadedAt, minLoadedSweep) {
		return
	}

	for id, pointer := range m.loaded {
		if pointer.Value() == nil {
			delete(m.loaded, id)
		}
	}
	m.sweepLoadedAt = 2 * len(m.loaded)
}
