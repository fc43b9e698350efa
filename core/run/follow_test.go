package run_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
)

type response = func(agenttest.Reply)

func streams(results ...string) response { return func(r agenttest.Reply) { r.Stream(results...) } }
func replies(result string) response     { return func(r agenttest.Reply) { r.Result(result) } }
func page(status int, body string) response {
	return func(r agenttest.Reply) { r.Respond(status, body) }
}

func refuses(code string) response {
	return page(200, `{"jsonrpc":"2.0","error":{"code":`+code+`,"message":"refused"}}`)
}

func chunk(text string) string {
	return agenttest.Artifact("a", agenttest.TextParts(text), text != "one ")
}

func dropConnection(agenttest.Reply) { panic(http.ErrAbortHandler) }

func cutShort(r agenttest.Reply) {
	r.Stream(agenttest.Task("WORKING"), chunk("one "))
	panic(http.ErrAbortHandler)
}

func (d *desk) kinds(r *run.Run) (kinds string) {
	for _, row := range d.rows(r) {
		kinds += row.Kind.String() + " "
	}
	return strings.TrimSpace(kinds)
}

func TestACutStreamIsFoundAgainWithoutSendingTwice(t *testing.T) {
	done := agenttest.Status("COMPLETED", "")
	whole := replies(agenttest.TaskWithArtifact("COMPLETED", "one two three"))
	const recovered = "completed [one two three]"

	for name, c := range map[string]struct {
		answers           []response
		want, calls, rows string
	}{
		"by subscribing": {
			[]response{cutShort, streams(agenttest.TaskWithArtifact("WORKING", "one two "), chunk("three"), done), whole},
			recovered, "SubscribeToTask, GetTask", "sent status artifact gap status status",
		},
		"when it ended cleanly, and is replayed": {
			[]response{
				streams(agenttest.Task("WORKING"), chunk("one ")),
				streams(agenttest.Task("WORKING"), chunk("one "), chunk("two "), chunk("three"), done),
				page(500, ""),
			},
			recovered, "SubscribeToTask, GetTask", "sent status artifact gap status status",
		},
		"when the subscription skips what was missed": {
			[]response{cutShort, streams(chunk("three"), done), whole},
			recovered, "SubscribeToTask, GetTask", "sent status artifact gap status status",
		},
		"by polling": {
			[]response{cutShort, refuses("-32004"), replies(agenttest.TaskWithArtifact("WORKING", "one two ")), page(502, ""), whole},
			recovered, "SubscribeToTask, GetTask, GetTask, GetTask", "sent status artifact gap status gap status",
		},
		"unless the agent has forgotten it": {
			[]response{cutShort, refuses("-32001")},
			"interrupted [one ]: The connection", "SubscribeToTask, GetTask", "sent status artifact gap error",
		},
		"unless the agent stays down": {
			[]response{cutShort, page(502, "<html>")},
			"interrupted [one ]: The connection",
			"SubscribeToTask" + strings.Repeat(", GetTask", 6),
			"sent status artifact gap error",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			agent := agenttest.Start(t, "", agenttest.Script(c.answers...))
			r := d.finish(setupFor(agent, run.Stream), say("go"))

			got := outcome(r)
			wrongOutcome := !strings.HasPrefix(got, c.want) || c.want == recovered && got != recovered
			if wrongOutcome || agent.Calls() != "SendStreamingMessage, "+c.calls || d.kinds(r) != c.rows {
				t.Errorf("got %s\ncalls %s\nrows %s", got, agent.Calls(), d.kinds(r))
			}
			if listed, _ := d.List(1, nil); listed[0].Pending != strings.HasSuffix(name, "down") {
				t.Errorf("pending is %t", listed[0].Pending)
			}
		})
	}
}

func TestRetryAfterIsHonouredOnReadsAndNeverForAMessage(t *testing.T) {
	t.Parallel()
	var asked, back time.Time
	busy := func(r agenttest.Reply) {
		r.Header().Set("Retry-After", "1")
		asked = time.Now()
		r.Respond(429, "busy")
	}

	agent := agenttest.Start(t, "", agenttest.Script(replies(agenttest.Task("WORKING")), busy, func(r agenttest.Reply) {
		back = time.Now()
		r.Result(agenttest.Task("COMPLETED"))
	}, busy))

	d := newDesk(t)
	r := d.finish(setupFor(agent, run.Poll), say("go"))
	if outcome(r) != "completed" || back.Sub(asked) < time.Second {
		t.Errorf("%s after %s", outcome(r), back.Sub(asked))
	}

	r = d.finish(setupFor(agent, run.Poll), say("go"))
	if agent.Calls() != "SendMessage, GetTask, GetTask, SendMessage" ||
		r.Snapshot().Fault.Details[0] != "busy" || r.Traffic()[0].Page != "busy" {
		t.Errorf("%s after %s", outcome(r), agent.Calls())
	}
}

func TestAnAnsweredQuestionIsNotAskedAgainByASlowAgent(t *testing.T) {
	asks := replies(agenttest.Task("INPUT_REQUIRED"))
	agent := agenttest.Start(t, "", agenttest.Script(asks, asks, asks, replies(agenttest.Task("COMPLETED"))))
	r := newDesk(t).finish(setupFor(agent, run.Poll), say("go"))
	r.Reply(say("Oslo"))
	<-r.Done()
	if outcome(r) != "completed" {
		t.Errorf("%s after %s", outcome(r), agent.Calls())
	}
}

func TestARefusedCancelLeavesTheTaskFollowed(t *testing.T) {
	release := make(chan struct{})
	agent := agenttest.Start(t, "", agenttest.Script(func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"))
		<-release
		r.Stream(agenttest.Status("COMPLETED", agenttest.TextParts("Done")))
	}, refuses("-32002")))

	d := newDesk(t)
	r := d.Start(setupFor(agent, run.Stream), say("go"), nil)
	d.waitForWork(r)

	r.Cancel()
	for r.Snapshot().Fault == nil {
		time.Sleep(time.Millisecond)
	}

	close(release)
	<-r.Done()
	if outcome(r) != "completed [Done]: refused" {
		t.Errorf("got %s", outcome(r))
	}
}

func TestAnAgentOf01IsSpokenToIn01UnlessItRefuses(t *testing.T) {
	for calls, answers := range map[string][]response{
		"tasks/sendSubscribe": {streams(
			`{"id":"x","artifact":{"index":0,"parts":[{"type":"text","text":"a"}]}}`,
			`{"id":"x","artifact":{"index":0,"append":true,"parts":[{"type":"text","text":"b"}]}}`,
			`{"id":"x","status":{"state":"completed"},"final":true}`)},
		"tasks/sendSubscribe, message/stream": {refuses("-32601"), streams(agenttest.TaskWithArtifact("COMPLETED", "ab"))},
	} {
		agent := agenttest.Start(t, "", agenttest.Script(answers...))
		setup := setupFor(agent, run.Stream)
		setup.Target.Version = "0.1"
		setup.Target.Guessed = true

		r := newDesk(t).finish(setup, say("go"))
		if outcome(r) != "completed [ab]" || agent.Calls() != calls || agent.Requests()[0].At("/params/id").Str() == "" {
			t.Errorf("%s after %s", outcome(r), agent.Calls())
		}
	}
}

func TestRESTAndSiteAgentsTakeAnyIDAndAnySuccess(t *testing.T) {
	const task, id = `{"task":{"id":"a/b?c%d","status":{"state":"TASK_STATE_WORKING"}}}`, "a%2Fb%3Fc%25d"
	bare := func(r agenttest.Reply) { r.Frame(task) }
	for _, c := range []struct {
		binding     card.Binding
		delivery    run.Delivery
		answers     []response
		want, calls string
	}{
		{
			card.REST, run.Stream,
			[]response{bare, page(405, ""), func(r agenttest.Reply) { r.Frame(agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Where?"))) }},
			"input-required",
			"POST /rpc/t/message:stream?v=1, POST /rpc/t/tasks/ID:subscribe?v=1, GET /rpc/t/tasks/ID:subscribe?v=1",
		},
		{
			card.REST, run.Poll,
			[]response{page(201, task), page(202, agenttest.TaskWithArtifact("COMPLETED", "x"))},
			"completed [x]", "POST /rpc/t/message:send?v=1, GET /rpc/t/tasks/ID?v=1",
		},
		{
			card.Site, run.Poll,
			[]response{page(202, `{"taskId":"a/b?c%d"}`), page(200, `{"state":"DONE"}`), page(503, ""), page(200, `{"n":1}`)},
			"completed [n: 1]",
			"POST /rpc/a2a/tasks?v=1, GET /rpc/a2a/tasks/ID?v=1, " +
				"GET /rpc/a2a/tasks/ID/result?v=1, GET /rpc/a2a/tasks/ID/result?v=1",
		},
		{
			card.Site, run.Poll,
			[]response{func(r agenttest.Reply) {
				r.Header().Set("Location", "/rpc/a2a/tasks/"+id)
				r.Respond(202, "")
			}, page(200, `{"status":"done"}`), page(409, "not ready"), page(200, "words")},
			"completed [words]",
			"POST /rpc/a2a/tasks?v=1, GET /rpc/a2a/tasks/ID?v=1, " +
				"GET /rpc/a2a/tasks/ID/result?v=1, GET /rpc/a2a/tasks/ID/result?v=1",
		},
		{ // Complete is not success until the result is here.
			card.Site, run.Poll,
			[]response{page(200, `{"id":"a/b?c%d","status":"completed"}`), page(404, "")},
			"interrupted: http", "POST /rpc/a2a/tasks?v=1, GET /rpc/a2a/tasks/ID/result?v=1",
		},
	} {
		d := newDesk(t)
		agent := agenttest.Start(t, "", agenttest.Script(c.answers...))
		setup := setupFor(agent, c.delivery)
		setup.Target.Interface = card.Interface{URL: agent.URL + "/rpc/?v=1", Binding: c.binding, Version: "1.0", Tenant: "t"}
		r := d.finish(setup, say("go"))
		if !strings.HasPrefix(outcome(r), c.want) || agent.Calls() != strings.ReplaceAll(c.calls, "ID", id) {
			t.Errorf("%s after %s", outcome(r), agent.Calls())
		}

		for i, record := range d.client.Traffic.Records("A") { // The log finds its bodies in the run.
			frames, _ := record.Bodies.Frames(0, 9)
			kept := r.Traffic()[i]
			if kept.URL != record.URL || kept.Status != record.Status || len(frames) != record.Frames {
				t.Errorf("the run has %+v, and the log %+v", kept, record)
			}
		}
	}
}

func TestAHugeFrameAfterALongSilence(t *testing.T) {
	t.Parallel()
	text := strings.Repeat("0123456789", 2_000_000)
	agent := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Stream(agenttest.Task("WORKING"))
		time.Sleep(2 * time.Second) // Longer than an idle connection is kept.
		reply.Stream(agenttest.TaskWithArtifact("COMPLETED", text))
	})

	r := newDesk(t).finish(setupFor(agent, run.Stream), say("go"))
	if len(agent.Requests()) != 1 || r.Answer().Results[0].Parts[0].Content != text {
		t.Errorf("%.80s after %s", outcome(r), agent.Calls())
	}
}

func TestAgentsThatMisbehaveAroundAGap(t *testing.T) {
	whole := replies(agenttest.TaskWithArtifact("COMPLETED", "one two"))
	silent := func(r agenttest.Reply) {
		r.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(r.ResponseWriter).Flush()
		<-r.Disconnected
	}

	timesOut := func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"), chunk("one "))
		r.Frame(`{"error":{"code":-32603,"message":"upstream timeout"}}`)
	}

	for name, c := range map[string]struct {
		answers     []response
		task, calls string
	}{
		"a subscription that stays silent": {
			[]response{cutShort, silent, whole}, "", "SubscribeToTask, GetTask",
		},
		"a gateway's error in mid-stream": {
			[]response{timesOut, replies(agenttest.TaskWithArtifact("WORKING", "one ")), whole}, "", "GetTask, GetTask",
		},
		"an answer cut before its first frame": {
			[]response{dropConnection, refuses("-32004"), whole}, "t1", "SubscribeToTask, GetTask",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := agenttest.Start(t, "", agenttest.Script(c.answers...))
			out := say("go")
			out.Message.TaskID = c.task

			r := newDesk(t).finish(setupFor(agent, run.Stream), out)
			if outcome(r) != "completed [one two]" || !strings.HasPrefix(agent.Calls(), "SendStreamingMessage, "+c.calls) {
				t.Errorf("%s after %s", outcome(r), agent.Calls())
			}
		})
	}
}
