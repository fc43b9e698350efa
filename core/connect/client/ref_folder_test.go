package client_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
)

// enterFolderWith makes a working directory with a card at each path.
func enterFolderWith(t *testing.T, paths ...string) {
	t.Chdir(t.TempDir())

	const cardText = `{"name":"Local","url":"http://agent.invalid","skills":[]}`
	for _, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(cardText), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFolderStandsForItsOnlyCard(t *testing.T) {
	enterFolderWith(t, "repo/agents/a/agent-card.json", "site.invalid/.well-known/agent.json")

	for typed, file := range map[string]string{
		"repo/agents/a":  "repo/agents/a/agent-card.json",
		"repo/agents/a/": "repo/agents/a/agent-card.json",
		"site.invalid":   "site.invalid/.well-known/agent.json",
	} {
		want, _ := filepath.Abs(file)
		if ref, err := client.ParseRef(typed); ref.File != want {
			t.Fatalf("%s: got %+v, %v", typed, ref, err)
		}
		if found, err := find(t, typed); err != nil || found.Card.Name != "Local" {
			t.Errorf("%s: got %v", typed, err)
		}
	}
}

func TestAPathWithNoPlainCardIsAnErrorAndNotAHost(t *testing.T) {
	enterFolderWith(t, "repo/two/agent.json", "repo/two/card.json")

	for typed, want := range map[string]string{
		"repo":      "is a folder with no card",
		"repo/two":  "is a folder with several cards",
		"repo/typo": "Cannot read",
	} {
		if ref, _ := client.ParseRef(typed); ref.File == "" {
			t.Fatalf("%s: got %+v", typed, ref)
		}

		_, err := find(t, typed)
		if f := fault.From(err); f == nil || f.Code != fault.CardNotFound || !strings.Contains(f.Message, want) {
			t.Errorf("%s: got %+v", typed, f)
		}
	}
}

// This only reads text; nothing is dialled.
func TestAnAddressIsStillAnAddressBesideAFolderOfItsName(t *testing.T) {
	enterFolderWith(t, "site.invalid/card.json", "localhost/card.json")

	for typed, want := range map[string]string{
		"https://site.invalid": "https://site.invalid",
		"site.invalid/hotels":  "https://site.invalid/hotels",
		"localhost/hotels":     "http://localhost/hotels",
	} {
		if ref, err := client.ParseRef(typed); ref.URL != want {
			t.Errorf("%s: got %+v, %v", typed, ref, err)
		}
	}
}
