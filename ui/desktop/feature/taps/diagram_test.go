package taps

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
)

func drawTrace(t *rapid.T) *trace.Trace {
	names := rapid.SampledFrom([]string{"A", "B", "C"})
	start := time.Unix(0, 0)

	drawn := new(trace.Trace)
	for i := range rapid.IntRange(1, 40).Draw(t, "calls") {
		start = start.Add(time.Duration(rapid.IntRange(0, 2).Draw(t, "gap")))

		drawn.Calls = append(drawn.Calls, &trace.Call{
			Run:    run.ID(i + 1),
			Caller: names.Draw(t, "caller"),
			Agent:  names.Draw(t, "agent"),
			Start:  start,
			End:    start.Add(time.Duration(rapid.IntRange(-1, 30).Draw(t, "length"))),
			IsOpen: rapid.IntRange(0, 5).Draw(t, "open") == 0,
		})
	}

	return drawn
}

func TestEveryCallHasItsArrowsInTheOrderOfTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDiagram(drawTrace(t))

		for i, call := range d.Calls {
			place := d.places[i]
			hasReply := place.replyRow < len(d.arrows) && d.arrows[place.replyRow] == arrow{call: i, isReply: true}
			hasRequest := d.arrows[place.requestRow] == arrow{call: i}
			if !hasRequest || hasReply == call.IsOpen || place.replyRow <= place.requestRow {
				t.Fatalf("call %d is at %+v in %v", i, place, d.arrows)
			}
		}

		timeOf := func(a arrow) time.Time {
			if a.isReply {
				return endOf(d.Calls[a.call])
			}
			return d.Calls[a.call].Start
		}
		if !slices.IsSortedFunc(d.arrows, func(a, b arrow) int { return timeOf(a).Compare(timeOf(b)) }) {
			t.Fatalf("the arrows are out of order: %v", d.arrows)
		}
	})
}

func TestALaneHasABarExactlyWhereItsAgentIsAtWork(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDiagram(drawTrace(t))

		for row := range d.arrows {
			for i := range d.lanes {
				isAtWork := slices.ContainsFunc(d.places, func(p place) bool {
					return p.agentLane == i && p.requestRow <= row && row <= p.replyRow
				})

				if hasBar := d.lanes[i].busyTracks(row) > 0; hasBar != isAtWork {
					t.Fatalf("lane %d, row %d: it has a bar: %t, it is at work: %t", i, row, hasBar, isAtWork)
				}
			}
		}
	})
}

func TestTheSlowestPathTellsNestedCallsFromLaterOnes(t *testing.T) {
	head := &trace.Call{Agent: "Concierge"}
	child := func(agent string) *trace.Call { return &trace.Call{Agent: agent, Parent: head} }

	got := describePath([]*trace.Call{head, child("Billing"), child("Billing"), child("Bookings")})
	if want := "Concierge → Billing 2 times, then Bookings"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
