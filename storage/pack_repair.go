package storage

import (
	"encoding/json"
	"errors"
	"slices"

	"a2adesk/core/run"
)

func isPackBucket(name string) bool {
	return name == packSummariesBucket || name == packTasksBucket || name == packBodiesBucket
}

// salvagedRun is what is left of a run.
type salvagedRun struct {
	summary []byte
	setup   []byte
	// blocks is by the index of their first entries.
	blocks map[int][]byte
}

// looseRecords has the ids of each run's summary, setup and blocks.
type looseRecords map[run.ID][]recordID

func (r *rebuilder) looseRun(id run.ID, records []recordID) salvagedRun {
	left := salvagedRun{
		summary: r.value(recordID{bucket: runsBucket, key: string(runKey(id))}),
		setup:   r.value(recordID{bucket: setupsBucket, key: string(runKey(id))}),
		blocks:  map[int][]byte{},
	}

	for _, record := range records {
		if record.bucket == entriesBucket {
			left.blocks[blockStart([]byte(record.key))] = r.value(record)
		}
	}

	return left
}

// unpack returns nothing for a record that is lost or deleted.
func (r *rebuilder) unpack(id recordID) []byte {
	plain, _ := decompress(r.value(id), nil) // Its checksum has matched.
	return plain
}

// restorePack copies the runs of a pack, given the ids of its records. It takes its runs out of the loose ones.
func (r *rebuilder) restorePack(to *copier, first run.ID, records []recordID, others looseRecords) error {
	summariesID := recordID{bucket: packSummariesBucket, key: string(runKey(first))}
	_, hasSummaries := r.locations[summariesID]
	listed, _ := decodeSlots(r.unpack(summariesID))

	segments := map[int]*segment{}
	for _, record := range records {
		if record.bucket == packBodiesBucket {
			segments[blockStart([]byte(record.key))], _ = decodeSegment(r.unpack(record))
		}
	}

	if !hasSummaries {
		return r.restoreUnlisted(to, first, segments, others)
	}

	kept := map[int]*segment{}
	for place := range listed {
		id := first + run.ID(place)
		stored := &listed[place]

		var err error
		switch bodies := segments[stored.segment]; {
		case stored.summary == nil:
			r.dropIfTapped(id, others)
			continue

		case bodies != nil && countEntries(bodies[place]) == stored.entries:
			if kept[stored.segment] == nil {
				kept[stored.segment] = new(segment)
			}
			kept[stored.segment][place] = bodies[place]
			r.runs++

		default:
			left := r.looseRun(id, others[id])
			left.summary = stored.summary

			var summary run.Summary
			summary, stored.summary, err = r.restoreBody(to, id, left)
			stored.entries = summary.Entries
			stored.segment = loose
		}
		if err != nil {
			return err
		}

		to.lastRun = max(to.lastRun, uint64(id))
		delete(others, id)
	}

	return putPack(to, first, listed, kept)
}

// countEntries returns -1 for a body that is missing.
func countEntries(encoded []byte) int {
	decoded, bodyErr := decodeBody(encoded)
	entries, entriesErr := parseEntries(string(decoded.entries))
	if bodyErr != nil || entriesErr != nil {
		return -1
	}

	return len(entries)
}

// dropIfTapped forgets the loose records of a run that its pack no longer lists, because it was deleted.
func (r *rebuilder) dropIfTapped(id run.ID, others looseRecords) {
	isSummary := func(record recordID) bool { return record.bucket == runsBucket }
	if others[id] == nil || slices.ContainsFunc(others[id], isSummary) {
		return
	}

	var setup run.Setup
	isOwn := json.Unmarshal(r.looseRun(id, nil).setup, &setup) == nil && (setup.Tap == "" || setup.IsImported())
	if !isOwn {
		delete(others, id)
	}
}

// restoreUnlisted makes runs of their own of the bodies whose summaries are lost.
func (r *rebuilder) restoreUnlisted(to *copier, first run.ID, segments map[int]*segment, others looseRecords) error {
	for place := range packSize {
		var longest body
		for _, bodies := range segments {
			if decoded, err := decodeBody(bodies[place]); err == nil && len(decoded.entries) > len(longest.entries) {
				longest = decoded
			}
		}
		if longest.entries == nil {
			continue
		}

		id := first + run.ID(place)
		to.lastRun = max(to.lastRun, uint64(id))
		delete(others, id)

		left := salvagedRun{setup: longest.setup, blocks: map[int][]byte{0: compressBytes(longest.entries)}}
		if err := r.restoreRun(to, id, left); err != nil {
			return err
		}
	}

	return nil
}

func putPack(to *copier, first run.ID, listed *slots, segments map[int]*segment) error {
	tasks := listed.encodeTasks()
	if len(tasks) == 0 {
		return nil
	}

	err := to.put(packSummariesBucket, runKey(first), compressBytes(listed.encode(nil)))
	err = errors.Join(err, to.put(packTasksBucket, runKey(first), tasks))

	for number, bodies := range segments {
		err = errors.Join(err, to.put(packBodiesBucket, segmentKey(first, number), compressBytes(bodies.encode(nil))))
	}

	return err
}
