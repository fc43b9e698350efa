//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"a2adesk/core/run"
	"a2adesk/storage"
)

const quickCall = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":` +
	`{"messageId":"m-%d","role":"ROLE_USER","parts":[{"text":"hi"}]}}}`

// recordingProxy is a process that stands in front of an agent, and records its calls.
type recordingProxy struct {
	url     string
	command *exec.Cmd
	// countStored counts the completed calls in its record, once it has stopped.
	countStored func() int
}

func startTimedTap(b *testing.B, h home, agent string) *recordingProxy {
	b.Helper()

	command := h.command(headless, "serve", "tap", agent)
	countStored := func() (count int) {
		h.eachTapped(b, func(summary *run.Summary) {
			if summary.State == "completed" {
				count++
			}
		})
		return count
	}

	return &recordingProxy{url: startMock(b, command), command: command, countStored: countStored}
}

func (h home) eachTapped(b *testing.B, visit func(*run.Summary)) {
	b.Helper()

	store, err := storage.Open(string(h))
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()

	err = store.EachTapped(math.MaxInt64, "", func(summary *run.Summary) bool {
		visit(summary)
		return true
	})
	if err != nil {
		b.Fatal(err)
	}
}

func startMitmdump(b *testing.B, agent string) *recordingProxy {
	b.Helper()

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()

	folder := b.TempDir()
	record := filepath.Join(folder, "flows")

	command := exec.Command(filepath.Join("testdata", "rivals", "env", "bin", "mitmdump"),
		"--mode", "reverse:"+agent, "-w", record, "--quiet", "--set", "confdir="+folder,
		"--listen-host", "127.0.0.1", "--listen-port", strconv.Itoa(address.Port))
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = command.Process.Kill() })

	waitFor(b, "mitmdump", 50*time.Millisecond, func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})

	countStored := func() int {
		flows, _ := os.ReadFile(record) // Then none are counted.
		return bytes.Count(flows, []byte("TASK_STATE_COMPLETED"))
	}

	return &recordingProxy{url: "http://" + address.String(), command: command, countStored: countStored}
}

// stop returns once the proxy has written all that it was given.
func (p *recordingProxy) stop(b *testing.B) usage {
	b.Helper()
	_ = p.command.Process.Signal(os.Interrupt)

	used, err := awaitUsage(p.command)
	if err != nil {
		b.Fatal(err)
	}

	return used
}

func (p *recordingProxy) expectStored(b *testing.B, calls int) {
	b.Helper()

	if stored := p.countStored(); stored != calls {
		b.Fatalf("%s stored %d calls of %d", p.command.Path, stored, calls)
	}
}

// callQuickly has some callers share a number of calls, and returns how long each call took.
func callQuickly(b *testing.B, url string, callers, calls int) []time.Duration {
	b.Helper()

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: callers}}
	defer client.CloseIdleConnections()

	times := make([]time.Duration, calls)

	var taken atomic.Int64
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			for number := int(taken.Add(1)); number <= calls; number = int(taken.Add(1)) {
				start := time.Now()
				if err := callOnce(client, url, number); err != nil {
					b.Error(err)
					return
				}
				times[number-1] = time.Since(start)
			}
		})
	}

	group.Wait()
	return times
}

func callOnce(client *http.Client, url string, number int) error {
	body := strings.NewReader(fmt.Sprintf(quickCall, number))
	request, _ := http.NewRequest(http.MethodPost, strings.TrimSuffix(url, "/")+"/rpc", body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("A2A-Version", "1.0")
	request.Header.Set("Traceparent", fmt.Sprintf("00-%032x-%016x-01", number, number))

	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	answer, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(answer, []byte("TASK_STATE_COMPLETED")) {
		err = fmt.Errorf("the answer is %s", answer)
	}

	return err
}

// BenchmarkTapRateAgainstMitmproxy has 20 callers call an agent that answers at once. The time runs until the proxy
// has answered every call, and for the tap until it has also stored them and exited.
func BenchmarkTapRateAgainstMitmproxy(b *testing.B) {
	const (
		callers    = 20
		calls      = 50_000
		rivalCalls = 5_000
	)

	agent := instantAgent(b)

	var ours, theirs, cpu []time.Duration
	for b.Loop() {
		tap := startTimedTap(b, home(b.TempDir()), agent)
		start := time.Now()
		callQuickly(b, tap.url, callers, calls)
		cpu = append(cpu, tap.stop(b).cpu)
		ours = append(ours, time.Since(start))
		tap.expectStored(b, calls)

		rival := startMitmdump(b, agent)
		start = time.Now()
		callQuickly(b, rival.url, callers, rivalCalls)
		theirs = append(theirs, time.Since(start))
		rival.stop(b)
		rival.expectStored(b, rivalCalls)
	}

	rate := 1000 * calls / percentile(ours, 0.5)
	rivalRate := 1000 * rivalCalls / percentile(theirs, 0.5)

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate, "calls/s")
	b.ReportMetric(rivalRate, "rival-calls/s")
	b.ReportMetric(rate/rivalRate, "times-faster")
	b.ReportMetric(1000*percentile(cpu, 0.5)/calls, "cpu-µs/call")
}

// BenchmarkTapLatencyAgainstMitmproxy compares the median call of one caller with that of no proxy at all.
func BenchmarkTapLatencyAgainstMitmproxy(b *testing.B) {
	const calls = 2_000

	agent := instantAgent(b)
	tap := startTimedTap(b, home(b.TempDir()), agent)
	rival := startMitmdump(b, agent)

	var direct, ours, theirs []time.Duration
	for b.Loop() {
		direct = append(direct, callQuickly(b, agent, 1, calls)...)
		ours = append(ours, callQuickly(b, tap.url, 1, calls)...)
		theirs = append(theirs, callQuickly(b, rival.url, 1, calls)...)
	}

	for _, proxy := range []*recordingProxy{tap, rival} {
		proxy.stop(b)
		proxy.expectStored(b, len(direct))
	}

	added := percentile(ours, 0.5) - percentile(direct, 0.5)
	rivalAdded := percentile(theirs, 0.5) - percentile(direct, 0.5)

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(added, "added-ms")
	b.ReportMetric(rivalAdded, "rival-added-ms")
	b.ReportMetric(added/rivalAdded, "of-rival")
}

// BenchmarkTapStream times a stream from its request until the tap has stored it and exited, against send --record.
// The caller only reads the bytes.
func BenchmarkTapStream(b *testing.B) {
	const request = `{"jsonrpc":"2.0","id":"1","method":"SendStreamingMessage","params":{"message":` +
		`{"messageId":"m","role":"ROLE_USER","parts":[{"text":%q}]}}}`

	agent := loadAgent(b)

	for _, load := range []string{flood, chunks} {
		throughTap := func(b *testing.B) time.Duration {
			h := home(b.TempDir())
			tap := startTimedTap(b, h, agent)

			start := time.Now()
			response, err := http.Post(tap.url, "application/json", strings.NewReader(fmt.Sprintf(request, load)))
			if err != nil {
				b.Fatal(err)
			}
			_, _ = io.Copy(io.Discard, response.Body) // The record shows whether it came whole.
			_ = response.Body.Close()

			tap.stop(b)
			took := time.Since(start)

			tap.expectStored(b, 1)
			h.eachTapped(b, func(summary *run.Summary) {
				if summary.Events < 100_000 {
					b.Fatalf("%d events were stored", summary.Events)
				}
			})

			return took
		}

		b.Run(load, func(b *testing.B) {
			sendAndRecord := func() time.Duration { return trial{agent, "jsonrpc", load}.timeCommandLine(b) }
			compare(b, func() time.Duration { return throughTap(b) }, sendAndRecord)
		})
	}
}

// BenchmarkTapMillion records a million calls. It compares the tap's peak memory after a fifth of them and after all,
// and then a short send --record on that store and on an empty one.
func BenchmarkTapMillion(b *testing.B) {
	const (
		stages = 5
		calls  = 200_000
	)

	agent := instantAgent(b)
	full := home(b.TempDir())
	tap := startTimedTap(b, full, agent)

	var peaks []int
	for range stages {
		callQuickly(b, tap.url, 20, calls)
		peaks = append(peaks, peakOf(tap.command.Process))
	}

	tap.stop(b)
	tap.expectStored(b, stages*calls)

	sendTo := func(h home) func() time.Duration {
		return func() time.Duration { return timed(b, h.command(headless, "send", "-a", agent, "--record", "hi")) }
	}
	compare(b, sendTo(full), sendTo(home(b.TempDir())))

	info, err := os.Stat(filepath.Join(string(full), storage.FileName))
	if err != nil {
		b.Fatal(err)
	}

	b.ReportMetric(float64(peaks[0]>>20), "first-peak-MB")
	b.ReportMetric(float64(peaks[stages-1]>>20), "last-peak-MB")
	b.ReportMetric(float64(info.Size())/(stages*calls), "bytes/call")
}
