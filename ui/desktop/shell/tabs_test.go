package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/base/kv"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/ui/desktop/kit"
)

var (
	reopenKey = kit.WithShift(fyne.KeyT)
	newTabKey = kit.WithShift(fyne.KeyD)
)

// withAgents opens a window with a tab for each agent, in order. The last is shown.
func withAgents(t *testing.T, agents ...*agenttest.Agent) *desk {
	t.Helper()

	d := open(t, "")
	for _, agent := range agents {
		d.Presses(fyne.KeyN)
		d.Types(agent.URL + "\n")
		d.Sees("Reachable")
	}

	return d
}

func named(t *testing.T, name string) *agenttest.Agent {
	t.Helper()

	return specialist(t, name, "chat", "", agenttest.CompleteAtOnce)
}

func (d *desk) composes(text string) {
	d.Presses(fyne.Key2)
	d.Types(text)
	d.Presses(fyne.KeyReturn)
}

func (d *desk) closesEveryTab() {
	d.usesPalette("close the other tabs")
	d.Presses(fyne.KeyW)
	d.Sees("No tab is open")
}

func TestBrowsingReusesOneTabUntilItIsUsed(t *testing.T) {
	d := withAgents(t, named(t, "Ann"), named(t, "Bob"), named(t, "Cy"))
	d.SeesTabs("Ann, Bob, [Cy]")
	d.closesEveryTab()

	d.ClicksFirst("Ann")
	d.SeesTabs("[Ann?]")
	d.ClicksFirst("Bob")
	d.SeesTabs("[Bob?]")

	d.Clicks("Compose") // The click both keeps the tab and reaches the button.
	d.Types("half a thought")
	d.ClicksFirst("Cy")
	d.SeesTabs("Bob, [Cy?]")
	d.ClicksFirst("Ann")
	d.SeesTabs("Bob, [Ann?]")

	d.ClicksTab("Bob", desktop.MouseButtonPrimary)
	d.Types(", finished")
	d.Sees("half a thought, finished")
}

func TestTabsAreSwitchedMovedClosedAndReopened(t *testing.T) {
	d := withAgents(t, named(t, "Ann"), named(t, "Bob"), named(t, "Cy"))

	d.Presses(fyne.KeyTab)
	d.SeesTabs("[Ann], Bob, Cy")
	d.Presses(fyne.KeyPageDown)
	d.SeesTabs("Ann, [Bob], Cy")
	d.Presses(fyne.KeyPageUp)
	d.Presses(kit.WithShift(fyne.KeyTab))
	d.SeesTabs("Ann, Bob, [Cy]")

	d.DragsTab("Ann", "Cy")
	d.SeesTabs("Bob, [Ann], Cy")
	d.Presses(kit.WithShift(fyne.KeyPageDown))
	d.SeesTabs("Bob, Cy, [Ann]")

	d.Presses(fyne.Key2)
	d.Types("not sent yet")
	d.ClicksTab("Bob", desktop.MouseButtonTertiary)
	d.Presses(fyne.KeyW)
	d.SeesTabs("[Cy]")

	d.Presses(reopenKey)
	d.Sees("not sent yet")
	d.Presses(reopenKey)
	d.SeesTabs("[Bob], Cy, Ann")

	d.ClicksTab("Cy", desktop.MouseButtonSecondary)
	d.Clicks("Close the other tabs")
	d.SeesTabs("[Cy]")
}

func TestTabsThatDoNotFitAreListed(t *testing.T) {
	var agents []*agenttest.Agent
	for i := range 8 {
		agents = append(agents, named(t, fmt.Sprintf("Assistant %d", i)))
	}

	d := withAgents(t, agents...)
	d.DoesNotSee("List the tabs")
	d.Window.Resize(fyne.NewSize(720, 640))
	d.ClicksTab("Assistant 7", desktop.MouseButtonPrimary)

	d.Clicks("List the tabs")
	d.Clicks("Assistant 0")
	d.Sees(agents[0].URL)
	d.ClicksTab("Assistant 0", desktop.MouseButtonPrimary)
}

func TestATabShowsItsRunsStateAndClosingItStopsNothing(t *testing.T) {
	release := make(chan struct{})
	slow := specialist(t, "Slow", "chat", "", func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(agenttest.Task("WORKING"))
		select {
		case <-release:
			reply.Stream(agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Which day?")))
		case <-t.Context().Done():
		}
	})

	d := withAgents(t, named(t, "Ann"), slow)
	d.composes("book it")
	d.SeesTabs("Ann, [Slow*]")
	d.Presses(fyne.KeyW)
	d.Presses(reopenKey)
	d.Presses(fyne.KeyTab)
	d.SeesTabs("[Ann], Slow*")

	close(release)
	d.SeesTabs("[Ann], Slow!")
	if calls := slow.Calls(); calls != "SendStreamingMessage" {
		t.Errorf("the agent got %s", calls)
	}
}

func TestTabsAndTheSplitComeBackAndSendNothing(t *testing.T) {
	ann := named(t, "Ann")
	bob := named(t, "Bob")

	d := withAgents(t, ann, bob)
	d.composes("first")
	d.titled("Bob · completed")
	d.Presses(newTabKey)
	d.Types("a second draft")
	d.Presses(fyne.KeyBackslash)
	d.Presses(fyne.KeyJ)
	d.usesPalette("write a card")
	d.Presses(fyne.KeyT)
	d.ClicksTab("New · Bob", desktop.MouseButtonPrimary)
	d.ClicksTab("first · Bob", desktop.MouseButtonPrimary)

	const tabs = "Ann, [first · Bob] | [New · Bob], History, Card editor, New team"
	d.SeesTabs(tabs)

	d.restart("")
	d.SeesTabs(tabs)
	d.titled("Bob · completed")
	d.Sees("a second draft")

	// Tabs that were never shown are stored again as they were.
	d.restart("")
	d.SeesTabs(tabs)
	d.ClicksTab("Ann", desktop.MouseButtonPrimary)
	d.Sees(ann.URL)

	if ann.Calls() != "" || bob.Calls() != "SendStreamingMessage" {
		t.Errorf("the agents got %q and %q", ann.Calls(), bob.Calls())
	}
}

func TestEachTabOfAnAgentHasItsOwnDraft(t *testing.T) {
	d := withAgents(t, named(t, "Ann"))
	d.Presses(fyne.Key2)
	d.Types("the first draft")
	d.Presses(newTabKey)
	d.DoesNotSee("the first draft")
	d.Types("the second draft")

	d.restart("")
	d.Sees("the second draft")
	d.Presses(fyne.KeyTab)
	d.Sees("the first draft")
}

func TestAConversationOpensInItsOwnTab(t *testing.T) {
	d := withAgents(t, named(t, "Ann"))
	d.composes("about Oslo")
	d.titled("Ann · completed")
	d.Presses(newTabKey)
	d.Types("unsent")

	d.usesPalette("about Oslo completed")
	d.SeesTabs("[about Oslo · Ann], New · Ann")
}

func TestBrowsingConversationsReusesOneTab(t *testing.T) {
	ann := specialist(t, "Ann", "chat", "", inContext("of-ann"))
	bob := specialist(t, "Bob", "chat", "", inContext("of-bob"))

	d := withAgents(t, ann, bob)
	d.composes("Rome")
	d.titled("Bob · completed")
	d.Presses(fyne.KeyW)
	d.composes("Oslo")
	d.titled("Ann · completed")
	d.Presses(fyne.KeyW)

	d.ClicksFirst("Rome")
	d.titled("Bob · completed")
	d.ClicksFirst("Oslo")
	d.titled("Ann · completed")
	d.SeesTabs("[Ann?]")
}

func TestThePreferencesOfTheFirstReleaseStillOpen(t *testing.T) {
	d := withAgents(t, named(t, "Ann"), named(t, "Bob"))
	d.composes("hello")
	d.titled("Bob · completed")

	runs, _ := d.bench.Runs.List(1, nil)
	d.quit()

	bench, err := d.openWorkbench()
	if err != nil {
		t.Fatal(err)
	}

	type object = map[string]any
	old := object{"zoom": 1, "place": object{"agent": runs[0].AgentID, "tab": 1, "run": runs[0].ID}}
	err = kv.Records[object]{Bucket: bench.Store.Bucket("settings")}.Save("window", old)
	if err != nil || bench.Close() != nil {
		t.Fatal("cannot store the old preferences", err)
	}

	d.restart("")
	d.SeesTabs("[Bob]")
	d.titled("Bob · completed")
}

func TestRemovingAnAgentOrATeamClosesItsTabs(t *testing.T) {
	d := withAgents(t, named(t, "Ann"), named(t, "Bob"))
	d.Presses(newTabKey)
	d.Presses(fyne.KeyW)
	d.Presses(newTabKey)
	d.Presses(fyne.KeyBackslash)
	d.usesPalette("remove the agent")
	d.Clicks("Remove")
	d.SeesTabs("[Ann]")

	d.Presses(fyne.KeyT)
	d.SeesTabs("Ann, [New team]")
	d.Clicks("More for this team")
	d.Clicks("Remove the team…")
	d.Clicks("Remove")
	d.Presses(reopenKey)
	d.SeesTabs("[Ann]")
}

func TestANarrowWindowFoldsTheSidebar(t *testing.T) {
	d := withAgents(t, named(t, "Ann"))
	if width := d.Window.Content().MinSize().Width; width > 720 {
		t.Errorf("the window needs %v pixels", width)
	}

	d.Window.Resize(fyne.NewSize(720, 800))
	d.DoesNotSee("AGENTS")
	d.Window.Resize(fyne.NewSize(1024, 800))
	d.Sees("AGENTS")
	d.Clicks("Split")
	d.DoesNotSee("AGENTS")
	d.Presses(fyne.KeyB)
	d.Sees("AGENTS")
}

type quitRecorder struct {
	fyne.App
	quits *int
}

func (a quitRecorder) Quit() { *a.quits++ }

func TestQuitWorksUnderAPopup(t *testing.T) {
	d := open(t, "")

	var quits int
	fyne.SetCurrentApp(quitRecorder{App: fyne.CurrentApp(), quits: &quits})

	d.Presses(fyne.KeyK)
	d.Presses(fyne.KeyQ)
	if quits != 1 {
		t.Errorf("quit %d times", quits)
	}
}

func TestTheHistorysShortcutFocusesItsSearch(t *testing.T) {
	d := open(t, "")
	d.Presses(fyne.KeyJ)
	d.Types("needle")
	d.Sees("History", "needle")
}

func TestQuickZoomsKeepTheWindowsSize(t *testing.T) {
	d := open(t, "")
	before := d.Window.Canvas().Size()

	// The real window shrinks for a moment after each, and hears of that late.
	for range 3 {
		kit.DispatchShortcut(kit.ShortcutOf(fyne.KeyEqual))
		d.Window.Resize(d.Window.Canvas().Size().SubtractWidthHeight(90, 50))
	}

	d.Presses(fyne.Key0)
	d.WaitFor("the first size", func() bool { return d.Window.Canvas().Size() == before })
}

func TestAFileIsPickedByItsPath(t *testing.T) {
	path := fileOf(t, "my card.json", `{"name":"From a path","skills":[]}`)

	d := open(t, "")
	d.Clicks("Open a card file…")
	d.Pastes(path + "x")
	d.Types("\n")
	d.Sees("Cannot open")

	d.Pastes(strings.TrimSuffix(path, "card.json"))
	d.Clicks("my card.json")
	d.SeesTabs("[From a path]")
}
