package timeline_test

import (
	"testing"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

// BenchmarkFold folds an unbroken stream of 100,000 events that are already decoded.
func BenchmarkFold(b *testing.B) {
	for name, result := range map[string]string{
		"statuses": agenttest.Status("WORKING", agenttest.TextParts("step 12345")),
		"chunks":   agenttest.Artifact("a", agenttest.TextParts("word "), true),
	} {
		entry := timeline.Entry{Kind: timeline.Received, Operation: protocol.Stream, Raw: `{"result":` + result + `}`}
		event := timeline.Decode(new(protocol.Decoder), entry)

		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				var folded timeline.Timeline
				folded.Add(timeline.Entry{Kind: timeline.Sent, Operation: protocol.Stream}, new(protocol.Event))

				for range 100_000 {
					folded.Add(entry, &event)
					folded.DropHashes()
				}
			}
		})
	}
}
