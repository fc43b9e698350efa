package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/schematest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
	"a2adesk/ui/cli"
)

// terminal runs commands in-process over one data folder.
type terminal struct {
	*testing.T
	home  string
	stdin string
}

type outcome struct {
	code           int
	stdout, stderr string
}

func newTerminal(t *testing.T) *terminal {
	t.Helper()
	return &terminal{T: t, home: filepath.Join(t.TempDir(), "home")}
}

func (t *terminal) run(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	code := t.runWith(t.Context(), args, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func (t *terminal) runWith(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return cli.Run(ctx, args, cli.Env{
		Version: "1.2.3", Stdin: strings.NewReader(t.stdin), Stdout: stdout, Stderr: stderr,
		DataFolder:    t.home,
		Profiles:      storage.SignInFolder(t.home),
		AgentSettings: storage.AgentSettings(t.home),
		OpenWorkbench: func(c *client.Client) (*workbench.Workbench, error) {
			store, err := storage.Open(t.home)
			if err != nil {
				return nil, err
			}
			return workbench.Open(store, c)
		},
	})
}

// json runs a command that must succeed, and parses what it prints.
func (t *terminal) json(args ...string) *jsondoc.Value {
	t.Helper()
	got := t.run(append(args, "-o", "json")...)
	value, err := jsondoc.Parse(got.stdout)
	if got.code != 0 || err != nil {
		t.Fatalf("%q: %+v, %v", args, got, err)
	}
	return value
}

const counter = `"inputSchema":{"type":"object","properties":{"n":{"type":"integer","minimum":1}},"required":["n"]}`

func TestWhatIsTypedReachesTheAgentUnchanged(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	file := filepath.Join(t.TempDir(), "note.bin")
	if err := os.WriteFile(file, []byte{0, 1}, 0o600); err != nil {
		t.Fatal(err)
	}

	t.stdin = "\ufeff{\r\n \"z\": 1.50, \"n\": 9007199254740993\r\n}"
	reply := t.json("send", "-a", agent.URL, "--data", "-", "--text", "a < b & List<String>", "--file", file, "--media-type", "a/b", "--context-id", "c")
	const want = `"contextId":"c","parts":[{"data":{"z":1.50,"n":9007199254740993}},{"text":"a < b & List<String>"},` +
		`{"raw":"AAE=","mediaType":"a/b","filename":"note.bin"}],"metadata":{"skillId":"s"}`
	sent := agent.Requests()[0]
	sentUnchanged := strings.Contains(sent.Body, want) && sent.Header.Get("A2A-Version") == "1.0"
	if !sentUnchanged || reply.String() != agenttest.Task("COMPLETED") {
		t.Errorf("sent %s, printed %s", sent.Body, reply)
	}
	if _, err := os.Stat(t.home); err == nil {
		t.Error("a send that records nothing opened the store")
	}
}

func TestExitCodes(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(counter), func(request agenttest.Request, reply agenttest.Reply) {
		switch request.At("/params/message/parts/0/text").Str() + request.At("/params/id").Str() {
		case "hang":
			<-reply.Disconnected
		case "cut":
			reply.Stream(agenttest.Task("WORKING"))
		case "who":
			reply.Respond(401, "")
		case "gone", "t1":
			reply.Respond(200, `{"error":{"code":-32001,"message":"no such task"}}`)
		default:
			reply.Result(agenttest.Task("FAILED"))
		}
	})

	t.stdin = `{"n":0}`
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"--version"}, 0, "a2adesk 1.2.3"},
		{[]string{"send", "fail"}, 0, "State: failed"},
		{[]string{"send", "--data", "-", "--no-validate"}, 0, "The task ended as failed"},
		{[]string{"send", "cut", "--stream"}, 1, "State: interrupted"},
		{[]string{"send", "gone", "-o", "json"}, 1, `"code":"TaskNotFoundError"`},
		{[]string{"history", "show", "7"}, 1, "There is no run"},
		{[]string{"send", "--data", "-"}, 2, "/n: Must be at least 1"},
		{[]string{"send", "x", "--skill", "other"}, 2, "Its skills: s."},
		{[]string{"send", "--data", "missing.json"}, 2, "Cannot send missing.json"},
		{[]string{"send"}, 2, "nothing to send"},
		{[]string{"send", "x", "--push"}, 1, "does not offer push"},
		{[]string{"task", "cancel", "t1"}, 1, "no such task"},
		{[]string{"send", "x", "--transport", "grpc"}, 2, "and not gRPC"},
		{[]string{"send", "x", "--transport", "grpc,jsonrpc"}, 0, "State: failed"},
		{[]string{"send", "x", "--metadata", "[1]"}, 2, "must be a JSON object"},
		{[]string{"send", "x", "--history", "-1"}, 2, "from 0 up"},
		{[]string{"send", "--url", "report.pdf"}, 2, "not a URL"},
		{[]string{"send", "x", "--constraints", "{}"}, 2, "site agents only"},
		{[]string{"task", "list", "--after", "01/02/2027"}, 2, "could mean"},
		{[]string{"task", "list", "--status", "busy"}, 2, "a state is one of"},
		{[]string{"send", "x", "--stream", "--async"}, 2, "send --help"},
		{[]string{"card", "get", "-o", "yaml"}, 2, "text or json"},
		{[]string{"crad"}, 2, "card"},
		{[]string{"send", "x", "--endpoint", "127.0.0.1:1"}, 3, "--endpoint " + agent.URL},
		{[]string{"send", "who"}, 4, "401 Unauthorized"},
		{[]string{"send", "hang", "--timeout", "200ms"}, 5, "Gave up after 200ms"},
	} {
		before := len(agent.Requests())
		got := t.run(append(c.args, "-a", agent.URL)...)
		if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) || c.code == 2 && len(agent.Requests()) > before {
			t.Errorf("%q: got %+v, want %d saying %q", c.args, got, c.code, c.says)
		}
	}
}

func TestAnAgentsTextCannotSteerTheTerminal(test *testing.T) {
	const hostile = `a\u001b[2J` + "\u009b"
	t := newTerminal(test)
	agent := agenttest.Start(test, strings.Replace(agenttest.WithSkill(""), "Stand-in", hostile, 1), func(_ agenttest.Request, reply agenttest.Reply) {
		parts := `[{"text":"` + hostile + `"},{"data":"` + hostile + `"},{"url":"` + hostile + `"}]`
		reply.Stream(agenttest.Artifact("a", parts, false), strings.Replace(agenttest.Status("INPUT_REQUIRED", parts), "t1", "$(x)"+hostile, 1))
	})

	for _, format := range []string{"text", "json"} {
		for _, command := range []string{"card get", "card inspect", "send x --record", "send x --stream", "history list", "history show 1"} {
			got := t.run(append(strings.Fields(command), "-a", agent.URL, "-o", format)...)
			if got.code != 0 || strings.ContainsAny(got.stdout+got.stderr, "\x1b\u009b") || strings.Contains(got.stderr, " $(x)") {
				t.Errorf("%s as %s: %#v", command, format, got)
			}
		}
	}
}

func TestARecordedStreamIsInTheHistory(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)
	streamed := t.run("send", "-a", agent.URL, "hello", "--stream", "--record", "-o", "json")
	if lines := strings.Split(strings.TrimSpace(streamed.stdout), "\n"); len(lines) != 3 || lines[2] != agenttest.Status("COMPLETED", "") {
		t.Errorf("got %+v", streamed)
	}

	listed := t.json("history", "list").At("/0")
	if got := fmt.Sprint(listed.Get("id"), listed.Get("agent"), listed.Get("state"), listed.Get("events")); got != `"1" "Stand-in" "completed" 3` {
		t.Errorf("listed %s", listed)
	}

	entries := strings.Split(t.run("history", "show", "1", "-o", "json").stdout, "\n")
	rawRequest := jsondoc.MustParse(entries[0]).Get("raw").Str()
	if rawRequest != agent.Requests()[0].Body || jsondoc.MustParse(entries[2]).At("/event/artifactUpdate") == nil {
		t.Errorf("shown as %s", entries)
	}
}

func TestDataGoesBackInTheConventionThatAskedForIt(test *testing.T) {
	t := newTerminal(test)
	const legacy = `{"name":"A","url":"URL","protocolVersion":"0.3.0","schemas":{"A":{"required":["a"]},"B":{"required":["b"]}},
		"capabilities":{"extensions":[{"uri":"` + card.StructuredInput + `"}]},
		"skills":[{"id":"s","inputModes":["application/json;schema=A","application/json;schema=B"]}]}`
	agent := agenttest.Start(test, legacy, func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(`{"kind":"task","id":"t1","status":{"state":"input-required","message":{"parts":[{"kind":"data","data":{"required":["c"]},
			"metadata":{"` + card.StructuredInput + `":{"type":"input_schema","id":"r1"}}}]}}}`)
	})

	for _, c := range []struct{ stdin, flags, metadata string }{
		{`{"a":1}`, "", `{"mimeType":"application/json;schema=A"}`},
		{`{"b":1}`, "--media-type application/json;schema=B", `{"mimeType":"application/json;schema=B"}`},
		{`{"c":1}`, "--task-id t1", `{"` + card.StructuredInput + `":{"type":"structured_input","id":"r1"}}`},
	} {
		args := append([]string{"send", "-a", agent.URL, "--data", "-"}, strings.Fields(c.flags)...)
		t.stdin = c.stdin
		reply := t.json(args...)
		sent := agent.Requests()[len(agent.Requests())-1]
		if got := sent.At("/params/message/parts/0/metadata").String(); got != c.metadata || sent.Header.Get("X-A2A-Extensions") != card.StructuredInput ||
			reply.At("/task/status/state").Str() != "TASK_STATE_INPUT_REQUIRED" {
			t.Errorf("%s: sent %s, printed %s", c.flags, sent.Body, reply)
		}

		t.stdin = "{}"
		if t.run(args...).code != 2 {
			t.Errorf("%s: data that breaks the schema was sent", c.flags)
		}
	}
}

func TestInspect(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(`"parameters":{"q":"string"}`), agenttest.CompleteAtOnce)
	got := t.json("card", "inspect", "-a", agent.URL)
	for pointer, want := range map[string]string{
		"/name": "Stand-in", "/interfaces/0/binding": "JSONRPC", "/interfaces/0/version": "1.0", "/skills/0/inputSchema/properties/q/type": "string",
		"/skills/0/outputSchema": "", "/findings/0/severity": "warning", "/findings/0/pointer": "/skills/0/parameters",
	} {
		if got.At(pointer).Text() != want {
			t.Errorf("%s is %s, want %s", pointer, got.At(pointer), want)
		}
	}
}

// The cards name real hosts, so every send is given the stand-in as its endpoint.
func TestEveryPublicSchemaSendsItsSample(test *testing.T) {
	_, files := schematest.PublicCards(test)
	t := newTerminal(test)
	agent := agenttest.Start(test, "", agenttest.CompleteAtOnce)
	for _, file := range files {
		for _, skill := range t.json("card", "inspect", "-a", file).Get("skills").Items() {
			if id := skill.Get("id").Str(); skill.Get("inputSchema") != nil {
				t.stdin = t.json("card", "sample", "-a", file, "--skill", id).String()
				t.json("send", "-a", file, "--endpoint", agent.URL, "--skill", id, "--data", "-")
				if sent := agent.Requests()[len(agent.Requests())-1]; sent.At("/params/message/parts/0/data").String() != t.stdin {
					t.Errorf("%s %s: sent %s", file, id, sent.Body)
				}
			}
		}
	}

	if len(agent.Requests()) == 0 {
		t.Error("no card has a schema")
	}
}
