package storage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Two stores of one process lock and talk to each other just as those of two processes do.
func join(t *testing.T, folder string) *Store {
	t.Helper()

	s := open(t, folder)
	t.Cleanup(func() { must(t, s.Close()) })

	return s
}

func isOwner(s *Store) bool { return s.owner.Load() != nil }

func beImpatient(t *testing.T) {
	usual := silenceLimit
	silenceLimit = heartbeatInterval
	t.Cleanup(func() { silenceLimit = usual })
}

func assertFails(t *testing.T, err error, want string) {
	t.Helper()

	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func scanAll(t *testing.T, s *Store, ids []run.ID) map[run.ID][]timeline.Entry {
	t.Helper()

	all := map[run.ID][]timeline.Entry{}
	visit := func(id run.ID, _ int, entries []timeline.Entry) error {
		all[id] = append(all[id], entries...)
		return nil
	}
	must(t, s.ScanBlocks(t.Context(), ids, func([]byte) bool { return true }, visit))

	return all
}

func TestAGuestReadsAndCompactsWhatTheOwnerHas(t *testing.T) {
	folder := t.TempDir()
	want := fill(t, folder, 2)
	owner := join(t, folder)
	guest := join(t, folder)

	var ids []run.ID
	for id := range 2 * maxScanJobRuns {
		ids = append(ids, run.ID(id+1))
	}

	before, _ := guest.Size()
	must(t, guest.Compact(t.Context()))
	if after, _ := guest.Size(); after >= before || isOwner(guest) {
		t.Errorf("%d bytes became %d", before, after)
	}

	for _, s := range []*Store{owner, guest} {
		if !cmp.Equal(contentsOf(t, s), want) || !cmp.Equal(scanAll(t, s, ids), want.Runs) {
			t.Errorf("something is missing, and the reader is the owner: %t", isOwner(s))
		}
	}

	must(t, guest.Bucket("b").Put("empty", []byte{}))
	empty, _ := guest.Bucket("b").Get("empty")
	missing, _ := guest.Bucket("b").Get("missing")
	if empty == nil || missing != nil {
		t.Errorf("an empty value is %#v, and a missing one %#v", empty, missing)
	}
}

func TestAnIDIsNotHandedOutAgainByTheNextOwner(t *testing.T) {
	folder := t.TempDir()
	first := join(t, folder)
	guest := join(t, folder)

	ids := []run.ID{guest.NextRunID()}
	must(t, first.Close())

	second := join(t, folder)
	ids = append(ids, second.NextRunID())

	must(t, guest.TakeOver(t.Context()))
	ids = append(ids, guest.NextRunID(), second.NextRunID())

	if want := []run.ID{1, 2, 3, 4}; !slices.Equal(ids, want) {
		t.Errorf("got %v", ids)
	}
}

func TestAWriteThatIsRepeatedIsStoredOnce(t *testing.T) {
	s := join(t, t.TempDir())
	must(t, <-appendTo(s, 1, 0, anEntry))

	second := run.Batch{Summary: run.Summary{ID: 1, Entries: 2}, Entries: []timeline.Entry{anEntry}}
	write, err := encodeBatch(&second, nil)
	must(t, err)

	refusals := func(isRepeat bool) int {
		req := request{Operation: writeRuns{Writes: []runWrite{write}}, From: caller{IsRepeat: isRepeat}}
		answer, err := s.owner.Load().perform(t.Context(), req)
		must(t, err)

		return len(answer.Refused)
	}

	got := []int{refusals(false), refusals(true), refusals(false), len(entriesOf(t, s, 1))}
	if want := []int{0, 0, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyOthersChangesAreReported(t *testing.T) {
	folder := t.TempDir()
	owner := join(t, folder)
	guest := join(t, folder)

	expect := func(s *Store, want run.Changes) {
		t.Helper()

		got, err := s.AwaitChanges(t.Context(), 0)
		must(t, err)
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}

	for entries := range 20 {
		must(t, <-appendTo(guest, 7, entries, anEntry))
	}
	must(t, owner.Bucket("pins").Put("7", []byte("true")))

	expect(owner, run.Changes{Runs: []run.ID{7}})
	expect(guest, run.Changes{Keys: map[string][]string{"pins": {"7"}}})
	expect(guest, run.Changes{})

	many := map[string][]byte{}
	for i := range 2 * maxLoggedChanges {
		many[fmt.Sprint(i)] = []byte("true")
	}
	must(t, owner.Bucket("pins").(*kvBucket).PutAll(many))

	everything := run.Changes{IsIncomplete: true, Keys: map[string][]string{"pins": nil}}
	expect(owner, run.Changes{})
	expect(guest, everything)

	must(t, owner.Close())
	expect(guest, everything)
}

func TestTheOwnerDoesNotWaitForAGuestThatWaits(t *testing.T) {
	folder := t.TempDir()
	owner := join(t, folder)
	guest := join(t, folder)

	done := make(chan error)
	go func() {
		_, err := guest.AwaitChanges(context.Background(), time.Hour)
		done <- err
	}()

	must(t, owner.Close())
	must(t, <-done)

	if !isOwner(guest) {
		t.Error("the guest has not taken the store")
	}
}

func TestOnlyTheFirstWindowTakesOver(t *testing.T) {
	folder := t.TempDir()
	command := join(t, folder)
	first := join(t, folder)
	second := join(t, folder)

	var written []<-chan error
	for entries := range 50 {
		written = append(written, appendTo(command, 1, entries, anEntry))
		if entries == 25 {
			must(t, first.TakeOver(t.Context()))
		}
	}
	must(t, second.TakeOver(t.Context()))

	for _, done := range written {
		must(t, <-done)
	}
	if !isOwner(first) || isOwner(command) || isOwner(second) || len(entriesOf(t, second, 1)) != 50 {
		t.Error("the first window is not the owner of all 50 entries")
	}
}

func TestAClaimOutlastsTheOwnerButNotItsHolder(t *testing.T) {
	folder := t.TempDir()
	owner := join(t, folder)
	holder := join(t, folder)
	other := join(t, folder)

	releaseOne, _ := holder.Claim("a/name")
	if _, again := holder.Claim("a/name"); !again || holder.IsClaimed("a/name") {
		t.Fatal("a process is kept from its own claim")
	}

	releaseOne()
	must(t, owner.Close())
	if _, ok := other.Claim("a/name"); ok || !other.IsClaimed("a/name") {
		t.Fatal("two processes have one claim")
	}

	must(t, holder.Close())
	if _, ok := other.Claim("a/name"); !ok {
		t.Error("the claim has outlasted its holder")
	}
}

func TestTheNextOwnerRepairsWhatAGuestFoundDamaged(t *testing.T) {
	folder := t.TempDir()
	want := fill(t, folder, 1)
	owner := join(t, folder)
	guest := join(t, folder)

	assertFails(t, reportDamage(guest.path, errBadBlock), "is damaged")
	must(t, owner.Close())

	if !cmp.Equal(contentsOf(t, guest), want) || guest.Repaired() == nil {
		t.Errorf("something is missing, or the repair is not reported: %v", guest.Repaired())
	}
}

func TestALongDataFolderIsShared(t *testing.T) {
	folder := filepath.Join(t.TempDir(), strings.Repeat("long ", 40))
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)

	owner := join(t, folder)
	must(t, <-appendTo(join(t, folder), 1, 0, anEntry))

	if left, _ := os.ReadDir(temporary); len(entriesOf(t, owner, 1)) != 1 || len(left) > 0 {
		t.Errorf("the run is missing, or %v is left", left)
	}
}

func TestAnOwnerThatCannotShareIsNamed(t *testing.T) {
	beImpatient(t)

	folder := t.TempDir()
	lock := flock.New(pathIn(folder) + lockSuffix)
	must(t, lock.Lock())
	defer lock.Close()

	_, err := Open(folder)
	assertFails(t, err, "in use by another process, which does not share it")

	silenceLimit = time.Minute
	listener, err := sharedFolderIn(folder).listen()
	must(t, err)
	defer listener.Close()

	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = fmt.Fprintf(conn, greetingFormat, protocolVersion+1, 4242)
			_ = conn.Close()
		}
	}()

	_, err = Open(folder)
	assertFails(t, err, "another version of A2A Desk (process 4242)")
}
