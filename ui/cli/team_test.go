package cli_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/ui/cli"
)

// memberFlags serves agents, and returns the flags that make them a team.
func memberFlags(t *terminal, agents ...*teamtest.Agent) (flags []string) {
	teamtest.Start(t, agents...)
	for _, a := range agents {
		flags = append(flags, "--member", a.URL)
	}
	return flags
}

func (t *terminal) team(command string, members []string, args ...string) outcome {
	return t.run(append(append([]string{"team", command}, members...), args...)...)
}

func (t *terminal) teamFile(text string) string {
	path := filepath.Join(t.TempDir(), "team.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// stepLines is a report's state, then a line for each step.
func stepLines(stdout string) []string {
	report, _ := jsondoc.Parse(stdout)
	lines := []string{report.Get("state").Str()}
	for _, step := range report.Get("steps").Items() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(step.Get("agent").Str(), step.Get("skill").Str(), step.Get("state").Str(),
			step.Get("artifacts").Len(), step.At("/artifacts/0/parts/0").Text()+step.Get("question").Str()+step.Get("note").Str())))
	}
	return lines
}

func (t *terminal) wantSteps(got outcome, code int, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, stepLines(got.stdout)); got.code != code || diff != "" {
		t.Errorf("%+v\n%s", got, diff)
	}
}

func TestTeamRunReportsEveryStep(test *testing.T) {
	t := newTerminal(test)
	members := memberFlags(t, &teamtest.Agent{Name: "Sky", Turns: []teamtest.Turn{teamtest.GivesData(`{"mm":1.50}`)}},
		&teamtest.Agent{Name: "Inn", Turns: []teamtest.Turn{teamtest.Fails("No rooms")}})
	got := t.team("run", members, "--text", "Do the job", "-o", "json")
	t.wantSteps(got, 0, "partial", `Sky work completed 1 {"data":{"mm":1.50}}`, "Inn work failed 0 No rooms")
	if reason := jsondoc.MustParse(got.stdout).At("/steps/0/reason").Str(); reason != "matched: job (in its tags)" {
		t.Errorf("the reason is %q", reason)
	}

	if got := t.team("run", members, "Do the job"); got.code != 0 || !strings.HasPrefix(got.stdout, "# Do the job\n") ||
		!strings.Contains(got.stdout, "- Inn (failed): No rooms") || !strings.Contains(got.stderr, "Sky · Sky: completed in ") {
		t.Errorf("%+v", got)
	}

	if _, err := os.Stat(t.home); err == nil {
		t.Error("a run that records nothing opened the store")
	}

	t.wantSteps(t.team("run", members, "The sky", "--record", "-o", "json"), 0, "completed", `Sky work completed 1 {"data":{"mm":1.50}}`)
	if list := t.json("history", "list"); list.Len() != 1 || list.At("/0/agent").Str() != "Sky" || list.At("/0/state").Str() != "completed" {
		t.Errorf("the history is %s", list)
	}
}

func TestTeamRunReportsAQuestionInsteadOfHanging(test *testing.T) {
	t := newTerminal(test)
	inn := &teamtest.Agent{Name: "Inn", Turns: []teamtest.Turn{teamtest.Asks("Which area?"), teamtest.Says("Booked")}}
	memberFlags(t, inn)
	file := t.teamFile("members: ['" + inn.URL + "?api_key=hunter22']\n" +
		"steps: [{agent: Inn}, {ask: Sure}, {agent: Inn, after: inn}]")
	got := t.run("team", "run", "Go", "-o", "json", "--file", file)
	t.wantSteps(got, 0, "input-required", "Inn  input-required 0 Which area?", "input-required 0 Sure", "Inn  queued 0 Waiting for Inn")
	task := jsondoc.MustParse(got.stdout).At("/steps/0/taskId").Str()
	if !strings.Contains(got.stderr, "Inn waits for input: Which area?") ||
		!strings.Contains(got.stderr, "--task-id "+task) ||
		strings.Contains(got.stdout+got.stderr, "hunter22") {
		t.Errorf("%+v", got)
	}
	if got := t.run("send", "-a", inn.URL, "--task-id", task, "--text", "Downtown"); !strings.Contains(got.stdout, "Booked") {
		t.Errorf("the answer gave %+v", got)
	}
}

func TestTeamCommandsThatFailSendNothing(test *testing.T) {
	t := newTerminal(test)
	sky := &teamtest.Agent{Name: "Sky", Input: `{"properties":{"n":{"type":"integer"}}}`}
	members := memberFlags(t, sky)
	absent := filepath.Join(t.TempDir(), "absent.json")
	t.stdin = `{"n":"x"}`

	for _, c := range []struct {
		members, args []string
		code          int
		says          string
	}{
		{members, []string{"Write a poem"}, 1, "No member of the team has a skill"},
		{members, nil, 2, "needs members and a request"},
		{nil, []string{"Do the job"}, 2, "member"},
		{members, []string{"--text", "Do", "the job"}, 2, "second request"},
		{members, []string{"Do the job", "--data", "-"}, 2, "/n"},
		{members, []string{"Do the job", "--llm-url", sky.URL}, 2, "llm-model"},
		{members, []string{"Do the job", "--file", t.teamFile("steps: 3")}, 2, "line 1"},
		{members, []string{"Do the job", "--file", absent}, 2, "Cannot read"},
		{[]string{"--member", absent}, []string{"Do the job"}, 3, "absent.json"},
	} {
		for _, command := range []string{"run", "plan"} {
			if got := t.team(command, c.members, c.args...); got.code != c.code || got.stdout != "" || !strings.Contains(got.stderr, c.says) {
				t.Errorf("%s %q: %+v", command, c.args, got)
			}
		}
	}

	t.wantSteps(t.team("run", members, "Write a poem", "-o", "json"), 1, "rejected")
	if heard := sky.ReceivedTexts(); heard != nil {
		t.Errorf("it was sent %q", heard)
	}
}

func TestATeamRunThatTimesOutCancelsItsSteps(test *testing.T) {
	t := newTerminal(test)
	slow := &teamtest.Agent{Name: "Slow", Turns: []teamtest.Turn{teamtest.Hangs()}}
	t.wantSteps(t.team("run", memberFlags(t, slow), "Do the job", "--timeout", "1s", "-o", "json"), 5, "canceled", "Slow work canceled 0")
	if slow.CancelCount() != 1 {
		t.Error("the agent was not told")
	}
}

func TestAPrintedPlanRunsAsPrinted(test *testing.T) {
	t := newTerminal(test)
	sky := &teamtest.Agent{Name: "Sky", Input: `{"properties":{"zip":{"type":"string"},"key":{"type":"string","format":"password"}}}`}
	members := memberFlags(t, sky, &teamtest.Agent{Name: "Sky"})
	if got := t.team("plan", members, "Do the job"); !strings.Contains(got.stdout, "agent: Sky 2\n") || !strings.Contains(got.stderr, "overlap on: sky, job") {
		t.Errorf("from the cards: %+v", got)
	}

	members = append(members, "--file", t.teamFile("name: Ours\nrequest: Go\nsteps: [{agent: Sky, skill: work, input: {zip: 01234, key: hunter22}}]"))
	const want = `{"steps":[{"id":"sky","agent":"Sky","skill":"work","reason":"a step of the team's own plan","input":{"zip":"01234"}}]}`
	if got := t.json(append([]string{"team", "plan"}, members...)...); got.String() != want {
		t.Errorf("the plan is %s", got)
	}

	printed := t.team("plan", members)
	got := t.run("team", "run", "--file", t.teamFile(printed.stdout))
	if diff := cmp.Diff([]string{`Go | {"zip":"01234"}`}, sky.ReceivedTexts()); got.code != 0 || diff != "" || strings.Contains(got.stderr, "overlap") {
		t.Errorf("%+v then %+v\n%s", printed, got, diff)
	}
}

func TestAModelsPlanRunsOnlyOnceApproved(test *testing.T) {
	t := newTerminal(test)
	sky := &teamtest.Agent{Name: "Sky"}
	t.Setenv("A2ADESK_LLM_KEY", "sk-ours")

	model := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Header().Set("Content-Type", "application/json")
		reply.Respond(200, `{"choices":[{"message":{"content":"{\"steps\":[{\"agent\":\"Sky\",\"reason\":\"it knows\"}]}"}}]}`)
	})

	flags := append(memberFlags(t, sky), "Umbrella?", "--llm-url", model.URL, "--llm-model", "small")
	if got := t.team("run", flags); got.code != 2 || !strings.Contains(got.stderr, "the model says: it knows") || sky.ReceivedTexts() != nil {
		t.Errorf("unapproved: %+v", got)
	}

	t.wantSteps(t.team("run", flags, "--yes", "-o", "json"), 0, "completed", `Sky  completed 1 {"text":"Sky is done"}`)
	if sent := model.Requests()[0].Header.Get("Authorization"); sent != "Bearer sk-ours" {
		t.Errorf("the key sent was %q", sent)
	}
}

func TestABuiltInTeamIsPlannedWithNoNetwork(test *testing.T) {
	steps := newTerminal(test).json("team", "plan", "--file", "demo:trip").Get("steps")
	if got := fmt.Sprintln(steps.Len(), steps.At("/0/agent"), steps.At("/1/agent"), steps.At("/2/skill")); got != `4 "Weather" "Flights" "search-hotels"`+"\n" {
		test.Errorf("the steps are %s", steps)
	}
}

func TestAServedTeamIsAMemberOfAnother(test *testing.T) {
	t := newTerminal(test)
	sky := &teamtest.Agent{Name: "Sky"}
	memberFlags(t, sky)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()

	printed, stdout := io.Pipe()
	file := t.teamFile("name: Inner\nmembers: [" + sky.URL + "]")
	exit := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exit <- cli.Run(ctx, []string{"serve", "team", file, "--port", "0"}, cli.Env{Stdout: stdout, Stderr: io.Discard})
	}()

	lines := bufio.NewScanner(printed)
	lines.Scan()
	name, url, _ := strings.Cut(lines.Text(), "\t")
	lines.Scan()
	if name != "Inner" || lines.Text() != "ready" {
		t.Fatalf("it printed %q, %q and %q", name, url, lines.Text())
	}

	t.wantSteps(t.run("team", "run", "--member", url, "The sky", "-o", "json"), 0, "completed", `Inner team completed 2 {"text":"Sky is done"}`)
	stop()
	if <-exit != 0 {
		t.Error("being stopped was taken for a failure")
	}
}
