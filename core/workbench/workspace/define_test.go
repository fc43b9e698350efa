package workspace_test

import (
	"os"
	"strings"
	"testing"

	"a2adesk/core/workbench/workspace"
)

func TestAnAddressIsWrittenSoThatItWorksForEveryone(t *testing.T) {
	const source = "environments:\n  dev: {host: 'http://localhost:80', base: 'http://localhost:8080', v2: " +
		"'http://localhost:8080/v2/'}\n"

	for typed, want := range map[string]string{
		"localhost:8080":               "{{base}}",
		"http://localhost:8080/hotels": "{{base}}/hotels",
		"localhost:8080/v2/hotels":     "{{v2}}hotels",
		"localhost:8081":               "http://localhost:8081",
		"{{host}}/x":                   "{{host}}/x",
		"FOLDER/cards/a.json":          "./cards/a.json",
		"FOLDER/../outside.json":       "is hidden or is outside",
		"http://ada:hunter2@localhost": "holds a credential",
		`{"name":"Pasted"}`:            "cannot hold a pasted card",
		"{{nowhere}}/x":                "no variable {{nowhere}}",
	} {
		manager, w, _ := openFolder(t, source)
		writeFile(t, w.Folder.Path("cards/a.json"), "{}")
		writeFile(t, w.Folder.Path("../outside.json"), "{}")

		err := w.EnvironmentOrEmpty("dev").AddAgent("new", strings.Replace(typed, "FOLDER", string(w.Folder), 1))
		added, _ := manager.Current().Workspace.Agent("new")

		if added.Address != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s was written as %q, with the error %v", typed, added.Address, err)
		}
	}
}

func TestEditsWorkOnAFileHoweverItWasSaved(t *testing.T) {
	for name, source := range map[string]string{
		"new":             workspace.NewFile,
		"empty":           "",
		"only a comment":  "# Ours",
		"Windows":         "\ufeff# Ours\r\nagents:\r\n    a: localhost:1\r\nenvironments:\r\n    dev:\r\n",
		"flow":            "{agents: {}, environments: {dev: {}}, secrets: []}",
		"a single secret": "secrets: key # Ours\n",
	} {
		manager, w, _ := openFolder(t, source)
		dev := w.EnvironmentOrEmpty("dev")

		must(t, dev.AddAgent("a/b", "localhost:2"))
		must(t, dev.Define("zip", "01234"))
		must(t, dev.Define("nights", "3"))
		must(t, w.ListSecret("token"))

		edited := manager.Current().Workspace
		_, hasAgent := edited.Agent("a/b")
		values := edited.EnvironmentOrEmpty("dev").Variables().Expander().JSON(`["{{zip}}","{{nights}}"]`)
		hasSecrets := len(edited.Secrets) == len(w.Secrets)+1
		keepsComment := strings.Contains(edited.Source, "# Ours") == strings.Contains(source, "# Ours")

		if edited.Problems != nil || !hasAgent || values != `["01234",3]` || !hasSecrets || !keepsComment {
			t.Errorf("%s became\n%s", name, edited.Source)
		}
	}
}

func TestAnEditIsRefusedForABrokenFileAndForACredential(t *testing.T) {
	for source, want := range map[string]string{
		"agents: [\n":             "a2adesk.yaml:",
		"environments:\n  dev:\n": "has a secret",
	} {
		_, w, _ := openFolder(t, source)

		err := w.EnvironmentOrEmpty("dev").Define("apiKey", "k-0123456789abcdef")
		text, _ := os.ReadFile(w.Folder.Path(workspace.FileName))

		if err == nil || !strings.Contains(err.Error(), want) || string(text) != source {
			t.Errorf("the error is %v, and the file\n%s", err, text)
		}
	}
}
