package history_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/limit"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/history"
	"a2adesk/storage"
)

// interruption is an empty reader, which does something when the import has read up to it.
type interruption func()

func (do interruption) Read([]byte) (int, error) {
	do()
	return 0, io.EOF
}

func TestAKilledImportCanBeRepeated(t *testing.T) {
	source := newDesk(t)
	file := source.export(source.add(sent, done, closed), longRun(source, 5000)).String()
	half := len(file) / 2

	d := newDesk(t)
	leftByKill := t.TempDir()
	midway := interruption(func() {
		d.Store.Flush()
		file, err := os.ReadFile(filepath.Join(d.folder, storage.FileName))
		d.must(err)
		d.must(os.WriteFile(filepath.Join(leftByKill, storage.FileName), file, 0o600))

		if all := d.Runs.IDs(nil); len(all) != 2 || !slices.Equal(d.History.Deletable(all), []run.ID{1}) {
			t.Errorf("of %v, the run that is being imported could be pruned", all)
		}
	})
	_, err := d.History.Import(t.Context(),
		io.MultiReader(strings.NewReader(file[:half]), midway, strings.NewReader(file[half:])))
	d.must(err)

	after := openDesk(t, leftByKill)
	defer after.quit()

	again, err := after.History.Import(t.Context(), strings.NewReader(file))
	after.must(err)
	after.restart()
	stored, _ := after.Store.Runs()
	if len(again.Added) != 1 || len(stored) != 2 || after.export(after.Runs.IDs(nil)...).String() != file {
		t.Errorf("%s, and the store has %d", again, len(stored))
	}
}

func TestARunWhoseTitleWasShortenedIsRecognised(t *testing.T) {
	d := newDesk(t)
	file := strings.Replace(fileOfRuns(1), "1 days", strings.Repeat(`a line\n`, 50), 1)

	for _, want := range []int{1, 0} {
		if got, err := d.History.Import(t.Context(), strings.NewReader(file)); err != nil || len(got.Added) != want {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestLongEntriesSurviveWhateverTheyHold(test *testing.T) {
	here := newDesk(test)
	there := newDesk(test)
	characters := rapid.SampledFrom([]string{"a", "plain text", "é", "€", "😀", `"`, "\x00", "\x7f", "\u0085", "\xff"})

	rapid.Check(test, func(t *rapid.T) {
		unit := strings.Join(rapid.SliceOfN(characters, 1, 4).Draw(t, "unit"), "")
		size := rapid.SampledFrom([]int{50_000, 50_000, 100_000, 300_000, 1_100_000}).Draw(t, "size")
		long := sent
		long.Raw = strings.Repeat(unit, size/len(unit))

		id := here.add(long, done)
		file := here.export(id)
		if size > 1<<20 && file.Len() > size*3/2 {
			t.Fatalf("%d bytes take %d", size, file.Len())
		}

		imported, err := there.History.Import(test.Context(), file)
		if err != nil || !slices.Equal(there.entries(imported.Added[0]), here.entries(id)) {
			t.Fatal("it differs", err)
		}
	})
}

func TestEntriesBeyondTheFrameLimitAreStoredAndImported(t *testing.T) {
	// Four attachments, on a line of 228 MiB as version 1 of the format has always had them.
	request := sent
	request.Raw = strings.Repeat("A", 4*base64.StdEncoding.EncodedLen(limit.Attachment.Bytes))
	reply := done
	reply.Raw = request.Raw[:limit.Frame.Bytes+1]

	file := io.MultiReader(
		strings.NewReader(`{"format":"a2adesk-runs","version":1,"runs":1}
			{"started":"2027-01-12T09:30:00Z","entries":2}
			{"kind":"sent","operation":"SendStreamingMessage","base64":"`),
		strings.NewReader(base64.StdEncoding.EncodeToString([]byte(request.Raw))),
		strings.NewReader(`"}`+"\n"+`{"kind":"received","operation":"SendStreamingMessage","raw":"`),
		strings.NewReader(reply.Raw+`"}`),
	)

	d := newDesk(t)
	_, err := d.History.Import(t.Context(), file)
	d.must(err)
	d.restart()
	if !slices.Equal(d.entries(1), []timeline.Entry{request, reply}) {
		t.Error("it differs")
	}
}

// endless repeats a byte for ever.
type endless byte

func (b endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(b)
	}
	return len(buffer), nil
}

func TestWhatCannotBeAnExportIsNotReadToItsEnd(t *testing.T) {
	d := newDesk(t)
	start := strings.NewReader(`{"format":"a2adesk-runs","version":1,"runs":1}` + "\n")
	undated := strings.Replace(fileOfRuns(1), "started", "x", 1)

	for want, file := range map[string]io.Reader{
		"not a file of exported runs":               endless('['),
		"Line 2 cannot be imported: it is not JSON": io.MultiReader(start, endless(0)),
		"does not say when the run started":         strings.NewReader(undated),
	} {
		if _, err := d.History.Import(t.Context(), file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// largeParts make a part of about a size.
var largeParts = map[string]func(size int) string{
	"file": func(size int) string {
		noise := make([]byte, size*3/4)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		return `{"raw":"` + base64.StdEncoding.EncodeToString(noise) + `"}`
	},
	"numbers": func(size int) string { return `{"data":[` + strings.Repeat("1,", size/2) + `1]}` },
	"escapes": func(size int) string { return `{"text":"` + strings.Repeat("\x7f", size) + `"}` },
}

// BenchmarkLargeFrame reports all that is allocated, in multiples of the frame. No peak can be higher.
func BenchmarkLargeFrame(b *testing.B) {
	for name, part := range largeParts {
		for _, megabytes := range []int{2, 20, 60} {
			b.Run(fmt.Sprint(name, megabytes), func(b *testing.B) { benchmarkTransfer(b, part(megabytes*1e6)) })
		}
	}
}

func benchmarkTransfer(b *testing.B, part string) {
	d := newDesk(b)
	id := d.add(sent, frame(agenttest.Artifact("a", "["+part+"]", false)), done, closed)
	file := d.export(id).String()

	measure := func(name string, prepare func() *history.History, work func(*history.History) error) {
		b.Run(name, func(b *testing.B) {
			var before, after runtime.MemStats
			for b.Loop() {
				b.StopTimer()
				h := prepare()
				runtime.ReadMemStats(&before)
				b.StartTimer()

				d.must(work(h))
				runtime.ReadMemStats(&after)
			}

			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(len(part)), "x-frame")
		})
	}

	restarted := func() *history.History {
		d.restart()
		return d.History
	}
	measure("export", restarted, func(h *history.History) error {
		return h.Export(b.Context(), io.Discard, []run.ID{id})
	})

	empty := func() *history.History { return newDesk(b).History }
	measure("import", empty, func(h *history.History) error {
		_, err := h.Import(b.Context(), strings.NewReader(file))
		return err
	})
}
