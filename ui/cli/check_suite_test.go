package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/storage"
)

// writeIn writes a file at a path with slashes in a folder.
func (t *terminal) writeIn(folder, name, content string) string {
	t.Helper()

	path := filepath.Join(folder, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}

	return path
}

// parrot answers with the text that it was sent.
func parrot(request agenttest.Request, reply agenttest.Reply) {
	parts := agenttest.TextParts(request.At("/params/message/parts/0/text").Str())
	reply.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", parts, false), agenttest.Status("COMPLETED", ""))
}

func textsSentTo(agent *agenttest.Agent) string {
	var texts []string
	for _, request := range agent.Requests() {
		if text := request.At("/params/message/parts/0/text"); text != nil {
			texts = append(texts, text.Str())
		}
	}

	return strings.Join(texts, "|")
}

func oneCase(agent, name, text, want string) string {
	return fmt.Sprintf("agent: %q\ncases:\n  - name: %s\n    text: %q\n    expect: {text: %q}\n", agent, name, text, want)
}

func TestEverySuiteThatIsGivenIsRunOnce(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), parrot)
	folder := t.TempDir()
	t.Chdir(folder)

	t.writeIn(folder, "bad.yaml", oneCase(agent.URL, "Bad", "a", "absent"))
	t.writeIn(folder, "good.yml", oneCase(agent.URL+"/", "Good", "b", "b"))
	t.writeIn(folder, "more/deep/c.yaml", oneCase(agent.URL, "Deep", "c", "c"))
	t.writeIn(folder, "more/empty.yaml", "cases: []")

	t.expects(1, []string{"check", "--suite", "bad.yaml", "--suite", "good.yml"}, "bad.yaml:", "bad: Bad", "1 passed")
	t.expect(1, "2 passed", "check", "--suite", "good.yml", "more", "bad.yaml", "good.yml")
	t.expect(0, "1 passed", "check", "--suite", ".", "--case", "Deep")

	t.expect(2, "Did you mean Deep?", "check", "--suite", ".", "--case", "Good", "--case", "Deap")
	t.expect(2, "Cannot read gone.yaml", "check", "--suite", "good.yml", "gone.yaml")

	t.writeIn(folder, "more/broken.yaml", "cases:\n  - text: a\n    expects: {}\n")
	t.expect(2, "broken.yaml cannot be read: line 3", "check", "--suite", ".")

	if got := textsSentTo(agent); got != "a|b|b|c|a|c" {
		t.Errorf("the agent got %s", got)
	}
}

const twoAgents = `
agents: {one: %q, two: "{{second}}"}
environments:
  dev: {second: %[2]q, user: Ada}
  live: {second: %[2]q, user: Grace}
production: [live]
`

func TestAWorkspacesRequestsGoToTheirOwnAgents(test *testing.T) {
	t := newTerminal(test)
	one := agenttest.Start(test, agenttest.WithSkill(""), parrot)
	two := agenttest.Start(test, agenttest.WithSkill(""), parrot)
	folder := t.enterWorkspace(twoAgents, one.URL, two.URL)

	t.writeIn(folder, "teams/not-a-suite.yaml", "members: []")
	t.writeIn(folder, "requests/a.yaml", oneCase("@one", "First", "I am {{user}}", "I am"))
	t.writeIn(folder, "requests/b.yaml", oneCase("@two", "Second", "{{word}}", "hi"))

	t.expect(2, "b.yaml, line ", "check", "--suite", "requests", "--env", "dev")
	t.expect(2, "b.yaml, line 1: @two", "check", "--suite", "requests")
	if got := textsSentTo(one) + textsSentTo(two); got != "" {
		t.Fatalf("the agents got %s", got)
	}

	t.expect(0, "2 passed", "check", "--suite", folder, "--env", "dev", "--var", "word=hi", "--record")
	t.expect(0, "1 passed", "check", "--case", "First", "--env", "live", "-a", "@two")

	t.Chdir(t.TempDir())
	t.expect(1, "on:   b: Second", "check", "--suite", filepath.Join(folder, "requests", "b.yaml"),
		"--env", "dev", "--var", "word=no", "--record")

	if textsSentTo(one) != "I am Ada" || textsSentTo(two) != "hi|I am Grace|no" {
		t.Errorf("the agents got %s and %s", textsSentTo(one), textsSentTo(two))
	}
	if got := t.verdicts(folder, "dev"); got["First"] != "passed, 1 run" || got["Second"] != "failed, 1 run" {
		t.Errorf("the verdicts are %v", got)
	}
}

// openBench opens the store as the window would, in one environment of a workspace.
func (t *terminal) openBench(folder, environment string) (*workbench.Workbench, *workspace.Environment, func()) {
	t.Helper()

	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}

	c := client.New("test")
	store, err := storage.Open(t.home)
	must(err)
	bench, err := workbench.Open(store, c)
	must(err)
	w, err := bench.Workspaces.Load(folder)
	must(err)

	return bench, w.EnvironmentOrEmpty(environment), func() {
		must(bench.Close())
		c.Close()
	}
}

// verdicts describes the stored ones, by their cases' names.
func (t *terminal) verdicts(folder, environment string) map[string]string {
	t.Helper()

	bench, in, closeAll := t.openBench(folder, environment)
	defer closeAll()

	verdicts, err := bench.Requests.Verdicts.In(in)
	if err != nil {
		t.Fatal(err)
	}

	described := map[string]string{}
	for ref, verdict := range verdicts {
		described[ref.ID] = fmt.Sprintf("%s, %d run", verdict.Outcome, len(verdict.Runs))
	}

	return described
}

func TestTheDefaultWorkspacesRequestsRunFromAnywhere(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), parrot)
	t.writeIn(t.home, "workspace/requests/hello.yaml", oneCase(agent.URL, "Hello", "{{plain}}", "{{plain}}"))
	t.Chdir(t.TempDir())

	t.expect(0, "1 passed", "check", "--suite", "requests")
	t.expect(0, "1 passed", "check", "--suite", "hello.yaml")
	t.expect(0, "1 passed", "check", "--case", "Hello")
}

func TestALiveCheckOfProductionNeedsConsent(test *testing.T) {
	t := newTerminal(test)
	one := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	two := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	t.enterWorkspace(twoAgents, one.URL, two.URL)

	t.stdin = "yes\n" // A pipe is not the user.
	t.expect(2, "Add --yes", "check", "-a", "@two", "--env", "live", "--live")
	t.expect(2, "in production", "check", "@one", "@two", "--env", "live", "--live")
	if got := one.Calls() + two.Calls(); got != "" {
		t.Fatalf("the agents got %s", got)
	}

	t.run("check", "-a", "@two", "--env", "live", "--live", "--only", "contract", "--yes")
	if two.Calls() == "" {
		t.Error("--yes sent nothing")
	}
}
