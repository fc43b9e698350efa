package workspace_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()

	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()

	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

// openFolder makes a workspace the current one.
func openFolder(t *testing.T, source string) (*workspace.Manager, *workspace.Workspace, *event.Bus) {
	t.Helper()

	c := client.New("test")
	manager := workspace.NewManager(c, t.TempDir())
	t.Cleanup(manager.Close)

	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, workspace.FileName), source)

	w, err := manager.Load(folder)
	must(t, err)
	manager.Use(w.EnvironmentOrEmpty(""))

	return manager, w, c.Events
}

func TestAFileKeepsItsLineEndsAndItsMark(t *testing.T) {
	_, w, _ := openFolder(t, "\ufeff# Ours\r\nname: One\r\n")
	if w.Source != "# Ours\nname: One\n" {
		t.Fatalf("read %q", w.Source)
	}

	must(t, w.Save(workspace.FileName, w.Source, "# Ours\nname: Two\n"))

	saved, _ := os.ReadFile(w.Folder.Path(workspace.FileName))
	entries, _ := os.ReadDir(string(w.Folder))
	if string(saved) != "\ufeff# Ours\r\nname: Two\r\n" || len(entries) != 1 {
		t.Errorf("saved %q, among %v", saved, entries)
	}
}

func TestNothingIsWrittenOverAChangeOnDisk(t *testing.T) {
	_, w, _ := openFolder(t, "")
	const name = "requests/a/b.yaml"

	must(t, w.Save(name, "", "one\n"))
	writeFile(t, w.Folder.Path(name), "theirs\n")

	clash, isClash := errors.AsType[*workspace.Clash](w.Save(name, "one\n", "mine\n"))
	if !isClash || clash.OnDisk != "theirs\n" {
		t.Errorf("a change on disk gives %+v", clash)
	}
	if err := w.Folder.Create(name, "mine\n"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("creating it again gives %v", err)
	}
	if err := w.Folder.Rename(workspace.FileName, name); !errors.Is(err, fs.ErrExist) {
		t.Errorf("moving a file onto it gives %v", err)
	}

	must(t, w.Folder.Remove(name))
	if clash, isClash := errors.AsType[*workspace.Clash](w.Save(name, "theirs\n", "mine\n")); !isClash || !clash.IsGone {
		t.Errorf("a deletion gives %+v", clash)
	}
}

func TestASecretIsNotSaved(t *testing.T) {
	manager, w, _ := openFolder(t, "secrets: [pin]\n")
	manager.Give(workspace.Given{Getenv: func(string) string { return "correct horse battery" }})
	const before = "cases:\n  - data: {password: written-by-the-user1}\n"

	for added, isRefused := range map[string]bool{
		"  - text: It is correct horse battery\n":                   true,
		"  - data: {apiKey: \"abc\"}\n":                             true,
		"  - text: \"Authorization: Bearer abcd1234efgh5678\"\n":    true,
		"  - urls: [\"https://x.test/a?access_token=abc123xyz\"]\n": true,
		"  - data: {apiKey: \"{{pin}}\", max_tokens: 5}\n":          false,
		"  - text: \"Authorization: Bearer {{pin}}\"\n":             false,
		"  - urls: [\"https://x.test/a?access_token={{pin}}\"]\n":   false,
		"  - {data: {password: written-by-the-user1}}\n":            false,
	} {
		found, hasSecret := errors.AsType[*workspace.SecretInText](w.CheckNoNewSecret(before, before+added))
		if hasSecret != isRefused || (hasSecret && found.Line != 3) {
			t.Errorf("%q gives %+v", added, found)
		}
	}
}

func TestAWorkspaceReadsNothingOutsideItself(t *testing.T) {
	manager, w, _ := openFolder(t, "")
	suite := w.Folder.Path("requests/suite.yaml")
	outside := filepath.Join(t.TempDir(), "private.yaml")

	for _, path := range []string{suite, outside, w.Folder.Path("data/rows.csv"), w.Folder.Path(".env")} {
		writeFile(t, path, "x")
	}
	must(t, os.Symlink(outside, w.Folder.Path("requests/link.yaml")))
	must(t, os.Symlink(filepath.Dir(outside), w.Folder.Path("linked")))
	must(t, os.Symlink("../.env", w.Folder.Path("requests/env.txt")))

	if path, err := manager.Confine(suite, "../data/rows.csv"); err != nil || path != w.Folder.Path("data/rows.csv") {
		t.Errorf("its own file gives %s, %v", path, err)
	}

	for _, named := range []string{outside, "../../x", "link.yaml", "../linked/private.yaml", "../.env", "env.txt"} {
		if _, err := manager.Confine(suite, named); err == nil {
			t.Errorf("%s may be read", named)
		}
	}

	if text, err := w.Folder.Read("requests/link.yaml"); err == nil {
		t.Errorf("a link out of the folder gives %q", text)
	}
	if err := w.Folder.Create("linked/new.yaml", "x"); err == nil {
		t.Error("a file was written through a link out of the folder")
	}
}

func TestAChangeOnDiskIsAnnounced(t *testing.T) {
	manager, w, events := openFolder(t, "environments: {dev: {n: 1}}\n")
	manager.Use(w.EnvironmentOrEmpty("dev"))

	announced := make(chan event.Event, 1000)
	event.Subscribe(events, func(e event.Event) { announced <- e })

	await := func(what string, isWanted func(event.Event) bool) {
		t.Helper()

		for deadline := time.After(time.Minute); ; {
			select {
			case e := <-announced:
				if isWanted(e) {
					return
				}
			case <-deadline:
				t.Fatalf("%s was not announced", what)
			}
		}
	}
	awaitPath := func(name string) {
		t.Helper()

		covers := func(path string) bool { return strings.HasPrefix(name, path) }
		await(name, func(e event.Event) bool {
			files, isFiles := e.(workspace.FilesChanged)
			return isFiles && slices.ContainsFunc(files.Paths, covers)
		})
	}
	awaitValue := func(want string) {
		t.Helper()

		await(want, func(event.Event) bool {
			got, _ := manager.Current().Variables().Text("{{n}}")
			return got == want
		})
	}

	manager.Watch()
	awaitPath("requests")

	writeFile(t, w.Folder.Path("requests/new/a.yaml"), "one")
	awaitPath("requests/new/a.yaml")
	writeFile(t, w.Folder.Path("requests/new/b.yaml"), "two")
	awaitPath("requests/new/b.yaml")

	// The environment outlasts a file that is broken for a while.
	writeFile(t, w.Folder.Path(workspace.FileName), "environments: {dev: {n: \n")
	awaitValue("")
	writeFile(t, w.Folder.Path(workspace.FileName), "environments: {dev: {n: 2}}\n")
	awaitValue("2")
}
