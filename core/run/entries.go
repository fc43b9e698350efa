package run

import (
	"fmt"

	"a2adesk/core/run/timeline"
)

// entryReader fetches a run's entries from memory, or from the journal a block at a time.
type entryReader struct {
	run *Run
	// block is the last block that was read, and blockStart is the index of its first entry.
	block      []timeline.Entry
	blockStart int
}

func (rd *entryReader) read(index int) (timeline.Entry, error) {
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
	total := r.progress().Entries
	if total == 0 { // The run is being loaded.
		return EachEntry(r.manager.journal, r.ID, visit)
	}

	reader := entryReader{run: r}
	for index := range total {
		entry, err := reader.read(index)
		if err != nil {
			return err
		}
		if err = visit(entry); err != nil {
			return err
		}
	}

	return nil
}

// EachEntry visits a stored run's entries in order.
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
