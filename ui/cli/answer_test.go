package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	a "a2adesk/core/testkit/agenttest"
)

// bare returns the task in a result, as GetTask gives it.
func bare(result string) string { return jsondoc.MustParse(result).Get("task").String() }

// startAsking starts an agent whose task asks a question, and completes once it is answered.
func startAsking(t *testing.T, question ...string) *a.Agent {
	t.Helper()
	asking := a.AsTask(a.Status("INPUT_REQUIRED", a.Parts(question...)))

	return a.Start(t, a.WithSkill(""), func(request a.Request, reply a.Reply) {
		switch {
		case request.Method() == "GetTask":
			reply.Result(bare(asking))
		case request.At("/params/message/taskId") == nil:
			reply.Result(asking)
		default:
			reply.Result(a.TaskWithArtifact("COMPLETED", "As you wish."))
		}
	})
}

func lastMessage(agent *a.Agent) *jsondoc.Value {
	requests := agent.Requests()
	return requests[len(requests)-1].At("/params/message")
}

const mastraApproval = `{"data":{"suspendPayload":{"toolCallId":"c1","toolName":"refund","args":{"amount":40}}}}`

func TestADecisionGoesInTheFormThatTheFrameworkWants(test *testing.T) {
	t := newTerminal(test)
	decision := func(id, confirmed string) string {
		return a.ToolResult("ok-"+id, "adk_request_confirmation", `{"confirmed":`+confirmed+`}`)
	}
	refund := a.Confirmation("c1", "refund", `{"amount":40}`)

	for _, c := range []struct {
		question []string
		flag     string
		want     string
	}{
		{question: []string{refund}, flag: "--approve", want: decision("c1", "true")},
		{question: []string{refund}, flag: "--reject", want: decision("c1", "false")},
		{question: []string{mastraApproval}, flag: "--approve", want: `{"data":{"approved":true}}`},
		{question: []string{mastraApproval}, flag: "--reject", want: `{"data":{"approved":false}}`},
		{
			question: []string{refund, a.Confirmation("c2", "notify", `{}`)},
			flag:     "--approve",
			want:     decision("c1", "true") + "," + decision("c2", "true"),
		},
	} {
		agent := startAsking(test, c.question...)
		t.expect(0, `Asks to run: refund|"amount": 40|--task-id t1 --approve (or --reject)`, "send", "-a", agent.URL, "go")
		t.expect(0, "As you wish.", "send", "-a", agent.URL, "--task-id", "t1", c.flag)

		sent := lastMessage(agent)
		if sent.Get("parts").String() != a.Parts(c.want) || sent.Get("contextId").Str() != "c1" {
			t.Errorf("%s sent %s", c.flag, sent)
		}
	}
}

func TestADecisionThatAnswersNothingIsNotSent(test *testing.T) {
	t := newTerminal(test)
	asksInWords := startAsking(test, a.Text("Which city?"))
	asksForResult := startAsking(test, a.LongRunningCall("c1", "ask_user", `{}`))
	hasEnded := a.Start(test, a.WithSkill(""), func(_ a.Request, reply a.Reply) {
		reply.Result(bare(a.Task("COMPLETED")))
	})

	for _, c := range []struct {
		agent *a.Agent
		flags string
		says  string
	}{
		{agent: asksInWords, flags: "--approve", says: "need --task-id"},
		{agent: asksInWords, flags: "--task-id t1 --approve --reject", says: "approve|reject"},
		{agent: asksInWords, flags: "--task-id t1 --approve", says: "not waiting for an approval|another question"},
		{agent: asksForResult, flags: "--task-id t1 --reject", says: "not waiting for an approval|another question"},
		{agent: hasEnded, flags: "--task-id t1 --approve", says: "not waiting for an approval"},
	} {
		t.expect(2, c.says, append([]string{"send", "-a", c.agent.URL}, strings.Fields(c.flags)...)...)

		if strings.Contains(c.agent.Calls(), "Send") {
			t.Errorf("%s called %s", c.flags, c.agent.Calls())
		}
	}
}

func TestWordsAreNeverTurnedIntoAnApproval(test *testing.T) {
	agent := startAsking(test, a.Confirmation("c1", "refund", `{}`))
	newTerminal(test).expect(0, completed, "send", "-a", agent.URL, "--task-id", "t1", "yes")

	if sent := lastMessage(agent); sent.Get("parts").String() != a.TextParts("yes") {
		test.Errorf("it sent %s", sent)
	}
}

func TestAnAnswerCarriesTheTasksContext(test *testing.T) {
	agent := startAsking(test, a.Text("Which city?"))
	newTerminal(test).expect(0, completed, "send", "-a", agent.URL, "--task-id", "t1", "Oslo")

	if sent := lastMessage(agent); sent.Get("contextId").Str() != "c1" {
		test.Errorf("it sent %s", sent)
	}
}

func TestASuiteFromAnAnswerStartsWithTheMessageThatAsked(test *testing.T) {
	t := newTerminal(test)
	agent := startAsking(test, a.Confirmation("c1", "refund", `{}`))

	for _, flags := range []string{"first", "--task-id t1 --reject", "second", "--task-id t1 --approve"} {
		t.expect(0, "Run: ", append([]string{"send", "-a", agent.URL, "--record"}, strings.Fields(flags)...)...)
	}

	suite := t.expect(0, "text: first|- approve: false|text: second|- approve: true|As you wish.",
		"history", "suite", "4").stdout
	if strings.Count(suite, "approve:") != 2 {
		t.Errorf("it is %s", suite)
	}
}

// startThinking starts an agent that thinks, calls a tool and answers, at a cost in tokens.
func startThinking(t *testing.T, tool, tokens string) *a.Agent {
	t.Helper()

	parts := a.Parts(
		a.ToolCall("c1", tool, `{}`), a.ToolResult("c1", tool, `{"sum":42}`),
		a.Thought("Maybe the total is 7"), a.Text("42 euros"),
	)
	task := a.WithMember(a.Task("COMPLETED"), "artifacts", `[{"artifactId":"a","parts":`+parts+`}]`)
	task = a.WithMember(task, "metadata", `{"adk_usage_metadata":{"promptTokenCount":`+tokens+`}}`)

	return a.Start(t, a.WithSkill(""), func(request a.Request, reply a.Reply) {
		if request.Method() == "GetTask" {
			reply.Result(bare(task))
			return
		}

		reply.Result(task)
	})
}

func TestTheAnswerCanBePrintedAlone(test *testing.T) {
	t := newTerminal(test)
	url := startThinking(test, "add", "10").URL

	for _, command := range []string{"send go --record", "task get t1", "task get t1 --wait", "history show 1"} {
		got := t.run(append(strings.Fields(command), "-a", url, "-o", "answer")...)
		if got != (outcome{stdout: "42 euros\n"}) {
			t.Errorf("%s: %+v", command, got)
		}
	}

	t.expect(0, `"adk_thought": true`, "send", "go", "-a", url, "-o", "json")
	t.expect(2, "text or json", "card", "get", "-a", url, "-o", "answer")
}

func TestAComparisonHasTheToolsAndTheTokens(test *testing.T) {
	t := newTerminal(test)
	t.expect(0, completed, "send", "go", "--record", "-a", startThinking(test, "add", "10").URL)
	t.expect(0, completed, "send", "go", "--record", "-a", startThinking(test, "sum", "25").URL)

	got := t.expect(0, "Result: the same", "history", "compare", "1", "2").stdout
	for _, row := range []string{`(?m)^Tools +add\(\) +sum\(\)`, `(?m)^Tokens +10\b.* 25\b`} {
		if !regexp.MustCompile(row).MatchString(got) {
			t.Errorf("there is no row like %s in\n%s", row, got)
		}
	}
}

func TestASecretThatAThoughtInterruptsIsNotStored(test *testing.T) {
	const key = "made-up-key-123456"
	t := newTerminal(test)

	agent := streamed(
		a.Tokens("Key ", "made-up"), events(working(a.Thought("Go on."))), a.Tokens("-key-123456", " works"),
		events(a.Status("COMPLETED", "")),
	).serve(test)

	args := []string{"send", "go", "-a", agent.URL, "--bearer", key, "--stream", "--record", "-o", "answer"}
	t.expect(0, "Key •••••• works", args...)

	if exported := t.run("history", "export").stdout; strings.Contains(exported, "key-123456") {
		t.Errorf("the store has %s", exported)
	}
}
