package storage

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
)

func runKey(id run.ID) []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

// blockKey sorts a run's blocks together, by the index of their first entry.
func blockKey(id run.ID, first int) []byte {
	return binary.BigEndian.AppendUint64(runKey(id), uint64(first))
}

func firstOf(blockKey []byte) int { return int(binary.BigEndian.Uint64(blockKey[8:])) }

// NextRunID returns an id that no stored run has or had.
func (s *Store) NextRunID() run.ID { return run.ID(s.lastRun.Add(1)) }

// Append queues a batch for the writer.
func (s *Store) Append(batch run.Batch) { s.queue.add(batch) }

// errGap keeps what is stored a gapless prefix: after one failed write, a run takes no more.
var errGap = errors.New("earlier entries of the run were not stored")

func startOf(batch *run.Batch) int { return batch.Summary.Entries - len(batch.Entries) }

// commit writes batches in one transaction, joining those of the same run.
func (s *Store) commit(batches []run.Batch) {
	joined := map[run.ID]*run.Batch{}
	refusals := make([]error, len(batches))
	for i, batch := range batches {
		switch earlier := joined[batch.Summary.ID]; {
		case batch.Summary.ID == 0: // It only waits its turn.
		case earlier == nil:
			batch.Entries = slices.Clip(batch.Entries)
			joined[batch.Summary.ID] = &batch
		case startOf(&batch) != earlier.Summary.Entries:
			refusals[i] = errGap
		default:
			earlier.Summary = batch.Summary
			earlier.Caches = batch.Caches
			earlier.Entries = append(earlier.Entries, batch.Entries...)
		}
	}

	var err error
	refused := map[run.ID]error{}
	if len(joined) > 0 {
		err = s.update(func(tx *bbolt.Tx) error {
			for _, id := range slices.Sorted(maps.Keys(joined)) {
				if err := s.write(tx, joined[id]); errors.Is(err, errGap) {
					refused[id] = err
				} else if err != nil {
					return err
				}
			}
			return tableOf(tx, runsBucket).SetSequence(s.lastRun.Load())
		})
	}

	for i, batch := range batches {
		batch.Done(errors.Join(err, refusals[i], refused[batch.Summary.ID]))
	}
}

// smallBlock is the size below which a run's last block takes the next entries too. Frames that
// come one at a time would otherwise hardly shrink.
const smallBlock = 1500

func (s *Store) write(tx *bbolt.Tx, batch *run.Batch) error {
	id := batch.Summary.ID
	first := startOf(batch)
	entries := batch.Entries
	runs := tableOf(tx, runsBucket)
	blocks := tableOf(tx, entriesBucket)
	caches := tableOf(tx, cachesBucket)
	if batch.Setup != nil {
		if err := putJSON(tableOf(tx, setupsBucket), runKey(id), batch.Setup); err != nil {
			return err
		}
	} else if stored, _ := getJSON[run.Summary](runs, runKey(id)); stored.Entries != first || first == 0 {
		return errGap
	} else if start, last, _ := blockAt(blocks, id, first); len(last) < smallBlock && len(entries) > 0 {
		if earlier, _ := decodeBlock(last); start+len(earlier) == first {
			first = start
			entries = append(earlier, entries...)
		}
	}

	for len(entries) > 0 {
		block, count := encodeBlock(entries, &s.scratch)
		if err := blocks.put(blockKey(id, first), block); err != nil {
			return err
		}
		entries = entries[count:]
		first = first + count
	}

	err := caches.drop(runKey(id))
	for name, pieces := range batch.Caches {
		err = errors.Join(err, caches.put(append(runKey(id), name...), pack(pieces)))
	}

	return errors.Join(err, putJSON(runs, runKey(id), batch.Summary))
}

// DeleteRuns removes runs with all their entries.
func (s *Store) DeleteRuns(ids ...run.ID) error {
	s.queue.flush()
	return s.update(func(tx *bbolt.Tx) (err error) {
		// Backwards, because seeking walks over the pages that a transaction has emptied.
		for _, id := range slices.Backward(slices.Sorted(slices.Values(ids))) {
			err = errors.Join(err, tableOf(tx, runsBucket).remove(runKey(id)))
			for _, name := range []string{setupsBucket, entriesBucket, cachesBucket} {
				err = errors.Join(err, tableOf(tx, name).drop(runKey(id)))
			}
		}
		return err
	})
}
