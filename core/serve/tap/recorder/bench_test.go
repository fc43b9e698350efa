package recorder_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"
	"time"

	"a2adesk/core/base/collector"
	"a2adesk/core/spec/protocol"
)

// BenchmarkCalls records quick calls, each about a task of its own, and waits until all are stored.
func BenchmarkCalls(b *testing.B) {
	const calls = 20_000

	collector.Start()
	tokens := map[string]func() string{
		"no token":        nil,
		"one token":       func() string { return "Bearer WXZ7J2QK4M6TBN3DRAFHCLYV5E" },
		"rotating tokens": func() string { return "Bearer " + rand.Text() },
	}

	for name, token := range tokens {
		b.Run(name, func(b *testing.B) {
			d := newDesk(b)
			sent := message(protocol.Send, "", "A room in Lisbon")

			for b.Loop() {
				for range calls {
					sent.header = http.Header{
						"Content-Type": {"application/json"},
						"A2a-Version":  {"1.0"},
						"User-Agent":   {"node"},
						"Traceparent":  {"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"},
					}
					if token != nil {
						sent.header.Set("Authorization", token())
					}

					d.begin(sent).gets(task(fmt.Sprint(d.now.UnixNano()), "COMPLETED", "Room 12")).ends()
				}

				for stored := 0; stored < d.recorder.Counts().Calls; stored, _ = d.disk.CountTapped() {
					expect(b, "missed", d.recorder.Counts().Missed, 0)
					time.Sleep(5 * time.Millisecond)
				}
			}

			size, _ := d.disk.Size()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*calls), "µs/call")
			b.ReportMetric(float64(size)/float64(b.N*calls), "bytes/call")
		})
	}
}
