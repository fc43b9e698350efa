package storage

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

func open(t rapid.TB, folder string) *Store {
	t.Helper()
	s, err := Open(folder)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func entriesOf(t rapid.TB, s *Store, id run.ID) (all []timeline.Entry) {
	t.Helper()
	if err := run.EachEntry(s, id, func(entry timeline.Entry) error {
		all = append(all, entry)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return all
}

func appendTo(s *Store, id run.ID, before int, entries ...timeline.Entry) <-chan error {
	done := make(chan error, 1)
	batch := run.Batch{Summary: run.Summary{ID: id, Entries: before + len(entries)}, Entries: entries, Done: func(err error) { done <- err }}
	if before == 0 {
		batch.Setup = &run.Setup{Agent: "A"}
	}

	s.Append(batch)
	return done
}

func TestInterleavedRunsComeBackWhole(test *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) timeline.Entry {
		return timeline.Entry{
			At: time.Duration(rapid.Int32Min(0).Draw(t, "at")) * time.Microsecond, Kind: timeline.Received, Operation: protocol.Stream,
			Raw: strings.Repeat(string(rapid.SliceOfN(rapid.Byte(), 0, 9).Draw(t, "raw")), rapid.SampledFrom([]int{1, 1, 1, 9000}).Draw(t, "times")),
		}
	})

	rapid.Check(test, func(t *rapid.T) {
		folder := test.TempDir()
		s := open(t, folder)
		ids := []run.ID{s.NextRunID(), s.NextRunID()}
		want := map[run.ID][]timeline.Entry{}
		for _, batch := range rapid.SliceOfN(rapid.SliceOfN(entry, 1, 6), 1, 8).Draw(t, "batches") {
			id := rapid.SampledFrom(ids).Draw(t, "run")
			appendTo(s, id, len(want[id]), batch...)
			want[id] = append(want[id], batch...)
		}

		if err := s.Close(); err != nil {
			t.Fatal(err)
		}

		s = open(t, folder)
		defer s.Close()

		for id, entries := range want {
			from := rapid.IntRange(0, len(entries)-1).Draw(t, "from")
			if page, _ := s.Entries(id, from); !cmp.Equal(entriesOf(t, s, id), entries) || page[0] != entries[from] {
				t.Fatalf("run %s differs", id)
			}
		}

		if next := s.NextRunID(); next != 3 {
			t.Fatalf("the next id is %s", next)
		}
	})
}

var anEntry = timeline.Entry{Kind: timeline.Sent, Operation: protocol.Send, Raw: "{}"}

func TestARunNeverGetsAGapAndDeletingSparesTheOthers(t *testing.T) {
	s := open(t, t.TempDir())
	defer s.Close()

	appendTo(s, 1, 0, anEntry)
	s.queue.flush()
	if err := <-appendTo(s, 1, 5, anEntry); !errors.Is(err, errNotContiguous) {
		t.Errorf("got %v", err)
	}

	appendTo(s, 2, 0, anEntry, anEntry)
	appendTo(s, 1, 1, anEntry)
	if err := s.DeleteRuns(1); err != nil {
		t.Fatal(err)
	}
	if runs, _ := s.Runs(); len(runs) != 1 || len(entriesOf(t, s, 1)) != 0 || len(entriesOf(t, s, 2)) != 2 {
		t.Errorf("left with %+v", runs)
	}
}

func TestAClosedStoreRefusesRatherThanHangs(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Close())
	if err := <-appendTo(s, 1, 0, anEntry); !errors.Is(err, errClosed) || s.DeleteRuns(1) == nil {
		t.Errorf("got %v", err)
	}
}

// edit changes a store behind its back, or makes another program's file.
func edit(t rapid.TB, path string, change func(*bbolt.Tx) error) {
	t.Helper()
	db, err := bbolt.Open(path, 0o600, nil)
	must(t, err)
	must(t, errors.Join(db.Update(change), db.Close()))
}

func TestFilesThatCannotBeUsedAreLeftAlone(t *testing.T) {
	foreign := func(change func(*bbolt.Tx) error) func(string) {
		return func(path string) {
			must(t, os.Remove(path))
			edit(t, path, change)
		}
	}

	for want, spoil := range map[string]func(path string){
		"has format 3": func(path string) {
			edit(t, path, func(tx *bbolt.Tx) error { return tableOf(tx, metaBucket).Put(formatKey, []byte("3")) })
		},
		"does not begin as a store does": func(path string) { must(t, os.WriteFile(path, bytes.Repeat([]byte("x"), 20_000), 0o600)) },
		"its end is missing":             func(path string) { must(t, os.Truncate(path, 8192)) },
		"not an A2A Desk store":          foreign(func(tx *bbolt.Tx) error { return tableOf(tx, "theirs").create() }),
		"does not say its format":        foreign(func(tx *bbolt.Tx) error { return tableOf(tx, metaBucket).create() }),
	} {
		folder := t.TempDir()
		fill(t, folder, 1)
		spoil(pathIn(folder))
		before := read(t, pathIn(folder))
		_, err := Open(folder)
		if err == nil || !strings.Contains(err.Error(), want) ||
			!bytes.Equal(before, read(t, pathIn(folder))) || len(keptIn(folder)) > 0 {
			t.Errorf("got %v, want %q and the file untouched", err, want)
		}
	}
}

func TestCompactLeavesNoTraceOfWhatWasDeleted(t *testing.T) {
	folder := t.TempDir()
	want := fill(t, folder, 1)
	s := open(t, folder)
	defer s.Close()

	before, free := s.Size()
	must(t, s.Compact(t.Context()))
	if after, _ := s.Size(); free == 0 || after >= before || bytes.Contains(read(t, s.path), []byte(deletedText)) {
		t.Errorf("%d bytes with %d free became %d", before, free, after)
	}
	if !cmp.Equal(contentsOf(t, s), want) || s.NextRunID() != deletedRun+1 {
		t.Error("something was lost")
	}
}

func TestALaterSetupReplacesTheFirst(t *testing.T) {
	s := open(t, t.TempDir())
	defer s.Close()

	id := s.NextRunID()
	var errs []error
	batch := func(entryCount int, agent string) run.Batch {
		return run.Batch{
			Summary: run.Summary{ID: id, Entries: entryCount},
			Setup:   &run.Setup{Agent: agent},
			Entries: []timeline.Entry{{Kind: timeline.Sent}},
			Done:    func(err error) { errs = append(errs, err) },
		}
	}

	for _, c := range []struct {
		batches []run.Batch
		want    string
	}{
		{[]run.Batch{batch(1, "first"), batch(2, "in the same commit")}, "in the same commit"},
		{[]run.Batch{batch(3, "in the next commit")}, "in the next commit"},
		{[]run.Batch{batch(9, "after lost entries")}, "in the next commit"},
	} {
		s.commit(c.batches)
		if setup, err := s.Setup(id); setup.Agent != c.want {
			t.Errorf("got %q, %v; want %q", setup.Agent, err, c.want)
		}
	}

	if !errors.Is(errs[3], errNotContiguous) || len(entriesOf(t, s, id)) != 3 {
		t.Errorf("got %v", errs)
	}
}
