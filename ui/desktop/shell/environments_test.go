package shell_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/workspace"
)

// countedAgent is a stand-in that counts every request, those for its card included.
type countedAgent struct {
	*agenttest.Agent
	contacts atomic.Int32
}

func startCounted(t *testing.T) *countedAgent {
	t.Helper()

	agent := &countedAgent{Agent: agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)}
	inner := agent.Config.Handler
	counting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		agent.contacts.Add(1)
		inner.ServeHTTP(w, r)
	}))

	t.Cleanup(counting.Close)
	agent.URL = counting.URL

	return agent
}

func twoEnvironments(dev, live *countedAgent) string {
	const format = `agents:
  concierge: "{{base}}"
environments:
  dev: {base: %q, user: Ada}
  live: {base: %q, user: Grace}
production: [live]
`
	return fmt.Sprintf(format, dev.URL, live.URL)
}

func (d *desk) picksEnvironment(name string) {
	d.Helper()
	d.usesPalette(name + " Environment")
	d.isIn(name)
}

// composesFor picks one of the workspace's agents, and goes to its composer.
func (d *desk) composesFor(name string) {
	d.Helper()
	d.usesPalette(name + " Agent")
	d.Sees("Reachable")
	d.Presses(fyne.Key2)
}

func (d *desk) hasSent(agent *agenttest.Agent, pointer, want string) {
	d.Helper()
	d.WaitFor("a message with "+want, func() bool { return lastSent(agent, pointer) == want })
	d.titled("Stand-in · completed")
}

func TestAWorkspaceContactsNoOneUntilAnAgentIsPicked(t *testing.T) {
	dev, live, moved := startCounted(t), startCounted(t), startCounted(t)
	d := openWorkspace(t, "", definition(twoEnvironments(dev, live)))
	d.Sees("concierge", dev.URL, "Fetch the card")
	d.usesPalette("Workspace settings")
	d.Sees("APPROVED ORIGINS")
	if count := dev.contacts.Load(); count != 0 {
		t.Fatalf("opening the workspace made %d requests", count)
	}

	d.composesFor("concierge")
	fetches := dev.contacts.Load()

	d.restart("")
	d.Sees("Not contacted", "Message Stand-in")
	d.Types("Half written")

	d.writes(workspace.FileName, twoEnvironments(moved, live))
	d.Sees(moved.URL, "Fetch the card")
	if count := dev.contacts.Load() - fetches + live.contacts.Load() + moved.contacts.Load(); count != 0 {
		t.Fatalf("opening it again and changing its file made %d requests", count)
	}

	d.Clicks("Fetch the card")
	d.Sees("Half written")
}

func TestATabFollowsTheEnvironmentWithItsDraftButNotItsSignIn(t *testing.T) {
	dev, live := startCounted(t), startCounted(t)
	d := openWorkspace(t, "", definition(twoEnvironments(dev, live)))
	d.composesFor("concierge")

	d.Presses(fyne.KeyL)
	d.Types("dev-only-token\n")
	d.Sees("Signed in")
	d.Presses(fyne.Key2)
	d.Types("I am {{user}}\n")
	d.hasSent(dev.Agent, "/parts/0/text", `"I am Ada"`)

	d.Types("Still {{user}}")
	d.picksEnvironment("live")
	d.Sees(live.URL, "New conversation", "Still {{user}}")
	d.DoesNotSee("Signed in")
	d.Presses(fyne.KeyReturn)
	d.hasSent(live.Agent, "/parts/0/text", `"Still Grace"`)

	inDev := dev.Requests()[0].Header.Get("Authorization")
	inLive := live.Requests()[0].Header.Get("Authorization")
	if inDev != "Bearer dev-only-token" || inLive != "" {
		t.Errorf("dev got %q, and live got %q", inDev, inLive)
	}

	d.picksEnvironment("dev")
	d.Sees("Signed in", "1 turn")
	d.SeesTabs("[concierge]")
	d.Clicks("Send again")
	d.WaitFor("the same conversation to go on", func() bool { return strings.Contains(d.ScreenText(), "2 turns") })

	d.Clicks("Still Grace")
	d.Sees("concierge · live", live.URL)
	d.isIn("dev")

	d.closesEveryTab()
	d.Presses(fyne.KeyB)
	d.Presses(fyne.KeyJ)
	d.Sees("\nlive\nStand-in", "\ndev\nStand-in")
}

func TestProductionIsAskedAboutEvenFromAnotherEnvironment(t *testing.T) {
	dev, live := startCounted(t), startCounted(t)
	d := openWorkspace(t, live.URL, definition(twoEnvironments(dev, live)))
	d.Sees("Reachable")
	d.isIn("dev")

	d.Presses(fyne.Key4)
	d.Clicks("Live checks…")
	d.Clicks("Send and check")
	d.Sees("in production?", "Only a production environment has an agent at the address")
	d.Clicks("Cancel")

	if sent := lastSent(live.Agent, ""); sent != "" {
		t.Errorf("production was sent %s", sent)
	}
}

func TestAnAgentIsAddedToTheFileAndRemovedFromIt(t *testing.T) {
	agent := startCounted(t)
	environments := fmt.Sprintf("environments:\n  dev: {base: %q} # Ours\n", agent.URL)
	d := openWorkspace(t, "", definition(environments))

	d.Types(agent.URL + "\n")
	d.Sees("Reachable")
	d.Presses(fyne.KeyN)
	d.Types("{{ba\n/missing")
	d.Clicks("Its name there")
	d.Types("stand-in\n")
	d.Sees("already has an agent named stand-in")
	d.Types("-2\n")
	d.Sees(agent.URL + "/missing")

	want := environments + "agents:\n  stand-in: \"{{base}}\"\n  stand-in-2: \"{{base}}/missing\"\n"
	if got := d.fileText(workspace.FileName); got != want {
		t.Fatalf("the file is\n%s", got)
	}

	d.composesFor("stand-in")
	d.usesPalette("Remove the agent")
	d.Clicks("Remove")
	d.WaitFor("one agent", func() bool { return len(d.bench.Workspaces.Current().Workspace.Agents) == 1 })

	d.Presses(fyne.KeyN)
	d.Clicks("Only in my list")
	d.Clicks("localhost:8080")
	d.Types(agent.URL + "\n")
	d.Sees("Reachable")
	if strings.Count(d.fileText(workspace.FileName), "stand-in") != 1 || len(d.bench.Agents.Saved()) != 1 {
		t.Errorf("the agent should be only in the list, and the file is\n%s", d.fileText(workspace.FileName))
	}
}

func TestTheWorkspacesPageEditsTheFileItsSecretsAndItsApprovals(t *testing.T) {
	const text = "agents:\n  billing: https://billing.invalid\nenvironments: {dev: {}}\nsecrets: [token]\n"
	d := openWorkspace(t, "", definition(text+"agnets: {}\n"))

	d.Clicks("1 problem in a2adesk.yaml")
	d.Sees("Line 5", "did you mean agents?")
	d.Pastes(text)
	d.Sees("Unsaved edits")
	d.Presses(fyne.KeyS)
	d.DoesNotSee("1 problem")

	d.Sees("No value", "Not approved")
	d.Clicks("Enter…")
	d.Types("s3cret-value-1\n")
	d.Sees("From the keychain")
	d.Clicks("Allow…")
	d.Clicks("Allow")
	d.Sees("Revoke")

	d.restart("")
	d.Sees("From the keychain", "Revoke")
	if got := d.fileText(workspace.FileName); got != text {
		t.Errorf("the file is\n%s", got)
	}

	d.Clicks("Revoke")
	d.Clicks("Forget")
	d.Sees("No value", "Not approved")
}

func TestAVariableInAnAddressStartsTheFirstEnvironment(t *testing.T) {
	agent := startCounted(t)
	d := open(t, "")

	d.Types("{{base}}\n")
	d.Clicks("The value of base")
	d.DoesNotSee("It is a secret")
	d.Types(agent.URL + "\n")
	d.Sees("Reachable")
	d.isIn("dev")
	d.SeesTabs("[stand-in]")
}

func TestASavedAgentJoinsTheWorkspace(t *testing.T) {
	agent := startCounted(t)
	d := openWorkspace(t, agent.URL, definition("name: Ours\n"))

	d.Clicks("More for this agent")
	d.Clicks("Add to the workspace")
	d.Sees("stand-in", "Reachable")
	if got := d.fileText(workspace.FileName); !strings.Contains(got, "stand-in: "+agent.URL) {
		t.Errorf("the file is\n%s", got)
	}
}

func TestABrokenFileLosesNeitherTheDraftNorTheConversation(t *testing.T) {
	dev, live := startCounted(t), startCounted(t)
	d := openWorkspace(t, "", definition(twoEnvironments(dev, live)))
	d.composesFor("concierge")
	d.Types("First\n")
	d.hasSent(dev.Agent, "/parts/0/text", `"First"`)
	d.Types("Second")

	d.writes(workspace.FileName, "<<<<<<< HEAD\n"+twoEnvironments(dev, live))
	d.Sees("1 problem in a2adesk.yaml", "has no agent named concierge")

	d.writes(workspace.FileName, twoEnvironments(dev, live))
	d.Sees("1 turn", "Second")
}

func TestAnOpenRequestFollowsTheEnvironmentWithItsEdits(t *testing.T) {
	dev, live := startCounted(t), startCounted(t)
	d := openWorkspace(t, "", map[string]string{
		workspace.FileName:    twoEnvironments(dev, live),
		"requests/smoke.yaml": "agent: \"@concierge\"\ncases:\n  - name: Greets\n    text: I am {{user}}\n",
	})

	d.usesPalette("Greets")
	d.Clicks("I am {{user}}")
	d.Pastes("Now {{user}}")

	d.picksEnvironment("live")
	d.Sees(live.URL, "Now {{user}}")
	d.Presses(fyne.KeyReturn)
	d.hasSent(live.Agent, "/parts/0/text", `"Now Grace"`)
}

func TestAWorkspacesCardIsReadOnlyFromItsOwnFolder(t *testing.T) {
	outside := newFolder(t, map[string]string{"card.json": `{"name":"From outside"}`})
	outside = filepath.Join(outside, "card.json")

	d := openWorkspace(t, "", map[string]string{
		workspace.FileName: fmt.Sprintf("agents:\n  inner: card.json\n  outer: %q\n", outside),
		"card.json":        `{"name":"From inside"}`,
	})

	d.Clicks("Fetch the card")
	d.Sees("From inside", "no address")
	d.Clicks("outer")
	d.Sees("may not read")
	d.DoesNotSee("From outside")
}
