package workbench_test

import (
	"strings"
	"testing"

	"a2adesk/core/run/trace"
)

// withTaps is a store of 0.2.0, with two requests through the demo's tap and five turns with the trip team.
const withTaps = "format-2-taps.db.gz"

func TestStoredTappedRunsOpenAsTheirTraces(t *testing.T) {
	d := openDesk(t, unpack(t, withTaps))
	defer d.Close()

	taps := d.Taps.List()
	if len(taps) != 1 || len(taps[0].Agents) != 6 || len(taps[0].Faults) != 1 {
		t.Fatalf("the taps are %+v", taps)
	}

	for id, wantInjected := range map[string]int{"07ecf1c5": 0, "08865041": 1} {
		found, err := trace.Find(d.Runs, id)
		if err != nil {
			t.Fatal(err)
		}
		if len(found.Calls) != 5 {
			t.Fatalf("trace %s has %d calls", id, len(found.Calls))
		}

		head := found.Calls[0]
		injected := 0
		for _, call := range found.Calls[1:] {
			if call.Parent != head {
				t.Errorf("in trace %s, %s was not called by %s", id, call.Agent, head.Agent)
			}
			if call.Injected != "" {
				injected++
			}
		}
		if injected != wantInjected {
			t.Errorf("trace %s has %d injected faults", id, injected)
		}

		r, err := d.Runs.Open(head.Run)
		if err != nil {
			t.Fatal(err)
		}
		if said := r.Answer(); !strings.Contains(said.Text(), "Seattle, 11 to 15 January") {
			t.Errorf("trace %s answers %q", id, said.Text())
		}
	}
}

func TestAStoredTeamConversationOpensWithEveryTurn(t *testing.T) {
	d := openDesk(t, unpack(t, withTaps))
	defer d.Close()

	conversation := d.TeamRuns.List(1, "")[0].Conversation
	if turns := d.TeamRuns.Turns(conversation); len(turns) != 5 {
		t.Errorf("it has %d turns", len(turns))
	}

	exported, err := d.TeamRuns.ConversationMarkdown(conversation)
	if err != nil {
		t.Fatal(err)
	}

	for _, want := range []string{"# Add a car", "$391 less", "Porto, 11 to 17 January, for 3"} {
		if !strings.Contains(exported, want) {
			t.Errorf("the export lacks %q:\n%s", want, exported)
		}
	}
}
