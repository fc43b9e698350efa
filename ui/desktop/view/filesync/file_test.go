package filesync_test

import (
	"os"
	"strings"
	"testing"

	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/storage"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/uitest"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/filesync"
)

const name = "requests/a.yaml"

type desk struct {
	*uitest.User
	bench  *workbench.Workbench
	folder workspace.Folder
	file   *filesync.File
}

func start(t *testing.T, text string) *desk {
	t.Helper()
	store, err := storage.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}

	bench, err := workbench.Open(store, client.New("test"))
	if err != nil {
		t.Fatal(err)
	}

	d := &desk{User: uitest.New(t), bench: bench, folder: bench.Workspaces.DefaultFolder()}
	if err := d.folder.Create(name, text); err != nil {
		t.Fatal(err)
	}

	d.reopen()
	t.Cleanup(func() {
		d.file.Close()
		loop.Stop()
		_ = bench.Close()
	})

	return d
}

func (d *desk) reopen() {
	if d.file != nil {
		d.file.Close()
	}

	editor := code.NewEditor(syntax.YAML, "")
	d.file = filesync.Open(d.bench, filesync.Options{
		Workspace: d.bench.Workspaces.Current().Workspace,
		Name:      name,
		Editor:    editor,
		Check:     func(text string) []code.Problem { return code.SyntaxProblems(syntax.YAML, text) },
	})
	d.Show(d.file)
	d.Settle()
	kit.Focus(editor)
}

// writeOnDisk deletes the file if the text is empty.
func (d *desk) writeOnDisk(text string) {
	d.Helper()
	err := os.Remove(d.folder.Path(name))
	if text != "" {
		err = d.folder.Create(name, text)
	}
	if err != nil {
		d.Fatal(err)
	}

	d.bench.Workspaces.NoteChanges(d.folder, "requests")
	d.Settle()
}

func (d *desk) has(inEditor, onDisk string) {
	d.Helper()
	d.Settle()

	written, _ := d.folder.Read(name)
	if d.file.Text() != inEditor || written != onDisk {
		d.Fatalf("the editor has %q and the disk %q; want %q and %q", d.file.Text(), written, inEditor, onDisk)
	}
}

func TestAChangeOnDiskShowsOrAsks(t *testing.T) {
	d := start(t, "a: 1\n")
	d.writeOnDisk("a: 2\n")
	d.has("a: 2\n", "a: 2\n")

	d.Pastes("a: mine\n")
	d.writeOnDisk("a: theirs\n")
	d.file.Save(nil)
	d.has("a: mine\n", "a: theirs\n")

	d.reopen()
	d.Clicks("See both")
	d.Sees("On disk", "theirs", "mine")
	d.Clicks("Keep mine")
	d.has("a: mine\n", "a: mine\n")
	d.DoesNotSee("On disk")

	d.file.Revise("a: again\n")
	d.writeOnDisk("a: 3\n")
	d.Clicks("Take theirs")
	d.reopen()
	d.has("a: 3\n", "a: 3\n")
}

func TestEditsOutliveTheEditorAndTheFile(t *testing.T) {
	d := start(t, "a: 1\n")
	d.Pastes("a: 1\nb: [\n")
	d.reopen()
	d.has("a: 1\nb: [\n", "a: 1\n")
	d.Sees("Line 2")
	d.DoesNotSee("Keep mine")

	d.writeOnDisk("")
	d.reopen()
	d.Clicks("Save it again")
	d.has("a: 1\nb: [\n", "a: 1\nb: [\n")
}

func TestTwoQuickSavesDoNotClash(t *testing.T) {
	d := start(t, "a: 1\n")
	d.file.Revise("a: 2\n")
	d.file.Save(nil)
	d.file.Revise("a: 3\n")
	d.file.Save(nil)

	d.has("a: 3\n", "a: 3\n")
	d.DoesNotSee("Keep mine")
}

func TestASecretIsNeitherSavedNorKept(t *testing.T) {
	const old = "password: 9fK2xQ7mLp4Zt8Rw1Yb6\n"
	d := start(t, old)
	d.Pastes(old + "api_key: Hq5Vn3Ds8Jc2Xe7Ua4Mg\n")
	d.file.Save(nil)
	d.Sees("line 2 has a secret")

	d.reopen()
	d.has(old+"api_key: ••••••\n", old)
	d.Sees("A secret was here")

	kept, _ := d.bench.Store.Bucket(workspace.UnsavedBucket).Get(d.folder.Key() + name)
	if kept == nil || strings.Contains(string(kept), "9fK2") || strings.Contains(string(kept), "Hq5V") {
		t.Errorf("the store has %s", kept)
	}
}
