package storage

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
)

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

// Append queues a batch for the writer.
func (s *Store) Append(batch run.Batch) { s.queue.add(batch) }

// Flush waits until the batches that are queued are done.
func (s *Store) Flush() { s.queue.flush() }

// commit has the owner write batches in one transaction, and tells each how that went.
func (s *Store) commit(batches []run.Batch) {
	merged, batchErrs := mergeBatches(batches)
	runErrs := map[run.ID]error{}

	var op writeRuns
	for _, id := range slices.Sorted(maps.Keys(merged)) {
		write, err := encodeBatch(merged[id], map[*run.Setup][]byte{})
		runErrs[id] = cmp.Or(s.idError(id), err)
		if runErrs[id] == nil {
			op.Writes = append(op.Writes, write)
		}
	}

	var written reply
	var err error
	if len(op.Writes) > 0 {
		written, err = s.do(op)
	}

	for _, id := range written.Refused {
		runErrs[id] = errNotContiguous
	}

	for i, batch := range batches {
		batch.Done(cmp.Or(runErrs[batch.Summary.ID], err, batchErrs[i]))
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

// DeleteRuns removes runs with all their entries.
func (s *Store) DeleteRuns(ids ...run.ID) error {
	s.queue.flush()

	_, err := s.do(deleteRuns{IDs: slices.Sorted(slices.Values(ids))})
	return err
}

type deleteRuns struct{ IDs []run.ID }

func (op deleteRuns) apply(_ context.Context, o *owner, from caller) (reply, error) {
	changes := make([]change, 0, len(op.IDs))

	err := o.db.update(func(tx *bbolt.Tx) (err error) {
		tapped := o.db.packsIn(tx)

		// Backwards, because a seek walks over the pages that the transaction has emptied.
		for _, id := range slices.Backward(op.IDs) {
			err = errors.Join(err, tapped.remove(id), deleteRun(tx, id))
			changes = append(changes, change{author: from.Author, run: id})
		}

		return errors.Join(err, tapped.flush())
	})
	if err == nil {
		o.changes.add(changes...)
	}

	return reply{}, err
}

func deleteRun(tx *bbolt.Tx, id run.ID) error {
	return errors.Join(tableOf(tx, runsBucket).deleteWithTombstone(runKey(id)), deleteBody(tx, id))
}

func deleteBody(tx *bbolt.Tx, id run.ID) error {
	key := runKey(id)

	return errors.Join(
		tableOf(tx, setupsBucket).deletePrefix(key),
		tableOf(tx, entriesBucket).deletePrefix(key),
		tableOf(tx, cachesBucket).deletePrefix(key),
	)
}
