package run

import (
	"sync"
	"time"

	"a2adesk/core/run/timeline"
)

// replay is where a picture of a run has got to in the real one's entries.
type replay struct {
	mu     sync.Mutex
	source reader
	total  int
}

// Replay returns a picture of the run before its first entry, which PlayTo moves on. It is only for
// looking at: nothing may be sent on it.
func (r *Run) Replay() *Run {
	picture := r.manager.newRun(r.ID, r.Setup, r.title, r.Started)
	picture.replay = &replay{source: reader{run: r}, total: r.Snapshot().Entries}
	picture.turn = &turn{stop: func(error) {}} // It looks live until its last entry.
	return picture
}

// IsReplay reports whether the run is only a picture of one.
func (r *Run) IsReplay() bool { return r.replay != nil }

// PlayTo folds in a replay's entries up to a time, and returns the time of the next, or -1 if there
// is none. It may read the store.
func (r *Run) PlayTo(at time.Duration) (next time.Duration, err error) {
	r.replay.mu.Lock()
	defer r.replay.mu.Unlock()

	for index := r.standing().Entries; index < r.replay.total; index++ {
		entry, err := r.replay.source.entry(index)
		if err != nil || entry.At > at {
			return entry.At, err
		}

		event := timeline.Decode(r.decoder, entry)
		r.mu.Lock()
		r.timeline.Add(entry, &event)
		r.version++
		if index == r.replay.total-1 {
			r.turn = nil
		}
		r.mu.Unlock()
	}

	return -1, nil
}
