//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/storage"
)

const million = "flood 1000000"

// record stores a run of each load.
func (h home) record(b *testing.B, agent string, loads ...string) home {
	b.Helper()
	for _, load := range loads {
		timed(b, h.command(headless, "send", "-a", agent, "--stream", "--record", "--text", load))
	}
	return h
}

// compare times two things in turn, and reports their medians and the ratio of the first to the second.
func compare(b *testing.B, ours, reference func() time.Duration) {
	b.Helper()
	ours() // Caches are warm for both.
	reference()
	var our, their []time.Duration

	for b.Loop() {
		our = append(our, ours())
		their = append(their, reference())
	}

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(our, 0.5), "ms")
	b.ReportMetric(percentile(their, 0.5), "yardstick-ms")
	b.ReportMetric(percentile(our, 0.5)/percentile(their, 0.5), "times")
}

var liveHeap = regexp.MustCompile(`->(\d+) MB, \d+ MB goal`)

// BenchmarkTenTimesTheEvents also compares the most that the collector found in use.
func BenchmarkTenTimesTheEvents(b *testing.B) {
	agent := loadAgent(b)
	for _, kind := range []string{"flood", "chunks"} {
		b.Run(kind, func(b *testing.B) {
			heaps := map[string][]float64{}
			send := func(count string) func() time.Duration {
				return func() time.Duration {
					var trace bytes.Buffer
					command := home(b.TempDir()).command(headless, "send", "-a", agent, "--stream", "--record", "--text", kind+" "+count)
					command.Env = append(command.Env, "GODEBUG=gctrace=1")
					command.Stderr = &trace
					took := timed(b, command)
					peak := 0.0
					for _, cycle := range liveHeap.FindAllStringSubmatch(trace.String(), -1) {
						size, _ := strconv.ParseFloat(cycle[1], 64)
						peak = max(peak, size)
					}

					heaps[count] = append(heaps[count], peak)
					return took
				}
			}

			compare(b, send("1000000"), send("100000"))
			b.ReportMetric(slices.Max(heaps["1000000"]), "heap-MB")
			b.ReportMetric(slices.Max(heaps["100000"]), "yardstick-heap-MB")
		})
	}
}

// frames writes the frames of the first run to a file, one a line, and returns its path and size.
func (h home) frames(b *testing.B) (path string, size int) {
	b.Helper()
	store, err := storage.Open(string(h))
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()

	var all bytes.Buffer
	path = filepath.Join(b.TempDir(), "frames")

	err = run.EachEntry(store, 1, func(entry timeline.Entry) error {
		if entry.IsFrame() {
			all.WriteString(entry.Raw + "\n")
		}
		return nil
	})

	if err != nil || os.WriteFile(path, all.Bytes(), 0o600) != nil {
		b.Fatal("the frames cannot be copied", err)
	}

	return path, all.Len()
}

func BenchmarkSearchAgainstGrep(b *testing.B) {
	h := home(b.TempDir()).record(b, loadAgent(b), million)
	frames, _ := h.frames(b)
	for _, phrase := range []string{"step 999999", "zebra", "Café au lait", "9999"} {
		b.Run(phrase, func(b *testing.B) {
			compare(b, func() time.Duration { return timed(b, h.command(headless, "history", "search", phrase)) }, func() time.Duration {
				grep := exec.Command("grep", "-i", phrase, frames)
				start := time.Now()
				grep.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
				_, _ = grep.Output() // It would stop at the first hit if nothing read them, and fails if there is none.
				return time.Since(start)
			})
		})
	}
}

func BenchmarkDisk(b *testing.B) {
	agent := loadAgent(b)
	for _, load := range []string{flood, chunks, "rate 5000 5", "big 20"} {
		b.Run(load, func(b *testing.B) {
			h := home(b.TempDir()).record(b, agent, load)
			_, raw := h.frames(b)
			info, err := os.Stat(filepath.Join(string(h), storage.FileName))
			if err != nil {
				b.Fatal(err)
			}

			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(info.Size())/float64(raw), "of-raw")
		})
	}
}

// thousandAgents saves that many, with their cards inline so that none is contacted.
func (h home) thousandAgents(b *testing.B) home {
	b.Helper()
	const entry = `{"identifier":"urn:test:#","type":"application/a2a-agent-card+json",` +
		`"data":{"name":"Agent #","url":"http://127.0.0.1:1/#",` +
		`"skills":[{"id":"s","name":"Skill #","inputSchema":{"properties":{"city":{"type":"string"}}}}]}}`

	entries := make([]string, 1000)
	for i := range entries {
		entries[i] = strings.ReplaceAll(entry, "#", strconv.Itoa(i))
	}

	path := filepath.Join(b.TempDir(), "catalog.json")
	if err := os.WriteFile(path, []byte(`{"specVersion":"1.0","entries":[`+strings.Join(entries, ",")+`]}`), 0o600); err != nil {
		b.Fatal(err)
	}

	timed(b, h.command(headless, "agents", "import", path))
	return h
}

// manyRuns stores copies of a run of a hundred events.
func (h home) manyRuns(b *testing.B, agent string, count int) home {
	b.Helper()
	export, err := home(b.TempDir()).record(b, agent, "flood 100").command(headless, "history", "export").Output()
	if err != nil {
		b.Fatal(err)
	}

	head, one, _ := strings.Cut(string(export), "\n")
	var all bytes.Buffer
	all.WriteString(strings.Replace(head, `"runs":1`, `"runs":`+strconv.Itoa(count), 1) + "\n")
	started := regexp.MustCompile(`"started":"[^"]*"`).FindString(one)
	for i := range count {
		at := time.Now().Add(time.Duration(i-count) * time.Minute)
		all.WriteString(strings.Replace(one, started, `"started":"`+at.Format(time.RFC3339Nano)+`"`, 1))
	}

	command := h.command(headless, "history", "import", "-")
	command.Stdin = &all
	timed(b, command)
	return h
}
