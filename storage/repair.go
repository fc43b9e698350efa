package storage

import (
	"cmp"
	"encoding/binary"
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

// repair makes a new store of all that can be read in a damaged one, which is kept beside it. A file in
// which nothing can be read is left alone, since it may be anything.
func (s *Store) repair(why damage) error {
	s.disconnect()
	damaged, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer damaged.Close()

	info, err := damaged.Stat()
	if err != nil {
		return err
	}

	w, err := search(io.NewSectionReader(damaged, 0, info.Size()))
	if err != nil {
		return err
	}
	if len(w.finds) == 0 {
		return why
	}

	kept := s.path + time.Now().Format(".damaged-20060102-150405.000")
	r := rebuilder{wreck: w, modified: info.ModTime()}
	if err := s.rewrite(func(_ *bbolt.DB, to *copier) error {
		defer damaged.Close() // Windows moves no file that is open.
		return r.fill(to)
	}, kept); err != nil {
		return fault.New(fault.Storage, "%s is damaged (%v), and could not be repaired: %v", s.path, why, err).WithHint(needsRoom)
	}

	recovered := human.Count(r.agents, "agent") + " and " + human.Count(r.runs, "run")
	if r.patchy > 0 {
		recovered += ", with a gap in " + human.Count(r.patchy, "run")
	}

	s.repaired = fault.New(fault.Storage, "The store was damaged (%s), and has been repaired", human.Line(why.Error(), 100)).
		WithHint("Recovered: " + recovered + ". The damaged file is kept as " + kept + ".")
	return nil
}

// rebuilder puts a wreck's records back together.
type rebuilder struct {
	wreck
	modified             time.Time
	agents, runs, patchy int
}

func (r *rebuilder) fill(to *copier) error {
	ofRuns := map[run.ID][]address{}
	for _, place := range r.addresses() {
		switch {
		case place.bucket == cachesBucket: // They are made again when they are needed.
		case !strings.HasPrefix(place.bucket, shelfPrefix):
			id := run.ID(binary.BigEndian.Uint64([]byte(place.key)))
			to.lastRun = max(to.lastRun, uint64(id))
			ofRuns[id] = append(ofRuns[id], place)
		case !r.finds[place].deleted:
			if err := to.put(place.bucket, []byte(place.key), r.value(place)); err != nil {
				return err
			} else if place.bucket == shelfPrefix+"agents" {
				r.agents++
			}
		}
	}

	for _, id := range slices.Sorted(maps.Keys(ofRuns)) {
		blocks := slices.DeleteFunc(ofRuns[id], func(place address) bool { return place.bucket != entriesBucket })
		if r.finds[address{runsBucket, string(runKey(id))}].deleted {
			continue
		}
		if err := r.restore(to, id, blocks); err != nil {
			return err
		}
	}

	return nil
}

var errLost = fault.New(fault.Storage, "Entries were lost here, when the store was damaged")

// restore closes up a run's entries, with a gap for those that are lost.
func (r *rebuilder) restore(to *copier, id run.ID, blocks []address) (err error) {
	key := runKey(id)
	summary := run.Summary{ID: id, Title: "A recovered run", Started: r.modified}
	setup := run.Setup{}
	// Whichever is lost, the other stands in for it.
	summaryErr := json.Unmarshal(r.value(address{runsBucket, string(key)}), &summary)
	setupErr := json.Unmarshal(r.value(address{setupsBucket, string(key)}), &setup)
	setup.Agent, setup.AgentID = cmp.Or(setup.Agent, summary.Agent, "Unknown agent"), cmp.Or(setup.AgentID, summary.AgentID)
	count := 0
	expected := 0
	gaps := 0
	add := func(block []byte, entries int) {
		err = cmp.Or(err, to.put(entriesBucket, blockKey(id, count), block))
		count += entries
	}

	var last timeline.Entry
	addGap := func() {
		add(encodeBlock([]timeline.Entry{{At: last.At, Kind: timeline.Gap, Operation: last.Operation, Raw: timeline.Note(errLost)}}, new([]byte)))
		gaps++
	}

	for _, place := range blocks {
		block := r.value(place)
		entries, _ := decodeBlock(block) // Its checksum has matched.
		if first := firstOf([]byte(place.key)); len(entries) > 0 && first >= expected {
			if first > expected {
				addGap()
			}
			add(block, len(entries))
			last = entries[len(entries)-1]
			expected = first + len(entries)
		}
	}

	// The summary may be lost too, or an old copy. Then only a run that closes is known to have its end.
	if expected < max(summary.Entries, 1) || last.Kind != timeline.Closed && (summaryErr != nil || gaps > 0) {
		addGap()
	}

	r.runs = r.runs + 1
	r.patchy = r.patchy + min(gaps, 1)
	summary.Stale = summary.Stale || gaps > 0 || count != summary.Entries || summaryErr != nil || setupErr != nil
	summary.Entries = count
	summaryJSON, _ := kv.Marshal(summary) // Both have just been decoded.
	setupJSON, _ := kv.Marshal(setup)
	return errors.Join(err, to.put(runsBucket, key, summaryJSON), to.put(setupsBucket, key, setupJSON))
}
