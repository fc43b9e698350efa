package run_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/zalando/go-keyring"
	"go.uber.org/goleak"

	"a2adesk/core/base/event"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

// desk is a manager over a real store.
type desk struct {
	*testing.T
	*run.Manager
	folder string
	close  func()
	client *client.Client
	// TakeEnded returns the runs that have ended since it was last called.
	TakeEnded func() []run.Ended
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	d := &desk{T: t, folder: t.TempDir(), close: func() {}}
	d.restart()
	t.Cleanup(func() { d.close() })
	return d
}

func (d *desk) restart() {
	d.close()
	store, err := storage.Open(d.folder)
	if err != nil {
		d.Fatal(err)
	}

	c := client.New("test")
	d.client = c
	d.TakeEnded = event.NewInbox[run.Ended](c.Events).Take
	d.Manager, err = run.NewManager(c, store)
	if err != nil {
		d.Fatal(err)
	}

	d.close = func() {
		d.Close()
		c.Close()
		if err := store.Close(); err != nil {
			d.Error(err)
		}
	}
}

func setupFor(agent *agenttest.Agent, delivery run.Delivery) run.Setup {
	target := client.Target{Interface: card.Interface{URL: agent.URL, Binding: card.JSONRPC, Version: "1.0"}}
	return run.Setup{Agent: "A", Delivery: delivery, Target: target}
}

func say(text string) (out run.Outgoing) {
	out.Message.Parts = append(out.Message.Parts, protocol.Part{Content: text})
	return out
}

func (d *desk) finish(setup run.Setup, out run.Outgoing) *run.Run {
	r := d.Start(setup, out, nil)
	<-r.Done()
	return r
}

func (d *desk) rows(r *run.Run) []run.Row {
	rows, err := r.Rows(0, r.Snapshot().Rows)
	if err != nil {
		d.Fatal(err)
	}
	return rows
}

func (d *desk) waitForWork(r *run.Run) {
	const state = protocol.Working
	deadline := time.Now().Add(10 * time.Second)

	for r.Snapshot().State.Task() != state {
		if time.Now().After(deadline) {
			d.Fatalf("the run is %s, not %s", r.Snapshot().State, state)
		}
		time.Sleep(time.Millisecond)
	}
}

// outcome is the state, the text of each result, and the fault.
func outcome(r *run.Run) string {
	now := r.Snapshot()
	text := string(now.State)
	for _, result := range r.Answer().Results {
		text += " [" + answer.Summarise(result.Parts) + "]"
	}

	if now.Said.Failure != "" {
		text += " [" + now.Said.Failure + "]"
	}

	for _, found := range r.Findings() {
		text += " " + found.Rule
	}

	if now.Fault != nil {
		text += ": " + now.Fault.Message
	}

	return text
}

func TestOutcomes(t *testing.T) {
	chunk := func(text string, appended bool) string {
		return agenttest.Artifact("a", agenttest.TextParts(text), appended)
	}
	for want, answer := range map[string]func(agenttest.Reply){
		"completed [alpha beta]": func(r agenttest.Reply) {
			r.Stream(
				agenttest.Task("WORKING"),
				chunk("al", false), chunk("pha ", true), chunk("beta", true),
				agenttest.Status("COMPLETED", ""),
			)
		},
		"completed [only here]": func(r agenttest.Reply) {
			r.Stream(
				agenttest.Task("WORKING"),
				agenttest.Status("WORKING", agenttest.TextParts("only here")),
				agenttest.Status("COMPLETED", ""),
			)
		},
		"completed [n: 1]": streams(`{"message":{"role":"ROLE_AGENT","parts":[{"data":{"n":1}}]}}`),
		"completed [late]": streams(agenttest.Status("COMPLETED", ""), chunk("late", false)),
		"completed [end] artifact-chunks-replaced": func(r agenttest.Reply) {
			r.Stream(chunk("a", false), chunk("b", true), chunk("end", false), agenttest.Status("COMPLETED", ""))
		},
		"completed frame-not-json": func(r agenttest.Reply) {
			r.Frame("oops")
			r.Stream(agenttest.Status("COMPLETED", ""))
			r.Frame("[DONE]")
		},
		"failed [no]": func(r agenttest.Reply) { r.Result(agenttest.Status("FAILED", agenttest.TextParts("no"))) },
		"input-required": func(r agenttest.Reply) {
			r.Stream(agenttest.Task("INPUT_REQUIRED")) // And the stream stays open.
			<-r.Disconnected
		},
		"completed [end] artifact-chunks-replaced ": func(r agenttest.Reply) { // After a single chunk too.
			last := strings.Replace(chunk("end", false), `"append"`, `"lastChunk":true,"append"`, 1)
			r.Stream(chunk("a", false), last, agenttest.Status("COMPLETED", ""))
		},
		"completed frame-unknown-kind frame-unknown-state frame-timestamp": func(r agenttest.Reply) {
			r.Stream(
				`{"kind":"new"}`,
				agenttest.Status("DREAMING", ""),
				`{"statusUpdate":{"status":{"state":"completed","timestamp":"2027-01-02T10:00:00"}}}`,
			)
		},
		"completed [plain]": func(r agenttest.Reply) {
			r.Header().Set("Content-Type", "text/event-stream")
			r.Respond(202, "{\"jsonrpc\":\"2.0\",\n\"result\":"+agenttest.Status("COMPLETED", agenttest.TextParts("plain"))+"}")
		},
		"interrupted frame-unknown-kind: The connection to": func(r agenttest.Reply) { // With no task to ask after.
			r.Frame("{}")
			panic(http.ErrAbortHandler)
		},
		"401 Unauthorized":      page(401, `{"jsonrpc":"2.0","error":{"code":-32600,"message":"who?"}}`),
		"429 Too Many Requests": page(429, "slow down"),
		"error: not today":      page(200, `{"jsonrpc":"2.0","error":{"code":-32004,"message":"not today"}}`),
		"error: bad":            page(400, `{"jsonrpc":"2.0","error":{"code":-32602,"message":"bad"}}`),

		"502 Bad Gateway with an HTML page":        page(502, "<html>down</html>"),
		"error frame-not-json: The agent's answer": page(200, `{"result":`),
	} {
		t.Run(want, func(t *testing.T) {
			d := newDesk(t)
			agent := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) { answer(reply) })
			r := d.finish(setupFor(agent, run.Stream), say("go"))

			got := outcome(r)
			want := strings.TrimSpace(want)
			if !strings.Contains(got, want) || strings.HasPrefix(want, "completed") && got != want {
				t.Errorf("got %s", got)
			}

			before := outcome(r)
			rows := d.rows(r)
			d.restart()
			reopened, err := d.Open(r.ID)
			if err != nil {
				t.Fatal(err)
			}

			listed, _ := d.List(1, nil)
			diff := cmp.Diff(rows, d.rows(reopened), cmpopts.IgnoreUnexported(protocol.Event{}))
			if diff != "" || outcome(reopened) != before || listed[0].State != r.Snapshot().State {
				t.Errorf("reopened as %s, listed as %s\n%s", outcome(reopened), listed[0].State, diff)
			}
		})
	}
}

func TestChunksShareARowAndOldRowsArePagedIn(t *testing.T) {
	const steps = 3000
	d := newDesk(t)
	agent := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		for i := range steps {
			status := agenttest.Status("WORKING", agenttest.TextParts(fmt.Sprint("step ", i)))
			reply.Stream(status, agenttest.Artifact("a", agenttest.TextParts("x"), i > 0))
		}
		reply.Stream(agenttest.Status("COMPLETED", ""))
	})
	r := d.finish(setupFor(agent, run.Stream), say("go"))

	rows := d.rows(r)
	if len(rows) != steps+3 || rows[2].Summary != "a · text, 3,000 chunks, 3.0 KB" ||
		rows[1502].Summary != "step 1500" || rows[2].Until < rows[steps].Entry.At {
		t.Fatalf("%d rows: %q, %q", len(rows), rows[2].Summary, rows[1502].Summary)
	}

	chunk, err := r.Chunk(rows[2].Index, 1)
	if err != nil || !strings.Contains(chunk.Raw, `"append":true`) || r.RowOfEntry(rows[1502].Index) != 1502 {
		t.Errorf("the second chunk is %q, %v", chunk.Raw, err)
	}
}

func TestAnAnswerGoesToTheSameTaskEvenAfterARestart(t *testing.T) {
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		switch request.At("/params/message/parts/0/text").Str() {
		case "go":
			reply.Stream(agenttest.Task("INPUT_REQUIRED"))
		case "refused":
			reply.Respond(503, "")
		default:
			reply.Stream(agenttest.Task("INPUT_REQUIRED")) // The task as it was, and then a long think.
			time.Sleep(600 * time.Millisecond)
			reply.Stream(agenttest.Status("COMPLETED", ""))
		}
	})

	d := newDesk(t)
	id := d.finish(setupFor(agent, run.Stream), say("go")).ID
	d.restart()
	r, _ := d.Open(id)
	for _, step := range []struct{ answer, want string }{{"refused", "input-required: http"}, {"Oslo", "completed"}} {
		r.Reply(say(step.answer))
		<-r.Done()
		if !strings.HasPrefix(outcome(r), step.want) {
			t.Errorf("after %q: %s", step.answer, outcome(r))
		}
	}

	sent := agent.Requests()[2].At("/params/message")
	if sent.Get("taskId").Str() != "t1" || sent.Get("contextId").Str() != "c1" {
		t.Errorf("sent %s", sent)
	}
}

func TestAQuestionIsAnsweredOnceHoweverOftenEnterIsPressed(t *testing.T) {
	release := make(chan struct{})
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		if request.At("/params/message/parts/0/text").Str() == "go" {
			reply.Stream(agenttest.Task("INPUT_REQUIRED"))
			return
		}
		<-release
		reply.Stream(agenttest.Task("COMPLETED"))
	})

	d := newDesk(t)
	r := d.finish(setupFor(agent, run.Stream), say("go"))
	r.Reply(say("Oslo"))
	r.Reply(say("at once"))
	close(release)
	<-r.Done()
	r.Reply(say("after the end"))
	<-r.Done()

	sent := agent.Requests()
	if len(sent) != 2 || sent[1].At("/params/message/parts/0/text").Str() != "Oslo" || outcome(r) != "completed" {
		t.Errorf("%d requests, and the run is %s", len(sent), outcome(r))
	}
}

func TestASilentTaskCanBeCancelledOrFoundAgain(t *testing.T) {
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		switch request.Method() {
		case "CancelTask":
			reply.Result(agenttest.Task("CANCELED"))
		case "GetTask":
			reply.Result(agenttest.Task("COMPLETED"))
		default:
			reply.Stream(agenttest.Task("WORKING"))
			<-reply.Disconnected
		}
	})

	d := newDesk(t)
	first := d.Start(setupFor(agent, run.Stream), say("1"), nil)
	second := d.Start(setupFor(agent, run.Stream), say("2"), nil)
	d.waitForWork(first)
	d.waitForWork(second)
	first.Cancel()
	<-first.Done()
	if outcome(first) != "canceled" || !second.Snapshot().Live {
		t.Errorf("the first is %s and the second %s", outcome(first), outcome(second))
	}

	d.restart()
	second, _ = d.Open(second.ID)
	if !strings.HasPrefix(outcome(second), "interrupted: A2A Desk was closed") {
		t.Errorf("got %s", outcome(second))
	}

	second.Resume()
	<-second.Done()
	if outcome(second) != "completed" {
		t.Errorf("got %s", outcome(second))
	}
}

func TestAnInstantReplyThatIsNotTheEndIsPolled(t *testing.T) {
	states := []string{"SUBMITTED", "WORKING", "COMPLETED"}

	var agent *agenttest.Agent
	agent = agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(agenttest.Task(states[len(agent.Requests())-1]))
	})
	r := newDesk(t).finish(setupFor(agent, run.Instant), say("go"))

	calls := agent.Requests()
	if outcome(r) != "completed" || calls[1].Method() != "GetTask" || calls[2].Method() != "GetTask" {
		t.Errorf("got %s after %d calls", outcome(r), len(calls))
	}
}

func TestResultsAreCheckedAgainstTheOutputSchema(t *testing.T) {
	d := newDesk(t)
	setup := setupFor(agenttest.Start(t, "", agenttest.Echo), run.Stream)
	setup.Outputs = []run.Output{
		{MediaType: "a/main", Schema: jsondoc.MustParse(`{"properties":{"n":{"type":"integer"}}}`)},
		{MediaType: "a/other", Schema: jsondoc.MustParse(`{"required":["m"]}`)},
	}

	for part, want := range map[protocol.Part]string{
		{Kind: protocol.DataPart, Content: `{"n":1}`}:                       "{true []}",
		{Kind: protocol.DataPart, Content: `{"n":"1"}`}:                     "{true [/n: Must be a whole number]} result-breaks-schema",
		{Content: ` {"n":1.5}`}:                                             "{true [/n: Must be a whole number]} result-breaks-schema",
		{Kind: protocol.DataPart, Content: `{"n":1}`, MediaType: "a/other"}: "{true [/m: Required]} result-breaks-schema",
		{Content: "words"}:                                                  "{false []} result-has-no-data",
	} {
		var out run.Outgoing
		out.Message.Parts = append(out.Message.Parts, part)
		r := d.finish(setup, out)
		verdict := d.rows(r)[2].Verdict
		got := fmt.Sprintf("{%t %v}", verdict.Checked, verdict.Problems)
		for _, found := range r.Findings() {
			got += " " + found.Rule
		}

		if got != want {
			t.Errorf("%s: got %s, want %s", part.Content, got, want)
		}
	}
}

func TestAPasswordIsSentButNeverRecorded(t *testing.T) {
	const secret = `hun"ter2`
	agent := agenttest.Start(t, "", agenttest.Echo)
	d := newDesk(t)
	out := say("log in with " + secret)
	out.Secrets = []string{secret}
	r := d.finish(setupFor(agent, run.Stream), out)
	later := d.finish(setupFor(agent, run.Stream), say("was it "+secret))
	listed, _ := d.List(2, nil)

	recorded := fmt.Sprint(d.rows(r), d.rows(later), listed)
	if strings.Contains(recorded, "ter2") || !strings.Contains(agent.Requests()[0].Body, "ter2") {
		t.Errorf("recorded %s", recorded)
	}
}

func TestCallersThatAnswerAtTheSameMomentSendOneAnswer(t *testing.T) {
	d := newDesk(t)

	for range 30 {
		agent := agenttest.Start(t, "", agenttest.Script(
			func(reply agenttest.Reply) { reply.Stream(agenttest.Task("INPUT_REQUIRED")) },
			func(reply agenttest.Reply) { reply.Stream(agenttest.Status("COMPLETED", "")) },
		))
		r := d.finish(setupFor(agent, run.Stream), say("go"))

		var callers sync.WaitGroup
		start := make(chan struct{})
		for range 8 {
			callers.Go(func() {
				<-start
				r.Reply(say("Oslo"))
			})
		}

		close(start)
		callers.Wait()
		<-r.Done()

		// Each answer is recorded before it is sent, even if the next one cuts it off.
		sent, err := r.Messages()
		if len(sent) != 2 || err != nil {
			t.Fatalf("%d messages were sent, want the first and one answer (%v)", len(sent), err)
		}
	}
}
