package storage

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// repairSuffix names an empty file, which says that damage was noticed while the store was open.
const repairSuffix = ".needs-repair"

var errEntriesLost = fault.New(fault.Storage, "Entries were lost here, when the store was damaged")

// repair makes a new store of all that can be read in a damaged one, which is kept beside it.
// A file in which nothing can be read is left alone, since it may not be a store at all.
func (d *database) repair(damage damageError) error {
	d.closeDB()

	file, err := os.Open(d.path)
	if err != nil {
		return err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return err
	}

	salvaged, err := scanRecords(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return err
	}
	if len(salvaged.locations) == 0 {
		return damage
	}

	r := rebuilder{salvage: salvaged, modified: info.ModTime()}
	fill := func(_ *bbolt.DB, to *copier) error {
		defer file.Close() // Windows cannot move a file that is open.

		return r.fill(to)
	}

	backupPath := d.path + time.Now().Format(".damaged-20060102-150405.000")
	if err := d.rewrite(fill, backupPath); err != nil {
		return fault.New(fault.Storage, "%s is damaged (%v), and could not be repaired: %v", d.path, damage, err).
			WithHint(needsRoomHint)
	}

	cause := human.Line(damage.Error(), 100)
	d.repaired = fault.New(fault.Storage, "The store was damaged (%s), and has been repaired", cause).
		WithHint("Recovered: " + r.describe() + ". The damaged file is kept as " + backupPath + ".")

	return nil
}

// rebuilder writes salvaged records to a new store, and counts what it recovers.
type rebuilder struct {
	salvage
	// modified is the damaged file's time, which stands in for the start of a run whose summary is lost.
	modified time.Time

	agents       int
	runs         int
	runsWithGaps int
}

func (r *rebuilder) describe() string {
	text := human.Count(r.agents, "agent") + " and " + human.Count(r.runs, "run")
	if r.runsWithGaps > 0 {
		text += ", with a gap in " + human.Count(r.runsWithGaps, "run")
	}

	return text
}

func (r *rebuilder) fill(to *copier) error {
	recordsByRun := looseRecords{}
	recordsByPack := map[run.ID][]recordID{}

	for _, id := range r.sortedIDs() {
		switch {
		case id.bucket == cachesBucket: // Caches are rebuilt when they are needed.
		case strings.HasPrefix(id.bucket, kvBucketPrefix):
			if err := r.restoreValue(to, id); err != nil {
				return err
			}
		case isPackBucket(id.bucket):
			first := runIDOf([]byte(id.key))
			recordsByPack[first] = append(recordsByPack[first], id)
		default:
			runID := runIDOf([]byte(id.key))
			to.lastRun = max(to.lastRun, uint64(runID))
			recordsByRun[runID] = append(recordsByRun[runID], id)
		}
	}

	for _, first := range slices.Sorted(maps.Keys(recordsByPack)) {
		if err := r.restorePack(to, first, recordsByPack[first], recordsByRun); err != nil {
			return err
		}
	}

	for _, runID := range slices.Sorted(maps.Keys(recordsByRun)) {
		if r.isDeleted(recordID{bucket: runsBucket, key: string(runKey(runID))}) {
			continue
		}

		if err := r.restoreRun(to, runID, r.looseRun(runID, recordsByRun[runID])); err != nil {
			return err
		}
	}

	return nil
}

// restoreValue copies a record of a key-value bucket, unless it was deleted.
func (r *rebuilder) restoreValue(to *copier, id recordID) error {
	if r.isDeleted(id) {
		return nil
	}

	if err := to.put(id.bucket, []byte(id.key), r.value(id)); err != nil {
		return err
	}
	if id.bucket == kvBucketPrefix+"agents" {
		r.agents++
	}

	return nil
}

func (r *rebuilder) restoreRun(to *copier, id run.ID, left salvagedRun) error {
	_, summaryJSON, err := r.restoreBody(to, id, left)
	return errors.Join(err, to.put(runsBucket, runKey(id), summaryJSON))
}

// restoreBody copies a run's setup and entries, and returns its summary. The entries are renumbered, with a gap for
// those that are lost.
func (r *rebuilder) restoreBody(to *copier, id run.ID, left salvagedRun) (run.Summary, []byte, error) {
	summary := run.Summary{ID: id, Title: "A recovered run", Started: r.modified}
	hasSummary := json.Unmarshal(left.summary, &summary) == nil

	// If the setup is lost, the summary stands in for it. A stale summary is rebuilt from the setup.
	var setup run.Setup
	hasSetup := json.Unmarshal(left.setup, &setup) == nil
	setup.Agent = cmp.Or(setup.Agent, summary.Agent, "Unknown agent")
	setup.AgentID = cmp.Or(setup.AgentID, summary.AgentID)
	setup.Tap = cmp.Or(setup.Tap, summary.Tap)

	entries := entryRestorer{to: to, id: id}
	for _, first := range slices.Sorted(maps.Keys(left.blocks)) {
		entries.addBlock(first, left.blocks[first])
	}

	// The summary may be lost too, or be an old copy. Then only a run that closes is known to have its end.
	isEndLost := entries.nextOriginal == 0 || entries.nextOriginal < summary.Entries
	isSummaryInDoubt := !hasSummary || entries.hasGaps
	if isEndLost || (isSummaryInDoubt && entries.last.Kind != timeline.Closed) {
		entries.addGap()
	}

	r.runs++
	if entries.hasGaps {
		r.runsWithGaps++
	}

	if entries.hasGaps || entries.count != summary.Entries || !hasSummary || !hasSetup {
		summary.Stale = true
	}
	summary.Entries = entries.count
	summary.Importing = false // This may be an old copy of the summary, and must not have a whole run deleted.

	summaryJSON, _ := kv.Marshal(summary) // Both have just been decoded.
	setupJSON, _ := kv.Marshal(setup)

	return summary, summaryJSON, errors.Join(entries.err, to.put(setupsBucket, runKey(id), setupJSON))
}

// entryRestorer writes the surviving blocks of one run next to each other.
type entryRestorer struct {
	to *copier
	id run.ID

	// count is how many entries have been written.
	count int
	// nextOriginal is the index that the entry after the last one had in the damaged store.
	nextOriginal int
	last         timeline.Entry
	hasGaps      bool
	// err is the first error of a write.
	err error
}

// addBlock adds a block that started at an index in the damaged store. It ignores one that overlaps those before it.
func (e *entryRestorer) addBlock(first int, block []byte) {
	entries, _ := decodeBlock(block) // Its checksum has matched.
	if len(entries) == 0 || first < e.nextOriginal {
		return
	}

	if first > e.nextOriginal {
		e.addGap()
	}

	e.write(block, len(entries))
	e.last = entries[len(entries)-1]
	e.nextOriginal = first + len(entries)
}

func (e *entryRestorer) addGap() {
	gap := timeline.Entry{
		At:        e.last.At,
		Kind:      timeline.Gap,
		Operation: e.last.Operation,
		Raw:       timeline.EncodeRaw(errEntriesLost),
	}

	var scratch []byte
	block, count := encodeBlock([]timeline.Entry{gap}, &scratch)
	e.write(block, count)
	e.hasGaps = true
}

func (e *entryRestorer) write(block []byte, count int) {
	err := e.to.put(entriesBucket, blockKey(e.id, e.count), block)
	if e.err == nil {
		e.err = err
	}

	e.count += count
}
