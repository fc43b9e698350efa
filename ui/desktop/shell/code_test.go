package shell_test

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

// copiesCode picks a language in the open dialog, copies the program, and closes the dialog.
func (d *desk) copiesCode(language, shownText string) string {
	d.Helper()
	d.Clicks(language)
	d.Sees(shownText)
	d.Clicks("Copy")
	d.Sees("Copied")
	d.Clicks("Close")

	return fyne.CurrentApp().Clipboard().Content()
}

func TestAFormAndItsRunAreCopiedAsCodeWithoutThePassword(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.Echo)
	d := open(t, agent.URL)
	d.Types("L'Aquila\t-20\thunter2")

	d.Clicks("Copy as code…")
	d.Sees("pip install", "Reads $A2A_KEY", "does not match the schema")

	const data = `{ city: "L'Aquila", price: -20, key: env("A2A_KEY") }`
	written := d.copiesCode("JavaScript", "npm install")
	if !strings.Contains(written, data) || strings.Contains(written, "hunter2") || len(agent.Requests()) > 0 {
		t.Errorf("after %d requests, it copied\n%s", len(agent.Requests()), written)
	}

	d.Clicks("Send anyway")
	d.titled("Stand-in · completed")
	d.restart(agent.URL)

	d.usesPalette("Stand-in · L'Aquila")
	d.Clicks("More for this run")
	d.Clicks("Copy as code…")
	d.Sees("npm install")

	_, program, _ := strings.Cut(written, "\nimport")
	if recorded := d.copiesCode("JavaScript", "npm install"); !strings.HasSuffix(recorded, program) {
		t.Errorf("the run gave\n%s\nand the form\n%s", recorded, written)
	}
}

func TestTextIsCopiedAsCodeBeforeAndAfterItIsSent(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(`"tags":[]`), agenttest.Echo)
	d := open(t, agent.URL)
	d.usesPalette("Copy as code")
	d.Sees("There is nothing to copy yet")

	d.Types("It's $5")
	d.Clicks("Add to the message")
	d.Clicks("Copy as code…")

	written := d.copiesCode("Shell", "a2adesk send")
	if !strings.Contains(written, `--text 'It'\''s $5'`) {
		t.Errorf("it copied\n%s", written)
	}

	d.Clicks("Send")
	d.titled("Stand-in · completed")
	d.usesPalette("Copy as code")

	if sent := d.copiesCode("Shell", "a2adesk send"); sent != written {
		t.Errorf("after the send, it copied\n%s\nand before it\n%s", sent, written)
	}
}

func TestCodeFromTheComposerHasAWorkspacesValuesButNotItsSecrets(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(`"tags":[]`), agenttest.Echo)
	definition := "environments: {dev: {user: Ada}}\nsecrets: [door]\n"

	d := open(t, "")
	d.folder = filepath.Dir(fileOf(t, "a2adesk.yaml", definition))
	d.restart(agent.URL)

	d.Types("{{user}} has {{door}}")
	d.usesPalette("Copy as code")

	if written := d.copiesCode("Python", "pip install"); !strings.Contains(written, `"Ada has " + env("A2A_DOOR")`) {
		t.Errorf("it copied\n%s", written)
	}
}
