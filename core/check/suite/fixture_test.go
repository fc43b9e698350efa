package suite_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	a "a2adesk/core/testkit/agenttest"
)

// fixture runs suites from a folder against a stand-in agent.
type fixture struct {
	*testing.T
	agent   *a.Agent
	runs    *run.Manager
	to      request.Recipient
	folder  string
	options suite.Options

	mu sync.Mutex
	// names holds what each context has been told to remember.
	names    map[string]string
	contexts int
	counted  int
}

func newFixture(t *testing.T) *fixture {
	t.Helper()

	f := &fixture{T: t, folder: t.TempDir(), names: map[string]string{}}
	f.runs, _ = run.NewManager(client.New("test"), nil)
	t.Cleanup(f.runs.Close)

	f.use(a.Start(t, a.WithSkill(`"outputSchema":{"required":["total"]}`), f.answer))
	return f
}

func (f *fixture) use(agent *a.Agent) {
	f.Helper()

	found, err := f.runs.Client().FindCard(f.Context(), client.Ref{URL: agent.URL})
	if err != nil {
		f.Fatal(err)
	}

	target, _ := client.ChooseTarget(found.Card, client.Preference{})
	f.agent = agent
	f.to = request.Recipient{Name: "a", Card: found.Card, Target: target}
}

// answer acts on the first word of the text.
func (f *fixture) answer(request a.Request, reply a.Reply) {
	complete := func(parts string) {
		reply.Stream(a.Task("WORKING"), a.Artifact("a", parts, false), a.Status("COMPLETED", ""))
	}

	if request.Method() == "CancelTask" {
		reply.Result(`{"id":"t1","status":{"state":"TASK_STATE_CANCELED"}}`)
		return
	}

	command, rest, _ := strings.Cut(request.At("/params/message/parts/0/text").Str(), " ")
	switch command {
	case "ask":
		reply.Stream(a.Task("WORKING"), a.Status("INPUT_REQUIRED", a.TextParts("Which colour?")))
	case "bad":
		reply.Respond(200, `{"jsonrpc":"2.0","id":"1","error":{"code":-32602,"message":"no"}}`)
	case "hang":
		reply.Stream(a.Task("WORKING"))
		<-reply.Disconnected
	case "quit":
		reply.Stream(a.Task("WORKING"), a.Status("CANCELED", ""))
	case "mute":
		<-reply.Disconnected
	case "say":
		complete(a.TextParts(rest))
	case "echo":
		complete(a.Parts(`{"data":` + request.At("/params/message/parts/1/data").String() + `}`))
	case "count":
		complete(a.TextParts(f.count()))
	case "remember", "recall":
		contextID, name := f.remember(request.At("/params/message/contextId").Str(), rest)
		task := a.TaskWithArtifact("COMPLETED", "You are "+name+".")
		reply.Result(strings.ReplaceAll(task, `"c1"`, `"`+contextID+`"`))
	case "think":
		const usage = `{"adk_usage_metadata":{"promptTokenCount":21,"candidatesTokenCount":9,"totalTokenCount":30}}`
		work := a.Parts(a.Thought("Sorry, perhaps 42"), a.ToolCall("1", "look_up", `{"city":"Oslo","days":2}`))

		reply.Stream(a.Task("WORKING"), a.WithMember(a.Status("WORKING", work), "metadata", usage),
			a.Artifact("a", a.Parts(a.Thought("Say 42"), a.Text("It is mild")), false), a.Status("COMPLETED", ""))
	case "attach":
		complete(`[{"raw":"aGVsbG8=","filename":"Note.txt","mediaType":"text/plain"},{"url":"https://example.com/a.pdf"}]`)
	default:
		complete(`[{"text":"It costs\n9.50"},{"data":{"price":9.50,"zip":"007"}}]`)
	}
}

// count says "bad" every fifth time.
func (f *fixture) count() string {
	f.mu.Lock()
	defer f.mu.Unlock()

	f.counted++
	if f.counted%5 == 0 {
		return "bad"
	}

	return "good"
}

func (f *fixture) remember(contextID, name string) (newContextID, remembered string) {
	f.mu.Lock()
	defer f.mu.Unlock()

	if contextID == "" {
		f.contexts++
		contextID = fmt.Sprint("context-", f.contexts)
		f.names[contextID] = "a stranger"
	}
	if name != "" {
		f.names[contextID] = name
	}

	return contextID, f.names[contextID]
}

func (f *fixture) write(name, content string) string {
	f.Helper()

	path := filepath.Join(f.folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		f.Fatal(err)
	}

	return path
}

// prepare takes one case, whose first line is the suite's second.
func (f *fixture) prepare(source string) (*suite.Script, error) {
	f.Helper()

	s, err := suite.ReadFile(f.write("suite.yaml", "cases:\n  - "+strings.ReplaceAll(source, "\n", "\n    ")))
	if err != nil {
		f.Fatalf("%s: %v", source, err)
	}
	if again, err := suite.Parse([]byte(s.YAML())); err != nil || again.YAML() != s.YAML() {
		f.Errorf("%s was written as\n%s%v", source, s.YAML(), err)
	}

	return s.Prepare(f.to, func(named string) (string, error) { return filepath.Join(f.folder, named), nil }, nil)
}

func (f *fixture) run(source string) suite.Verdict {
	f.Helper()

	script, err := f.prepare(source)
	if err != nil {
		f.Fatalf("%s: %v", source, err)
	}

	verdict := script.Run(f.Context(), f.runs, f.options)[0]
	if len(verdict.Trials) != script.CountTrials() {
		f.Errorf("%s: %d trials were announced, and %d came", source, script.CountTrials(), len(verdict.Trials))
	}

	return verdict
}

// expect runs a case, whose findings must start as wanted. With "", it must pass.
func (f *fixture) expect(source, want string) []finding.Finding {
	f.Helper()

	verdict := f.run(source)

	var lines []string
	for _, found := range verdict.Findings {
		lines = append(lines, found.Rule+": "+found.Message)
	}

	said := strings.Join(lines, "\n")
	if !strings.HasPrefix(said, want) || verdict.Passed() != (want == "") {
		f.Errorf("%s: got %q, want %q", source, said, want)
	}

	return verdict.Findings
}

// sent returns the texts that the agent got.
func (f *fixture) sent() string {
	var texts []string
	for _, request := range f.agent.Requests() {
		if text := request.At("/params/message/parts/0/text"); text != nil {
			texts = append(texts, text.Str())
		}
	}

	return strings.Join(texts, "|")
}
