package shell_test

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

const (
	floodCallers = 20
	// floodRate is in calls a second.
	floodRate = 6000
)

// openOnATap returns a window that shows a tap of one quick agent, and that agent's address in the tap.
func openOnATap(b *testing.B) (d *desk, address string) {
	// A stand-in would keep every request, and so grow by itself.
	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := agenttest.Reply{ResponseWriter: w}
		if r.Method == http.MethodPost {
			completeNewTask(agenttest.Request{}, reply)
		} else {
			reply.Respond(http.StatusOK, strings.ReplaceAll(cardNamed("Quick"), `"URL"`, `"http://`+r.Host+`/rpc"`))
		}
	}))
	b.Cleanup(agent.Close)

	d = open(b, "")
	added, err := d.bench.Agents.Add(b.Context(), client.Ref{URL: agent.URL})
	if err != nil {
		b.Fatal(err)
	}
	if _, err := d.bench.Taps.Create(b.Context(), added.ID); err != nil {
		b.Fatal(err)
	}

	d.Clicks(d.theTap().Name)
	return d, d.theTap().Agents[0].URL
}

// flood makes calls at no more than floodRate, for as long as it is told to, and returns how many it made.
func flood(address, traceparent string, goesOn func(call int64) bool) int64 {
	var next, made atomic.Int64
	var callers sync.WaitGroup
	start := time.Now()

	for range floodCallers {
		callers.Go(func() {
			for call := next.Add(1); goesOn(call); call = next.Add(1) {
				time.Sleep(time.Until(start.Add(time.Duration(call) * time.Second / floodRate)))
				callThrough(address, traceparent, agenttest.TextParts("Refund my order"))
				made.Add(1)
			}
		})
	}

	callers.Wait()
	return made.Load()
}

// delaysWhile runs the window during some work, and returns how long each of a stream of posts waited for its turn.
func (d *desk) delaysWhile(work func()) (sorted []time.Duration) {
	var isDone atomic.Bool
	go func() {
		work()
		isDone.Store(true)
	}()
	go func() {
		for !isDone.Load() {
			posted := time.Now()
			loop.Post(func() { sorted = append(sorted, time.Since(posted)) })
			time.Sleep(10 * time.Millisecond)
		}
	}()

	d.RunsUntil(isDone.Load)
	d.Settle()

	slices.Sort(sorted)
	return sorted
}

func heapMegabytes() float64 {
	runtime.GC()

	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)

	return float64(stats.HeapAlloc) / 1e6
}

// BenchmarkScrollATrace times one turn of the wheel, with its redraw, in a trace of 10,000 calls.
func BenchmarkScrollATrace(b *testing.B) {
	d, address := openOnATap(b)
	d.delaysWhile(func() { flood(address, traceparentNumber(1), func(call int64) bool { return call <= 10_000 }) })
	d.Sees("10,000 calls")

	turns := 0
	for b.Loop() {
		distance := float32(50 - 100*(turns/2000%2))
		test.Scroll(d.Window.Canvas(), fyne.NewPos(400, 300), 0, distance)
		kit.Redraw()
		turns++
	}
}

// BenchmarkWatchAFlood watches 6,000 calls a second, each a trace of its own.
func BenchmarkWatchAFlood(b *testing.B) {
	const length = 25 * time.Second

	d, address := openOnATap(b)
	for _, half := range []string{"first", "second"} {
		start := time.Now()
		goesOn := func(int64) bool { return time.Since(start) < length }

		var calls int64
		delays := d.delaysWhile(func() { calls = flood(address, "", goesOn) })

		b.ReportMetric(float64(calls)/length.Seconds(), half+"-calls/s")
		b.ReportMetric(delays[len(delays)/2].Seconds()*1000, half+"-median-ms")
		b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, half+"-p99-ms")
		b.ReportMetric(delays[len(delays)-1].Seconds()*1000, half+"-max-ms")
		b.ReportMetric(heapMegabytes(), half+"-heap-MB")
	}

	b.ReportMetric(0, "ns/op")
}
