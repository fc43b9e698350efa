package shell_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
)

// hits presses a key that needs no Ctrl.
func (d *desk) hits(key fyne.KeyName) {
	d.Window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
	d.Settle()
}

func (d *desk) isZoomed(want string) {
	d.Helper()
	d.WaitFor("the zoom "+want, func() bool { return os.Getenv("FYNE_SCALE") == want })
}

func TestPresentingLeavesTheUsersLayoutAsItWas(t *testing.T) {
	d := open(t, "")
	d.importsTeam("Do the tax", specialist(t, "Taxman", "tax", "", saysInTurn("Tax is 100")))
	d.Types("\n")
	d.turnEnds(1, "completed")
	d.Presses(fyne.KeyMinus)
	kit.SplitPositions["team-graph"] = 600

	isAsItWas := func() {
		t.Helper()
		d.isZoomed("0.9")
		d.Sees("AGENTS", "Split", "No runs live", "http://127.0.0.1")
		if position := kit.SplitPositions["team-graph"]; position != 600 {
			t.Errorf("the divider is at %v", position)
		}
	}

	d.Clicks("Present")
	d.Clicks("matched: tax")
	d.Sees("Tax is 100", "Swap")
	for _, hidden := range []string{"AGENTS", "Split", "No runs live", "127.0.0.1", "t1"} {
		d.DoesNotSee(hidden)
	}
	if zoom := os.Getenv("FYNE_SCALE"); !strings.HasPrefix(zoom, "1.") {
		t.Errorf("the zoom is %s", zoom)
	}

	d.Clicks("Back to all the steps")
	d.hits(fyne.KeyEscape)
	isAsItWas()

	d.hits(fyne.KeyF5)
	d.DoesNotSee("AGENTS")
	d.Presses(fyne.KeyEqual)
	kit.SplitPositions["team-graph"] = 400
	d.restart("")
	isAsItWas()

	d.usesPalette("Present the team")
	d.DoesNotSee("AGENTS")
	d.usesPalette("Show the history")
	d.Sees("AGENTS")
	d.isZoomed("0.9")
}

func TestASpecialistIsStoppedRetriedAndSwapped(t *testing.T) {
	d := open(t, "")
	d.Clicks("Plan a trip to Seattle")
	d.turnEnds(1, "completed")

	d.usesPalette("Stop Hotels")
	d.Sees("stopped")
	d.Types("Make it cheaper\n")
	d.turnEnds(2, "partial")
	d.Sees("Missing from this answer: 1 of 4 steps", "Hotels: It is stopped", "3 of 4 done", "without a hotel")

	d.Clicks("Retry") // This is the one on the node.
	d.WaitFor("a second attempt", func() bool { return d.attemptsAt("Hotels") == 3 })
	d.turnEnds(2, "partial")
	d.Clicks("Start Hotels and retry")
	d.turnEnds(2, "completed")
	d.Sees("4 of 4 done, 1 kept", "from 3 results")
	d.DoesNotSee("Missing from this answer")
	d.DoesNotSee("stopped")

	d.Clicks("Hotels")
	d.Clicks("Swap")
	d.Clicks("Guesthouses")
	d.WaitFor("the other agent to be asked", func() bool { return d.attemptsAt("Guesthouses") == 1 })
	d.turnEnds(2, "completed")
	d.Sees("is now Guesthouses", "Check in at Guesthouse")

	d.Clicks("Slow down")
	d.usesPalette("Stop Flights")
	d.Sees("slowed", "stopped")
	d.restart("")
	d.Sees("Demo agents running")
	for _, name := range []string{"flights", "guesthouses"} {
		if condition, isServed := d.bench.DemoCondition(name); condition != workbench.DemoNormal || !isServed {
			t.Errorf("%s is %q", name, condition)
		}
	}
}

func TestASwapKeepsTheMembersNameAndItsStepAndCanBeUndone(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", saysInTurn("Tax is 100", "Tax is 101"))
	rival := specialist(t, "Adviser", "tax", "", saysInTurn("Tax is 70"))
	source := "name: Books\nrequest: Go\nmembers:\n  - agent: " + strconv.Quote(tax.URL) +
		"\nsteps:\n  - agent: Taxman # Kept.\n"

	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": "agents: {adviser: " + rival.URL + "}\n",
		booksFile:      source,
	})
	d.Clicks("Books")
	d.Clicks("Send")
	d.turnEnds(1, "completed")

	d.Clicks("a step of the team's own plan")
	d.DoesNotSee("Slow down") // It is no demo agent.
	d.Clicks("Swap")
	d.Clicks("@adviser")
	d.Sees("Tax is 70", "is now Adviser")
	if text := d.fileText(booksFile); !strings.Contains(text, "name: Taxman") || strings.Contains(text, tax.URL) {
		t.Errorf("the file is\n%s", text)
	}

	d.turnEnds(1, "completed")
	d.Clicks("Swap")
	d.Clicks("same skills")
	d.Sees("Tax is 101")
	if text := d.fileText(booksFile); text != source {
		t.Errorf("the file is\n%s", text)
	}
}

// attemptsAt counts a saved agent's runs.
func (d *desk) attemptsAt(name string) int {
	agent, isListed := d.bench.Agents.Find(func(a agents.Agent) bool { return a.Name() == name })

	return len(d.bench.Runs.IDs(func(s *run.Summary) bool { return isListed && s.AgentID == agent.ID }))
}
