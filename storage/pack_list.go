package storage

import (
	"bytes"
	"context"
	"encoding/binary"
	"slices"

	"go.etcd.io/bbolt"

	"a2adesk/core/run"
)

// eachBackward visits a bucket's records from the last whose key is below an id's, until visit returns false.
func (t *table) eachBackward(before run.ID, visit func(key, value []byte) bool) error {
	if !t.exists() {
		return nil
	}

	cursor := t.Cursor()

	step := cursor.Last
	if after, _ := cursor.Seek(runKey(before)); after != nil {
		step = cursor.Prev
	}

	for key, encoded := step(); key != nil; key, encoded = cursor.Prev() {
		value, err := t.decodeValue(key, encoded)
		if err != nil || !visit(key, value) {
			return err
		}
	}

	return nil
}

// packsPerRead is how many packs of summaries one operation reads.
const packsPerRead = 8

// EachTapped is described at run.Journal.
func (s *Store) EachTapped(before run.ID, containing string, visit func(*run.Summary) bool) error {
	var plain []byte
	wanted := []byte(containing)

	for next := before; next > 0; {
		read, err := s.do(readPacks{Before: next})
		if err != nil || len(read.Blocks) == 0 {
			return err
		}

		for _, block := range read.Blocks {
			next = block.ID

			plain, err = decompress(block.Data, plain[:0])
			if err != nil {
				return reportDamage(s.path, err)
			}
			if !bytes.Contains(plain, wanted) {
				continue
			}

			if wantsMore, err := visitPack(block.ID, plain, before, wanted, visit); !wantsMore {
				return reportDamage(s.path, err)
			}
		}
	}

	return nil
}

func visitPack(first run.ID, plain []byte, before run.ID, wanted []byte, visit func(*run.Summary) bool) (bool, error) {
	decoded, err := decodeSlots(plain)
	if err != nil {
		return false, err
	}

	for place, each := range slices.Backward(decoded[:]) {
		if each.summary == nil || first+run.ID(place) >= before || !bytes.Contains(each.summary, wanted) {
			continue
		}

		var summary run.Summary
		if err := decodeSummary(each.summary, &summary); err != nil || !visit(&summary) {
			return false, err
		}
	}

	return true, nil
}

// readPacks copies out the summaries of the last few packs that begin below an id, newest first.
type readPacks struct{ Before run.ID }

func (op readPacks) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	err = o.db.view(func(tx *bbolt.Tx) error {
		return tableOf(tx, packSummariesBucket).eachBackward(op.Before, func(key, value []byte) bool {
			read.Blocks = append(read.Blocks, scannedBlock{ID: runIDOf(key), Data: bytes.Clone(value)})
			o.db.noteTransfer(minTransferBytes)

			return len(read.Blocks) < packsPerRead
		})
	})
	o.db.releaseIfDue()

	return read, err
}

// CountTapped is described at run.Journal.
func (s *Store) CountTapped() (int, error) {
	read, err := s.do(countTapped{})
	return read.Count, err
}

type countTapped struct{}

func (countTapped) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	err = o.db.view(func(tx *bbolt.Tx) error {
		return tableOf(tx, packTasksBucket).each(nil, func(_, tasks []byte) bool {
			read.Count += len(tasks) / taskBytes
			return true
		})
	})

	return read, err
}

// FindTapped is described at run.Journal.
func (s *Store) FindTapped(address, taskID string) (run.Summary, bool, error) {
	op := findTask{Hash: hashTask(address, taskID), Before: runIDLimit}

	for {
		read, err := s.do(op)
		if err != nil || !read.Found {
			return run.Summary{}, false, err
		}

		found, err := s.Summaries(read.ID)
		if err != nil {
			return run.Summary{}, false, err
		}
		if len(found) == 1 && found[0].Address == address && found[0].TaskID == taskID {
			return found[0], true, nil
		}

		op.Before = read.ID // Another task has the same hash.
	}
}

// findTask returns the highest id below another whose task has a hash. It scans, since an index by hash would have
// each new run change a page of its own.
type findTask struct {
	Hash   uint32
	Before run.ID
}

func (op findTask) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	hash := binary.BigEndian.AppendUint32(nil, op.Hash)

	err = o.db.view(func(tx *bbolt.Tx) error {
		return tableOf(tx, packTasksBucket).eachBackward(op.Before, func(key, tasks []byte) bool {
			if !bytes.Contains(tasks, hash) {
				return true
			}

			for task := range slices.Chunk(tasks, taskBytes) {
				if id := runIDOf(key) + run.ID(task[0]); id < op.Before && bytes.Equal(task[1:], hash) {
					read = reply{Found: true, ID: id}
				}
			}

			return !read.Found
		})
	})

	return read, err
}
