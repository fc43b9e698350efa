package shell_test

import (
	"os"
	"path/filepath"
	"testing"

	"a2adesk/core/workbench/workspace"
)

// newFolder writes files, by their paths with slashes, into a new folder.
func newFolder(t *testing.T, files map[string]string) string {
	t.Helper()

	folder := t.TempDir()
	for name, text := range files {
		writeFileIn(t, folder, name, text)
	}

	return folder
}

func writeFileIn(t testing.TB, folder, name, text string) {
	t.Helper()

	path := filepath.Join(folder, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// openWorkspace starts the window in a new folder with some files, which must include a2adesk.yaml.
func openWorkspace(t *testing.T, agent string, files map[string]string) *desk {
	t.Helper()

	d := &desk{t: t, home: t.TempDir(), folder: newFolder(t, files), quit: func() {}}
	d.restart(agent)
	t.Cleanup(func() { d.quit() })

	return d
}

// writes changes a file of the workspace from outside the program.
func (d *desk) writes(name, text string) { writeFileIn(d.t, d.folder, name, text) }

// fileText returns a file of the workspace, or "" if it is missing.
func (d *desk) fileText(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.folder, filepath.FromSlash(name)))
	return string(text)
}

func definition(text string) map[string]string { return map[string]string{workspace.FileName: text} }

func (d *desk) isIn(environment string) {
	d.Helper()
	d.WaitFor("the environment "+environment, func() bool { return d.bench.Workspaces.Current().Name == environment })
}

func TestTheLastWorkspaceComesBackWithItsEnvironmentAndTabs(t *testing.T) {
	d := openWorkspace(t, "", definition("name: Support\nenvironments: {live: {}, dev: {}, qa: {}}\nproduction: [live]\n"))
	d.Sees("Support")
	d.isIn("dev")
	d.Clicks("dev")
	d.Clicks("qa")
	d.usesPalette("Write a card")
	d.Sees("Card editor")

	d.Clicks("Support")
	d.Clicks("My workspace")
	d.DoesNotSee("Card editor")
	d.DoesNotSee("qa")
	d.usesPalette("Support")
	d.Sees("Card editor", "qa")

	folder := d.folder
	d.folder = ""
	d.restart("")
	d.Sees("Support", "Card editor")
	d.isIn("qa")

	d.quit()
	if err := os.RemoveAll(folder); err != nil {
		t.Fatal(err)
	}
	d.restart("")
	d.Sees("is not a workspace", "My workspace is open instead")
}

func TestAFolderIsMadeAWorkspaceOnlyIfTheUserAgrees(t *testing.T) {
	d := open(t, "")
	d.folder = t.TempDir()

	d.usesPalette("Open a workspace")
	d.Pastes(d.folder)
	d.Clicks("Open this folder")
	d.Sees("Make this folder a workspace?")
	if d.fileText(workspace.FileName) != "" {
		t.Fatal("the file was written before the answer")
	}

	d.Clicks("Create a2adesk.yaml")
	d.Sees("No env")

	d.writes(workspace.FileName, "environments:\n  dev: {}\nagnets: {}\n")
	d.Sees("1 problem in a2adesk.yaml")
	d.isIn("dev")

	d.usesPalette("Create a workspace")
	d.Pastes(filepath.Join(t.TempDir(), "brand-new"))
	d.Clicks("Create it here")
	d.Sees("brand-new", "No env")
}
