package shell_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/storage"
)

const booksFile = "teams/books.yaml"

// countedAddress returns another address for an agent's card, and the number of requests that it has had.
func countedAddress(t *testing.T, agent *agenttest.Agent) (string, *atomic.Int32) {
	target, _ := url.Parse(agent.URL)
	proxy := httputil.NewSingleHostReverseProxy(target)

	var count atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	return server.URL, &count
}

func TestAClonedTeamContactsNoOneUntilItIsAsked(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", agenttest.CompleteAtOnce)
	address, requests := countedAddress(t, tax)

	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": fmt.Sprintf("agents: {tax: %q}\nenvironments: {dev: {what: tax}}\n", address),
		booksFile:      "name: Books\nrequest: Do my {{what}}\nmembers: [\"@tax\"]\n",
	})
	d.Clicks("Books")
	d.Sees("Fetch the cards")

	d.restart("")
	d.Sees("Fetch the cards", "@tax")
	if requests.Load() != 0 {
		t.Fatal("the member was contacted")
	}

	d.Clicks("Fetch the cards")
	d.Sees("matched: tax")
	d.Clicks("Send")
	d.titled("Books · completed")

	latest := d.bench.TeamRuns.List(1, "")[0]
	if sent := lastSent(tax, "/parts/0/text"); sent != `"Do my tax"` || latest.Environment != "dev" {
		t.Errorf("%s was sent in %+v", sent, latest)
	}
}

func TestATeamsNextRunHasTheNewEnvironmentsValues(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", agenttest.CompleteAtOnce)

	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": "environments: {dev: {user: Ada}, staging: {user: Grace}}\n",
		booksFile:      fmt.Sprintf("name: Books\nrequest: Do the tax of {{user}}\nmembers: [%q]\n", tax.URL),
	})
	d.Clicks("Books")
	d.Clicks("Send")
	d.titled("Books · completed")

	d.picksEnvironment("staging")
	d.Sees("Do the tax of Ada", "Books\ndev\n")

	d.Sees("This starts a new conversation")
	d.usesPalette("Start again from the first request")
	d.Types("\n")
	d.Sees("Do the tax of Grace", "Books\nstaging\n")
	d.titled("Books · completed")

	if sent := lastSent(tax, "/parts/0/text"); sent != `"Do the tax of Grace"` {
		t.Errorf("%s was sent", sent)
	}
}

func TestTheTeamsFollowTheDiskAndTheWorkspace(t *testing.T) {
	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml":   "name: Ours\n",
		booksFile:        "name: Books\n",
		"teams/bad.yaml": "name: Mended\nmembres: []\n",
	})
	d.Sees("Books", "bad.yaml", "line 2")

	d.Clicks("bad.yaml")
	d.Sees("Line 2", "membres")
	d.writes("teams/bad.yaml", "name: Mended\nmembers: []\n")
	d.Clicks("Back to the team")
	d.Sees("Mended", "no specialists yet")

	if err := os.Remove(filepath.Join(d.folder, "teams", "bad.yaml")); err != nil {
		t.Fatal(err)
	}
	d.Sees("teams/bad.yaml is no longer on disk")

	d.Clicks("Books")
	d.usesPalette("My workspace")
	d.WaitFor("the teams to go", func() bool { return !strings.Contains(d.ScreenText(), "Books") })

	d.usesPalette("Ours")
	d.Sees("Books", "no specialists yet")
}

func TestAChangeOnDiskClashesWithUnsavedEditsToATeam(t *testing.T) {
	tax := specialist(t, "Taxman", "tax", "", agenttest.CompleteAtOnce)
	head := "# Ours.\nname: Books\nrequest: Go\nmembers: [" + tax.URL + "]\nsteps:\n  - agent: Taxman # Kept.\n"

	d := openWorkspace(t, "", map[string]string{
		"a2adesk.yaml": "name: Ours\n",
		booksFile:      head + "  - {ask: Sure, reason: to be dropped}\n",
	})
	d.Clicks("Books")
	d.Clicks("Fetch the cards")
	d.Clicks("to be dropped")
	d.Clicks("Drop this step")

	d.writes(booksFile, head+"  - {ask: Really}\n")
	d.Sees("plan has changed on disk")
	d.DoesNotSee("Save as the team's plan")
	d.Clicks("Keep mine")
	d.Sees("This is the team's saved plan")
	if got := d.fileText(booksFile); got != head {
		t.Fatalf("the file is\n%s", got)
	}

	d.Clicks("More for this team")
	d.Clicks("Edit as YAML…")
	d.Sees("Kept.")
	d.Pastes("name: Mine\n")
	d.writes(booksFile, "name: Theirs\n")
	d.Clicks("Take theirs")

	d.Clicks("name: Theirs")
	d.Pastes("name: Theirs\nmembers: [\"https://me:hunter22@a.invalid\"]\n")
	d.Clicks("Save")
	d.Sees("line 2 has a secret")
	if got := d.fileText(booksFile); got != "name: Theirs\n" {
		t.Errorf("the file is\n%s", got)
	}
}

func TestAStoredTeamKeepsItsTabAndItsRuns(t *testing.T) {
	d := open(t, "")
	d.quit()

	store, err := storage.Open(d.home)
	if err != nil {
		t.Fatal(err)
	}

	// These are the records of the last version that kept teams in the store.
	const oldRun = `{"id":"r1","teamId":"t1","team":"Books","request":"An old request","state":"completed","jobs":[]}`
	err = errors.Join(
		store.Bucket("teams").Put("t1", []byte(`{"id":"t1","yaml":"name: Books # Ours\n"}`)),
		store.Bucket("team-runs").Put("r1", []byte(oldRun)),
		store.Bucket("settings").Put("window", []byte(`{"tabs":{"left":[{"place":{"team":"t1"},"shown":true}]}}`)),
		store.Close(),
	)
	if err != nil {
		t.Fatal(err)
	}

	d.restart("")
	d.Sees("Books", "no specialists yet")
	d.Clicks("More for this team")
	d.Sees("teams/books.yaml")
	d.Clicks("Earlier conversations…")
	d.Sees("completed · ")
}
