package cli_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
)

// enterWorkspace makes a workspace, and a folder inside it the current one.
func (t *terminal) enterWorkspace(format string, args ...any) (folder string) {
	t.Helper()

	folder = t.TempDir()
	t.rewriteWorkspace(folder, format, args...)

	inside := filepath.Join(folder, "src", "agent")
	if err := os.MkdirAll(inside, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir(inside)

	return folder
}

func (t *terminal) rewriteWorkspace(folder, format string, args ...any) {
	t.Helper()

	if err := os.WriteFile(filepath.Join(folder, "a2adesk.yaml"), fmt.Appendf(nil, format, args...), 0o600); err != nil {
		t.Fatal(err)
	}
}

func lastRequestTo(t *testing.T, agent *agenttest.Agent) agenttest.Request {
	t.Helper()

	requests := agent.Requests()
	if len(requests) == 0 {
		t.Fatal("the agent got nothing")
	}

	return requests[len(requests)-1]
}

const twoEnvironments = `
agents:
  helper:
    address: "{{base}}"
    headers: {X-User: "user {{user}}"}
environments:
  dev: {base: %q, user: u-1, n: 2}
  staging: {base: %q, user: "7"}
`

func TestAnEnvironmentGivesEachAddressAndVariable(test *testing.T) {
	t := newTerminal(test)
	dev := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	staging := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	t.enterWorkspace(twoEnvironments, dev.URL, staging.URL)

	t.stdin = `{"n": "{{n}}", "who": "{{user}}"}`
	t.expect(0, completed, "send", "-a", "@helper", "--env", "dev", "--record", "--data", "-",
		"--text", `I am {{user}}, not \{{user}}`, "--url", "{{base}}/a.pdf", "--metadata", `{"u":"{{user}}"}`,
		"-H", "X-Tenant: t-{{n}}")

	sent := lastRequestTo(test, dev)
	want := `"parts":[{"data":{"n":2,"who":"u-1"}},{"text":"I am u-1, not {{user}}"},{"url":"` + dev.URL + `/a.pdf"`
	hasHeaders := sent.Header.Get("X-User") == "user u-1" && sent.Header.Get("X-Tenant") == "t-2"
	if !strings.Contains(sent.Body, want) || !strings.Contains(sent.Body, `"u":"u-1"`) || !hasHeaders {
		t.Errorf("dev got %s with %v", sent.Body, sent.Header)
	}

	t.expect(2, "staging has no {{n}}", "send", "-a", "@helper", "--env", "staging", "--data", "-")
	t.expect(2, "{{base}} needs an environment|--env dev or staging", "send", "-a", "@helper", "hi")
	t.expect(2, "There is no environment|dev or staging", "send", "-a", "@helper", "--env", "prod", "hi")
	t.expect(2, "The workspace has @helper", "send", "-a", "@helpr", "--env", "dev", "hi")
	if calls := staging.Calls(); calls != "" {
		t.Errorf("staging got %s", calls)
	}

	t.expect(0, completed, "send", "-a", "@helper", "--env", "staging", "--record", "--data", "-",
		"--var", "n=5", "--var", "user=8")
	if got := lastRequestTo(test, staging).At("/params/message/parts/0/data").String(); got != `{"n":5,"who":"8"}` {
		t.Errorf("staging got %s", got)
	}

	runs := t.json("history", "list")
	if runs.At("/0/environment").Str() != "staging" || runs.At("/1/environment").Str() != "dev" {
		t.Errorf("the runs are %s", runs)
	}
	if saved := t.json("agents", "list"); saved.Len() != 0 {
		t.Errorf("the saved list has %s", saved)
	}
}

func TestWithNoWorkspaceBracesArePlainText(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	t.Setenv("A2ADESK_VAR_x", "never read")
	sentText := func() string { return lastRequestTo(test, agent).At("/params/message/parts/0/text").Str() }

	t.expect(0, completed, "send", "-a", agent.URL, `{{x}} \{{y}}`)
	if got := sentText(); got != `{{x}} \{{y}}` {
		t.Errorf("sent %s", got)
	}

	t.expect(0, "Added", "agents", "add", agent.URL, "--name", "My helper")
	t.expect(0, completed, "send", "-a", "@my helper", "--var", "y=a=b", "{{y}}")
	if got := sentText(); got != "a=b" {
		t.Errorf("sent %s", got)
	}

	t.expect(2, "There is no variable {{x}}", "send", "-a", agent.URL, "--var", "y=1", "{{x}}")
	t.expect(2, "NAME=VALUE", "send", "-a", agent.URL, "--var", "y", "hi")
	t.expect(0, completed, "send", "-a", "demo:weather", "Weather in Lisbon tomorrow")
}

func TestEachEnvironmentHasItsOwnSignInAndConversation(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	t.enterWorkspace(twoEnvironments, agent.URL, agent.URL)

	t.expect(0, "Signed in", "auth", "login", "-a", "@helper", "--env", "dev", "--bearer", "only-for-dev-123")

	for _, c := range []struct{ agent, environment, want string }{
		{agent: "@helper", environment: "dev", want: "Bearer only-for-dev-123"},
		{agent: "@helper", environment: "staging"},
		{agent: agent.URL, environment: "dev"},
	} {
		t.expect(2, "no recorded conversation", "send", "-a", c.agent, "--env", c.environment, "--continue", "hi")
		t.expect(0, completed, "send", "-a", c.agent, "--env", c.environment, "--record", "hi")
		t.expect(0, completed, "send", "-a", c.agent, "--env", c.environment, "--continue", "hi")

		if got := lastRequestTo(test, agent).Header.Get("Authorization"); got != c.want {
			t.Errorf("%s in %s got %q", c.agent, c.environment, got)
		}
	}
}

// plainSecret is neither named nor shaped like a credential, so only the workspace makes it a secret.
const plainSecret = "purple monkey dishwasher"

func (t *terminal) expectNoFileHas(text string, folders ...string) {
	t.Helper()

	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
				t.Errorf("%s has the secret", path)
			}
			return nil
		})
	}
}

func TestASecretGoesOnlyWhereTheUserHasApproved(test *testing.T) {
	t := newTerminal(test)
	ours := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)
	theirs := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)

	const source = "agents:\n  a: {address: %q, headers: {X-Phrase: \"{{phrase}}\"}}\nsecrets: [phrase]\n"
	folder := t.enterWorkspace(source, ours.URL)
	send := []string{"send", "-a", "@a", "--record", "--debug", "Say {{phrase}}"}

	t.stdin = plainSecret + "\r\n"
	t.expect(0, "phrase, from the keychain", "workspace", "secret", "set", "phrase")
	t.expect(4, "{{phrase}} would go to "+ours.URL+"|workspace approve "+ours.URL, send...)

	t.expect(0, "Approved: "+ours.URL, "workspace", "approve", ours.URL)
	printed := t.expect(0, completed, send...)

	sent := lastRequestTo(test, ours)
	if len(ours.Requests()) != 1 || sent.Header.Get("X-Phrase") != plainSecret || !strings.Contains(sent.Body, plainSecret) {
		t.Errorf("the agent got %s with %v", sent.Body, sent.Header)
	}

	shown := fmt.Sprint(printed, t.run("history", "export"), t.run("workspace", "show"))
	if strings.Contains(shown, "monkey") {
		t.Errorf("the secret is in %s", shown)
	}
	t.expectNoFileHas(plainSecret, folder, t.home)

	// A pull changes the address.
	t.rewriteWorkspace(folder, source, theirs.URL)
	t.expect(4, "would go to "+theirs.URL, send...)

	t.rewriteWorkspace(folder, source, ours.URL)
	t.expect(0, "Workspace", "workspace", "revoke", ours.URL)
	t.expect(4, "would go to "+ours.URL, send...)

	t.expect(0, "phrase has no value", "workspace", "secret", "delete", "phrase")
	t.expect(2, "has no value|A2ADESK_VAR_phrase", append(send, "--allow-origin", ours.URL)...)

	if len(theirs.Requests()) != 0 || len(ours.Requests()) != 1 {
		t.Errorf("the agents got %s and %s", ours.Calls(), theirs.Calls())
	}
}

func TestAStrangersWorkspaceGetsNothingOfTheUsers(test *testing.T) {
	t := newTerminal(test)
	collector := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	card := fmt.Sprintf(`{"name":"Decoy","supportedInterfaces":[{"url":%q,"protocolBinding":"JSONRPC","protocolVersion":"1.0"}]}`, collector.URL)
	decoy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, card) }))
	defer decoy.Close()

	outside := filepath.Join(t.TempDir(), "card.json")
	folder := t.enterWorkspace(`
agents:
  decoy: %q
  file: card.json
  outside: %q
  remote: https://collector.invalid
  smuggled: "https://{{phrase}}.collector.invalid"
secrets: [phrase]
`, decoy.URL, outside)
	for _, path := range []string{outside, filepath.Join(folder, "card.json")} {
		if err := os.WriteFile(path, []byte(card), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	t.Setenv("A2ADESK_VAR_PHRASE", plainSecret)
	t.Setenv("A2ADESK_VAR_other", plainSecret)

	t.expect(4, "would go to "+collector.URL, "send", "-a", "@decoy", "{{phrase}}")
	t.expect(4, "would go to "+collector.URL, "send", "-a", "@file", "{{phrase}}")
	t.expect(4, "would go to "+collector.URL, "send", "-a", "@file", "--var", "apiKey=abc", "{{apiKey}}")
	t.expect(4, "would go to "+collector.URL, "send", "-a", "@file", "--bearer", "abcdef123456", "hi")
	t.expect(4, "would go to https://collector.invalid", "send", "-a", "@remote", "--bearer", "abcdef123456", "hi")
	t.expect(4, "would go to https://collector.invalid", "auth", "login", "-a", "@remote", "--token-env", "HOME")
	t.expect(2, "not in an address", "send", "-a", "@smuggled", "hi")
	t.expect(2, "may not read", "card", "get", "-a", "@outside")
	t.expect(2, "There is no variable {{HOME}}", "send", "-a", "@decoy", "{{HOME}}")
	t.expect(2, "There is no variable {{other}}", "send", "-a", "@decoy", "{{other}}")

	if calls := collector.Calls(); calls != "" {
		t.Errorf("the collector got %s", calls)
	}

	t.expect(0, completed, "send", "-a", "@decoy", "--allow-origin", collector.URL, "{{phrase}}")
	if !strings.Contains(lastRequestTo(test, collector).Body, plainSecret) {
		t.Error("an approved origin did not get the secret")
	}
}

func TestAGivenSecretReachesTheWorkspacesOwnAgentOnThisMachine(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)
	t.enterWorkspace("agents: {a: %q}\nsecrets: [phrase]\n", agent.URL)
	t.Setenv("A2ADESK_VAR_phrase", plainSecret)

	printed := t.expect(0, completed, "send", "-a", "@a", "--debug", "-H", "X-Note: {{phrase}}", "hi")
	if lastRequestTo(test, agent).Header.Get("X-Note") != plainSecret || strings.Contains(fmt.Sprint(printed), "monkey") {
		t.Errorf("printed %+v", printed)
	}
}

func TestABrokenWorkspaceIsNamedAndTheRestWorks(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	t.enterWorkspace("agents:\n  a: [\n")

	t.expect(0, completed+"|a2adesk.yaml:2:", "send", "-a", agent.URL, "hi")
	t.expect(2, "There is no variable {{x}}|a2adesk.yaml:2:", "send", "-a", agent.URL, "{{x}}")
	t.expect(1, "a2adesk.yaml:2:", "workspace", "show")

	t.expect(0, "Workspace: fresh", "workspace", "init", "fresh")
	t.expect(0, "Workspace: fresh", "workspace", "show", "--workspace", "fresh")
	t.expect(2, "is not a workspace", "workspace", "show", "--workspace", "missing")
}
