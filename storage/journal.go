package storage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"go.etcd.io/bbolt"

	"a2adesk/core/base/frozen"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

var errIncompleteRun = damageError{errors.New("a part of a run is missing")}

// Runs returns the summary of every run that is in no pack, in the order of their ids.
func (s *Store) Runs() ([]run.Summary, error) { return s.summaries(readSummaries{All: true}) }

// Summaries returns those of some runs, in the order given. A run that is not stored is left out.
func (s *Store) Summaries(ids ...run.ID) ([]run.Summary, error) {
	return s.summaries(readSummaries{IDs: ids})
}

func (s *Store) summaries(op readSummaries) ([]run.Summary, error) {
	read, err := s.do(op)
	if read.Values == nil {
		return read.summaries, err
	}

	read.summaries = make([]run.Summary, 0, len(read.Values))
	for _, value := range read.Values {
		if err := read.decodeSummary(value); err != nil {
			return read.summaries, err
		}
	}

	return read.summaries, err
}

func (r *reply) decodeSummary(value []byte) error {
	r.summaries = append(r.summaries, run.Summary{})
	return decodeSummary(value, &r.summaries[len(r.summaries)-1])
}

func decodeSummary(value []byte, summary *run.Summary) error {
	return jsonv2.Unmarshal(value, summary, jsonv1.FormatDurationAsNano(true))
}

func (r *reply) copyValue(value []byte) error {
	r.Values = append(r.Values, bytes.Clone(value))
	return nil
}

// readSummaries gives a guest the JSON. The owner decodes its own in place, which spares it a copy of them all.
type readSummaries struct {
	All bool
	IDs []run.ID
}

func (op readSummaries) apply(_ context.Context, o *owner, from caller) (read reply, err error) {
	take := read.decodeSummary
	if from.isGuest {
		take = read.copyValue
	}

	err = o.db.view(func(tx *bbolt.Tx) error {
		runs := tableOf(tx, runsBucket)
		if !op.All {
			return takeSummaries(runs, o.db.packsIn(tx), op.IDs, take)
		}

		if !from.isGuest {
			read.summaries = make([]run.Summary, 0, runs.Stats().KeyN)
		}

		var takeErr error
		readErr := runs.each(nil, func(_, value []byte) bool {
			takeErr = take(value)
			return takeErr == nil
		})

		return errors.Join(readErr, takeErr)
	})

	return read, err
}

func takeSummaries(runs *table, tapped *packs, ids []run.ID, take func(value []byte) error) error {
	for _, id := range ids {
		value, err := runs.get(runKey(id))
		if value == nil && err == nil {
			var packed slot
			packed, err = tapped.slotOf(id)
			value = packed.summary
		}
		if value != nil {
			err = take(value)
		}
		if err != nil {
			return err
		}
	}

	return nil
}

// Setup returns the settings that a run started with.
func (s *Store) Setup(id run.ID) (setup run.Setup, err error) {
	read, err := s.do(readSetup{ID: id})
	if read.Data != nil {
		err = json.Unmarshal(read.Data, &setup)
	}

	return setup, err
}

type readSetup struct{ ID run.ID }

func (op readSetup) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	err = o.db.view(func(tx *bbolt.Tx) error {
		data, err := tableOf(tx, setupsBucket).get(runKey(op.ID))
		if data != nil || err != nil {
			read.Data = bytes.Clone(data)
			return err
		}

		// Every run that has a summary has a setup.
		if summary, _ := tableOf(tx, runsBucket).get(runKey(op.ID)); summary != nil {
			return errIncompleteRun
		}

		packed, _, err := o.db.packsIn(tx).bodyOf(op.ID)
		read.Data = packed.setup
		return err
	})

	return read, err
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
	read, err := s.do(readBlock{ID: id, Index: from})
	if err != nil || !read.Found {
		return nil, err
	}

	block, err := read.plainData()
	if err != nil {
		return nil, reportDamage(s.path, err)
	}

	entries, err := parseEntries(frozen.String(block))
	if err != nil {
		return nil, reportDamage(s.path, err)
	}
	if from-read.First >= len(entries) {
		return nil, reportDamage(s.path, errIncompleteRun)
	}

	return entries[from-read.First:], nil
}

func (r *reply) plainData() ([]byte, error) {
	if r.IsPlain {
		return r.Data, nil
	}

	return decompress(r.Data, nil)
}

// readBlock copies out the block that has an entry. The caller decompresses it, because a long transaction would
// stall the writer.
type readBlock struct {
	ID    run.ID
	Index int
}

func (op readBlock) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	err = o.db.view(func(tx *bbolt.Tx) error {
		tapped := o.db.packsIn(tx)

		var packed slot
		stored, err := getJSON[entryCount](tableOf(tx, runsBucket), runKey(op.ID))
		if err == nil && stored.Entries == 0 {
			packed, err = tapped.slotOf(op.ID)
		}
		if err != nil || op.Index >= max(stored.Entries, packed.entries) {
			return err
		}

		if packed.segment != loose {
			whole, _, err := tapped.bodyOf(op.ID)
			read = reply{Found: true, Data: bytes.Clone(whole.entries), IsPlain: true}
			return err
		}

		first, block, err := blockAt(tableOf(tx, entriesBucket), op.ID, op.Index)
		read = reply{Found: true, First: first, Data: bytes.Clone(block)}
		return err
	})

	o.db.noteTransfer(len(read.Data))
	o.db.releaseIfDue()

	return read, err
}

// Cache returns what the run's last batch had under a name, or nil.
func (s *Store) Cache(id run.ID, name run.Cache) []byte {
	// Errors are dropped, because a cache can be rebuilt.
	read, _ := s.do(readCache{ID: id, Name: name})
	if !read.Found {
		return nil
	}

	data, err := read.plainData()
	_ = reportDamage(s.path, err)

	return data
}

type readCache struct {
	ID   run.ID
	Name run.Cache
}

func (op readCache) apply(_ context.Context, o *owner, _ caller) (read reply, err error) {
	err = o.db.view(func(tx *bbolt.Tx) error {
		data, err := tableOf(tx, cachesBucket).get(cacheKey(op.ID, op.Name))
		if data == nil && err == nil {
			var packed body
			packed, read.IsPlain, err = o.db.packsIn(tx).bodyOf(op.ID)
			data = packed.caches[op.Name]
		}

		read.Found = data != nil
		read.Data = bytes.Clone(data)
		return err
	})

	return read, err
}
