package shell_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/storage"
	"a2adesk/ui/cli"
)

// booking is the one input of the parity tests. As the skill's example, it is a contract test's input too.
const booking = `{"city":"Oslo","key":"hunter22"}`

var bookingSkill = `"examples":[` + jsondoc.NewString(booking).String() + `],"outputSchema":{"required":["room"]},` +
	`"inputSchema":{"$ref":"#Stay","$defs":{"Stay":{"$anchor":"Stay","type":"object","required":["city"],` +
	`"properties":{"city":{"type":"string"},"key":{"type":"string","format":"password"}}}}}`

var generatedIDs = regexp.MustCompile(`"(id|messageId)":"[^"]*"`)

// bodyWith returns the first request that holds some text, without the ids that differ for every message.
func bodyWith(t *testing.T, requests []agenttest.Request, text string) string {
	t.Helper()

	for _, request := range requests {
		if strings.Contains(request.Body, text) {
			return generatedIDs.ReplaceAllString(request.Body, `"$1":""`)
		}
	}

	t.Fatalf("none of %d requests has %s", len(requests), text)
	return ""
}

// command runs the command line over a data folder, and returns its exit code and what it printed on stderr.
func command(t *testing.T, home string, args ...string) (code int, stderr string) {
	t.Helper()

	var output, warnings bytes.Buffer
	code = cli.Run(t.Context(), args, cli.Env{
		Version:       "test",
		Stdout:        &output,
		Stderr:        &warnings,
		DataFolder:    home,
		Profiles:      storage.SignInFolder(home),
		AgentSettings: storage.AgentSettings(home),
		OpenWorkbench: func(c *client.Client) (*workbench.Workbench, error) {
			store, err := storage.Open(home)
			if err != nil {
				return nil, err
			}
			return workbench.Open(store, c)
		},
	})

	return code, warnings.String()
}

func fileOf(t *testing.T, name, content string) string {
	t.Helper()

	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}

	return path
}

func TestEveryCallerSendsTheSameBytes(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(bookingSkill), agenttest.Echo)
	dataFile := fileOf(t, "booking.json", booking)

	sentBy := func(send func()) string {
		before := len(agent.Requests())
		send()
		return bodyWith(t, agent.Requests()[before:], booking)
	}
	sentByCommand := func(args ...string) string {
		return sentBy(func() { command(t, t.TempDir(), args...) })
	}
	sentBySuite := func(message string) string {
		suite := fileOf(t, "suite.yaml", "cases: [{"+message+"}]")
		return sentByCommand("check", "-a", agent.URL, "--suite", suite)
	}

	want := sentByCommand("send", "-a", agent.URL, "--data", dataFile, "--stream")
	if !strings.Contains(want, `"parts":[{"data":`+booking+`}],"metadata":{"skillId":"s"}`) {
		t.Fatalf("send sent %s", want)
	}

	for caller, got := range map[string]string{
		"a suite":         sentBySuite("data: " + booking),
		"a contract test": sentByCommand("check", "-a", agent.URL, "--live", "--only", "contract"),
		"the composer": sentBy(func() {
			d := open(t, agent.URL)
			d.Types("Oslo\thunter22")
			d.Presses(fyne.KeyReturn)
			d.titled("Stand-in · completed")
			d.quit()
		}),
	} {
		if got != want {
			t.Errorf("%s sent\n%s\nand send sent\n%s", caller, got, want)
		}
	}

	// A team always sends its request's text before the data.
	want = sentByCommand("send", "-a", agent.URL, "--text", "skill", "--data", dataFile, "--stream")
	teamInput := fileOf(t, "input.json", `{"city":"Oslo","Stand-in.key":"hunter22"}`)

	for caller, got := range map[string]string{
		"a suite": sentBySuite("text: skill, data: " + booking),
		"a team":  sentByCommand("team", "run", "--member", agent.URL, "--text", "skill", "--data", teamInput),
	} {
		if got != want {
			t.Errorf("%s sent\n%s\nand send sent\n%s", caller, got, want)
		}
	}
}

func TestEveryCallerSendsTheSameMetadata(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(bookingSkill), agenttest.Echo)
	sentBy := func(send func()) string {
		before := len(agent.Requests())
		send()
		return bodyWith(t, agent.Requests()[before:], booking)
	}

	want := sentBy(func() {
		command(t, t.TempDir(), "send", "-a", agent.URL, "--stream",
			"--metadata", `{"m":1}`, "--request-metadata", `{"r":2}`,
			"--data-part", booking, "--part-metadata", `{"p":3}`, "--url", "urn:a", "--part-metadata", `{"u":4}`)
	})

	const ending = `,"metadata":{"p":3}},{"url":"urn:a","metadata":{"u":4}}],` +
		`"metadata":{"m":1,"skillId":"s"}},"metadata":{"r":2}}}`
	if !strings.HasSuffix(want, ending) {
		t.Fatalf("send sent %s", want)
	}

	for caller, got := range map[string]string{
		"a suite": sentBy(func() {
			suite := fileOf(t, "suite.yaml", "cases: [{data: "+booking+", urls: 'urn:a', metadata: {m: 1}, "+
				"requestMetadata: {r: 2}, partMetadata: {data: {p: 3}, urls: [{u: 4}]}}]")
			command(t, t.TempDir(), "check", "-a", agent.URL, "--suite", suite)
		}),
		"the composer": sentBy(func() {
			d := open(t, agent.URL)
			d.Types("Oslo\thunter22")
			d.Clicks("Attachments, metadata")
			d.Clicks("+ URL")
			d.Types("urn:a")
			d.Clicks("+ Metadata")
			d.Types(`{"u":4}`)
			d.Types("\t\t\t\t\t\t" + `{"r":2}` + "\t" + `{"m":1}` + "\t" + `{"p":3}`) // Past the links that add parts.
			d.Presses(fyne.KeyReturn)
			d.titled("Stand-in · completed")
		}),
	} {
		if got != want {
			t.Errorf("%s sent\n%s\nand send sent\n%s", caller, got, want)
		}
	}
}

func TestEveryCallerAnswersWithTheSameBytes(t *testing.T) {
	const form = `[{"data":{"type":"form","form":{"type":"object","properties":{"room":{"type":"string"}}}}}]`
	const answer = `{"room":"Loft"}`

	agent := agenttest.Start(t, agenttest.WithSkill(bookingSkill), func(request agenttest.Request, reply agenttest.Reply) {
		switch {
		case request.Method() == "GetTask":
			asTask := strings.NewReplacer("statusUpdate", "task", "taskId", "id")
			reply.Result(asTask.Replace(agenttest.Status("INPUT_REQUIRED", form)))
		case strings.Contains(request.Body, answer):
			reply.Stream(agenttest.Status("COMPLETED", ""))
		default:
			reply.Stream(agenttest.Task("SUBMITTED"), agenttest.Status("INPUT_REQUIRED", form))
		}
	})

	answerBy := func(send func()) string {
		before := len(agent.Requests())
		send()
		return bodyWith(t, agent.Requests()[before:], answer)
	}

	want := answerBy(func() {
		answerFile := fileOf(t, "answer.json", answer)
		command(t, t.TempDir(), "send", "-a", agent.URL, "--task-id", "t1", "--context-id", "c1", "--data", answerFile, "--stream")
	})

	for caller, got := range map[string]string{
		"a suite": answerBy(func() {
			suite := fileOf(t, "suite.yaml", "cases: [{data: "+booking+", answers: [{data: "+answer+"}]}]")
			command(t, t.TempDir(), "check", "-a", agent.URL, "--suite", suite)
		}),
		"the reply bar": answerBy(func() {
			d := open(t, agent.URL)
			d.Types("Oslo")
			d.Presses(fyne.KeyReturn)
			d.Sees("Answer in words")
			d.Types("Loft\n")
			d.titled("Stand-in · completed")
		}),
	} {
		if got != want {
			t.Errorf("%s sent\n%s\nand send sent\n%s", caller, got, want)
		}
	}
}

func TestAPasswordInAnAddedDataPartIsSentButNotKept(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(staySchema), agenttest.CompleteAtOnce)
	d := open(t, agent.URL)
	d.Types("Oslo")
	d.Clicks("Attachments, metadata")
	d.Clicks("+ Data")
	d.Types(`{"key": "hunter22", "floor": 3}`)
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")

	if got := lastSent(agent, "/parts/1"); got != `{"data":{"key":"hunter22","floor":3}}` {
		t.Errorf("the agent got %s", got)
	}

	d.restart(agent.URL)
	d.Sees(`"floor": 3`)
	d.DoesNotSee("hunter22")

	var stored strings.Builder
	err := run.EachEntry(d.bench.Store, 1, func(entry timeline.Entry) error {
		stored.WriteString(entry.Raw)
		return nil
	})
	if err != nil || strings.Contains(stored.String(), "hunter22") || !strings.Contains(stored.String(), `"floor":3`) {
		t.Errorf("the store has %s (%v)", stored.String(), err)
	}
}

func TestContinueKeepsTheSkillAndChecksTheResult(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(bookingSkill), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(agenttest.Task("SUBMITTED"), agenttest.Artifact("a", `[{"data":{}}]`, false), agenttest.Status("COMPLETED", ""))
	})

	d := open(t, agent.URL)
	d.Types("Oslo")
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")
	d.Clicks("Text")
	d.Types("And tomorrow?\n")
	d.WaitFor("the second run", func() bool {
		second, _ := d.bench.Runs.Get(2)
		return second.State.Task().IsTerminal()
	})

	second, err := d.bench.Runs.Open(2)
	if err != nil {
		t.Fatal(err)
	}

	if got := lastSent(agent, "/metadata") + lastSent(agent, "/contextId"); got != `{"skillId":"s"}"c1"` {
		t.Errorf("the agent got %s", got)
	}

	findings := second.Findings()
	if second.Setup.Skill != "Skill" || len(findings) != 1 || !strings.HasPrefix(findings[0].Rule, "result-") {
		t.Errorf("the run of %q has %+v", second.Setup.Skill, findings)
	}
}

func TestAQuestionWithAFormIsAnsweredInWordsFromTheKeyboard(t *testing.T) {
	const form = `[{"data":{"type":"form","form":{"type":"object","properties":{"room":{"type":"string"}}}}}]`
	agent := agenttest.Start(t, agenttest.WithSkill(bookingSkill), agenttest.Script(
		func(reply agenttest.Reply) {
			reply.Stream(agenttest.Task("SUBMITTED"), agenttest.Status("INPUT_REQUIRED", form))
		},
		func(reply agenttest.Reply) { reply.Stream(agenttest.Status("COMPLETED", "")) },
	))

	d := open(t, agent.URL)
	d.Types("go")
	d.Presses(fyne.KeyReturn)
	d.Sees("Answer in words")
	d.Types("\t\n")
	d.Sees("Use the form")
	d.Types("Any room\n")
	d.titled("Stand-in · completed")

	if got := lastSent(agent, "/parts"); got != `[{"text":"Any room"}]` {
		t.Errorf("the agent got %s", got)
	}
}

func TestTheCommandLineUsesASavedAgentsEndpointAndSchemas(t *testing.T) {
	listed := agenttest.Start(t, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	elsewhere := agenttest.Start(t, "", agenttest.CompleteAtOnce)

	d := open(t, listed.URL)
	d.WaitFor("the agent", func() bool { return len(d.bench.Agents.List()) == 1 })
	id := d.bench.Agents.List()[0].ID
	err := errors.Join(
		d.bench.Agents.Edit(id, func(r *agents.Record) { r.Preference.Endpoint = elsewhere.URL + "/rpc" }),
		d.bench.Agents.AttachSchemas(id, "s", func(s *agents.Schemas) { s.Input = jsondoc.MustParse(`{"required":["city"]}`) }),
	)
	if err != nil {
		t.Fatal(err)
	}

	// The window has the store open.
	code, stderr := command(t, d.home, "send", "-a", listed.URL, "--data", fileOf(t, "empty.json", "{}"))
	if code != 2 || !strings.Contains(stderr, "/city") {
		t.Errorf("data that breaks the attached schema gave %d: %s", code, stderr)
	}

	code, stderr = command(t, d.home, "send", "-a", listed.URL, "hello")
	if code != 0 || len(elsewhere.Requests()) != 1 || !strings.Contains(stderr, elsewhere.URL) {
		t.Errorf("the saved endpoint got %d requests, and send gave %d: %s", len(elsewhere.Requests()), code, stderr)
	}

	command(t, d.home, "send", "-a", listed.URL, "hello", "--endpoint", listed.URL+"/rpc")
	if len(listed.Requests()) != 1 {
		t.Errorf("the flag's endpoint got %d requests", len(listed.Requests()))
	}

	d.quit()
	code, stderr = command(t, d.home, "team", "run", "--member", listed.URL, "skill", "--record")
	d.restart("")

	recorded, _ := d.bench.Runs.List(10, nil)
	if code != 0 || len(recorded) != 1 || recorded[0].AgentID != id || len(elsewhere.Requests()) != 2 {
		t.Errorf("the team gave %d and recorded %+v: %s", code, recorded, stderr)
	}
}
