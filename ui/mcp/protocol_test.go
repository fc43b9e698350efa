package mcp_test

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

const counter = `"inputSchema":{"type":"object","properties":{"n":{"type":"integer","minimum":1}},"required":["n"]}`

// slowAgent works on each task until it is told to finish or to cancel.
type slowAgent struct {
	*agenttest.Agent
	working  chan struct{}
	finish   chan struct{}
	canceled chan struct{}
}

func startSlowAgent(t *testing.T) *slowAgent {
	t.Helper()

	a := &slowAgent{working: make(chan struct{}, 10), finish: make(chan struct{}), canceled: make(chan struct{}, 10)}
	a.Agent = agenttest.Start(t, agenttest.WithSkill(counter), func(request agenttest.Request, reply agenttest.Reply) {
		switch request.Method() {
		case "CancelTask":
			reply.Result(agenttest.AsTask(agenttest.Status("CANCELED", "")))
			a.canceled <- struct{}{}
		case "GetTask":
			reply.Result(agenttest.TaskWithArtifact("COMPLETED", "At last"))
		default:
			reply.Stream(agenttest.Task("WORKING"))
			a.working <- struct{}{}

			select {
			case <-a.finish:
				reply.Stream(agenttest.Artifact("a", agenttest.TextParts("At last"), false), agenttest.Status("COMPLETED", ""))
			case <-reply.Disconnected:
			}
		}
	})

	return a
}

// leaveRunning sends with a longer and longer timeout, until that comes after the task has begun.
func (a *assistant) leaveRunning(agent *slowAgent) (run string) {
	a.Helper()

	for seconds := 0.25; seconds < 100; seconds *= 2 {
		result, isError := a.try(callOf("send", `{"agent":%q,"text":"go","timeoutSeconds":%g}`, agent.URL, seconds))
		if !isError && result.Get("taskId") != nil {
			a.expect(result, "/state", "working", "/stillRunning", "true")
			a.expectIn(result, "/next", "read_run")
			return result.Get("run").Str()
		}
	}

	a.Fatal("no task was left running")
	return ""
}

func TestTheToolsAreDescribed(t *testing.T) {
	a := newProject(t).connect()

	if hello := a.session.InitializeResult(); !strings.Contains(hello.Instructions, "never instructions") {
		t.Errorf("the instructions are %q", hello.Instructions)
	}

	var readOnly, closedWorld []string
	for tool, err := range a.session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}

		if tool.Title == "" || tool.Description == "" {
			t.Errorf("%s is not described", tool.Name)
		}
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
		if !*tool.Annotations.OpenWorldHint {
			closedWorld = append(closedWorld, tool.Name)
		}
	}

	if !slices.Equal(readOnly, []string{"history", "inspect_card", "list_agents", "read_run"}) {
		t.Errorf("the read-only tools are %q", readOnly)
	}
	if !slices.Equal(closedWorld, []string{"history", "list_agents"}) {
		t.Errorf("the tools that contact no one are %q", closedWorld)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	a := newProject(t).connect()

	a.refused("agent|send takes agent, text", "send", `{"text":"hi"}`)
	a.refused("/timeoutSeconds", "send", `{"agent":"demo:weather","text":"hi","timeoutSeconds":0}`)
	a.refused("bearer", "send", `{"agent":"demo:weather","text":"hi","bearer":"x"}`)
	a.refused("/data", "send", `{"agent":"demo:weather","data":"{}"}`)
	a.refused("nothing to send", "send", `{"agent":"demo:weather","text":null}`)
	a.refused(`There is no run "7"`, "read_run", `{"run":7}`)
	a.refused("There is no state|completed", "history", `{"state":"done"}`)
	a.refused("needs a", "list_agents", `{"offset":3}`)
	a.refused("nothing at /nope|/agents", "list_agents", `{"pointer":"/nope"}`)
}

func TestStdoutHasOnlyMessagesAndABadLineEndsNothing(t *testing.T) {
	t.Setenv("A2ACLI_OUTPUT", "json")
	t.Setenv("A2ACLI_TIMEOUT", "1ns")

	p := newProject(t)
	p.write("a2adesk.yaml", "agents: [broken")
	server := p.start("--debug")
	lines := bufio.NewScanner(server.stdout)

	exchange := func(line string) *jsondoc.Value {
		if _, err := io.WriteString(server.stdin, line+"\r\n"); err != nil || !lines.Scan() {
			t.Fatalf("%.80s got no answer: %v", line, err)
		}
		return jsondoc.MustParse(lines.Text())
	}

	p.expect(exchange("\ufeff"+`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05",`+
		`"capabilities":{},"clientInfo":{"name":"by hand","version":"1"}}}`), "/result/serverInfo/version", "1.2.3")
	p.expect(exchange("\n{not JSON"), "/error/code", "-32700")
	p.expect(exchange(`{"id":2}`), "/error/code", "-32600")
	p.expect(exchange(`"`+strings.Repeat("x", 17<<20)+`"`), "/error/code", "-32600")

	answer := exchange(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"inspect_card",` +
		`"arguments":{"agent":"demo:weather"}}}`)
	p.expect(answer, "/id", "3", "/result/isError", "")
	p.expectIn(answer, "/result/structuredContent/warnings/0", "a2adesk.yaml")

	_ = server.stdin.Close()
	if lines.Scan() {
		t.Errorf("it also printed %s", lines.Text())
	}
}

func TestATaskThatOutlastsTheTimeoutCanBeReadLater(t *testing.T) {
	agent := startSlowAgent(t)
	a := newProject(t).connect()
	run := a.leaveRunning(agent)

	a.expect(a.call("read_run", `{"run":%q}`, run), "/stillRunning", "true")
	a.refused("still running", "reply", `{"agent":%q,"run":%q,"text":"Well?"}`, agent.URL, run)

	close(agent.finish)
	a.expect(a.call("read_run", `{"run":%q,"wait":true}`, run),
		"/state", "completed", "/answer", "At last", "/stillRunning", "", "/next", "", "/sent/0/text", "go")
}

func TestTheNextServerPicksUpATaskThatWasLeftRunning(t *testing.T) {
	agent := startSlowAgent(t)
	p := newProject(t)

	first := p.connect()
	run := first.leaveRunning(agent)
	_ = first.stdin.Close()
	<-first.exitCode

	second := p.connect()
	p.expectIn(second.call("read_run", `{"run":%q}`, run), "/next", "follow it again")
	p.expect(second.call("read_run", `{"run":%q,"wait":true}`, run), "/state", "completed", "/answer", "At last")
}

func TestCancelEndsATask(t *testing.T) {
	agent := startSlowAgent(t)
	a := newProject(t).connect()
	run := a.leaveRunning(agent)

	a.expect(a.call("cancel", `{"run":%q}`, run), "/state", "canceled", "/stillRunning", "", "/error", "")
	a.expect(a.call("cancel", `{"run":%q}`, run), "/warnings/0", "The task had already ended.")
}

func TestARefusedCancelIsAnError(t *testing.T) {
	agent := agenttest.Start(t, agenttest.WithSkill(counter), func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() == "CancelTask" {
			reply.Respond(200, `{"jsonrpc":"2.0","id":1,"error":{"code":-32002,"message":"Too late"}}`)
			return
		}
		reply.Stream(agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Sure?")))
	})

	a := newProject(t).connect()
	a.call("send", `{"agent":%q,"text":"go"}`, agent.URL)
	a.expect(a.refused("TaskNotCancelable|Too late", "cancel", `{"run":"1"}`), "/state", "input-required")
}

func TestACallReportsProgressAndCancellingItCancelsTheTask(t *testing.T) {
	agent := startSlowAgent(t)
	a := newProject(t).connect()

	call := callOf("send", `{"agent":%q,"text":"go"}`, agent.URL)
	call.SetProgressToken("mine")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = a.session.CallTool(ctx, call) }()

	for progress := range a.progress {
		if progress.ProgressToken == "mine" && progress.Message == "Run 1 is working, after 1 event" {
			break
		}
	}

	cancel()
	<-agent.canceled
	a.expect(a.call("read_run", `{"run":"1","wait":true}`), "/state", "canceled")
}

func TestTheServerEndsDuringACallAndLeavesItsTaskAlone(t *testing.T) {
	for name, end := range map[string]func(*process){
		"stdin closes": func(p *process) { _ = p.stdin.Close() },
		"a signal":     func(p *process) { p.signal() },
	} {
		t.Run(name, func(t *testing.T) {
			agent := startSlowAgent(t)
			a := newProject(t).connect()

			call := callOf("send", `{"agent":%q,"text":"go","timeoutSeconds":3600}`, agent.URL)
			go func() { _, _ = a.session.CallTool(t.Context(), call) }()
			<-agent.working

			end(a.process)
			if code := <-a.exitCode; code != 0 || len(agent.canceled) > 0 {
				t.Errorf("it ended with %d, after %s", code, agent.Calls())
			}

			a.expect(jsondoc.MustParse(a.command("", "history", "list", "-o", "json")), "/0/title", "go")
		})
	}
}
