package history_test

import (
	"slices"
	"testing"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func at(seconds time.Duration, operation protocol.Operation, entry timeline.Entry) timeline.Entry {
	entry.At = seconds * time.Second
	entry.Operation = operation
	return entry
}

func TestLatencyLeavesOutTheWaitForAnAnswer(t *testing.T) {
	const stream, poll = protocol.Stream, protocol.GetTask
	d := newDesk(t)
	asks := frame(agenttest.Task("INPUT_REQUIRED"))
	d.add(sent, at(1, stream, done), closed)
	d.add(sent, at(2, stream, asks), closed, at(100, stream, sent), at(103, stream, done), closed)
	// Polling the task while its question is open counts as part of the wait.
	d.add(
		sent, at(2, stream, asks), closed,
		at(50, poll, sent), at(51, poll, asks), at(51, poll, closed),
		at(100, stream, sent), at(107, stream, done), closed,
	)
	d.add(sent, at(60, stream, frame(agenttest.Task("FAILED"))), closed)
	d.add(sent, at(60, stream, asks), closed)
	d.restart()
	all := d.History.Latencies(d.Runs.IDs(nil))
	l := all[0]
	countsRight := len(all) == 1 && len(l.Samples) == 3 && l.NotCompleted == 1
	if !countsRight || l.Median != 5*time.Second || l.P95 != 9*time.Second || l.Slowest != l.P95 {
		t.Errorf("got %+v", l)
	}
}

func TestTheUsersTimeIsNotTheAgents(t *testing.T) {
	const stream = protocol.Stream
	refused := closed
	refused.Raw = timeline.EncodeRaw(fault.New(fault.Unreachable, "Refused"))
	working := frame(agenttest.Task("WORKING"))
	answer := frame(agenttest.Artifact("a", agenttest.TextParts("Yes"), false))

	for name, entries := range map[string][]timeline.Entry{
		"sent again after a refusal": {
			sent, refused,
			at(100, stream, sent), at(101, stream, working), at(102, stream, answer), at(103, stream, done),
		},
		"signed in while the task waits": {
			sent, at(1, stream, frame(agenttest.Task("AUTH_REQUIRED"))),
			at(60, stream, working), at(61, stream, answer), at(62, stream, done),
		},
	} {
		d := newDesk(t)
		id := d.add(append(entries, closed)...)
		d.restart()

		summary, _ := d.Runs.Get(id)
		turns := d.open(id).Turns()
		got := []time.Duration{d.open(id).Snapshot().FirstEvent, turns[0].FirstToken, turns[0].Took, summary.Latency()}

		want := []time.Duration{time.Second, 2 * time.Second, 3 * time.Second, 3 * time.Second}
		if len(turns) != 1 || !slices.Equal(got, want) {
			t.Errorf("%s: %d turns, and the first event, first token, turn and run took %v", name, len(turns), got)
		}
	}
}
