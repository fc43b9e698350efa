package run

import (
	"context"
	"maps"
	"slices"
	"weak"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Open returns a run, reading it back if it is not in memory.
func (m *Manager) Open(id ID) (*Run, error) {
	m.mu.Lock()
	r := m.loaded[id].Value()
	m.mu.Unlock()

	if r != nil {
		return r, nil
	}

	summary, found := m.Get(id)
	if !found {
		return nil, fault.New(fault.Usage, "There is no run %s", id)
	}

	r, err := m.load(summary)
	if err != nil {
		return nil, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if rival := m.loaded[id].Value(); rival != nil {
		return rival, nil
	}

	m.loaded[id] = weak.Make(r)
	return r, nil
}

// load takes a run's checkpoint or, if it has none, replays it and keeps what would spare that next time.
func (m *Manager) load(summary Summary) (*Run, error) {
	setup, err := m.journal.Setup(summary.ID)
	if err != nil {
		return nil, err
	}

	r := m.newRun(summary.ID, setup, summary.Title, summary.Started)
	if restored := timeline.Restore(m.journal.Cache(r.ID, checkpointCache)); restored != nil {
		r.timeline = *restored
	} else if err := r.refold(m.ctx, &r.timeline); err != nil {
		return nil, err
	} else if r.timeline.Forget(); summary.Stale || r.wantsCheckpoint() || r.timeline.HasJoined() && m.journal.Cache(r.ID, joinedCache) == nil {
		m.journal.Append(Batch{Summary: r.summary(false), Caches: r.caches(), Done: func(error) {}}) // It can be done again.
	}

	if summary.Stale {
		m.update(r.summary(false))
	}

	err = r.eachRequest(func(entry timeline.Entry) { m.client.Traffic.Secrets.WatchMasked(setup.AgentKey(), entry.Raw) })
	return r, err
}

// refold folds all of the run's entries into an empty timeline.
func (r *Run) refold(ctx context.Context, t *timeline.Timeline) error {
	decoder := r.Setup.Target.Decoder()
	return r.Each(func(entry timeline.Entry) error {
		event := timeline.Decode(decoder, entry)
		t.Add(entry, &event)
		return ctx.Err()
	})
}

// recall gives the timeline back what it has forgotten, before a frame that may repeat an old one.
// That keeps a stream's memory level, at the price of one replay if it is cut.
func (r *Run) recall(operation protocol.Operation) {
	if whole := r.Setup.timeline(); r.timeline.NeedsRecall(operation) {
		_ = r.refold(r.manager.ctx, &whole) // At worst, a repeat is shown.
		r.timeline.Recall(&whole)
	}
}

// wantsCheckpoint is false for a run that is short, or that is little but its results, since either replays as fast.
func (r *Run) wantsCheckpoint() bool {
	return r.timeline.Entries >= 500 && r.timeline.ResultBytes() < r.timeline.Bytes/2
}

// caches is for whoever may change the timeline, and so need not lock it.
func (r *Run) caches() map[Cache][]string {
	if r.wantsCheckpoint() {
		if pieces, err := r.timeline.Checkpoint(); err == nil {
			return map[Cache][]string{checkpointCache: pieces} // It has the joined texts too.
		}
	}

	if r.timeline.HasJoined() {
		data, _ := kv.Marshal(r.timeline.Joined()) // Strings and numbers always encode.
		return map[Cache][]string{joinedCache: {string(data)}}
	}

	return nil
}

// Each visits a stored run's entries in order.
func Each(journal Journal, id ID, visit func(timeline.Entry) error) error {
	for next := 0; ; {
		block, err := journal.Entries(id, next)
		if len(block) == 0 || err != nil {
			return err
		}

		for _, entry := range block {
			if err := visit(entry); err != nil {
				return err
			}
		}

		next += len(block)
	}
}

// Each visits the run's entries in order, with those that are not on disk.
func (r *Run) Each(visit func(timeline.Entry) error) error {
	rd := reader{run: r}
	total := r.standing().Entries
	if total == 0 { // It is being loaded.
		return Each(r.manager.journal, r.ID, visit)
	}

	for next := range total {
		entry, err := rd.entry(next)
		if err == nil {
			err = visit(entry)
		}
		if err != nil {
			return err
		}
	}

	return nil
}

// Delete stops following some runs and removes them from the history.
func (m *Manager) Delete(ids ...ID) error {
	if len(ids) == 0 {
		return nil
	}

	doomed := map[ID]bool{}
	for _, id := range ids {
		m.mu.Lock()
		r := m.loaded[id].Value()
		m.mu.Unlock()

		doomed[id] = true
		if r != nil {
			r.Abandon()
			<-r.Done()
			r.currentHook().Close()
		}
	}

	if err := m.journal.DeleteRuns(ids...); err != nil {
		return err
	}

	m.mu.Lock()
	maps.DeleteFunc(m.loaded, func(id ID, _ weak.Pointer[Run]) bool { return doomed[id] })
	maps.DeleteFunc(m.unsaved, func(id ID, _ *Run) bool { return doomed[id] })
	m.summaries = slices.DeleteFunc(m.summaries, func(s Summary) bool { return doomed[s.ID] })
	m.mu.Unlock()

	m.client.Events.Publish(Changed{})
	return nil
}
