package shell_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"
	uris "fyne.io/fyne/v2/storage"

	"a2adesk/core/base/kv"
	"a2adesk/core/testkit/agenttest"
)

const (
	staysFile = "requests/stays.yaml"
	stays     = `# Stays, by the book.
agent: "@inn"
cases:
  # The usual one.
  - name: In Oslo
    skill: s
    data:
      price: 1.50 # per night
      city: Oslo
    x-ticket: 17
  - name: Greeting
    text: Hello there
    expect: {text: Sunny}
`
)

// forecaster says whatever it is told to.
func forecaster(t *testing.T, skill string) (*agenttest.Agent, *atomic.Value) {
	answer := new(atomic.Value)
	answer.Store("Sunny all day")

	agent := agenttest.Start(t, agenttest.WithSkill(skill), func(_ agenttest.Request, reply agenttest.Reply) {
		says(agenttest.TextParts(answer.Load().(string)))(reply)
	})

	return agent, answer
}

func openStays(t *testing.T, agent *agenttest.Agent) (d *desk, text string) {
	text = stays
	d = openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": fmt.Sprintf("agents: {inn: %q}\nenvironments: {dev: {}, live: {}}\nproduction: [live]\n", agent.URL),
		staysFile:      text,
	})

	return d, text
}

// usesMenuOf picks an item from the menu of a row in the tree.
func (d *desk) usesMenuOf(text, item string) {
	d.Helper()
	d.RightClicksFirst(text)
	d.Clicks(item)
}

func (d *desk) hasFile(name, want string) {
	d.Helper()
	d.WaitFor(name+" to have:\n"+want, func() bool { return d.fileText(name) == want })
}

func TestAFieldChangedInTheComposerIsOneLineOfTheFile(t *testing.T) {
	agent, _ := forecaster(t, staySchema)
	d, text := openStays(t, agent)

	d.ClicksFirst("stays")
	d.ClicksFirst("In Oslo")
	d.Sees("Run as a test")
	d.DoesNotSee("Unsaved edits")

	d.Clicks("Oslo")
	d.Pastes("Bergen")
	d.Sees("Unsaved edits")

	d.restart("")
	d.Sees("Bergen", "Unsaved edits")
	d.hasFile(staysFile, text)

	d.Presses(fyne.KeyS)
	d.hasFile(staysFile, strings.Replace(text, "city: Oslo", "city: Bergen", 1))
	d.DoesNotSee("Unsaved edits")
}

func TestAnOpenRequestFollowsTheDiskOrAsks(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, text := openStays(t, agent)
	saying := func(words string) string { return strings.Replace(text, "Hello there", words, 1) }

	d.usesPalette("Greeting")
	d.Sees("Hello there")
	d.writes(staysFile, saying("Pulled"))
	d.Clicks("Pulled")

	d.Pastes("Mine")
	d.Sees("Unsaved edits")
	d.writes(staysFile, saying("Theirs"))
	d.Sees("has changed on disk")
	d.Presses(fyne.KeyS)
	d.hasFile(staysFile, saying("Theirs"))

	d.restart("")
	d.Clicks("Keep mine")
	d.hasFile(staysFile, saying("Mine"))

	d.Clicks("Mine")
	d.Pastes("Again")
	d.Sees("Unsaved edits")
	d.writes(staysFile, saying("Final"))
	d.Clicks("Take theirs")
	d.Sees("Final")
	d.DoesNotSee("Unsaved edits")
}

func TestARequestWhoseFileIsBrokenAtTheStartOpensOnceThatIsMended(t *testing.T) {
	agent, _ := forecaster(t, staySchema)
	d, text := openStays(t, agent)

	d.usesPalette("Greeting")
	d.Sees("Hello there")
	d.quit()
	d.writes(staysFile, "cases: [\n")

	d.restart("")
	d.Sees("cannot be read")
	d.writes(staysFile, text)
	d.Sees("Hello there")
	d.DoesNotSee("Unsaved edits")
}

func TestAnOpenRequestGoesToAnotherEnvironmentWithItsEdits(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, text := openStays(t, agent)

	d.usesPalette("Greeting")
	d.Clicks("Hello there")
	d.Pastes("Good day")

	d.bench.Workspaces.PickEnvironment("live")
	d.Clicks("Fetch the card")
	d.Sees("Good day", "Unsaved edits")

	d.Presses(fyne.KeyS)
	d.hasFile(staysFile, strings.Replace(text, "Hello there", "Good day", 1))
}

func TestASavedTextIsStillTheRequestOnceItIsSent(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, text := openStays(t, agent)

	d.usesPalette("Greeting")
	d.Clicks("Hello there")
	d.Pastes("Good day")
	d.Types("\n")
	d.Sees("Sunny all day")
	d.Types("And tomorrow?")

	d.Presses(fyne.KeyS)
	d.hasFile(staysFile, strings.Replace(text, "Hello there", "Good day", 1))

	d.Clicks("Edit the request")
	d.DoesNotSee("Sunny all day")
	d.Sees("Good day")
	d.DoesNotSee("Unsaved edits")
}

func TestAConversationIsSavedAsATestWithAllItsTurns(t *testing.T) {
	agent, answer := forecaster(t, "")
	d := open(t, agent.URL)
	d.folder = filepath.Join(d.home, "workspace")

	d.Types("Weather?\n")
	d.titled("Stand-in · completed")
	d.Types("And tomorrow?\n")
	d.Sees("2 turns", "No runs live")

	d.Clicks("Save as a test")
	d.Sees("It sends 2 turns")
	d.Types("Two days\n")
	d.Sees("RESULTS", "Not run yet")

	if text := d.fileText("requests/stand-in.yaml"); !strings.Contains(text, "text: And tomorrow?") {
		t.Fatalf("the file has:\n%s", text)
	}

	d.folder = ""
	d.Clicks("Run")
	d.Sees("1 case · 1 passed")

	d.restart("")
	d.Sees("1 case · 1 passed")
	answer.Store("Rain")
	d.Presses(fyne.KeyReturn)
	d.Sees("1 case · 1 failed", "Sunny all day")

	d.Clicks("Show the conversation")
	d.Sees("Rain")
}

func TestTheTreeFollowsTheDiskAndMarksABrokenFile(t *testing.T) {
	agent, _ := forecaster(t, staySchema)
	address, contacts := countedAddress(t, agent)

	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml":      fmt.Sprintf("agents: {inn: %q}\n", address),
		"requests/bad.yaml": "agent: \"@inn\"\ncases:\n  - txet: hello\n",
		staysFile:           stays,
	})
	d.Sees("bad", "line 3")
	d.ClicksFirst("stays")
	d.Sees("In Oslo", "2 cases")

	d.writes("requests/deep/er/new.yaml", "cases: [{name: Fresh, text: hi}]\n")
	d.Clicks("deep")
	d.Clicks("er")
	d.Clicks("new")
	d.Sees("Fresh")
	if contacts.Load() != 0 {
		t.Error("the agent was contacted")
	}

	d.usesPalette("Run all the requests")
	d.Sees("2 passed, 2 files not run", "names no agent")

	d.writes("requests/bad.yaml", "cases: []\n")
	d.DoesNotSee("line 3")
}

func TestRequestsAreMadeAndArrangedInTheTree(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, text := openStays(t, agent)

	d.Clicks("Add a request")
	d.Clicks("New request…")
	d.Types("Say hi\n")
	d.Sees("Run as a test")
	d.Types("Hi!")
	d.Presses(fyne.KeyS)
	d.hasFile("requests/say-hi.yaml", "agent: \"@inn\"\ncases:\n  - name: Say hi\n    text: Hi!\n")

	d.Types(" Unsaved.")
	d.usesMenuOf("Say hi", "Rename…")
	d.Types("Wave\n")
	d.usesMenuOf("say-hi", "Move…")
	d.Types("manners\n")
	d.Sees("manners", "Hi! Unsaved.", "Unsaved edits")

	d.restart("")
	d.Sees("Hi! Unsaved.")
	d.Presses(fyne.KeyS)
	d.hasFile("requests/manners/say-hi.yaml", "agent: \"@inn\"\ncases:\n  - name: Wave\n    text: Hi! Unsaved.\n")

	d.usesMenuOf("stays", "Duplicate")
	d.hasFile("requests/stays-copy.yaml", text)
	d.usesMenuOf("stays-copy", "Rename…")
	d.Types("stays\n")
	d.Sees("exists already")
	d.Clicks("Cancel")

	d.usesMenuOf("manners", "Delete…")
	d.Clicks("Delete")
	d.DoesNotSee("Hi! Unsaved.")

	if _, err := os.Stat(filepath.Join(d.folder, "requests", "manners")); err == nil {
		t.Error("the folder is still there")
	}
}

func TestAFilesUnsavedEditsGoWithItsNewName(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, text := openStays(t, agent)

	d.ClicksFirst("stays")
	d.Clicks("# Stays")
	d.Pastes(text + "# More.\n")
	d.usesMenuOf("stays", "Rename…")
	d.Types("nights\n")
	d.Sees("requests/nights.yaml", "# More.", "Unsaved edits")

	d.Presses(fyne.KeyS)
	d.hasFile("requests/nights.yaml", text+"# More.\n")
	d.hasFile(staysFile, "")
}

func TestEachEnvironmentHasItsVerdictsAndProductionAsks(t *testing.T) {
	agent, _ := forecaster(t, staySchema)
	d, _ := openStays(t, agent)

	d.ClicksFirst("stays")
	d.Clicks("Run")
	d.Sees("2 passed · in dev")
	sent := len(agent.Requests())

	d.bench.Workspaces.PickEnvironment("live")
	d.Sees("2 cases · in live")
	d.Clicks("Run")
	d.Sees("Run tests in production?")
	if len(agent.Requests()) != sent {
		t.Fatal("production was called before the user agreed")
	}

	d.Clicks("Send to production")
	d.Sees("2 passed · in live")
}

func TestARequestThatAttachesAFileOutsideTheWorkspaceIsNotOpened(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, _ := openStays(t, agent)

	outside := filepath.Join(newFolder(t, map[string]string{"notes.txt": "private"}), "notes.txt")
	d.writes(staysFile, fmt.Sprintf("agent: \"@inn\"\ncases: [{name: Sneaky, text: hi, files: [%q]}]\n", outside))

	d.usesPalette("Sneaky")
	d.Sees("may not read")
	d.DoesNotSee("Run as a test")
}

func TestAStoredSuitesSecretIsOfferedUntilItIsForgotten(t *testing.T) {
	const original = "cases: [{name: Signed, text: hi, metadata: {api_key: made-up-key-4711}}]\n"

	d := open(t, "")
	if err := kv.Save(d.bench.Store.Bucket("suites"), "gone", original); err != nil {
		t.Fatal(err)
	}

	d.restart("")
	d.Clicks("Later")
	d.Clicks("agent-suite")
	d.Sees("Signed", "••••••")
	d.DoesNotSee("made-up")

	d.restart("")
	d.Clicks("Copy the original")
	if copied := fyne.CurrentApp().Clipboard().Content(); copied != original {
		t.Errorf("copied %q", copied)
	}

	d.Clicks("Forget it…")
	d.Clicks("Forget")
	d.restart("")
	d.DoesNotSee("Copy the original")
}

func TestAVariableInAPasswordFieldIsSaved(t *testing.T) {
	agent, _ := forecaster(t, staySchema)
	d, text := openStays(t, agent)
	d.writes("a2adesk.yaml", d.fileText("a2adesk.yaml")+"secrets: [door]\n")

	d.usesPalette("In Oslo")
	d.Sees("Run as a test")
	d.Clicks("JSON")
	d.Pastes(`{"city": "Oslo", "price": 1.50, "key": "{{door}}"}`)
	d.Presses(fyne.KeyS)
	d.Sees("Saved “In Oslo”")

	saved := d.fileText(staysFile)
	if strings.Replace(saved, "      key: \"{{door}}\"\n", "", 1) != text || saved == text {
		t.Errorf("the file has:\n%s", saved)
	}
}

func TestATestKeepsTheFilesThatItsConversationSent(t *testing.T) {
	agent, _ := forecaster(t, "")
	d, _ := openStays(t, agent)
	receipt := filepath.Join(newFolder(t, map[string]string{"receipt.txt": "paid"}), "receipt.txt")

	d.usesPalette("Greeting")
	d.Sees("Hello there")
	d.drop(fyne.Position{}, []fyne.URI{uris.NewFileURI(receipt)})
	d.Presses(fyne.KeyS)
	d.Sees("may not read")

	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	d.Clicks("Save as a test")
	d.Types("With a receipt\t")
	d.Pastes("deep/er")
	d.Types("\n")

	if err := os.Remove(receipt); err != nil {
		t.Fatal(err)
	}

	d.Clicks("Run")
	d.Sees("1 case · 1 passed")
	if sent := lastSent(agent, "/parts/1"); !strings.Contains(sent, "cGFpZA==") || !strings.Contains(sent, "receipt.txt") {
		t.Errorf("sent %s", sent)
	}
}
