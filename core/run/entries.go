package run

import (
	"fmt"
	"time"

	"a2adesk/core/run/timeline"
)

// entryReader fetches a run's entries from memory, or from the journal a block at a time.
type entryReader struct {
	run *Run
	// block is the last block that was read, and blockStart is the index of its first entry.
	block      []timeline.Entry
	blockStart int
}

// read returns the masked copy of an entry.
func (rd *entryReader) read(index int) (timeline.Entry, error) {
	entry, err := rd.readAsStored(index)
	if rd.run.predatesMasking() {
		entry.Raw = rd.run.maskAgain(entry)
	}

	return entry, err
}

func (rd *entryReader) readAsStored(index int) (timeline.Entry, error) {
	if offset := index - rd.blockStart; offset >= 0 && offset < len(rd.block) {
		return rd.block[offset], nil
	}

	if entry, ok := rd.run.recentEntry(index); ok {
		return entry, nil
	}

	block, err := rd.run.manager.journal.Entries(rd.run.ID, index)
	if err != nil {
		return timeline.Entry{}, err
	}

	rd.block = block
	rd.blockStart = index
	if len(block) == 0 {
		return timeline.Entry{}, fmt.Errorf("run %s has no entry %d", rd.run.ID, index)
	}

	return block[0], nil
}

// recentEntry returns an entry if it is in memory.
func (r *Run) recentEntry(index int) (timeline.Entry, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()

	offset := index - r.firstRecentIndexLocked()
	if offset < 0 || offset >= len(r.recent) {
		return timeline.Entry{}, false
	}

	return r.recent[offset], true
}

// readEntry fetches a single entry. To fetch several, use one entryReader.
func (r *Run) readEntry(index int) (timeline.Entry, error) {
	reader := entryReader{run: r}
	return reader.read(index)
}

// EachEntry visits the run's entries in order, including those that are not on disk.
func (r *Run) EachEntry(visit func(timeline.Entry) error) error {
	if r.predatesMasking() {
		return r.eachMaskedAgain(visit)
	}

	return r.eachAsStored(visit)
}

// EachEntry visits the entries of a stored run, without folding them.
func (m *Manager) EachEntry(id ID, setup Setup, visit func(timeline.Entry) error) error {
	r := m.newRun(id, setup, "", time.Time{})
	r.watchSecretFields()

	return r.EachEntry(visit)
}

func (r *Run) eachAsStored(visit func(timeline.Entry) error) error {
	total := r.storedTotals().Entries
	if total == 0 { // The run is being loaded.
		return EachEntry(r.manager.journal, r.ID, visit)
	}

	reader := entryReader{run: r}
	for index := range total {
		entry, err := reader.readAsStored(index)
		if err != nil {
			return err
		}
		if err = visit(entry); err != nil {
			return err
		}
	}

	return nil
}

// EachEntry visits a run's entries in order, exactly as they are stored.
func EachEntry(journal Journal, id ID, visit func(timeline.Entry) error) error {
	next := 0
	for {
		block, err := journal.Entries(id, next)
		if err != nil || len(block) == 0 {
			return err
		}

		for _, entry := range block {
			if err = visit(entry); err != nil {
				return err
			}
		}

		next += len(block)
	}
}
