package storage

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// smallBlockBytes is the size below which a run's last block takes the next entries too.
// Frames that come one at a time would otherwise hardly compress.
const smallBlockBytes = 1500

// errNotContiguous keeps the stored entries a prefix of the run: after one failed write, the run takes no more.
var errNotContiguous = errors.New("earlier entries of the run were not stored")

func runKey(id run.ID) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(id))
}

// blockKey sorts a run's blocks together, by the index of their first entry.
func blockKey(id run.ID, first int) []byte {
	return binary.BigEndian.AppendUint64(runKey(id), uint64(first))
}

func cacheKey(id run.ID, name run.Cache) []byte {
	return append(runKey(id), name...)
}

// runIDOf returns the id that starts every key of a run.
func runIDOf(key []byte) run.ID {
	return run.ID(binary.BigEndian.Uint64(key))
}

// blockStart returns the index of a block's first entry.
func blockStart(blockKey []byte) int {
	return int(binary.BigEndian.Uint64(blockKey[8:]))
}

// batchStart returns the index of a batch's first entry.
func batchStart(batch *run.Batch) int {
	return batch.Summary.Entries - len(batch.Entries)
}

// NextRunID returns an id that no stored run has or had.
func (s *Store) NextRunID() run.ID { return run.ID(s.lastRun.Add(1)) }

// Append queues a batch for the writer.
func (s *Store) Append(batch run.Batch) { s.queue.add(batch) }

// Flush waits until the batches that are queued are done.
func (s *Store) Flush() { s.queue.flush() }

// commit writes batches in one transaction, and tells each how that went.
func (s *Store) commit(batches []run.Batch) {
	merged, batchErrs := mergeBatches(batches)
	runErrs, err := s.writeBatches(merged)
	s.releaseIfDue()

	for i, batch := range batches {
		batch.Done(errors.Join(err, batchErrs[i], runErrs[batch.Summary.ID]))
	}
}

// mergeBatches makes one batch for each run. A batch that does not follow the one before it is left out,
// and has an error at its index.
func mergeBatches(batches []run.Batch) (merged map[run.ID]*run.Batch, errs []error) {
	merged = map[run.ID]*run.Batch{}
	errs = make([]error, len(batches))

	for i, batch := range batches {
		id := batch.Summary.ID
		earlier := merged[id]

		switch {
		case id == 0: // It is a flush, which has nothing to write.
		case earlier == nil:
			batch.Entries = slices.Clip(batch.Entries)
			merged[id] = &batch
		case batchStart(&batch) != earlier.Summary.Entries:
			errs[i] = errNotContiguous
		default:
			earlier.Summary = batch.Summary
			earlier.Setup = cmp.Or(batch.Setup, earlier.Setup)
			if !batch.KeepsCaches {
				earlier.Caches = batch.Caches
				earlier.KeepsCaches = false
			}
			earlier.Entries = append(earlier.Entries, batch.Entries...)
		}
	}

	return merged, errs
}

// writeBatches returns the errors of the runs whose batches were refused, and that of the whole transaction.
func (s *Store) writeBatches(batches map[run.ID]*run.Batch) (runErrs map[run.ID]error, err error) {
	if len(batches) == 0 {
		return nil, nil
	}

	runErrs = map[run.ID]error{}
	err = s.update(func(tx *bbolt.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(batches)) {
			err := s.writeBatch(tx, batches[id])
			if errors.Is(err, errNotContiguous) {
				runErrs[id] = err
			} else if err != nil {
				return err
			}
		}

		return tableOf(tx, runsBucket).SetSequence(s.lastRun.Load())
	})

	return runErrs, err
}

func (s *Store) writeBatch(tx *bbolt.Tx, batch *run.Batch) error {
	id := batch.Summary.ID
	first := batchStart(batch)
	entries := batch.Entries
	runs := tableOf(tx, runsBucket)
	blocks := tableOf(tx, entriesBucket)

	if batch.Setup == nil || first > 0 {
		stored, _ := getJSON[run.Summary](runs, runKey(id))
		if first == 0 || first != stored.Entries {
			return errNotContiguous
		}

		first, entries = prependSmallBlock(blocks, id, first, entries)
	}

	if batch.Setup != nil {
		if err := putJSON(tableOf(tx, setupsBucket), runKey(id), batch.Setup); err != nil {
			return err
		}
	}

	for len(entries) > 0 {
		block, count := encodeBlock(entries, &s.scratch)
		if err := blocks.put(blockKey(id, first), block); err != nil {
			return err
		}

		s.noteTransfer(len(block))
		entries = entries[count:]
		first += count
	}

	cachesErr := replaceCaches(tx, batch)
	summaryErr := putJSON(runs, runKey(id), batch.Summary)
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

func replaceCaches(tx *bbolt.Tx, batch *run.Batch) error {
	if batch.KeepsCaches {
		return nil
	}

	id := batch.Summary.ID
	caches := tableOf(tx, cachesBucket)

	err := caches.deletePrefix(runKey(id))
	for name, pieces := range batch.Caches {
		err = errors.Join(err, caches.put(cacheKey(id, name), compress(pieces)))
	}

	return err
}

// DeleteRuns removes runs with all their entries.
func (s *Store) DeleteRuns(ids ...run.ID) error {
	s.queue.flush()
	sorted := slices.Sorted(slices.Values(ids))

	return s.update(func(tx *bbolt.Tx) (err error) {
		// Backwards, because a seek walks over the pages that the transaction has emptied.
		for _, id := range slices.Backward(sorted) {
			err = errors.Join(err, deleteRun(tx, id))
		}

		return err
	})
}

func deleteRun(tx *bbolt.Tx, id run.ID) error {
	key := runKey(id)

	return errors.Join(
		tableOf(tx, runsBucket).deleteWithTombstone(key),
		tableOf(tx, setupsBucket).deletePrefix(key),
		tableOf(tx, entriesBucket).deletePrefix(key),
		tableOf(tx, cachesBucket).deletePrefix(key),
	)
}
