package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
)

// load runs a load that must exit with a code, and returns its report.
func (t *terminal) load(code int, args ...string) *jsondoc.Value {
	t.Helper()

	got := t.run(append([]string{"load", "-o", "json"}, args...)...)
	report, err := jsondoc.Parse(got.stdout)
	if got.code != code || err != nil {
		t.Fatalf("%q: %+v, %v", args, got, err)
	}

	return report
}

func numberAt(report *jsondoc.Value, pointer string) float64 {
	number, _ := report.At(pointer).Rat().Float64()
	return number
}

// tallyOf returns the tasks, and then each kind of error with its count.
func tallyOf(report *jsondoc.Value) string {
	text := report.Get("tasks").String()
	for _, kind := range report.Get("errorKinds").Items() {
		text += fmt.Sprintf(", %s %s", kind.Get("count"), kind.Get("kind").Str())
	}

	return text
}

func TestALoadRunsOnEveryBindingAndDelivery(test *testing.T) {
	t := newTerminal(test)
	agent := hosttest.Start(test)

	for _, binding := range []string{"jsonrpc", "rest", "grpc", "websocket", "jsonrpc --a2a-version 0.3"} {
		for _, delivery := range []string{"--wait", "--stream", "--poll --poll-interval 5ms", "--async"} {
			flags := strings.Fields("--users 3 --count 9 --record=false " + delivery + " --transport " + binding)
			report := t.load(0, append(flags, "-a", agent, "chunks")...)

			first := numberAt(report, "/firstEventMs/p50")
			if tallyOf(report) != "9" || first <= 0 || first > numberAt(report, "/latencyMs/p99") {
				t.Errorf("%s %s: got %s", binding, delivery, report)
			}
		}
	}
}

func TestALoadWaitsForEachTasksOwnWebhook(test *testing.T) {
	t := newTerminal(test)
	card := strings.Replace(agenttest.WithSkill(""), `"streaming"`, `"pushNotifications"`, 1)

	agent := agenttest.Start(test, card, func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() == "SendMessage" {
			request.Push(test, "", agenttest.TaskWithArtifact("COMPLETED", "done"))
			reply.Result(agenttest.Task("WORKING"))
			return
		}

		reply.Result(jsondoc.MustParse(agenttest.TaskWithArtifact("COMPLETED", "done")).Get("task").String())
	})

	if report := t.load(0, "-a", agent.URL, "hi", "--push", "--users", "3", "--count", "6"); tallyOf(report) != "6" {
		t.Errorf("got %s", report)
	}
}

// inTurn answers the calls with each function in turn, again and again.
func inTurn(answers ...func(agenttest.Reply)) func(agenttest.Request, agenttest.Reply) {
	var calls atomic.Int64

	return func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() != "SendMessage" {
			reply.Respond(http.StatusNotFound, "")
			return
		}

		answers[int(calls.Add(1)-1)%len(answers)](reply)
	}
}

func ends(state string) func(agenttest.Reply) {
	return func(reply agenttest.Reply) { reply.Result(agenttest.TaskWithArtifact(state, "done")) }
}

func TestALoadCountsErrorsByKindAndKeepsSomeOfEach(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), inTurn(
		ends("COMPLETED"),
		ends("FAILED"),
		ends("FAILED"),
		ends("COMPLETED"),
		func(reply agenttest.Reply) { reply.Respond(http.StatusServiceUnavailable, "busy") },
	))

	args := []string{"-a", agent.URL, "hi", "--users", "4", "--count", "50"}
	report := t.load(0, args...)
	if got := tallyOf(report); got != "50, 20 failed, 10 HTTP 503" || numberAt(report, "/errors") != 30 {
		t.Fatalf("got %s", report)
	}
	if sent := len(agent.Requests()); sent != 50 {
		t.Errorf("the agent got %d calls", sent)
	}

	if kept := t.json("history", "list").Len(); kept != 3+3+5 || report.Get("kept").Len() != kept {
		t.Errorf("%d runs were kept", kept)
	}
	t.expect(0, "failed", "history", "show", report.At("/kept/0/run").Str())
	t.expect(0, "done", "history", "show", report.At("/kept/10/run").Str(), "-o", "answer")

	for limit, code := range map[string]int{"30": 0, "29": 1, "60%": 0, "59.9%": 1, "0.6": 0, "0": 1} {
		t.load(code, append(args, "--record=false", "--max-errors", limit)...)
	}
	t.expect(1, "The 95th percentile is", append([]string{"load", "--record=false", "--max-p95", "1us"}, args...)...)
}

func TestALoadInWhichNothingSucceedsFails(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		<-reply.Disconnected
	})

	report := t.load(1, "-a", agent.URL, "hi", "--count", "2", "--task-timeout", "20ms")
	if tallyOf(report) != "2, 2 timeout" || report.Get("passed").IsTrue() {
		t.Errorf("got %s", report)
	}
}

func TestAStallCannotHideAtAFixedRate(test *testing.T) {
	t := newTerminal(test)

	var stall sync.Once
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		stall.Do(func() { time.Sleep(400 * time.Millisecond) })
		ends("COMPLETED")(reply)
	})

	// Only the first task is slow, but the one user is not free for the others when they are due.
	report := t.load(0, "-a", agent.URL, "hi", "--users", "1", "--rate", "200", "--count", "20")
	if tallyOf(report) != "20" || numberAt(report, "/latencyMs/p50") < 300 {
		t.Errorf("got %s", report)
	}
}

func TestAServerThatClosesIdleConnectionsCausesNoErrors(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	impatient := httptest.NewUnstartedServer(agent.Config.Handler)
	impatient.Config.IdleTimeout = 150 * time.Millisecond
	impatient.Start()
	defer impatient.Close()

	report := t.load(0, "-a", agent.URL, "-e", impatient.URL+"/rpc", "hi", "--users", "1", "--rate", "1", "--count", "2")
	if tallyOf(report) != "2" {
		t.Errorf("got %s", report)
	}
}

func TestALoadKeepsAndPrintsNoSecret(test *testing.T) {
	const (
		token    = "tok-9f8e7d6c5b4a3210"
		password = "correct horse battery"
	)

	t := newTerminal(test)
	skill := `"inputSchema":{"type":"object","properties":{"phrase":{"type":"string","format":"password"}}}`

	agent := agenttest.Start(test, agenttest.WithSkill(skill), func(request agenttest.Request, reply agenttest.Reply) {
		echo := request.Header.Get("Authorization") + " " + request.At("/params/message/parts/0/data/phrase").Str()
		reply.Result(agenttest.AsTask(agenttest.Status("FAILED", agenttest.TextParts("Refused "+echo))))
	})

	got := t.run("load", "-a", agent.URL, "--bearer", token, "--data-part", `{"phrase":"`+password+`"}`, "--count", "4")
	t.says(got, 1, "Refused", "No task succeeded")

	if sent := agent.Requests()[3]; !strings.Contains(sent.Body, password) || sent.Header.Get("Authorization") == "" {
		t.Errorf("the agent got %+v", sent)
	}

	shown := got.stdout + got.stderr + t.keptText()
	if strings.Contains(shown, token) || strings.Contains(shown, password) {
		t.Errorf("a secret is in %s", shown)
	}
}

func TestAStoppedLoadReportsWhatItHasAndDoesNotPass(test *testing.T) {
	t := newTerminal(test)
	ctx, stop := context.WithCancel(t.Context())

	var calls atomic.Int64
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		if calls.Add(1) == 6 {
			stop()
		}
		ends("COMPLETED")(reply)
	})

	var stdout strings.Builder
	args := []string{"load", "-a", agent.URL, "hi", "--users", "1", "--duration", "1h", "-o", "json"}
	code := t.runWith(ctx, args, &stdout, io.Discard)

	if report := jsondoc.MustParse(stdout.String()); code == 0 || tallyOf(report) != "5" || report.Get("passed").IsTrue() {
		t.Errorf("got %d and %s", code, report)
	}
}

func TestALoadOfASuiteJudgesEachCase(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), parrot)

	suite := t.tempFile("a.yaml", fmt.Sprintf(`
agent: %s
cases:
  - name: Right
    turns: [{text: a, expect: {text: a}}, {text: b, expect: {text: b}}]
  - name: Wrong
    text: c
    expect: {text: d}
`, agent.URL))

	report := t.load(0, "--suite", suite, "--users", "3", "--count", "10")
	if got := tallyOf(report); got != "10, 5 suite-text" {
		t.Errorf("got %s", report)
	}
	if sent := textsSentTo(agent); strings.Count(sent, "a") != 5 || strings.Count(sent, "b") != 5 {
		t.Errorf("the agent got %s", sent)
	}

	t.load(0, "--suite", suite, "--case", "Right", "--count", "4", "--max-errors", "0")
	t.expect(2, "not both", "load", "--suite", suite, "--text", "hi")
}

func TestALoadThatIsWrongSendsNothing(test *testing.T) {
	t := newTerminal(test)
	one := agenttest.Start(test, agenttest.WithSkill(counter), agenttest.CompleteAtOnce)
	t.enterWorkspace(twoAgents, one.URL, one.URL)

	for flags, says := range map[string]string{
		"":                                "nothing to send",
		"hi --users 10001":                "from 1 to 10,000",
		"hi --users 0":                    "above 0",
		"hi --count 0":                    "above 0",
		"hi --rate -1":                    "above 0",
		"hi --max-errors many":            "such as 5",
		"hi --max-p95 soon":               "such as 500ms",
		`--data-part {"n":0}`:             "at least 1",
		"{{nobody}}":                      "nobody",
		"hi --count 1 --env live -a @two": "Add --yes",
	} {
		t.expect(2, says, append([]string{"load", "-a", "@one", "--env", "dev"}, strings.Fields(flags)...)...)
	}

	if calls := one.Calls(); calls != "" {
		t.Errorf("the agent got %s", calls)
	}
}
