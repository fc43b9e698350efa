package history_test

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
)

// BenchmarkHeap reports the peak live heap that any collection found while a run was folded and stored.
func BenchmarkHeap(b *testing.B) {
	for load, result := range map[string]func(n int) string{
		"flood": func(n int) string { return agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint("step ", n))) },
		"chunks": func(n int) string {
			return agenttest.Artifact("a", agenttest.TextParts(fmt.Sprint("word", n, " ")), n > 0)
		},
	} {
		for _, events := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(load, events), func(b *testing.B) {
				d := newDesk(b)
				live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
				peak := uint64(0)
				sample := func() {
					metrics.Read(live)
					peak = max(peak, live[0].Value.Uint64())
				}

				for b.Loop() {
					runtime.GC()
					n := 0
					_, stored, err := d.Runs.Import(setupAt(""), load, time.Now(), func() (batch []timeline.Entry, _ error) {
						sample()
						for ; n < events && len(batch) < 500; n++ {
							batch = append(batch, frame(result(n)))
						}
						return batch, nil
					})

					d.must(err)
					d.must(stored())
					sample()
				}

				b.ReportMetric(float64(peak)/(1<<20), "live-MiB")
			})
		}
	}
}
