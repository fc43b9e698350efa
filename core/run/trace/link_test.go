package trace

import (
	"slices"
	"testing"

	"a2adesk/core/base/tracecontext"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

type linkCase struct {
	want  string
	calls []run.Summary
}

func expect(want string, calls ...run.Summary) linkCase { return linkCase{want: want, calls: calls} }

func tryLinks(t *testing.T, cases map[string]linkCase) {
	t.Helper()

	for name, c := range cases {
		if got := outline(linkAll(c.calls...)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

var curl = by("curl")

func TestATraceIDGivesMembership(t *testing.T) {
	tryLinks(t, map[string]linkCase{
		"two requests at once": expect("A(B) | A(B)",
			tapped("A", 0, 300, carrying(1, 1), curl), tapped("A", 1, 300, carrying(2, 2), curl),
			tapped("B", 50, 200, carrying(2, 2)), tapped("B", 51, 200, carrying(1, 1))),
		"span ids of its own": expect("A(B C)",
			tapped("A", 0, 300, carrying(1, 1), curl),
			tapped("B", 50, 100, carrying(1, 2)), tapped("C", 110, 200, carrying(1, 3))),
		"an orchestrator that is not tapped": expect("B C",
			tapped("B", 0, 300, carrying(1, 1), between(7, 8)), tapped("C", 50, 299, carrying(1, 1), between(7, 9))),
		"an agent that begins the trace id": expect("A(~B ~C)",
			tapped("A", 0, 300, curl), tapped("B", 50, 100, carrying(1, 2)), tapped("C", 110, 200, carrying(1, 3))),
		"an agent that drops it": expect("A(B(~C))",
			tapped("A", 0, 300, carrying(1, 1), curl), tapped("B", 50, 290, carrying(1, 1)), tapped("C", 53, 100)),
		"another trace id": expect("A | B", tapped("A", 0, 300, carrying(1, 1)), tapped("B", 50, 299, carrying(2, 2))),
		"another trace id from the agent's process": expect("A(~B)",
			tapped("A", 0, 300, carrying(1, 1), between(7, 8)), tapped("B", 50, 299, carrying(2, 2), between(8, 9))),
		"a task that nobody follows": expect("A(B)",
			tapped("A", 0, 5, carrying(1, 1), curl, endingIn(timeline.Interrupted)), tapped("B", 9e5, 1e6, carrying(1, 1))),
		"a worker's process": expect("A(B)",
			tapped("A", 0, 300, carrying(1, 1), between(7, 8)), tapped("B", 50, 299, carrying(1, 1), between(80, 9))),
		"either of two branches": expect("A(B C) ?D",
			tapped("A", 0, 900, carrying(1, 1), between(1, 2)),
			tapped("B", 5, 800, carrying(1, 1), between(2, 3)), tapped("C", 6, 810, carrying(1, 1), between(2, 3)),
			tapped("D", 200, 300, carrying(1, 1), between(3, 4))),
	})
}

func TestInferenceFromWhatWasOpen(t *testing.T) {
	tryLinks(t, map[string]linkCase{
		"one request":       expect("A(~B ~C)", tapped("A", 0, 300, curl), tapped("B", 5, 100), tapped("C", 105, 290)),
		"one after another": expect("A | B", tapped("A", 0, 300), tapped("B", 301, 400)),
		"two requests at once": expect("A | A | ?B | ?B",
			tapped("A", 0, 300, curl), tapped("A", 40, 303, curl), tapped("B", 50, 298), tapped("B", 90, 301)),
		"a call that outlives one of them": expect("A | A(~B)",
			tapped("A", 0, 100, curl), tapped("A", 40, 303, curl), tapped("B", 50, 298)),
		"a call that outlives the only one": expect("A | B", tapped("A", 0, 100, curl), tapped("B", 50, 298)),
		"an agent that gave up": expect("A(~B)",
			tapped("A", 0, 100, curl, endingIn("failed")), tapped("B", 5, 298)),
		"another process": expect("A | B",
			tapped("A", 0, 300, between(7, 8)), tapped("B", 50, 299, between(5, 9))),
		"a call that was not awaited": expect("A(~B)",
			tapped("A", 0, 100, between(7, 8)), tapped("B", 50, 299, between(8, 9))),
		"parallel callers": expect("A | A | A", tapped("A", 0, 300), tapped("A", 5, 299), tapped("A", 9, 298)),
		"a second request during a call": expect("A(~B) | ?A",
			tapped("A", 0, 300), tapped("B", 5, 299), tapped("A", 9, 298)),
		"a call that the agent never got": expect("A | B", tapped("A", 0, 300, refusedByTap), tapped("B", 5, 299)),
		"calls that are still open":       expect("A(~B)", tapped("A", 0, 0, curl, stillOpen), tapped("B", 5, 5, stillOpen)),
		"a retry from outside": expect("A A",
			tapped("A", 0, 3, saying("m"), refusedByTap), tapped("A", 1000, 1200, saying("m"))),
		"a load with one message": expect("A | A", tapped("A", 0, 3, saying("m")), tapped("A", 4, 7, saying("m"))),
	})
}

func TestAFanOutIsToldFromAChain(t *testing.T) {
	head := func(options ...option) run.Summary { return tapped("A", 0, 400, append(options, curl)...) }
	delayed := func(_ *run.Summary, s *timeline.Span) { s.Relayed.Held = milliseconds(200) }

	tryLinks(t, map[string]linkCase{
		"slow and quick": expect("A(~B ~C)", head(), tapped("B", 8, 398), tapped("C", 10, 60)),
		"quick and slow": expect("A(~B ~C)", head(), tapped("B", 8, 60), tapped("C", 10, 398)),
		"twins":          expect("A(~B ~C)", head(), tapped("B", 8, 398.1), tapped("C", 8.2, 398)),
		"a bare chain":   expect("A(~B(~C))", head(), tapped("B", 8, 398), tapped("C", 11, 396)),
		"a slow chain":   expect("A(~B(~C))", head(), tapped("B", 8, 398), tapped("C", 110, 200)),
		"a chain with two calls": expect("A(~B(~C ~D))",
			head(), tapped("B", 8, 398), tapped("C", 12, 200), tapped("D", 203, 396)),
		"a pipeline beside a slow call": expect("A(~B ~C ~D)",
			head(), tapped("B", 8, 398), tapped("C", 8.3, 200), tapped("D", 203, 250)),
		"a retry beside a slow call": expect("A(~B ~C ~C)",
			head(), tapped("B", 8, 398), tapped("C", 8.3, 12, saying("m"), refusedByTap), tapped("C", 200, 396, saying("m"))),
		"before the agent had the request": expect("A(~B ~C)", head(), tapped("B", 8, 398, delayed), tapped("C", 110, 396)),
		"another client": expect("A(~B(~C))",
			head(), tapped("B", 8, 398), tapped("C", 10, 60, by("httpx"))),
		"the orchestrator's process": expect("A(B C)",
			head(carrying(1, 1), between(1, 2)),
			tapped("B", 8, 398, carrying(1, 1), between(2, 3)), tapped("C", 110, 396, carrying(1, 1), between(2, 4))),
		"the specialist's process": expect("A(B(C))",
			head(carrying(1, 1), between(1, 2)),
			tapped("B", 8, 398, carrying(1, 1), between(2, 3)), tapped("C", 8.2, 60, carrying(1, 1), between(3, 4))),
		"a guess says so": expect("A(B *C)",
			head(carrying(1, 1)), tapped("B", 8, 398, carrying(1, 1)), tapped("C", 10, 60, carrying(1, 1))),
		"one span for all its calls": expect("A(B *C)",
			head(carrying(1, 1)), tapped("B", 8, 398, carrying(1, 2)), tapped("C", 30, 200, carrying(1, 2))),
		"a cycle": expect("A(B(*A))",
			head(carrying(1, 1)), tapped("B", 8, 398, carrying(1, 1)), tapped("A", 11, 396, carrying(1, 1))),
	})
}

func TestOurOwnCalls(t *testing.T) {
	desk := by("a2adesk")

	tryLinks(t, map[string]linkCase{
		"a lone run is no trace": expect("", tapped("A", 0, 300, ours, carrying(1, 1))),
		"both records are one call": expect("A(B)",
			tapped("A", 0, 301, ours, desk, carrying(1, 1), saying("m")), tapped("A", 1, 300, desk, carrying(1, 1), saying("m")),
			tapped("B", 9, 200, carrying(1, 1))),
		"also before the response": expect("A",
			tapped("A", 0, 0, ours, by(""), carrying(1, 1), saying("m"), stillOpen),
			tapped("A", 1, 1, desk, carrying(1, 1), saying("m"), stillOpen)),
		"an agent passes our message on": expect("A(B)",
			tapped("A", 0, 301, ours, desk, carrying(1, 1), saying("m")), tapped("B", 9, 300, carrying(1, 1), saying("m"))),
		"ours is never another's child": expect("A",
			tapped("A", 0, 300, curl), tapped("B", 9, 299, ours, carrying(1, 1))),
		"a team's steps": expect("B C(D)",
			tapped("B", 0, 300, ours, ofTeam, carrying(1, 1), marked(1, "")),
			tapped("C", 50, 298, ours, ofTeam, carrying(1, 2), marked(2, "")),
			tapped("D", 60, 100, carrying(1, 9), marked(2, ""))),
		"a served team": expect("Trip(B(D) C)",
			tapped("Trip", 0, 400, curl, carrying(1, 1)),
			tapped("B", 5, 300, desk, carrying(1, 2), marked(2, spanID(1))),
			tapped("D", 5.2, 100, desk, carrying(1, 2), marked(2, spanID(1))),
			tapped("C", 50, 298, desk, carrying(1, 3), marked(3, spanID(1)))),
		"a served team whose caller sent no traceparent": expect("Trip(~B ~C)",
			tapped("Trip", 0, 400, curl),
			tapped("B", 5, 300, desk, carrying(1, 2), marked(2, tracecontext.UnknownSpan)),
			tapped("C", 50, 298, desk, carrying(1, 3), marked(3, tracecontext.UnknownSpan))),
	})
}

func TestALaterTurnJoinsItsTask(t *testing.T) {
	answeredAt := func(start, end float64) option {
		return func(summary *run.Summary, first *timeline.Span) {
			first.State = "input-required"
			second := timeline.Span{Entry: 4, Start: milliseconds(start), End: milliseconds(end), Title: "Oslo"}
			summary.Spans = append(summary.Spans, second)
		}
	}

	traces := linkAll(tapped("A", 0, 100, curl, answeredAt(5000, 5300)), tapped("B", 5010, 5290))
	if got := outline(traces); got != "A A(~B)" {
		t.Fatal(got)
	}

	calls := traces[0].Calls
	haveOwnStates := calls[0].State == "input-required" && calls[1].State == "completed"
	if !haveOwnStates || calls[1].Turn != 1 || calls[1].Title != "Oslo" {
		t.Errorf("the turns are %+v and %+v", calls[0], calls[1])
	}
}

func TestASocketsTraceparentEndsWithItsTrace(t *testing.T) {
	onSocket := func(_ *run.Summary, s *timeline.Span) { s.IsFromHandshake = true }

	tryLinks(t, map[string]linkCase{
		"a later request": expect("A(B) | A(~B)",
			tapped("A", 0, 100, curl, carrying(1, 1)), tapped("B", 5, 99, carrying(1, 1), onSocket),
			tapped("A", 500, 600, curl, carrying(2, 2)), tapped("B", 505, 599, carrying(1, 1), onSocket)),
	})
}

func TestAWideFanOutKeepsItsParent(t *testing.T) {
	calls := []run.Summary{tapped("A", 0, 1000, curl)}
	for i := range 10 * maxOpenPerAgent {
		calls = append(calls, tapped("B", 5+float64(i), 990-float64(i)))
	}

	if traces := linkAll(calls...); len(traces) != 1 || len(traces[0].Calls[0].Children) != len(calls)-1 {
		t.Error(outline(traces))
	}
}

func TestAnIDStaysWhileItsTraceGrows(t *testing.T) {
	calls := []run.Summary{tapped("A", 0, 300, curl), tapped("B", 5, 100, carrying(1, 1)), tapped("C", 105, 290)}
	whole := linkAll(calls...)[0]

	begun := linkAll(tapped("A", 0, 0, curl, stillOpen))[0]
	if begun.ID != whole.ID || len(whole.ID) != tracecontext.TraceIDLength || !begun.IsOpen || whole.IsOpen {
		t.Errorf("%+v became %+v", begun, whole)
	}

	// An imported run has another number.
	slices.Reverse(calls)
	if again := linkAll(calls...)[0]; again.ID != whole.ID {
		t.Errorf("%s became %s", whole.ID, again.ID)
	}
}

func TestAnImportedCopyIsTheSameCall(t *testing.T) {
	imported := func(summary *run.Summary, _ *timeline.Span) { summary.Imported = epoch }

	tryLinks(t, map[string]linkCase{
		"a copy": expect("A(~B)",
			tapped("A", 0, 300, curl), tapped("B", 5, 299), tapped("A", 0, 300, curl, imported), tapped("B", 5, 299, imported)),
		"another machine's call": expect("A | B", tapped("A", 0, 300, curl), tapped("B", 5, 299, imported)),
		"another machine's part": expect("A(B)",
			tapped("A", 0, 300, curl, carrying(1, 1)), tapped("B", 5, 299, carrying(1, 2), imported)),
	})
}
