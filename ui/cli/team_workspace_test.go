package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/core/workbench/workspace"
)

func (t *terminal) writeTeam(folder, name, text string) {
	t.Helper()
	if err := workspace.Folder(folder).Create("teams/"+name+".yaml", text); err != nil {
		t.Fatal(err)
	}
}

func (t *terminal) wantHeard(agent *teamtest.Agent, want ...string) {
	t.Helper()
	if got := agent.ReceivedTexts(); !slices.Equal(got, want) {
		t.Errorf("%s was sent %q, want %q", agent.Name, got, want)
	}
}

func TestAWorkspacesTeamRunsByNameInEachEnvironment(test *testing.T) {
	t := newTerminal(test)
	dev := &teamtest.Agent{Name: "Sky", Turns: []teamtest.Turn{teamtest.Says("{{city}} is fine")}}
	staging := &teamtest.Agent{Name: "Sky"}
	inn := &teamtest.Agent{Name: "Inn", Input: `{"properties":{"n":{"type":"integer"},"sky":{"type":"string"}}}`}
	teamtest.Start(test, dev, staging, inn)

	folder := t.enterWorkspace("agents: {sky: \"{{base}}\"}\nenvironments:\n"+
		"  dev: {base: %q, inn: %q, city: Oslo, n: 2}\n  staging: {base: %q, city: Rome, what: job}\n",
		dev.URL, inn.URL, staging.URL)
	t.writeTeam(folder, "trip", `
name: Day out
request: Go to {{city}}
members: ["@sky", "{{inn}}"]
steps:
  - agent: Sky
  - {agent: Inn, skill: work, text: "A bed in {{city}}", input: {n: "{{n}}"}, take: {sky: sky/$text}}
`)
	t.writeTeam(folder, "routed", `members: ["@sky"]`)
	t.writeTeam(folder, "broken", "name: Broken\nmembers:\n  - name: nobody\n")

	report := t.json("team", "run", "trip", "--env", "dev", "--var", "n=3", "--record")
	t.wantHeard(dev, "Go to Oslo")
	t.wantHeard(inn, `A bed in Oslo | {"n":3,"sky":"{{city}} is fine"}`)

	runs := t.json("history", "list")
	if report.Get("environment").Str() != "dev" || strings.Count(runs.String(), `"environment":"dev"`) != 2 {
		t.Errorf("the report is %s, and the runs are %s", report, runs)
	}

	t.expect(0, `text: A bed in {{city}}|"n": "{{n}}"|agent: "@sky"`, "team", "plan", "day out", "--env", "dev")
	t.expect(2, "staging has no {{n}}", "team", "run", "trip", "--env", "staging")
	t.expect(2, "{{base}} needs an environment", "team", "run", "routed", "Do the job")
	t.expect(2, "teams/broken.yaml|Member 1", "team", "run", "broken")
	t.expect(2, "no team named|broken, trip or routed", "team", "run", "tirp")
	t.wantHeard(staging)

	// The skill is picked by a variable's value, and the workspace is found from the file.
	t.Chdir(t.TempDir())
	t.expect(0, "Sky is done", "team", "run", "--file", filepath.Join(folder, "teams", "routed.yaml"),
		"Do the {{what}}", "--env", "staging")
	t.wantHeard(staging, "Do the job")
}

func TestATeamsSecretNeedsEveryMemberApproved(test *testing.T) {
	t := newTerminal(test)
	first := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)
	second := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)

	folder := t.enterWorkspace("secrets: [phrase]\n")
	t.writeTeam(folder, "t", fmt.Sprintf(`
request: Hello
members: [{name: A, agent: %q}, {name: B, agent: %q}]
steps: [{agent: A, text: "Say {{phrase}}"}, {agent: B, take: {said: a/$text}}]
`, first.URL, second.URL))

	t.Setenv("A2ADESK_VAR_phrase", plainSecret)
	t.expect(0, "Approved", "workspace", "approve", first.URL)
	t.expect(4, "{{phrase}} would go to "+second.URL, "team", "run", "t")
	if calls := first.Calls() + second.Calls(); calls != "" {
		t.Fatalf("they got %s", calls)
	}

	t.expect(0, "Approved", "workspace", "approve", second.URL)
	printed := t.expect(0, "completed", "team", "run", "t", "Mind {{phrase}}", "--record", "--debug")
	if !strings.Contains(lastRequestTo(test, first).Body, "Say "+plainSecret) {
		t.Errorf("it was sent %s", lastRequestTo(test, first).Body)
	}

	shown := fmt.Sprint(printed, t.run("history", "export"), t.run("team", "plan", "t"))
	if strings.Contains(shown, "monkey") || !strings.Contains(shown, "Say {{phrase}}") {
		t.Errorf("it showed %s", shown)
	}
	t.expectNoFileHas(plainSecret, folder, t.home)
}

func TestAModelIsToldNoSecretAndCanUseNoVariable(test *testing.T) {
	t := newTerminal(test)
	sky := &teamtest.Agent{Name: "Sky"}
	members := memberFlags(t, sky)

	model := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		plan := jsondoc.NewString(`{"steps":[{"agent":"Sky","text":"Tell {{phrase}}"}]}`)
		reply.Header().Set("Content-Type", "application/json")
		reply.Respond(200, `{"choices":[{"message":{"content":`+plan.String()+`}}]}`)
	})

	t.enterWorkspace("agents: {sky: %q}\nsecrets: [phrase]\n", sky.URL)
	t.Setenv("A2ADESK_VAR_phrase", plainSecret)

	got := t.team("run", members, "{{city}} {{phrase}}", "--var", "city=Oslo", "--yes",
		"--llm-url", model.URL, "--llm-model", "small")
	if asked := lastRequestTo(test, model).Body; got.code != 0 || !strings.Contains(asked, "Oslo {{phrase}}") {
		t.Errorf("%+v after %s", got, asked)
	}
	t.wantHeard(sky, "Tell {{phrase}}")
}

func TestAWorkspacesTeamReadsNoCardOutsideIt(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)

	outside := filepath.Join(t.TempDir(), "card.json")
	if err := os.WriteFile(outside, []byte(t.json("card", "get", "-a", agent.URL).String()), 0o600); err != nil {
		t.Fatal(err)
	}

	folder := t.enterWorkspace("name: Theirs\n")
	relative, _ := filepath.Rel(filepath.Join(folder, "teams"), outside)

	for name, path := range map[string]string{"absolute": outside, "relative": relative} {
		t.writeTeam(folder, name, fmt.Sprintf("members: [%q]\nsteps: [{agent: Stand-in}]", path))
		t.expect(2, "may not read", "team", "run", name, "Hi")
		t.expect(2, "may not read", "team", "run", "--file", filepath.Join(folder, "teams", name+".yaml"), "Hi")
	}

	t.expect(0, "Stand-in", "team", "plan", "--member", outside, "Skill")
}
