package run

import (
	"sync"
	"time"

	"a2adesk/core/run/timeline"
)

// replay is the source of a replayed run's entries.
type replay struct {
	mu         sync.Mutex
	source     entryReader
	entryCount int
}

// Replay returns a read-only copy of the run as it was before its first entry. PlayTo advances the copy.
// Nothing may be sent on it.
func (r *Run) Replay() *Run {
	setup := r.Setup
	setup.Target = r.recordedTarget()

	replayed := r.manager.newRun(r.ID, setup, r.title, r.Started)
	replayed.replay = &replay{source: entryReader{run: r}, entryCount: r.Snapshot().Entries}
	replayed.turn = &turn{cancel: func(error) {}} // It looks live until its last entry.

	return replayed
}

// IsReplay reports whether the run is a read-only copy that Replay made.
func (r *Run) IsReplay() bool { return r.replay != nil }

// PlayTo folds in a replay's entries up to a time. It returns the time of the next entry, or -1 if there
// is none. It may read the store.
func (r *Run) PlayTo(at time.Duration) (next time.Duration, err error) {
	r.replay.mu.Lock()
	defer r.replay.mu.Unlock()

	for index := r.storedTotals().Entries; index < r.replay.entryCount; index++ {
		entry, err := r.replay.source.read(index)
		if err != nil || entry.At > at {
			return entry.At, err
		}

		event := timeline.Decode(r.decoder, entry)
		isLast := index == r.replay.entryCount-1

		r.mu.Lock()
		r.timeline.Add(entry, &event)
		r.version++
		if isLast {
			r.turn = nil
		}
		r.mu.Unlock()
	}

	return -1, nil
}
