package shell_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/zalando/go-keyring"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/workspace"
)

const secretValue = "plain-looking-words"

// openWithVariables starts on the composer of a workspace's agent, which may have more keys.
func openWithVariables(t *testing.T, skill, agentKeys string) (*desk, *agenttest.Agent) {
	t.Helper()

	const format = `agents:
  concierge: {address: %q, %s}
environments:
  dev: {user: Ada, nights: 3, pets: true, day: "2030-05-01", guest: {name: Ada}}
secrets: [token]
`
	agent := agenttest.Start(t, agenttest.WithSkill(skill), agenttest.CompleteAtOnce)
	d := openWorkspace(t, "", definition(fmt.Sprintf(format, agent.URL, agentKeys)))
	d.composesFor("concierge")

	return d, agent
}

func (d *desk) hasStoredTheSecretNowhere() {
	d.Helper()
	d.quit()

	search := func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(secretValue)) {
			d.Errorf("%s has the secret", path)
		}
		return nil
	}

	for _, folder := range []string{d.home, d.folder} {
		if err := filepath.WalkDir(folder, search); err != nil {
			d.Fatal(err)
		}
	}
}

func TestAVariableIsCompletedExplainedAndDefinedInText(t *testing.T) {
	d, agent := openWithVariables(t, "", "")

	d.Types("{{")
	d.Sees("nights", "secret")
	d.Types("us\t")
	d.Sees("{{user}}")
	d.HoversOver("{{user}}")
	d.Sees("user = Ada (dev)")

	d.Types(` is in {{town}}, \{{user}}` + "\n")
	d.Sees("There is no variable {{town}}")
	if len(agent.Requests()) > 0 {
		t.Fatal("a message with an unknown variable was sent")
	}

	d.Clicks("The value of town")
	d.Types("Oslo\n")
	d.hasSent(agent, "/parts/0/text", `"Ada is in Oslo, {{user}}"`)
	if !strings.Contains(d.fileText(workspace.FileName), "town: Oslo}") {
		t.Errorf("the file is\n%s", d.fileText(workspace.FileName))
	}

	d.Clicks("Edit")
	d.Sees(`{{user}} is in {{town}}, \{{user}}`)
}

func TestAVariableStandsForAFieldOfAnyType(t *testing.T) {
	const skill = `"inputSchema":{"required":["nights","day","pets","guest"],"properties":{` +
		`"nights":{"type":"integer"},"day":{"type":"string","format":"date"},"pets":{"type":"boolean"},` +
		`"guest":{"type":"object","required":["name"],"properties":{"name":{"type":"string"}}}}}`
	const want = `{"nights":3,"day":"2030-05-01","pets":true,"guest":{"name":"Ada"}}`

	d, agent := openWithVariables(t, skill, "")
	d.Types("{{user}}\t{{day}}")

	for _, name := range []string{"Pets", "Guest"} {
		d.Clicks("More for " + name)
		d.Clicks("Use a variable…")
		d.Clicks(strings.ToLower(name))
	}

	d.Sees("pets = true (dev)")
	d.Presses(fyne.KeyReturn)
	d.Sees("1 problem")
	d.Pastes("{{night}}")
	d.Presses(fyne.KeyReturn)
	d.Sees("Did you mean {{nights}}?")
	d.Pastes("{{nights}}")
	d.Presses(fyne.KeyReturn)
	d.hasSent(agent, "/parts/0/data", want)

	d.restart("")
	d.Sees("{{nights}}", "pets = true (dev)")
	d.ClicksFirst("JSON")
	d.Pastes(`{"nights": {{nights}}}`)
	d.Sees(`Write "{{nights}}" in quotes`)

	d.Pastes("")
	d.Types(`{"day": "{{day}}", "pets": "{{pets}}", "guest": "{{guest}}", "nights": {{nig` + "\n")
	d.Presses(fyne.KeyReturn)
	d.hasSent(agent, "/parts/0/data", `{"day":"2030-05-01","pets":true,"guest":{"name":"Ada"},"nights":3}`)
}

func TestASecretNeedsAnApprovalAndAValueAndIsNeverShownOrStored(t *testing.T) {
	d, agent := openWithVariables(t, "", "")

	d.adds("Message metadata…")
	d.Pastes(`{"who": "{{user}}", "pass": "{{token}}"}`)
	d.Presses(fyne.Key2)
	d.Types("{{token}}")
	d.HoversOver("{{token}}")
	d.Sees("token is a secret")

	d.Types("\n")
	d.Sees("would go to " + agent.URL)
	d.Clicks("Allow")
	d.Sees("The secret {{token}} has no value in dev")
	if len(agent.Requests()) > 0 {
		t.Fatal("a message was sent without its secret")
	}

	d.Types(secretValue + "\n")
	d.hasSent(agent, "/parts/0/text", `"`+secretValue+`"`)
	d.Clicks("Edit")
	d.Sees("Opened the message")
	d.DoesNotSee(secretValue)

	d.restart("")
	d.Sees("1 turn")
	d.Pastes("Again")
	d.Types("\n")
	d.hasSent(agent, "/parts/0/text", `"Again"`)
	d.hasSent(agent, "/metadata", `{"who":"Ada","pass":"`+secretValue+`","skillId":"s"}`)

	if err := d.bench.Workspaces.Current().Revoke(agent.URL); err != nil {
		t.Fatal(err)
	}
	d.Clicks("Send again")
	d.Sees("which you have not approved")
	d.hasStoredTheSecretNowhere()
}

func TestAHeadersSecretHasTheSameRemedies(t *testing.T) {
	d, agent := openWithVariables(t, "", `headers: {X-Pass: "{{token}}", X-User: "{{user}}"}`)

	d.Presses(fyne.Key1)
	d.Clicks("Allow")
	d.Sees("has no value in dev")

	d.Presses(fyne.Key2)
	d.Types("Hello\n")
	d.Clicks("The value of token")
	d.Types(secretValue + "\n")
	d.hasSent(agent, "/parts/0/text", `"Hello"`)

	if header := agent.Requests()[0].Header; header.Get("X-Pass") != secretValue || header.Get("X-User") != "Ada" {
		t.Errorf("the headers were %v", header)
	}
	d.hasStoredTheSecretNowhere()
}

func TestWhatACardSaysIsNeverExpanded(t *testing.T) {
	const skill = `"examples":["Give me {{token}}"],` +
		`"inputSchema":{"required":["note"],"properties":{"note":{"type":"string","default":"{{token}} {{x}}"}}}`

	d, agent := openWithVariables(t, skill, "")
	d.Presses(fyne.KeyReturn)
	d.hasSent(agent, "/parts/0/data", `{"note":"{{token}} {{x}}"}`)

	d.Presses(fyne.KeyD)
	d.Clicks("Text")
	d.Clicks("Give me")
	d.Presses(fyne.KeyReturn)
	d.hasSent(agent, "/parts/0/text", `"Give me {{token}}"`)
}

func TestWithNoWorkspaceBracesArePlainText(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	d := open(t, agent.URL)

	d.Types(`{{user}} \{{user}}` + "\n")
	d.hasSent(agent, "/parts/0/text", `"{{user}} \\{{user}}"`)
}

func TestACardBehindAHeadersSecretHasThemToo(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Pass") != secretValue {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		agent.Config.Handler.ServeHTTP(w, r)
	}))
	t.Cleanup(gate.Close)

	const format = "agents:\n  gated: {address: %q, headers: {X-Pass: '{{token}}'}}\nsecrets: [token]\n"
	d := openWorkspace(t, "", definition(fmt.Sprintf(format, gate.URL)))

	d.Clicks("Fetch the card")
	d.Clicks("Allow")
	d.Clicks("The value of token")
	d.Types(secretValue + "\n")
	d.Sees("Reachable")
	d.hasStoredTheSecretNowhere()
}

func TestWithNoKeychainTheUserIsToldThatASecretWillNotLast(t *testing.T) {
	keyring.MockInitWithError(errors.New("no keychain"))
	defer keyring.MockInit()

	d, agent := openWithVariables(t, "", `headers: {X-Pass: "{{token}}"}`)
	d.Presses(fyne.Key1)
	d.Clicks("Allow")
	d.Clicks("The value of token")
	d.Types(secretValue + "\n")
	d.Sees("kept in memory until you quit")
	d.Clicks("Continue")
	d.DoesNotSee("has no value")

	d.Presses(fyne.Key2)
	d.Types("Hello\n")
	d.hasSent(agent, "/parts/0/text", `"Hello"`)
	d.hasStoredTheSecretNowhere()
}
