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

	// IsTapped is set for a run that belongs in a pack. Task is the hash of its task.
	IsTapped bool
	IsLive   bool
	Task     uint32
}

// encodeBatch takes the JSON of a setup from a map if it is there, and otherwise adds it.
func encodeBatch(batch *run.Batch, setups map[*run.Setup][]byte) (write runWrite, err error) {
	write = runWrite{
		ID:          batch.Summary.ID,
		First:       batchStart(batch),
		Entries:     batch.Entries,
		Caches:      batch.Caches,
		KeepsCaches: batch.KeepsCaches,
	}

	if summary := &batch.Summary; summary.IsTapped() {
		write.IsTapped = true
		write.IsLive = summary.LiveState != ""
		write.Task = hashTask(summary.Address, summary.TaskID)
	}

	write.Summary, err = kv.Marshal(&batch.Summary)
	if err == nil && batch.Setup != nil && setups[batch.Setup] == nil {
		setups[batch.Setup], err = kv.Marshal(batch.Setup)
	}

	write.Setup = setups[batch.Setup]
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
		tapped := o.db.packsIn(tx)

		for _, pending := range group {
			for i := range pending.writes {
				write := &pending.writes[i]

				switch err := o.db.writeRun(tapped, write, pending.from.IsRepeat); {
				case errors.Is(err, errNotContiguous):
					pending.refused = append(pending.refused, write.ID)
				case err != nil:
					return err
				default:
					changes = append(changes, change{author: pending.from.Author, run: write.ID})
				}
			}
		}

		return errors.Join(tapped.flush(), tableOf(tx, runsBucket).SetSequence(o.db.lastRun.Load()))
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

func (d *database) writeRun(tapped *packs, write *runWrite, isRepeat bool) error {
	if write.IsTapped && write.First == 0 {
		return tapped.write(write)
	}

	key := runKey(write.ID)
	runs := tableOf(tapped.tx, runsBucket)

	if write.Setup == nil || write.First > 0 {
		stored, _ := getJSON[entryCount](runs, key)

		switch {
		case write.IsTapped && stored.Entries == 0: // Only a repair gives a tapped run a summary of its own.
			return tapped.write(write)
		case isRepeat && len(write.Entries) > 0 && stored.Entries == write.First+len(write.Entries):
			return nil // The last owner wrote it, and was gone before it could say so.
		case write.First == 0 || write.First != stored.Entries:
			return errNotContiguous
		}
	}

	return errors.Join(d.writeBody(tapped.tx, write), runs.put(key, write.Summary))
}

// writeBody stores a run's next entries, with its setup and its caches.
func (d *database) writeBody(tx *bbolt.Tx, write *runWrite) error {
	key := runKey(write.ID)
	first := write.First
	entries := write.Entries
	blocks := tableOf(tx, entriesBucket)

	if first > 0 {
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

	return replaceCaches(tx, write)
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
