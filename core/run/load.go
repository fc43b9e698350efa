package run

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// minCheckpointEntries is the length from which a run loads faster from a checkpoint than from its entries.
const minCheckpointEntries = 500

// Open returns a run, loading it from the journal if it is not in memory.
func (m *Manager) Open(id ID) (*Run, error) {
	if r := m.loadedRun(id); r != nil {
		return r, nil
	}

	summary, err := m.find(id)
	if err != nil {
		return nil, err
	}

	r, err := m.load(summary)
	if err != nil {
		return nil, err
	}

	r = m.keepLoaded(r)
	if summary.IsElsewhere { // It must be listed, for the end of its process to be noticed.
		m.listIfUnlisted(summary)
	}

	// Until now, what another process added reached only the summary.
	if listed, _ := m.Get(id); listed.IsElsewhere || listed.supersedes(&summary) {
		err = r.readOthersEntries()
	}

	return r, err
}

// find also looks in the store, where another process may just have put the run.
func (m *Manager) find(id ID) (Summary, error) {
	if summary, found := m.Get(id); found {
		return summary, nil
	}

	if err := m.Reload(id); err != nil {
		return Summary{}, err
	}

	summary, found := m.Get(id)
	if !found {
		return summary, fault.New(fault.Usage, "There is no run %s", id)
	}

	return summary, nil
}

// keepLoaded returns the run that is in memory from now on. That is another copy if a second caller was faster.
func (m *Manager) keepLoaded(r *Run) *Run {
	m.mu.Lock()
	defer m.mu.Unlock()

	if other := m.loadedRunLocked(r.ID); other != nil {
		return other
	}

	m.noteLoadedLocked(r)
	return r
}

// loadedRun returns nil if the run is not in memory.
func (m *Manager) loadedRun(id ID) *Run {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.loadedRunLocked(id)
}

func (m *Manager) loadedRunLocked(id ID) *Run {
	r := m.loaded[id].Value()
	if r == nil && m.tapped.held[id] != nil { // Whoever gets it may keep it for longer than its tap does.
		r = m.tapped.held[id]
		m.noteLoadedLocked(r)
	}

	return r
}

func (m *Manager) load(summary Summary) (*Run, error) {
	setup, err := m.journal.Setup(summary.ID)
	if err != nil {
		return nil, err
	}

	r := m.newRun(summary.ID, setup, summary.Title, summary.Started)
	r.isMasked = summary.Masked
	r.isElsewhere = summary.IsElsewhere
	r.watchSecretFields()

	if err = r.loadTimeline(summary.isOutdated()); err != nil {
		return nil, err
	}

	if summary.isOutdated() {
		m.updateSummary(r.liveSummary())
	}

	err = r.eachRequest(func(entry timeline.Entry) {
		m.secrets().WatchMasked(setup.AgentKey(), entry.Raw)
	})

	r.lostTrueValues = r.isMasked
	if r.predatesMasking() {
		r.title = r.Mask().Excerpt(r.title)
	}

	return r, err
}

// loadTimeline restores the run's checkpoint. If there is none, it folds the entries, and stores the
// caches that would save that work next time.
func (r *Run) loadTimeline(summaryIsStale bool) error {
	journal := r.manager.journal

	if restored := timeline.Restore(journal.Cache(r.ID, checkpointCache)); restored != nil {
		r.timeline = *restored
		return nil
	}

	if err := r.foldAllInto(r.manager.ctx, &r.timeline); err != nil {
		return err
	}
	r.timeline.DropHashes()

	isWorthStoring := summaryIsStale || r.wantsCheckpoint() || r.lacksJoinedCache()
	if isWorthStoring && !r.isElsewhere && !journal.IsClaimed(claimOf(r.ID)) {
		journal.Append(Batch{
			Summary: r.storedSummary(),
			Caches:  r.buildCaches(),
			Done:    func(error) {}, // If this fails, the next load tries again.
		})
	}

	return nil
}

// foldAllInto folds all of the run's entries into an empty timeline.
func (r *Run) foldAllInto(ctx context.Context, t *timeline.Timeline) error {
	decoder := r.NewDecoder()

	return r.EachEntry(func(entry timeline.Entry) error {
		event := timeline.Decode(decoder, entry)
		t.Add(entry, &event)

		if t == &r.timeline && r.predatesMasking() && HidesReceived(entry) {
			r.isMasked = true
		}

		return ctx.Err()
	})
}

// recallIfNeeded restores the statuses that the timeline has forgotten, before a frame that may repeat one.
// Forgetting keeps a long stream's memory flat, at the price of folding it again if it is cut.
func (r *Run) recallIfNeeded(operation protocol.Operation) {
	if !r.timeline.NeedsHashes(operation) {
		return
	}

	whole := r.Setup.newTimeline()
	_ = r.foldAllInto(r.manager.ctx, &whole) // At worst, a repeat is shown.
	r.timeline.RestoreHashes(&whole)
}

// wantsCheckpoint is false for a run that is short or is mostly results, because either folds just as fast.
func (r *Run) wantsCheckpoint() bool {
	return r.timeline.Entries >= minCheckpointEntries && r.timeline.ResultBytes() < r.timeline.Bytes/2
}

func (r *Run) lacksJoinedCache() bool {
	return r.timeline.HasJoined() && r.manager.journal.Cache(r.ID, joinedCache) == nil
}

// buildCaches reads the timeline without the lock, so only the goroutine that changes the timeline may call it.
func (r *Run) buildCaches() map[Cache][]string {
	if r.wantsCheckpoint() {
		if pieces, err := r.timeline.Checkpoint(); err == nil {
			return map[Cache][]string{checkpointCache: pieces} // It has the joined texts too.
		}
	}

	if r.timeline.HasJoined() {
		data, _ := kv.Marshal(r.timeline.JoinedTexts()) // Strings and numbers always encode.
		return map[Cache][]string{joinedCache: {string(data)}}
	}

	return nil
}
