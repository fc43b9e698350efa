//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

const (
	sharedToken = "purple-monkey-dishwasher"

	sharedDefinition = `# Our agents
agents:
  helper:
    address: "{{base}}"
    headers: {Authorization: "Bearer {{token}}"}
environments:
  dev: {base: %q, user: Ada}
  staging: {base: %q, user: Grace}
secrets: [token]
`
	sharedSuite = `agent: "@helper"
cases:
  - name: Meets
    text: Wait for the other
  - name: Greets
    turns:
      - text: I am {{user}}
        expect: {text: "{{user}}"}
      - text: Goodbye
`
	sharedTeam = `request: A job for {{user}}
members: [{name: Helper, agent: "@helper"}]
steps: [{agent: Helper}]
`
)

// deploy starts an agent that repeats what it is told. If that is to wait, it first waits until another has been told
// so too, which proves that two callers are at work together.
func deploy(t *testing.T, meeting chan struct{}) *agenttest.Agent {
	return agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		if strings.HasPrefix(textOf(request), "Wait") {
			select {
			case meeting <- struct{}{}:
			case <-meeting:
			case <-reply.Disconnected:
			}
		}

		agenttest.Echo(request, reply)
	})
}

func textOf(request agenttest.Request) string {
	return request.At("/params/message/parts/0/text").Str()
}

func git(t *testing.T, folder string, args ...string) string {
	t.Helper()

	identity := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}
	command := exec.Command("git", append(identity, args...)...)
	command.Dir = folder
	command.Env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}

	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v: %s", args, err, output)
	}

	return string(output)
}

// passedCases counts a workspace's verdicts of that kind in an environment, which the window shows beside the requests.
func (h home) passedCases(t *testing.T, folder, environment string) (count int) {
	t.Helper()

	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}

	c := client.New("test")
	defer c.Close()

	store, err := storage.Open(string(h))
	must(err)
	bench, err := workbench.Open(store, c)
	must(err)
	defer bench.Close()

	w, err := bench.Workspaces.Load(folder)
	must(err)
	verdicts, err := bench.Requests.Verdicts.In(w.EnvironmentOrEmpty(environment))
	must(err)

	for _, verdict := range verdicts {
		if verdict.Outcome == check.Passed {
			count++
		}
	}

	return count
}

// runsByEnvironment counts the completed ones.
func (h home) runsByEnvironment(t *testing.T) map[string]int {
	t.Helper()

	counts := map[string]int{}
	for _, run := range h.lines(t, "", "history", "list", "--state", "completed")[0].Items() {
		counts[run.Get("environment").Str()]++
	}

	return counts
}

func TestAClonedWorkspaceRunsFromTheWindowAndTheCommandLineTogether(t *testing.T) {
	t.Setenv("A2ADESK_VAR_token", sharedToken)

	meeting := make(chan struct{})
	dev := deploy(t, meeting)
	staging := deploy(t, meeting)

	original := writeFiles(t, map[string]string{
		"a2adesk.yaml":             fmt.Sprintf(sharedDefinition, dev.URL, staging.URL),
		"requests/smoke/talk.yaml": sharedSuite,
		"teams/crew.yaml":          sharedTeam,
	})

	author := home(t.TempDir())
	author.lines(t, "", "check", "--workspace", original, "--env", "dev", "--case", "Greets", "--record")
	git(t, original, "init")
	git(t, original, "add", ".")
	git(t, original, "commit", "-m", "Share the workspace")

	clone := t.TempDir()
	git(t, clone, "clone", "-c", "core.autocrlf=true", original, ".") // With the line ends that Windows would get.

	s := newScreen(t)
	s.start("light", "--workspace", clone, "--env", "dev")

	runTogether := func(inTerminal string, runsEach int) {
		var output strings.Builder
		command := s.command(headless, "check", "--suite", "requests", "--env", inTerminal, "--record")
		command.Dir = filepath.Join(clone, "teams") // It finds the workspace from any of its folders.
		command.Stdout = &output
		command.Stderr = &output
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = command.Process.Kill() })

		s.pickInPalette("run all the requests")
		waitFor(t, "the runs of both", 100*time.Millisecond, func() bool {
			return maps.Equal(s.runsByEnvironment(t), map[string]int{"dev": runsEach, "staging": runsEach})
		})

		if err := command.Wait(); err != nil || !strings.Contains(output.String(), "2 passed") {
			t.Fatalf("%v: %s", err, &output)
		}
	}

	runTogether("staging", 3)
	waitFor(t, "the verdicts of both", 100*time.Millisecond, func() bool {
		return s.passedCases(t, clone, "dev") == 2 && s.passedCases(t, clone, "staging") == 2
	})

	s.pickInPalette("staging environment")
	runTogether("dev", 6)

	s.lines(t, "", "team", "run", "crew", "--workspace", clone, "--env", "dev", "--record")
	s.openOthersRun("crew a job for ada", "crew · completed")
	s.stop(syscall.SIGTERM)

	const asAda, asGrace = "Wait for the other|I am Ada|Goodbye|", "Wait for the other|I am Grace|Goodbye|"
	assertWasSent(t, dev, "I am Ada|Goodbye|"+asAda+asAda+"A job for Ada|")
	assertWasSent(t, staging, asGrace+asGrace)

	if counts := author.runsByEnvironment(t); !maps.Equal(counts, map[string]int{"dev": 2}) {
		t.Errorf("the author's history has %v", counts)
	}
	if changes := git(t, clone, "status", "--porcelain", "--ignored"); changes != "" {
		t.Errorf("running the workspace changed it:\n%s", changes)
	}
	if stored := fmt.Sprint(s.lines(t, "", "history", "export")); strings.Contains(stored, sharedToken) {
		t.Errorf("the secret is in the history: %s", stored)
	}
}

// assertWasSent takes each message's text with a bar after it. All must have come with the secret.
func assertWasSent(t *testing.T, agent *agenttest.Agent, want string) {
	t.Helper()

	var got strings.Builder
	for _, request := range agent.Requests() {
		got.WriteString(textOf(request) + "|")

		if header := request.Header.Get("Authorization"); header != "Bearer "+sharedToken {
			t.Errorf("%q came with %q", textOf(request), header)
		}
	}

	if got.String() != want {
		t.Errorf("the agent got %s, want %s", &got, want)
	}
}
