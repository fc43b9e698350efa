package trace

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/run"
)

func agentsOf(calls []*Call) string {
	var names []string
	for _, call := range calls {
		names = append(names, call.Agent)
	}

	return strings.Join(names, " ")
}

func TestTheSlowestPathAndOwnTimes(t *testing.T) {
	trace := linkAll(
		tapped("A", 0, 1000, carrying(1, 1), between(1, 2)),
		tapped("Quick", 100, 200, carrying(1, 1), between(2, 3)),
		tapped("Slow", 100, 500, carrying(1, 1), between(2, 4)),
		tapped("Deep", 200, 450, carrying(1, 1), between(4, 5)),
		tapped("Quick", 600, 900, carrying(1, 1), between(2, 3)),
		tapped("Unawaited", 950, 980_000, carrying(1, 1), between(2, 6)),
	)[0]

	if got := agentsOf(trace.SlowestPath); got != "A Slow Deep Quick" {
		t.Errorf("the slowest path is %s", got)
	}

	const want = "[{Unawaited 1 16m19.05s} {Quick 2 400ms} {A 1 250ms} {Deep 1 250ms} {Slow 1 150ms}]"
	if got := fmt.Sprint(trace.AgentTimes()); got != want {
		t.Errorf("the own times are %s", got)
	}
}

// chainThrough returns calls that each have a process of their own, and are made by the one before.
func chainThrough(agents ...string) (calls []run.Summary) {
	for i, agent := range agents {
		calls = append(calls, tapped(agent, float64(10*i), float64(1000-i), carrying(1, 1), between(i+1, i+2)))
	}

	return calls
}

func findingsOf(trace *Trace) (all []string) {
	for _, call := range trace.Calls {
		for _, found := range call.Findings {
			all = append(all, fmt.Sprint(call.Run, " ", found.Rule, ": ", found.Message))
		}
	}

	return all
}

func TestFindingsThatOnlyATraceShows(t *testing.T) {
	letters := strings.Fields("A B C D E F G H I J")

	for want, calls := range map[string][]run.Summary{
		"": chainThrough(letters[:MaxHops]...),

		"9 caller-too-many-hops: This is hop 9 of one request, and the limit is 8: " +
			"A → B → C → D → E → F → G → H → I": chainThrough(letters...),
		"4 caller-cycle: The calls go round in a cycle: B → C → B": chainThrough("A", "B", "C", "B"),
		"2 caller-cycle: The calls go round in a cycle: A → A":     chainThrough("A", "A"),
		"3 caller-cycle: The calls go round in a cycle: A → B → A, if the inferred links are right": {
			tapped("A", 0, 300, between(1, 2)), tapped("B", 5, 299, between(2, 3)), tapped("A", 9, 298, between(3, 2)),
		},
	} {
		if got := strings.Join(findingsOf(linkAll(calls...)[0]), "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func anyCall(t *rapid.T) run.Summary {
	number := func(highest int) int { return rapid.IntRange(0, highest).Draw(t, "number") }
	nothing := by("node")

	start := float64(number(30))
	return tapped(fmt.Sprint("Agent", number(3)), start, start+float64(number(30)),
		between(number(3), number(3)),
		saying([]string{"", "m1", "m2"}[number(2)]),
		[]option{nothing, carrying(1, 1), carrying(1, 2), carrying(2, 1)}[number(3)],
		[]option{nothing, nothing, marked(1, ""), marked(2, spanID(1))}[number(3)],
		[]option{nothing, nothing, nothing, ours, curl, stillOpen, refusedByTap}[number(6)])
}

func TestAnyCallsMakeSoundTraces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		calls := rapid.SliceOfN(rapid.Custom(anyCall), 1, 12).Draw(t, "calls")

		timesShown := map[run.ID]int{}
		for _, trace := range linkAll(calls...) {
			isEarlier := map[*Call]bool{nil: true}
			for _, call := range trace.Calls {
				timesShown[call.Run]++

				isOwnTimeSound := call.OwnTime >= 0 && (call.IsOpen || call.OwnTime <= call.Duration())
				if !isEarlier[call.Parent] || (call.Parent == nil) != (call.LinkedBy == "") || !isOwnTimeSound {
					t.Fatalf("%+v", call)
				}
				isEarlier[call] = true
			}

			if len(trace.SlowestPath) == 0 || trace.State() == "" || strings.Count(OTLP(trace), `"kind"`) != len(trace.Calls) {
				t.Fatalf("%+v", trace)
			}
		}

		for _, call := range calls {
			if call.Tap != "" && timesShown[call.ID] != 1 {
				t.Fatalf("run %s is shown %d times", call.ID, timesShown[call.ID])
			}
		}
	})
}
