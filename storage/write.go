package storage

import (
	"context"
	"errors"
	"sync"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// smallBlockBytes is the size below which a run's last block takes the next entries too.
// Frames that come one at a time would otherwise hardly compress.
const smallBlockBytes = 1500

// runWrite is a batch as the owner gets it. The summary and the setup are JSON already, so that an owner of
// another version keeps the fields that it does not know.
type runWrite struct {
	ID run.ID
	// First is the index of the first of the entries.
	First       int
	Entries     []timeline.Entry
	Summary     []byte
	Setup       []byte
	Caches      map[run.Cache][]string
	KeepsCaches bool
}

func encodeBatch(batch *run.Batch) (write runWrite, err error) {
	write = runWrite{
		ID:          batch.Summary.ID,
		First:       batchStart(batch),
		Entries:     batch.Entries,
		Caches:      batch.Caches,
		KeepsCaches: batch.KeepsCaches,
	}

	write.Summary, err = kv.Marshal(batch.Summary)
	if err == nil && batch.Setup != nil {
		write.Setup, err = kv.Marshal(batch.Setup)
	}

	return write, err
}

// writeRuns stores at most one write for each run. The reply lists the runs that were refused.
type writeRuns struct{ Writes []runWrite }

func (op writeRuns) apply(_ context.Context, o *owner, from caller) (reply, error) {
	pending := &pendingWrites{writes: op.Writes, from: from}
	o.commits.join(pending, o.writeTogether)

	return reply{Refused: pending.refused}, pending.err
}

// pendingWrites is what one process waits to have written, and then the outcome.
type pendingWrites struct {
	writes []runWrite
	from   caller

	refused []run.ID
	err     error
}

// groupCommit lets all the processes that wait for the disk share a transaction.
type groupCommit struct {
	// commitMu is held by the goroutine that writes for everyone.
	commitMu sync.Mutex

	mu      sync.Mutex
	waiting []*pendingWrites
}

// join returns once the writes have been passed to commit, by this goroutine or by one that came before it.
func (g *groupCommit) join(pending *pendingWrites, commit func([]*pendingWrites)) {
	g.mu.Lock()
	g.waiting = append(g.waiting, pending)
	g.mu.Unlock()

	g.commitMu.Lock()
	defer g.commitMu.Unlock()

	g.mu.Lock()
	group := g.waiting
	g.waiting = nil
	g.mu.Unlock()

	if len(group) > 0 {
		commit(group)
	}
}

func (o *owner) writeTogether(group []*pendingWrites) {
	var changes []change

	err := o.db.update(func(tx *bbolt.Tx) error {
		for _, pending := range group {
			for i := range pending.writes {
				write := &pending.writes[i]

				switch err := o.db.writeRun(tx, write, pending.from.IsRepeat); {
				case errors.Is(err, errNotContiguous):
					pending.refused = append(pending.refused, write.ID)
				case err != nil:
					return err
				default:
					changes = append(changes, change{author: pending.from.Author, run: write.ID})
				}
			}
		}

		return tableOf(tx, runsBucket).SetSequence(o.db.lastRun.Load())
	})
	o.db.releaseIfDue()

	if err == nil {
		o.changes.add(changes...)
	}
	for _, pending := range group {
		pending.err = err
	}
}

// entryCount is the part of a summary that says how much of its run is stored.
type entryCount struct{ Entries int }

func (d *database) writeRun(tx *bbolt.Tx, write *runWrite, isRepeat bool) error {
	key := runKey(write.ID)
	first := write.First
	entries := write.Entries
	runs := tableOf(tx, runsBucket)
	blocks := tableOf(tx, entriesBucket)

	if write.Setup == nil || first > 0 {
		stored, _ := getJSON[entryCount](runs, key)
		if isRepeat && len(entries) > 0 && stored.Entries == first+len(entries) {
			return nil // The last owner wrote it, and was gone before it could say so.
		}
		if first == 0 || first != stored.Entries {
			return errNotContiguous
		}

		first, entries = prependSmallBlock(blocks, write.ID, first, entries)
	}

	if write.Setup != nil {
		if err := tableOf(tx, setupsBucket).put(key, write.Setup); err != nil {
			return err
		}
	}

	for len(entries) > 0 {
		block, count := encodeBlock(entries, &d.scratch)
		if err := blocks.put(blockKey(write.ID, first), block); err != nil {
			return err
		}

		d.noteTransfer(len(block))
		entries = entries[count:]
		first += count
	}

	cachesErr := replaceCaches(tx, write)
	summaryErr := runs.put(key, write.Summary)
	return errors.Join(cachesErr, summaryErr)
}

// prependSmallBlock puts the entries of a run's last block before new ones, if that block is small.
// It returns the entries to write, and the index of their first.
func prependSmallBlock(blocks *table, id run.ID, first int, entries []timeline.Entry) (int, []timeline.Entry) {
	lastStart, lastBlock, _ := blockAt(blocks, id, first)
	if len(lastBlock) >= smallBlockBytes || len(entries) == 0 {
		return first, entries
	}

	earlier, _ := decodeBlock(lastBlock)
	if lastStart+len(earlier) != first {
		return first, entries
	}

	return lastStart, append(earlier, entries...)
}

func replaceCaches(tx *bbolt.Tx, write *runWrite) error {
	if write.KeepsCaches {
		return nil
	}

	id := write.ID
	caches := tableOf(tx, cachesBucket)

	err := caches.deletePrefix(runKey(id))
	for name, pieces := range write.Caches {
		err = errors.Join(err, caches.put(cacheKey(id, name), compress(pieces)))
	}

	return err
}
