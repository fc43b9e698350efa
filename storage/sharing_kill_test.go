package storage

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

const entriesPerRun = 6

func numberedEntry(pid int, id run.ID, index int) timeline.Entry {
	entry := anEntry
	entry.Raw = fmt.Sprint(pid, "/", id, "/", index)

	return entry
}

// recordForEver stores runs and values, and prints each thing once the store has said that it is saved.
func recordForEver(s *Store) {
	pid := os.Getpid()
	report := func(err error, kind string, id run.ID, count int) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(kind, id, count)
	}

	for {
		id := s.NextRunID()
		for index := range entriesPerRun {
			report(<-appendTo(s, id, index, numberedEntry(pid, id, index)), "entries", id, index+1)
		}
		report(s.Bucket("values").Put(id.String(), fmt.Append(nil, pid)), "value", id, 0)
	}
}

// recorder is a process that records, with all that it has printed.
type recorder struct {
	child
	printed chan []string
	// progress gets a signal for each line, unless one is waiting.
	progress chan struct{}
}

func startRecorder(t *testing.T, folder string) *recorder {
	r := &recorder{
		child:    spawn(t, "record", "opening", folder),
		printed:  make(chan []string, 1),
		progress: make(chan struct{}, 1),
	}

	go func() {
		defer close(r.progress)

		var lines []string
		for r.lines.Scan() {
			lines = append(lines, r.lines.Text())
			select {
			case r.progress <- struct{}{}:
			default:
			}
		}
		r.printed <- lines
	}()

	return r
}

// savedThing is a line that a recorder printed.
type savedThing struct {
	pid   int
	kind  string
	id    run.ID
	count int
}

func (r *recorder) stop(t *testing.T) (saved []savedThing) {
	_ = r.Process.Kill() // If it has ended by itself, that is found below.
	lines := <-r.printed

	_ = r.Wait()
	if strings.Contains(r.ProcessState.String(), "exit status") && os.PathSeparator == '/' {
		t.Errorf("a process that was not killed has failed: %s", r.ProcessState)
	}

	for _, line := range lines {
		thing := savedThing{pid: r.Process.Pid}
		if _, err := fmt.Sscan(line, &thing.kind, &thing.id, &thing.count); err == nil {
			saved = append(saved, thing)
		}
	}

	return saved
}

// ownerAmong returns the index of the recorder that owns the store, or -1 between two owners.
func ownerAmong(recorders []*recorder, folder string) int {
	visitor := guest{shared: sharedFolderIn(folder)}

	c, err := visitor.connect()
	if err != nil {
		return -1
	}
	defer c.hangUp()

	return slices.IndexFunc(recorders, func(r *recorder) bool { return r.Process.Pid == c.ownerPID })
}

func TestKillsOfOwnersAndGuestsLoseNothingThatWasSaved(t *testing.T) {
	const processes, kills = 4, 60

	folder := t.TempDir()
	random := rand.New(rand.NewPCG(18, 18))

	recorders := make([]*recorder, processes)
	for i := range recorders {
		recorders[i] = startRecorder(t, folder)
	}

	var saved []savedThing
	ownersKilled := 0

	for kill := range kills {
		for range 3 { // Someone has work done since the last kill.
			<-recorders[kill%processes].progress
		}
		time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))

		victim := random.IntN(processes)
		if owner := ownerAmong(recorders, folder); owner >= 0 && kill%2 == 0 {
			victim = owner
			ownersKilled++
		}

		saved = append(saved, recorders[victim].stop(t)...)
		recorders[victim] = startRecorder(t, folder)
	}

	for _, r := range recorders {
		saved = append(saved, r.stop(t)...)
	}

	t.Logf("%d things were saved, and at least %d owners killed", len(saved), ownersKilled)
	s := join(t, folder)
	if ownersKilled == 0 || len(saved) == 0 || s.Repaired() != nil {
		t.Fatalf("nothing was tested, or the store was damaged: %v", s.Repaired())
	}

	for _, thing := range saved {
		thing.check(t, s)
	}
}

func (thing savedThing) check(t *testing.T, s *Store) {
	if thing.kind == "value" {
		if value, _ := s.Bucket("values").Get(thing.id.String()); string(value) != fmt.Sprint(thing.pid) {
			t.Fatalf("%+v is %q", thing, value)
		}
		return
	}

	entries := entriesOf(t, s, thing.id)
	if len(entries) < thing.count || len(entries) > entriesPerRun {
		t.Fatalf("%+v has %d entries", thing, len(entries))
	}

	for index, entry := range entries {
		if entry != numberedEntry(thing.pid, thing.id, index) {
			t.Fatalf("entry %d of %+v is %s", index, thing, entry.Raw)
		}
	}
}
