package run

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
)

// maxCachedExchanges is the most that a run may have, for a tap to store its caches. One that is polled for ever would
// need them again for each write.
const maxCachedExchanges = 100

var errStartLost = fault.New(fault.Storage, "The earlier part of this task was deleted, or is in another run")

// TapWrite stores what had been added to some runs when it was prepared. More may be added to them meanwhile, but
// the next write must not be prepared until this one is finished.
type TapWrite struct {
	writer  *TapWriter
	runs    []*Tapped
	batches []Batch
	refused []ID
}

// Prepare begins a write.
func (w *TapWriter) Prepare(runs []*Tapped) *TapWrite {
	write := &TapWrite{writer: w, runs: runs, batches: make([]Batch, len(runs))}
	for i, t := range runs {
		t.fillBatch(&write.batches[i])
	}

	return write
}

func (t *Tapped) fillBatch(batch *Batch) {
	r := t.run

	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	batch.Entries = t.unwritten()
	if t.written == 0 {
		batch.Setup = t.setup
	}
	if !r.isTapLive && r.timeline.Exchanges <= maxCachedExchanges {
		batch.Caches = r.buildCaches()
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	batch.Summary = r.storedSummary()
	if r.isTapLive {
		batch.Summary.LiveState = r.timeline.State(true)
		batch.Summary.Recorder = t.writer.claim
	}
}

// Commit waits for the disk. It may be called on any goroutine, and again after an error.
func (w *TapWrite) Commit() (err error) {
	if len(w.batches) == 0 {
		return nil
	}
	if err = w.assignIDs(); err != nil {
		return err
	}

	w.refused, err = w.writer.manager.journal.WriteTapped(w.batches)
	return err
}

// assignIDs also holds the new runs, so that whoever finds one in the store opens the copy that is in memory.
func (w *TapWrite) assignIDs() error {
	var unnumbered []int
	for i := range w.batches {
		if w.batches[i].Summary.ID == 0 {
			unnumbered = append(unnumbered, i)
		}
	}
	if len(unnumbered) == 0 {
		return nil
	}

	m := w.writer.manager
	next, err := m.journal.NextRunIDs(len(unnumbered))
	if err != nil {
		return err
	}

	for _, i := range unnumbered {
		r := w.runs[i].run

		r.mu.Lock()
		r.ID = next
		r.mu.Unlock()

		m.holdTapped(r)
		w.batches[i].Summary.ID = next
		next++
	}

	return nil
}

// Finish lists the runs once they have been committed. It returns the indexes of any that must be written again.
func (w *TapWrite) Finish() (restarted []int) {
	if len(w.batches) == 0 {
		return nil
	}

	for i, t := range w.runs {
		summary := &w.batches[i].Summary
		if slices.Contains(w.refused, summary.ID) {
			t.restart()
			restarted = append(restarted, i)
			summary.ID = 0
			continue
		}

		t.written = summary.Entries
		t.run.onStored(t.written, nil)
	}

	w.writer.manager.listWritten(w.batches)
	return restarted
}

// restart moves the unwritten entries into a new run. The store has refused them, because the run was deleted
// meanwhile, or another tap has added to it.
func (t *Tapped) restart() {
	old := t.run
	entries := slices.Clone(t.unwritten())
	t.writer.manager.dropTapped(old.ID)

	setup := old.Setup
	setup.TaskID = old.timeline.TaskID
	*t = *t.writer.Start(&setup, old.title, old.Started)

	if len(entries) < old.timeline.Entries {
		gap := timeline.Entry{Kind: timeline.Gap, Raw: timeline.EncodeRaw(errStartLost)}
		gap.Tap.Role = timeline.Aside
		entries = slices.Insert(entries, 0, gap)
	}

	t.Add(entries, old.isMasked)
}
