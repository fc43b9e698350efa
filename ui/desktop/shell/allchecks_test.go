package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

func (d *desk) showsAllChecks() {
	d.Helper()
	d.Presses(fyne.KeyK)
	d.Types("checks of all agents\n")
	d.Sees("NEWLY FAILING")
}

func TestTheTableKeepsEachAgentsVerdictAndShowsWhatIsNew(t *testing.T) {
	sound := strings.Replace(agenttest.WithSkill(""), "URL", "https://agent.example/rpc", 1)
	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": "agents: {front: front.json, back: back.json}",
		"front.json":   sound,
		"back.json":    sound,
	})

	d.showsAllChecks()
	d.Sees("2 not checked")
	d.Clicks("Check all")
	d.Sees("2 passed", "never live")

	d.writes("front.json", strings.Replace(sound, `"version":"1",`, "", 1))
	d.Clicks("Check all")
	d.Sees("1 failed, 1 passed", "1 new problem", "version is missing", "New just now")

	d.Clicks("Export…")
	d.Clicks("Markdown")
	if summary := d.saves(); !strings.Contains(summary, "version is missing") || !strings.Contains(summary, "2 cards") {
		t.Errorf("the summary is\n%s", summary)
	}

	d.restart("")
	d.Sees("1 failed, 1 passed", "1 new problem")

	d.writes("front.json", sound)
	d.Clicks("Open its checks")
	d.Sees("No problems found", "Check again")
	d.showsAllChecks()
	d.Sees("2 passed")

	d.Clicks("Forget its results…")
	d.Clicks("Forget")
	d.Sees("1 passed, 1 not checked")
}

func TestTheWindowFollowsTheWorkspacesRules(t *testing.T) {
	const agents = "agents: {front: front.json}\n"
	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": agents + "checks: {rules: {owner: {each: card, schema: owner.json}}}",
		"front.json":   strings.Replace(agenttest.WithSkill(""), "URL", "https://agent.example/rpc", 1),
	})

	d.Presses(fyne.KeyK)
	d.Types("check all agents\n")
	d.Sees("a2adesk.yaml:2: Cannot read owner.json", "1 not checked")

	d.writes("owner.json", `{"required": ["provider"]}`)
	d.Clicks("Check all")
	d.Sees("1 failed", "house-owner")
	d.Clicks("Open its checks")
	d.Sees("1 error", "house-owner")
}

func TestLiveChecksAreRepeatedAndAskBeforeProduction(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.CompleteAtOnce)
	d := openWorkspace(t, "", definition(fmt.Sprintf(`
agents: {front: "{{base}}"}
environments: {live: {base: %q}}
production: [live]`, agent.URL)))
	d.bench.Workspaces.PickEnvironment("live")

	sent := func() int { return strings.Count(agent.Calls(), "Message") }

	d.showsAllChecks()
	d.Clicks("Live checks…")
	d.Sees("Send test messages to 1 agent?", "@front")
	d.Clicks("Send and check")
	d.Sees("Run live checks in production?")
	d.Clicks("Cancel")

	d.Clicks("Open its checks")
	d.Clicks("Live checks…")
	d.Clicks("Protocol rules")
	d.Clicks("Send and check")
	d.Sees("Run live checks in production?")
	if sent() > 0 {
		t.Fatalf("the agent got %s", agent.Calls())
	}

	d.Clicks("Send to production")
	d.Sees("contract-invalid-accepted", "Check again")
	first := sent()

	d.Clicks("Check again")
	d.Clicks("Send to production")
	d.WaitFor("the same messages again", func() bool { return sent() == 2*first })
	d.Sees("contract-invalid-accepted", "Check again")

	d.Clicks("Check without messages")
	d.Sees("Check again")
	d.DoesNotSee("contract-invalid-accepted")

	d.showsAllChecks()
	d.Sees("1 failed", "live just now")
	if sent() != 2*first {
		t.Errorf("the agent got %s", agent.Calls())
	}
}
