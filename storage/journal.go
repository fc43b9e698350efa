package storage

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/shelf"
	"a2adesk/core/timeline"
)

func runKey(id run.ID) []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

// blockKey sorts a run's blocks together, by the index of their first entry.
func blockKey(id run.ID, first int) []byte {
	return binary.BigEndian.AppendUint64(runKey(id), uint64(first))
}

func putJSON[T any](bucket *bbolt.Bucket, key []byte, record T) error {
	data, err := shelf.Marshal(record)
	if err != nil {
		return err
	}
	return bucket.Put(key, seal(data))
}

func readJSON[T any](sealed []byte) (record T, err error) {
	data, err := unseal(sealed)
	if err == nil {
		err = json.Unmarshal(data, &record)
	}
	return record, err
}

// NextRunID returns an id that no stored run has or had.
func (s *Store) NextRunID() run.ID { return run.ID(s.lastRun.Add(1)) }

// Append queues a batch for the writer.
func (s *Store) Append(batch run.Batch) { s.queue.add(batch) }

// errGap keeps what is stored a gapless prefix: after one failed write, a run takes no more.
var errGap = errors.New("earlier entries of the run were not stored")

// commit writes batches in one transaction, joining those of the same run.
func (s *Store) commit(batches []run.Batch) {
	joined := map[run.ID]*run.Batch{}
	for _, batch := range batches {
		if earlier := joined[batch.Summary.ID]; earlier != nil {
			earlier.Summary, earlier.Entries = batch.Summary, append(earlier.Entries, batch.Entries...)
		} else if len(batch.Entries) > 0 {
			joined[batch.Summary.ID] = &batch
		}
	}
	refused := map[run.ID]error{}
	err := s.update(func(tx *bbolt.Tx) error {
		for id, batch := range joined {
			if err := writeBatch(tx, batch); errors.Is(err, errGap) {
				refused[id] = err
			} else if err != nil {
				return err
			}
		}
		return tx.Bucket(runsBucket).SetSequence(s.lastRun.Load())
	})
	for _, batch := range batches {
		batch.Done(errors.Join(err, refused[batch.Summary.ID]))
	}
}

func writeBatch(tx *bbolt.Tx, batch *run.Batch) error {
	id, first := batch.Summary.ID, batch.Summary.Entries-len(batch.Entries)
	if batch.Setup != nil {
		if err := putJSON(tx.Bucket(setupsBucket), runKey(id), batch.Setup); err != nil {
			return err
		}
	} else if stored, _ := readJSON[run.Summary](tx.Bucket(runsBucket).Get(runKey(id))); stored.Entries != first {
		return errGap
	}
	blocks := tx.Bucket(entriesBucket)
	blocks.FillPercent = 1 // Blocks are only ever added after their neighbours.
	var scratch []byte
	for entries := batch.Entries; len(entries) > 0; {
		block, count := encodeBlock(entries, &scratch)
		if err := blocks.Put(blockKey(id, first), block); err != nil {
			return err
		}
		entries, first = entries[count:], first+count
	}
	return putJSON(tx.Bucket(runsBucket), runKey(id), batch.Summary)
}

// Runs returns every run's summary, oldest first.
func (s *Store) Runs() (runs []run.Summary, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		return tx.Bucket(runsBucket).ForEach(func(_, record []byte) error {
			summary, err := readJSON[run.Summary](record)
			runs = append(runs, summary)
			return err
		})
	})
	return runs, err
}

// Setup returns what was fixed when a run started.
func (s *Store) Setup(id run.ID) (setup run.Setup, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		setup, err = readJSON[run.Setup](tx.Bucket(setupsBucket).Get(runKey(id)))
		return err
	})
	return setup, err
}

// Entries returns the entries from an index to the end of its block.
func (s *Store) Entries(id run.ID, from int) ([]timeline.Entry, error) {
	var record []byte
	first := 0
	err := s.view(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(entriesBucket).Cursor()
		key, value := cursor.Seek(blockKey(id, from))
		if key == nil {
			key, value = cursor.Last()
		} else if !bytes.Equal(key, blockKey(id, from)) {
			key, value = cursor.Prev()
		}
		if bytes.HasPrefix(key, runKey(id)) { // Copied, because a long read would stall the writer.
			record, first = bytes.Clone(value), int(binary.BigEndian.Uint64(key[8:]))
		}
		return nil
	})
	if record == nil || err != nil {
		return nil, err
	}
	entries, err := decodeBlock(record)
	return entries[min(from-first, len(entries)):], err
}

// DeleteRun removes a run with all its entries.
func (s *Store) DeleteRun(id run.ID) error {
	s.queue.flush()
	return s.update(func(tx *bbolt.Tx) error {
		cursor := tx.Bucket(entriesBucket).Cursor()
		for key, _ := cursor.Seek(runKey(id)); bytes.HasPrefix(key, runKey(id)); key, _ = cursor.Seek(key) {
			if err := cursor.Delete(); err != nil {
				return err
			}
		}
		return errors.Join(tx.Bucket(runsBucket).Delete(runKey(id)), tx.Bucket(setupsBucket).Delete(runKey(id)))
	})
}
