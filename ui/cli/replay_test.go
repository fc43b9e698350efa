package cli_test

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

// replay is what an agent sends for one message.
type replay struct {
	card string
	// reply is a JSON-RPC response, or a stream of them.
	reply string
	// stored is the response to reading the task. It is empty if the task cannot be read.
	stored string
}

// meaning is what a reader should make of a replay.
type meaning struct {
	state  string
	answer string
	// words are the question or the reason for failing.
	words string
	// shows is what else the text output has, such as a thought, a tool or a file.
	shows []string
	// says is what send has on stderr.
	says string
	// exitCode is that of send.
	exitCode int
}

func (r replay) serve(t *testing.T) *agenttest.Agent {
	t.Helper()

	return agenttest.Start(t, r.card, func(request agenttest.Request, reply agenttest.Reply) {
		body := r.reply
		if request.At("/params/message") == nil {
			body = cmp.Or(r.stored, `{"jsonrpc":"2.0","id":1,"error":{"code":-32001,"message":"Task not found"}}`)
		}

		mediaType := "application/json"
		if strings.HasPrefix(body, "data:") {
			mediaType = "text/event-stream"
		}

		reply.Header().Set("Content-Type", mediaType)
		reply.WriteHeader(http.StatusOK)
		_, _ = io.WriteString(reply, body)
	})
}

// check reads a replay in every way that the command line has.
func (r replay) check(test *testing.T, want meaning) {
	test.Helper()
	t := newTerminal(test)
	url := r.serve(test).URL

	for _, command := range []string{"send go", "send go --stream --record"} {
		got := t.run(append(strings.Fields(command), "-a", url)...)
		want.checkText(test, command, got)
	}

	for _, command := range []string{"send go", "send go --stream", "history show 1"} {
		got := t.run(append(strings.Fields(command), "-a", url, "-o", "answer")...)
		if strings.TrimSuffix(got.stdout, "\n") != want.answer || !strings.Contains(got.stderr, want.words) {
			t.Errorf("%s -o answer: %+v", command, got)
		}
	}

	want.checkJSON(test, t.run("send", "go", "-a", url, "-o", "json"))

	if want.exitCode == 0 {
		want.checkTeam(test, t.json("team", "run", "--file", teamOf(test, url)))
	}
}

// toolLine matches a tool call, whose arguments may hold a question.
var toolLine = regexp.MustCompile(`(?m)^Tool( call)?: .*`)

func (m meaning) checkText(t *testing.T, command string, got outcome) {
	t.Helper()

	if got.code != m.exitCode || !strings.Contains(got.stdout, "State: "+m.state+"\n") {
		t.Errorf("%s does not end as %s: %+v", command, m.state, got)
	}
	if !strings.Contains(got.stderr, m.says) {
		t.Errorf("%s does not say %q: %+v", command, m.says, got)
	}

	printed := toolLine.ReplaceAllString(got.stdout, "")
	if said := m.answer + m.words; said != "" && strings.Count(printed, said) != 1 {
		t.Errorf("%s does not print %q once: %+v", command, said, got)
	}

	for _, text := range m.shows {
		if !strings.Contains(got.stdout, text) {
			t.Errorf("%s does not show %q: %+v", command, text, got)
		}
	}
}

// checkJSON expects the protocol's own shape.
func (m meaning) checkJSON(t *testing.T, got outcome) {
	t.Helper()
	printed, _ := jsondoc.Parse(got.stdout)

	isRight := printed.Get("error") != nil
	if m.exitCode == 0 {
		state := "TASK_STATE_" + strings.ToUpper(strings.ReplaceAll(m.state, "-", "_"))
		isRight = printed.At("/task/status/state").Str() == state
	}

	if !isRight {
		t.Errorf("send -o json: %+v", got)
	}
}

func (m meaning) checkTeam(t *testing.T, got *jsondoc.Value) {
	t.Helper()
	step := got.At("/steps/0")
	merged := got.Get("answer").Str()

	hasAnswer := m.answer == "" || strings.Count(merged, m.answer) == 1
	hasWork := strings.Contains(merged, "be brief") || strings.Contains(merged, "get_weather(")
	hasWords := strings.Contains(step.Get("question").Text()+step.Get("note").Str(), m.words)

	if step.Get("state").Str() != m.state || !hasAnswer || hasWork || !hasWords {
		t.Errorf("a team gives %s", got)
	}
}

// teamOf writes a team whose one step calls an agent.
func teamOf(t *testing.T, url string) (path string) {
	t.Helper()
	team := "name: One\nrequest: go\nmembers: [{agent: " + url + ", name: Only}]\nsteps: [{id: only, agent: Only}]\n"

	path = filepath.Join(t.TempDir(), "team.yaml")
	if err := os.WriteFile(path, []byte(team), 0o600); err != nil {
		t.Fatal(err)
	}

	return path
}
