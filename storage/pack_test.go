package storage

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// tappedModel is what a store should have of each tapped run.
type tappedModel map[run.ID][]timeline.Entry

func tappedBatch(id run.ID, earlier int, isLive bool, entries ...timeline.Entry) run.Batch {
	batch := run.Batch{
		Summary: run.Summary{ID: id, Tap: "tap", Address: "agent", TaskID: "t" + id.String(), Entries: earlier + len(entries)},
		Entries: entries,
	}
	if earlier == 0 {
		batch.Setup = &run.Setup{Agent: "Agent " + id.String(), Tap: "tap"}
	}

	if isLive {
		batch.Summary.LiveState = "working"
	} else {
		batch.Caches = map[run.Cache][]string{"joined": {"cache ", id.String()}}
	}

	return batch
}

func (m tappedModel) write(t testing.TB, s *Store, id run.ID, isLive bool, entries ...timeline.Entry) {
	t.Helper()

	batch := tappedBatch(id, len(m[id]), isLive, entries...)
	m[id] = append(m[id], entries...)

	for range 2 { // As when the owner has gone before it could answer.
		if refused, err := s.WriteTapped([]run.Batch{batch}); err != nil || refused != nil {
			t.Fatalf("run %d: refused %v: %v", id, refused, err)
		}
	}
}

// difference compares the model with the store by every way of reading it.
func (m tappedModel) difference(s *Store) string {
	ids := slices.Sorted(maps.Keys(m))

	read := tappedModel{}
	err := s.EachTapped(math.MaxInt64, "", func(summary *run.Summary) bool {
		return run.EachEntry(s, summary.ID, func(entry timeline.Entry) error {
			read[summary.ID] = append(read[summary.ID], entry)
			return nil
		}) == nil
	})

	scanned := tappedModel{}
	visit := func(id run.ID, _ int, entries []timeline.Entry) error {
		scanned[id] = append(scanned[id], entries...)
		return nil
	}
	scanErr := s.ScanBlocks(context.Background(), ids, func([]byte) bool { return true }, visit)

	if count, _ := s.CountTapped(); count != len(m) || err != nil || scanErr != nil {
		return fmt.Sprint("counted ", count, " of ", len(m), err, scanErr)
	}

	for _, id := range ids {
		setup, _ := s.Setup(id)
		found, _, _ := s.FindTapped("agent", "t"+id.String())
		hasCache := string(s.Cache(id, "joined")) == "cache "+id.String()

		if setup.Agent != "Agent "+id.String() || found.ID != id || (found.LiveState != "" && hasCache) {
			return fmt.Sprintf("run %d has the setup %+v and the summary %+v", id, setup, found)
		}
	}

	return cmp.Diff(m, read) + cmp.Diff(m, scanned)
}

func TestTappedRunsReadBackWhereverTheyAreKept(t *testing.T) {
	folder := t.TempDir()
	stores := []*Store{join(t, folder), join(t, folder)}
	model := tappedModel{}

	rapid.Check(t, func(rt *rapid.T) {
		s := rapid.SampledFrom(stores).Draw(rt, "owner or guest")
		id := run.ID(rapid.IntRange(packSize-5, packSize+5).Draw(rt, "id"))

		if rapid.IntRange(0, 5).Draw(rt, "deletes") == 0 {
			must(t, s.DeleteRuns(id))
			delete(model, id)
		} else {
			size := rapid.SampledFrom([]int{0, 10, 10, maxPackedBytes / 2, maxPackedBytes - 200}).Draw(rt, "size")
			entry := timeline.Entry{Kind: timeline.Received, Raw: strings.Repeat("x", size)}
			entry.Tap.Lane = rapid.Uint16().Draw(rt, "lane")

			model.write(t, s, id, rapid.Bool().Draw(rt, "live"), entry)
		}

		if difference := model.difference(s); difference != "" {
			t.Fatal(difference)
		}
	})

	must(t, stores[0].Compact(context.Background()))
	if difference := model.difference(stores[1]); difference != "" {
		t.Error(difference)
	}
}

func TestATappedRunTakesOnlyTheEntriesThatFollowItsOwn(t *testing.T) {
	s := join(t, t.TempDir())
	tappedModel{}.write(t, s, 1, false, anEntry)

	batches := []run.Batch{
		tappedBatch(1, 2, false, anEntry),
		tappedBatch(2, 1, false, anEntry),
		tappedBatch(3, 0, false, anEntry),
	}
	refused, err := s.WriteTapped(batches)
	if err != nil || !slices.Equal(refused, []run.ID{1, 2}) {
		t.Errorf("refused %v: %v", refused, err)
	}

	if own, _ := s.Runs(); len(own) > 0 {
		t.Errorf("a start would read %d summaries", len(own))
	}
}

// storeWithTappedRuns has runs that are packed, large, live and deleted.
func storeWithTappedRuns(t *testing.T) (folder string, model tappedModel) {
	folder = t.TempDir()
	model = tappedModel{}
	large := timeline.Entry{Kind: timeline.Received, Raw: strings.Repeat("x", maxPackedBytes)}
	closed := timeline.Entry{Kind: timeline.Closed}

	s, err := Open(folder)
	must(t, err)

	model.write(t, s, 1, true, anEntry)
	model.write(t, s, 1, false, closed)
	model.write(t, s, 2, false, large, closed)
	model.write(t, s, 3, true, anEntry)
	model.write(t, s, 4, false, large)
	model.write(t, s, 5, false, anEntry)
	model.write(t, s, packSize, false, anEntry)

	for _, id := range []run.ID{4, 5, packSize} {
		must(t, s.DeleteRuns(id))
		delete(model, id)
	}

	must(t, s.Close())
	must(t, os.WriteFile(filepath.Join(folder, FileName+repairSuffix), nil, 0o600))

	return folder, model
}

func TestARepairKeepsTappedRunsAndLeavesDeletedOnesOut(t *testing.T) {
	folder, model := storeWithTappedRuns(t)

	s := join(t, folder)
	if own, _ := s.Runs(); s.Repaired() == nil || len(own) > 0 {
		t.Fatalf("repaired: %v, with other runs: %+v", s.Repaired(), own)
	}
	if difference := model.difference(s); difference != "" {
		t.Error(difference)
	}
}

func TestARepairSavesWhatADamagedPackLeaves(t *testing.T) {
	lastKinds := map[string]timeline.Kind{packSummariesBucket: timeline.Closed, packBodiesBucket: timeline.Gap}

	for bucket, want := range lastKinds {
		t.Run(bucket, func(t *testing.T) {
			folder, _ := storeWithTappedRuns(t)
			path := filepath.Join(folder, FileName)

			// This breaks the checksum of every copy of the first pack's records in the bucket.
			data, err := os.ReadFile(path)
			must(t, err)
			key := append([]byte(bucket), runKey(0)...)
			must(t, os.WriteFile(path, bytes.ReplaceAll(data, key, bytes.ToUpper(key)), 0o600))

			s := join(t, folder)

			var last timeline.Entry
			must(t, run.EachEntry(s, 1, func(entry timeline.Entry) error {
				last = entry
				return nil
			}))

			summaries, err := s.Summaries(1, 2, 3)
			if err != nil || len(summaries) != 3 || !summaries[0].Stale || last.Kind != want {
				t.Errorf("run 1 ends with %+v, and the summaries are %+v: %v", last, summaries, err)
			}
		})
	}
}
