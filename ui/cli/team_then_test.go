package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/teamtest"
)

// partyFlags serves the party's members, and returns the flags that make them a team with a first request.
func partyFlags(t *terminal) []string {
	members := memberFlags(t, teamtest.NewParty().Agents()...)
	return append(members, "--file", t.teamFile("name: Party\n"+teamtest.PartyFile), "--text", "A party for 20")
}

func TestThenPrintsTheLastTurnWithWhatItKept(test *testing.T) {
	t := newTerminal(test)
	flags := append(partyFlags(t), "--then", "Add a band, and a magician", "--then", "Seat 30")

	got := t.team("run", flags)
	const opening = "# Seat 30\n\n*Party · completed · turn 3*\n\n## Quote\n\n> "
	if got.code != 0 || !strings.HasPrefix(got.stdout, opening) || strings.Contains(got.stdout, "127.0.0.1") {
		t.Errorf("%+v", got)
	}

	for _, want := range []string{
		"Turn 2, Add a band, and a magician: Total 1100 · Music joined\n  Nobody took “a magician”.",
		"Music · Music: kept from turn 2",
		"; changed: heads",
	} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("%q is not in\n%s", want, got.stderr)
		}
	}

	if got := t.team("run", flags, "--verbose"); !strings.Contains(got.stderr, "Source of Music: Music · http://127.0.0.1") {
		t.Errorf("%+v", got)
	}

	report := jsondoc.MustParse(t.team("run", flags, "--record", "-o", "json").stdout)
	facts := fmt.Sprintln(report.Get("turn"), report.Get("lead"), report.At("/steps/1/changed"), report.At("/steps/2/keptFrom"),
		report.At("/steps/2/artifacts").Len(), report.At("/steps/3/artifacts/0/parts/1/data/total"), report.Get("earlier").Len())
	if facts != `3 "quote" ["heads"] 2 1 1400 2`+"\n" {
		t.Errorf("the report is %s", report)
	}
}

func TestAFollowUpThatFitsNobodyKeepsTheAnswerAndExitsOne(test *testing.T) {
	t := newTerminal(test)
	flags := append(partyFlags(t), "--then", "Tell me a joke")

	got := t.team("run", flags)
	if got.code != 1 || !strings.Contains(got.stdout, "The last answer stands") || !strings.Contains(got.stdout, "Total 600") {
		t.Errorf("%+v", got)
	}

	got = t.team("run", flags, "-o", "json")
	if lines := stepLines(got.stdout); got.code != 1 || lines[0] != "rejected" || len(lines) != 4 {
		t.Errorf("%+v", got)
	}

	if got := t.team("run", flags, "--then", "Cheaper"); got.code != 0 || !strings.Contains(got.stdout, "Total 300") {
		t.Errorf("%+v", got)
	}
}

func TestThenAnswersAnOpenQuestion(test *testing.T) {
	t := newTerminal(test)
	asks := []teamtest.Turn{teamtest.Asks("Which day?"), teamtest.Says("Noted")}
	members := memberFlags(t, &teamtest.Agent{Name: "A", Turns: asks}, &teamtest.Agent{Name: "B", Turns: asks})

	t.wantSteps(t.team("run", members, "Do the job", "--then", "Friday", "-o", "json"), 0,
		"completed", `A work completed 1 {"text":"Noted"}`, `B work completed 1 {"text":"Noted"}`)
}

func TestABadFollowUpIsRefusedBeforeAnythingIsSent(test *testing.T) {
	t := newTerminal(test)
	member := &teamtest.Agent{Name: "A"}
	members := memberFlags(t, member)

	if got := t.team("run", members, "Do the job", "--then", " "); got.code != 2 || member.Messages() != nil {
		t.Errorf("%+v", got)
	}
}

func TestATeamWithNoCarAgentSaysSo(test *testing.T) {
	t := newTerminal(test)
	got := t.team("run", []string{"--member", "demo:weather"}, "Plan a trip to Oslo next week with a rental car")
	if got.code != 0 || !strings.Contains(got.stdout, "Nobody took “a rental car”. Car rental would fit") {
		t.Errorf("%+v", got)
	}
}

func TestTheAnswerToAQuestionLeadsAPlanThatWasKept(test *testing.T) {
	t := newTerminal(test)
	got := t.team("run", []string{"--file", "demo:trip", "--then", "Will it rain?"}, "Plan a trip to Oslo next week")

	weather := strings.Index(got.stdout, "## Weather")
	plan := strings.Index(got.stdout, "## Itinerary")
	if got.code != 0 || weather < 0 || weather > plan {
		t.Errorf("%+v", got)
	}
}

func TestAWishInAnAnswerThatNobodyGotIsSaid(test *testing.T) {
	t := newTerminal(test)
	const notice = "Say it again to bring in Car rental."

	for answer, isSaid := range map[string]bool{"3 nights, with a rental car": true, "3 nights": false} {
		got := t.team("run", []string{"--file", "demo:trip", "--then", answer}, "São Paulo to Porto Alegre tomorrow")
		if got.code != 0 || !strings.Contains(got.stdout, "**Total") || strings.Contains(got.stdout, notice) != isSaid {
			t.Errorf("after %q: %+v", answer, got)
		}
	}
}
