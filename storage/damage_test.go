package storage

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// victim is a sound store, of which copies are damaged.
type victim struct {
	contents
	file []byte
	// encoded holds the records in use, and pages the offsets of the pages in use.
	encoded  map[recordID][]byte
	pages    []int
	pageSize int
}

func newVictim(t *testing.T) *victim {
	t.Helper()
	folder := t.TempDir()
	v := &victim{contents: fill(t, folder, 1), encoded: map[recordID][]byte{}}
	v.file = read(t, pathIn(folder))

	edit(t, pathIn(folder), func(tx *bbolt.Tx) error {
		v.file = v.file[:tx.Size()]
		v.pageSize = tx.DB().Info().PageSize
		for id := 0; id*v.pageSize < len(v.file); id++ {
			if page, _ := tx.Page(id); page.Type != "free" {
				v.pages = append(v.pages, id*v.pageSize)
				id += page.OverflowCount
			}
		}

		return tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error {
			return bucket.ForEach(func(_, encoded []byte) error {
				if r, err := decodeRecord(encoded); err == nil {
					v.encoded[recordID{string(r.bucket), string(r.key)}] = bytes.Clone(encoded)
				}
				return nil
			})
		})
	})

	return v
}

// openDamaged opens a file as a user would: again, if damage is noticed only as it is read. It is nil if the file is refused.
func openDamaged(t rapid.TB, folder string, damaged []byte) *Store {
	t.Helper()
	must(t, os.WriteFile(pathIn(folder), damaged, 0o600))
	s, err := Open(folder)
	if err != nil {
		failure := fault.From(err)
		if failure.Code != fault.Storage || !strings.Contains(failure.Hint, "left as it is") ||
			!bytes.Equal(read(t, pathIn(folder)), damaged) {
			t.Fatalf("refused with %+v", failure)
		}
		return nil
	}

	if _, err := readAll(s); err != nil {
		failure := fault.From(err)
		if s.Repaired() != nil || !strings.Contains(failure.Message, "is damaged") ||
			!strings.Contains(failure.Hint, "Start A2A Desk again") {
			t.Fatalf("read with %+v", failure)
		}
		must(t, s.Close())
		s = open(t, folder)
	}

	kept := keptIn(folder)
	if s.Repaired() != nil &&
		(len(kept) != 1 || !bytes.Equal(read(t, kept[0]), damaged) || !strings.Contains(s.Repaired().Hint, kept[0])) {
		t.Fatalf("the damaged file was not kept: %+v", s.Repaired())
	}

	return s
}

func (v *victim) survives(t rapid.TB, damaged []byte) {
	t.Helper()
	folder, err := os.MkdirTemp("", "damaged")
	must(t, err)
	defer os.RemoveAll(folder) //nolint:errcheck // Hundreds of them should not wait for the test's end.

	whole := func(id recordID) bool { return bytes.Contains(damaged, v.encoded[id]) }
	s := openDamaged(t, folder, damaged)
	if s == nil {
		// One bit turns the format into a newer one, which must be taken at its word.
		isSameFormat := bytes.Count(damaged, []byte("format2")) == bytes.Count(v.file, []byte("format2"))
		if isSameFormat && slices.ContainsFunc(slices.Collect(maps.Keys(v.encoded)), whole) {
			t.Fatal("a file with whole records was refused")
		}
		return
	}
	defer s.Close()

	got := contentsOf(t, s)
	if s.Repaired() == nil {
		if !reflect.DeepEqual(got, v.contents) {
			t.Fatal("something was lost or altered without a word")
		}

		// What is written next must not land on what is there.
		id := s.NextRunID()
		must(t, <-appendTo(s, id, 0, slices.Concat(slices.Collect(maps.Values(v.Runs))...)...))
		got = contentsOf(t, s)
		delete(got.Runs, id)
		if !reflect.DeepEqual(got, v.contents) {
			t.Fatal("a write has spoilt it further")
		}

		return
	}

	for key, value := range v.Agents {
		if back, isBack := got.Agents[key]; isBack && back != value || !isBack && whole(recordID{kvBucketPrefix + "agents", key}) {
			t.Fatalf("%s is %q", key, back)
		}
	}

	isAgentBack := got.Agents["deleted"] != "" && whole(recordID{kvBucketPrefix + "agents", "deleted"})
	isRunBack := got.Runs[deletedRun] != nil && whole(recordID{runsBucket, string(runKey(deletedRun))})
	if isAgentBack || isRunBack {
		t.Fatal("what was deleted is back")
	}

	runs, err := run.NewManager(client.New("test"), s)
	must(t, err)
	defer runs.Close()

	for id, entries := range v.Runs {
		summary, _ := runs.Get(id)
		checkRecovered(t, got.Runs[id], entries, summary)
	}

	for id, encoded := range v.encoded {
		if r, _ := decodeRecord(encoded); id.bucket == entriesBucket && whole(id) {
			block, _ := decodeBlock(r.value)
			if back := got.Runs[run.ID(r.key[7])]; !slices.Contains(back, block[0]) || !slices.Contains(back, block[len(block)-1]) {
				t.Fatalf("the whole block %x was not recovered", r.key)
			}
		}
	}
}

// checkRecovered wants a run's entries unaltered and in order, with a gap wherever some are missing before others.
func checkRecovered(t rapid.TB, got, all []timeline.Entry, summary run.Summary) {
	t.Helper()
	rest := all
	afterGap := false
	for _, entry := range got {
		at := slices.Index(rest, entry)
		if entry.Kind != timeline.Gap && (at < 0 || at > 0 && !afterGap) {
			t.Fatalf("run %s has %v out of place", summary.ID, entry)
		}
		rest = rest[at+1:]
		afterGap = entry.Kind == timeline.Gap
	}

	want := timeline.Interrupted
	if slices.Contains(got, all[len(all)-2]) {
		want = timeline.State(protocol.Completed)
	}
	if len(got) > 0 && (summary.State != want || summary.Entries != len(got)) {
		t.Fatalf("with %d of %d entries, the run is %+v", len(got), len(all), summary)
	}
}

func TestAnyDamageIsSurvived(test *testing.T) {
	v := newVictim(test)
	rapid.Check(test, func(t *rapid.T) {
		// Rapid's own numbers crowd near zero.
		file := bytes.Clone(v.file)
		random := rand.NewChaCha8([32]byte(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "seed")))
		pick := rand.New(random).IntN
		page := func() []byte { return file[v.pages[pick(len(v.pages))]:][:v.pageSize] }
		harms := []func(){
			func() { file[pick(len(file))] ^= 1 << pick(8) },
			func() { page()[pick(64)] ^= 1 << pick(8) },
			func() { clear(page()) },
			func() { _, _ = random.Read(page()) },
			func() { copy(page(), page()) },
			func() { clear(file[:2*v.pageSize]) },
		}

		for range 1 + pick(3) {
			harms[pick(len(harms))]()
		}

		if pick(5) == 0 {
			file = file[:1+pick(len(file))]
		}

		v.survives(t, file)
	})
}

// These are the changes that bbolt would follow blindly.
func TestWrongCountsPointersAndFreeLists(t *testing.T) {
	v := newVictim(t)
	recount := func(by uint16) func([]byte) {
		return func(page []byte) { native.PutUint16(page[10:], native.Uint16(page[10:])+by) }
	}
	const metaPage = 0x04

	for name, harm := range map[string]struct {
		kind  uint16
		apply func(page []byte)
	}{
		"a leaf's last record":  {leafPage, recount(0xffff)},
		"all of a leaf":         {leafPage, func(page []byte) { clear(page[10:12]) }},
		"a branch's last child": {branchPage, recount(0xffff)},
		"a cycle":               {branchPage, func(page []byte) { copy(page[pageHeaderSize+8:], page[:8]) }},
		"a child twice":         {branchPage, func(page []byte) { copy(page[pageHeaderSize+8:][:8], page[pageHeaderSize+elementSize+8:]) }},
		"a used page as free":   {freeListPage, func(page []byte) { native.PutUint64(page[pageHeaderSize:], uint64(v.pages[9]/v.pageSize)) }},
		"an endless free list": {freeListPage, func(page []byte) {
			native.PutUint16(page[10:], 0xffff)
			native.PutUint64(page[pageHeaderSize:], 1<<36)
		}},
		"one meta page": {metaPage, func(page []byte) { page[metaTxIDOffset]++ }},
	} {
		t.Run(name, func(t *testing.T) {
			pages := slices.DeleteFunc(slices.Clone(v.pages), func(at int) bool { return native.Uint16(v.file[at+8:]) != harm.kind })
			for _, at := range []int{pages[0], pages[len(pages)/2], pages[len(pages)-1]} {
				file := bytes.Clone(v.file)
				harm.apply(file[at:])
				s := openDamaged(t, t.TempDir(), file)
				if s == nil || s.Repaired() == nil || !reflect.DeepEqual(contentsOf(t, s), v.contents) {
					t.Fatalf("the page at %d was not repaired without loss", at)
				}

				must(t, s.Close())
			}
		})
	}
}

func TestAForgedRecordStaysInItsFrame(t *testing.T) {
	forged := record{bucket: []byte(kvBucketPrefix + "agents"), key: []byte("forged"), value: []byte("{}"), txID: 1 << 40}.encode()
	noise := make([]byte, 4000) // What does not shrink is stored as it is.
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	entry := timeline.Entry{Kind: timeline.Received, Raw: string(slices.Concat(noise[:2000], forged, noise[2000:]))}
	folder := t.TempDir()
	if block, _ := encodeBlock([]timeline.Entry{entry}, new([]byte)); !bytes.Contains(block, forged) {
		t.Fatal("the forgery is not in the block")
	}

	s := open(t, folder)
	must(t, <-appendTo(s, 1, 0, entry))
	must(t, s.Close())
	file := read(t, pathIn(folder))
	clear(file[:100])

	// Without its own head, the frame's record is searched byte by byte.
	headless := bytes.ReplaceAll(file, []byte(entriesBucket), []byte("entrieZ"))
	for want, damaged := range map[timeline.Kind][]byte{timeline.Received: file, timeline.Gap: headless} {
		s := openDamaged(t, t.TempDir(), damaged)
		if got := contentsOf(t, s); len(got.Agents) > 0 || got.Runs[1][0].Kind != want || want == timeline.Received && got.Runs[1][0] != entry {
			t.Errorf("got the agents %v, and an entry that is %s", got.Agents, got.Runs[1][0].Kind)
		}
		must(t, s.Close())
	}
}

func TestAStoreThatIsCutShortIsNeverTakenForANewOne(t *testing.T) {
	v := newVictim(t)
	for _, length := range []int{0, 1, metaBytes, v.pageSize, v.pageSize + metaBytes, 2 * v.pageSize, len(v.file) - 1} {
		folder := t.TempDir()
		if s := openDamaged(t, folder, v.file[:length]); s != nil {
			if s.Repaired() == nil {
				t.Errorf("%d bytes were opened without a word", length)
			}
			must(t, s.Close())
			continue
		}

		_, err := Open(folder)
		if !strings.Contains(err.Error(), "cut short") && !strings.Contains(err.Error(), "its end is missing") {
			t.Errorf("%d bytes: %v", length, err)
		}

		// The hint's way forward works.
		must(t, os.Rename(pathIn(folder), pathIn(folder)+".away"))
		must(t, open(t, folder).Close())
	}
}
