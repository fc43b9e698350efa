package storage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Runs returns every run's summary, oldest first.
func (s *Store) Runs() (runs []run.Summary, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		var unreadable error
		runs = make([]run.Summary, 0, tableOf(tx, runsBucket).Stats().KeyN)
		err := tableOf(tx, runsBucket).each(nil, func(_, value []byte) bool {
			runs = append(runs, run.Summary{})
			unreadable = jsonv2.Unmarshal(value, &runs[len(runs)-1], jsonv1.FormatDurationAsNano(true))
			return unreadable == nil
		})
		return errors.Join(err, unreadable)
	})

	return runs, err
}

// Setup returns what was fixed when a run started.
func (s *Store) Setup(id run.ID) (setup run.Setup, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		data, err := tableOf(tx, setupsBucket).get(runKey(id))
		if data != nil {
			return json.Unmarshal(data, &setup)
		}
		if summary, _ := tableOf(tx, runsBucket).get(runKey(id)); summary != nil {
			return cmp.Or[error](err, errMissing)
		}
		return err
	})

	return setup, err
}

// blockAt returns the last of a run's blocks that begins at or before an entry, or nil.
func blockAt(blocks *table, id run.ID, entry int) (first int, block []byte, err error) {
	if blocks.Bucket == nil {
		return 0, nil, nil
	}

	cursor := blocks.Cursor()
	key, sealed := cursor.Seek(blockKey(id, entry))
	if key == nil {
		key, sealed = cursor.Last()
	} else if !bytes.Equal(key, blockKey(id, entry)) {
		key, sealed = cursor.Prev()
	}

	if !bytes.HasPrefix(key, runKey(id)) {
		return 0, nil, nil
	}

	block, err = blocks.open(key, sealed)
	if err != nil {
		return 0, nil, err
	}

	return firstOf(key), block, nil
}

var errMissing = damage{errors.New("a part of a run is missing")}

// Entries returns the entries from an index to the end of its block.
func (s *Store) Entries(id run.ID, from int) ([]timeline.Entry, error) {
	var block []byte
	var first, total int
	err := s.view(func(tx *bbolt.Tx) error {
		summary, err := getJSON[struct{ Entries int }](tableOf(tx, runsBucket), runKey(id))
		total = summary.Entries
		if from < total && err == nil {
			first, block, err = blockAt(tableOf(tx, entriesBucket), id, from)
			block = bytes.Clone(block) // It is unpacked afterwards, because a long read would stall the writer.
		}
		return err
	})

	if from >= total || err != nil {
		return nil, err
	}

	entries, err := decodeBlock(block)
	if err == nil && from-first >= len(entries) {
		err = errMissing
	}
	if err != nil {
		return nil, s.noticed(err)
	}

	return entries[from-first:], nil
}

// Cache returns what the run's last batch had under a name, or nil.
func (s *Store) Cache(id run.ID, name run.Cache) (data []byte) {
	_ = s.view(func(tx *bbolt.Tx) error { // It can be made again.
		packed, err := tableOf(tx, cachesBucket).get(append(runKey(id), name...))
		if packed != nil {
			data, err = unpack(packed, nil)
		}
		return err
	})
	return data
}
