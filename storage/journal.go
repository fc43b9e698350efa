package storage

import (
	"bytes"
	"encoding/json"
	"errors"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.etcd.io/bbolt"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

var errIncompleteRun = damageError{errors.New("a part of a run is missing")}

// Runs returns every run's summary, in the order of their ids.
func (s *Store) Runs() (summaries []run.Summary, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		runs := tableOf(tx, runsBucket)
		summaries = make([]run.Summary, 0, runs.Stats().KeyN)

		var decodeErr error
		readErr := runs.each(nil, func(_, value []byte) bool {
			summaries = append(summaries, run.Summary{})
			last := &summaries[len(summaries)-1]
			decodeErr = jsonv2.Unmarshal(value, last, jsonv1.FormatDurationAsNano(true))

			return decodeErr == nil
		})

		return errors.Join(readErr, decodeErr)
	})

	return summaries, err
}

// Setup returns the settings that a run started with.
func (s *Store) Setup(id run.ID) (setup run.Setup, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		data, err := tableOf(tx, setupsBucket).get(runKey(id))
		if data != nil {
			return json.Unmarshal(data, &setup)
		}
		if err != nil {
			return err
		}

		// Every run that has a summary has a setup.
		if summary, _ := tableOf(tx, runsBucket).get(runKey(id)); summary != nil {
			return errIncompleteRun
		}

		return nil
	})

	return setup, err
}

// blockAt returns the last of a run's blocks that starts at or before an entry's index, or nil.
func blockAt(blocks *table, id run.ID, index int) (first int, block []byte, err error) {
	if !blocks.exists() {
		return 0, nil, nil
	}

	wanted := blockKey(id, index)
	cursor := blocks.Cursor()
	key, encoded := cursor.Seek(wanted)
	switch {
	case key == nil:
		key, encoded = cursor.Last()
	case !bytes.Equal(key, wanted):
		key, encoded = cursor.Prev()
	}

	if !bytes.HasPrefix(key, runKey(id)) {
		return 0, nil, nil
	}

	block, err = blocks.decodeValue(key, encoded)
	if err != nil {
		return 0, nil, err
	}

	return blockStart(key), block, nil
}

// Entries returns the entries from an index to the end of its block.
func (s *Store) Entries(id run.ID, from int) ([]timeline.Entry, error) {
	var block []byte
	var first, total int

	// The block is copied out and decompressed afterwards, because a long transaction would stall the writer.
	err := s.view(func(tx *bbolt.Tx) error {
		summary, err := getJSON[struct{ Entries int }](tableOf(tx, runsBucket), runKey(id))
		if err != nil {
			return err
		}

		total = summary.Entries
		if from >= total {
			return nil
		}

		first, block, err = blockAt(tableOf(tx, entriesBucket), id, from)
		block = bytes.Clone(block)
		return err
	})
	if err != nil || from >= total {
		return nil, err
	}

	s.noteTransfer(len(block))
	s.releaseIfDue()

	entries, err := decodeBlock(block)
	if err != nil {
		return nil, s.reportDamage(err)
	}
	if from-first >= len(entries) {
		return nil, s.reportDamage(errIncompleteRun)
	}

	return entries[from-first:], nil
}

// Cache returns what the run's last batch had under a name, or nil.
func (s *Store) Cache(id run.ID, name run.Cache) (data []byte) {
	// The error is dropped, because a cache can be rebuilt.
	_ = s.view(func(tx *bbolt.Tx) error {
		compressed, err := tableOf(tx, cachesBucket).get(cacheKey(id, name))
		if compressed == nil {
			return err
		}

		data, err = decompress(compressed, nil)
		return err
	})

	return data
}
