package cli_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/teamtest"
)

const (
	givenTraceID     = "4bf92f3577b34da6a3ce929d0e0e4736"
	givenTraceparent = "traceparent: 00-" + givenTraceID + "-00f067aa0ba902b7-01"
)

// tapUntilStopped returns the tap's addresses in order. Once it has stopped, all its calls are in the history.
func (t *terminal) tapUntilStopped(args ...string) (addresses []string, stop func()) {
	t.Helper()

	ctx, interrupt := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()

	var serving sync.WaitGroup
	serving.Go(func() {
		defer stdout.Close()
		t.runWith(ctx, append([]string{"serve", "tap"}, args...), stdout, io.Discard)
	})

	stop = func() {
		interrupt()
		serving.Wait()
	}
	t.Cleanup(stop)

	for lines := bufio.NewScanner(printed); lines.Scan() && lines.Text() != "ready"; {
		_, address, _ := strings.Cut(lines.Text(), "\t")
		addresses = append(addresses, address)
	}
	if addresses == nil {
		t.Fatalf("%q were not tapped", args)
	}

	return addresses, stop
}

// callLines has a line for each call of a trace.
func callLines(trace *jsondoc.Value) string {
	var lines []string
	for _, call := range trace.Get("calls").Items() {
		fields := []string{call.Get("caller").Str(), ">", call.Get("agent").Str()}
		for _, key := range []string{"state", "linkedBy", "injected"} {
			fields = append(fields, call.Get(key).Str())
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(fields, " ")), " "))
	}

	return strings.Join(lines, "\n")
}

func TestOurRunAndATapsRecordOfItAreOneCall(test *testing.T) {
	t := newTerminal(test)
	tapped, stop := t.tapUntilStopped(hosttest.Start(test))

	for _, transport := range everyTransport {
		t.expect(0, completed, "send", "task", "-a", tapped[0], "--transport", transport, "--poll", "--record")
	}
	stop()

	traces := t.json("history", "traces").Items()
	if len(traces) != len(everyTransport) {
		t.Fatalf("the traces are %s", traces)
	}

	for _, listed := range traces {
		id := listed.Get("id").Str()
		calls := t.json("history", "trace", id).Get("calls")
		call := calls.At("/0")

		if calls.Len() != 1 || call.Get("caller").Str() != "A2A Desk" || call.Get("state").Str() != "completed" {
			t.Fatalf("the calls are %s", calls)
		}

		for _, key := range []string{"run", "senderRun"} {
			t.expect(0, "-"+id+"-", "history", "traffic", call.Get(key).Str())
			t.expect(0, "Trace: "+id, "history", "trace", call.Get(key).Str())
		}
	}
}

func TestTheUsersTraceparentReplacesOurs(test *testing.T) {
	t := newTerminal(test)
	tapped, stop := t.tapUntilStopped(hosttest.Start(test))

	t.onEveryBinding(0, completed, "-a", tapped[0], "-H", givenTraceparent)
	stop()

	if calls := t.json("history", "trace", givenTraceID).Get("calls"); calls.Len() != len(everyTransport) {
		t.Errorf("the calls are %s", calls)
	}
}

func TestEachRunHasATraceOfItsOwn(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	t.json("send", "-a", agent.URL, "one", "--record")
	t.json("send", "-a", agent.URL, "two", "--continue")

	first := tracecontext.ParseParent(agent.Requests()[0].Header.Get("traceparent"))
	second := tracecontext.ParseParent(agent.Requests()[1].Header.Get("traceparent"))
	if first.TraceID == "" || first.TraceID == second.TraceID || agent.Requests()[0].Header.Get("tracestate") != "" {
		t.Errorf("sent %v", agent.Requests())
	}

	t.expect(0, "Trace: "+first.TraceID, "history", "trace", "#1")
	if traces := t.json("history", "traces"); traces.String() != "[]" {
		t.Errorf("a lone run is listed in %s", traces)
	}
}

func TestAServedTeamContinuesItsCallersTrace(test *testing.T) {
	t := newTerminal(test)
	sky := &teamtest.Agent{Name: "Sky", Turns: []teamtest.Turn{teamtest.GivesData(`{"mm":1}`)}}
	inn := &teamtest.Agent{Name: "Inn", Turns: []teamtest.Turn{teamtest.GivesData(`{"rooms":2}`)}}
	teamtest.Start(test, sky, inn)

	members, stopMembers := t.tapUntilStopped(sky.URL, inn.URL, "--fault", "Inn:503")
	file := t.teamFile(fmt.Sprintf("name: Trip\nmembers: [%q, %q]\n", members[0], members[1]))
	team, stopTeam := t.tapUntilStopped(t.serves("Trip", "team", file, "--port", "0"))

	t.json("send", "-a", team[0], "Do the job", "-H", givenTraceparent)
	stopTeam()
	stopMembers()

	trace := t.json("history", "trace", givenTraceID[:8])
	lines := callLines(trace)
	for _, want := range []string{
		"Caller > Trip completed", "Trip > Sky completed traceparent", "Trip > Inn error traceparent 503",
	} {
		if !strings.Contains(lines, want) || strings.Contains(trace.String(), `"certain":false`) {
			t.Errorf("%q is not in %s", want, trace)
		}
	}

	t.expect(0, "  Trip → Inn|503, injected 503|Slowest path: Trip → |Own time: ", "history", "trace", givenTraceID)
	t.expect(0, "sequenceDiagram|injected 503", "history", "trace", givenTraceID, "-o", "mermaid")
	t.expect(0, `"traceId":"`+givenTraceID+"|a2adesk.injected", "history", "trace", givenTraceID, "-o", "otlp")

	other := newTerminal(test)
	other.stdin = t.run("history", "export").stdout
	other.expect(0, "Trip", "history", "import", "-")

	if imported := callLines(other.json("history", "trace", givenTraceID)); imported != lines {
		t.Errorf("%s\nwas imported as\n%s", lines, imported)
	}
}

func TestATeamsRunIsOneTrace(test *testing.T) {
	t := newTerminal(test)
	members := memberFlags(t, &teamtest.Agent{Name: "Sky"}, &teamtest.Agent{Name: "Inn"})

	for range 2 {
		t.team("run", members, "Do the job", "--record")
	}

	traces := t.json("history", "traces")
	if traces.Len() != 2 || traces.At("/0/callCount").String() != "2" || traces.At("/0/state").Str() != "completed" {
		t.Errorf("the traces are %s", traces)
	}
}

func TestATraceHasItsCallersFlawsAndLaterTurns(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(counter), func(request agenttest.Request, reply agenttest.Reply) {
		if strings.Contains(request.Body, "Oslo") {
			reply.Result(agenttest.Task("COMPLETED"))
		} else {
			reply.Result(agenttest.Task("INPUT_REQUIRED"))
		}
	})
	tapped, stop := t.tapUntilStopped(agent.URL)

	t.json("send", "-a", tapped[0], "--data-part", `{"n":0}`, "--no-validate", "-H", "traceparent: malformed")
	t.json("send", "-a", tapped[0], "Oslo", "--task-id", "t1", "-H", "traceparent: malformed")
	stop()

	calls := t.json("history", "trace", t.json("history", "traces").At("/0/id").Str()).Get("calls")
	first := calls.At("/0")
	second := calls.At("/1")

	hasFlaw := first.At("/findings/0/rule").Str() == "caller-input-schema" && first.Get("state").Str() == "input-required"
	isSecondTurn := second.Get("run").Str() == first.Get("run").Str() && second.Get("turn").String() == "1"
	hasOnlyItsOwn := second.Get("title").Str() == "Oslo" && second.Get("findings").Len() == 0
	if !hasFlaw || !isSecondTurn || !hasOnlyItsOwn {
		t.Errorf("the calls are %s", calls)
	}
}

func TestATraceGoesToACollectorWithNoAgentsCredentials(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	t.json("send", "-a", agent.URL, "go", "--record", "--bearer", "the-agents-own-token")

	received := make(chan string, 1)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- fmt.Sprint(r.URL, r.Header, string(body))
	}))
	defer collector.Close()

	send := []string{"history", "trace", "1", "--collector", strings.TrimPrefix(collector.URL, "http://")}
	t.expect(0, "Sent 1 span of trace", append(send, "--collector-header", "X-Key: k-1")...)

	got := <-received
	isAsAsked := strings.HasPrefix(got, "/v1/traces") && strings.Contains(got, "X-Key:[k-1]")
	if !isAsAsked || strings.Contains(got, "own-token") {
		t.Errorf("the collector got %s", got)
	}

	t.expect(2, "takes NAME:VALUE", append(send, "--collector-header", "k-1")...)
	t.expect(2, "needs --collector", "history", "trace", "1", "--collector-header", "X-Key: k-1")
	t.expect(2, "no trace or run|history traces", "history", "trace", "77")
}
