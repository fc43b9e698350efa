package shell_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	uris "fyne.io/fyne/v2/storage"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/history"
)

// withThreeRuns has asked about three cities. Each answer comes in chunks, and Oslo's fails.
func withThreeRuns(t *testing.T) (*desk, *agenttest.Agent) {
	t.Helper()
	agent := agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		city := request.At("/params/message/parts/0/text").Str()
		end := "COMPLETED"
		if city == "Oslo" {
			end = "FAILED"
		}

		reply.Stream(
			agenttest.Task("SUBMITTED"),
			agenttest.Status("WORKING", agenttest.TextParts("Looking")),
			agenttest.Artifact("a", agenttest.TextParts("Take an umb"), false),
			agenttest.Artifact("a", agenttest.TextParts("rella to "+city), true),
			agenttest.Status(end, ""),
		)
	})

	d := open(t, agent.URL)
	askAbout := func(city, wantState string) {
		d.Pastes(city)
		d.Presses(fyne.KeyReturn)
		d.titled("Stand-in · " + wantState)
	}

	askAbout("Lima", "completed")
	askAbout("Oslo", "failed")
	askAbout("Rome", "completed")

	d.restart("")
	d.Presses(fyne.KeyJ)
	return d, agent
}

func TestTheHistoryIsFilteredAndSearchedDownToTheEvent(t *testing.T) {
	d, _ := withThreeRuns(t)
	d.Sees("3 runs", "Latency by skill", "2 runs · 1 not completed")
	d.Clicks("State")
	d.Clicks("Failed")
	d.Sees("1 run", "No completed runs")
	d.restart("")

	d.Presses(fyne.KeyF)
	d.Types("UMBRELLA TO LIMA") // No one frame has it.
	d.Sees("Found in 1 of 3 runs")
	d.Types("\n")
	d.Sees("1 of 5", "Take an umbrella to Lima")
	d.DoesNotSee("Looking")
	d.Clicks("Show all rows")
	d.Sees("Looking", "Take an umbrella to Lima")

	d.Clicks("Search the timeline")
	d.Pastes("t1") // The task's id.
	d.Sees("4 of 5")
	d.Clicks("All rows")
	d.Clicks("Statuses")
	d.Sees("3 of 5")
}

func TestTwoRunsAreComparedAndAPinOutlastsClearingOut(t *testing.T) {
	d, _ := withThreeRuns(t)
	d.Clicks("Stand-in · 3 turns")
	d.Clicks("More for this run")
	d.Clicks("Compare with the one before")
	d.Sees("Compare two runs", "Different", "Take an umbrella to \nLima", "Take an umbrella to \nRome") // Oslo's failed.
	d.Clicks("Back")
	d.Clicks("More for this run")
	d.Clicks("Pin")
	d.Clicks("More for these runs")
	d.Clicks("Delete these 3 runs")
	d.Sees("Delete 2 runs?")
	d.Clicks("Delete")
	d.DoesNotSee("Lima")
	d.Clicks("Storage…")
	before, _ := d.bench.Store.Size()
	d.Clicks("Reclaim space")
	d.Sees("holds 1 run")
	if after, _ := d.bench.Store.Size(); after >= before {
		t.Errorf("%d bytes became %d", before, after)
	}

	d.restart("")
	d.titled("Stand-in · completed")
	d.Sees("Rome")
}

func TestAFailureIsHandedToSomeoneElse(t *testing.T) {
	tester, agent := withThreeRuns(t)
	path := filepath.Join(t.TempDir(), "failure.jsonl")
	tester.Clicks("Stand-in · 3 turns")
	tester.Clicks("Oslo")
	tester.Clicks("More for this run")
	tester.Clicks("Export…")
	tester.Pastes(path)
	tester.Clicks("Save file")
	tester.Sees("Saved 1 run")
	tester.quit()

	calls := agent.Calls()
	d := open(t, "")
	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(path)})
	d.titled("Stand-in · failed")
	d.Sees("Imported 1 run", "Take an umbrella to Oslo")
	d.DoesNotSee("Continue")
	if agent.Calls() != calls {
		t.Errorf("importing called the agent: %s", agent.Calls())
	}

	whole, _ := os.ReadFile(path)
	lines := strings.SplitAfter(string(whole), "\n")
	truncated := strings.Join(lines[:4], "")
	if err := os.WriteFile(path, []byte(truncated), 0o600); err != nil {
		t.Fatal(err)
	}

	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(path)})
	d.Sees("the file ends too soon", "Nothing was imported")
}

func TestAnImportWarnsOfTheRetentionRule(t *testing.T) {
	const old = `{"format":"a2adesk-runs","version":1,"runs":1}
		{"title":"Long ago","started":"2020-01-12T09:30:00Z","entries":1,"setup":{"agent":"Echo"}}
		{"kind":"sent","operation":"SendMessage","raw":"{}"}`

	d := open(t, "")
	path := filepath.Join(t.TempDir(), "old.jsonl")
	rule := history.Retention{Age: yamldoc.Span(time.Hour)}
	if err := errors.Join(os.WriteFile(path, []byte(old), 0o600), d.bench.History.SetRetention(rule)); err != nil {
		t.Fatal(err)
	}

	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(path)})
	d.Sees("Your retention rule will delete 1 of the imported runs")
}
