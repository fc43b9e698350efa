package run_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/clocktest"
	"a2adesk/core/testkit/teamtest"
)

func messageOf(text string) string { return agenttest.Message("m", agenttest.TextParts(text)) }

func TestAStreamOfMessagesIsReadUntilItCloses(t *testing.T) {
	agent := agenttest.Start(t, "", agenttest.Script(func(r agenttest.Reply) {
		r.Stream(agenttest.Message("m", "[]"), messageOf("alpha "))
		time.Sleep(600 * time.Millisecond) // This is longer than a finished task's stream is listened to.
		r.Stream(messageOf("omega"))
	}))

	if got := outcome(newDesk(t).finish(setupFor(agent, run.Stream), say("go"))); got != "completed [alpha omega]" {
		t.Error(got)
	}
}

func TestACutStreamOfMessagesIsNotASuccess(t *testing.T) {
	agent := agenttest.Start(t, "", agenttest.Script(func(r agenttest.Reply) {
		r.Stream(messageOf("alpha"))
		panic(http.ErrAbortHandler)
	}))

	got := outcome(newDesk(t).finish(setupFor(agent, run.Stream), say("go")))
	if !strings.HasPrefix(got, "interrupted [alpha]: ") {
		t.Error(got)
	}
}

func TestASilentStreamOfMessagesIsGivenUpWithAFinding(t *testing.T) {
	agent := agenttest.Start(t, "", agenttest.Script(func(r agenttest.Reply) {
		r.Stream(messageOf("alpha"))
		<-r.Disconnected
	}))

	d := newDesk(t)
	clock := clocktest.New()
	d.client.Clock = clock

	r := d.Start(setupFor(agent, run.Stream), say("go"), nil)
	clock.SkipWaits(r.Done())

	d.restart()
	stored, err := d.Open(r.ID)
	if err != nil {
		t.Fatal(err)
	}
	if got := outcome(stored); got != "completed [alpha] stream-left-open" || clock.Since(r.Started) < 30*time.Second {
		t.Errorf("%s after %s", got, clock.Since(r.Started))
	}
}

func TestOnlyAnAttendedRunListensWhileTheUserSignsIn(t *testing.T) {
	for isAttended, want := range map[bool]string{true: "completed [in]", false: "auth-required"} {
		signedIn := make(chan struct{})
		agent := agenttest.Start(t, "", agenttest.Script(func(r agenttest.Reply) {
			r.Stream(agenttest.Task("WORKING"), agenttest.Status("AUTH_REQUIRED", agenttest.TextParts("Sign in")))

			select {
			case <-signedIn:
				r.Stream(agenttest.Status("WORKING", ""), agenttest.Status("COMPLETED", agenttest.TextParts("in")))
			case <-r.Disconnected:
			}
		}))

		d := newDesk(t)
		d.IsAttended = isAttended
		r := d.Start(setupFor(agent, run.Stream), say("go"), nil)

		if isAttended {
			teamtest.Eventually(t, "the question", r.AwaitsSignIn)
			time.Sleep(600 * time.Millisecond) // This is longer than a finished task's stream is listened to.
			close(signedIn)
		}

		<-r.Done()
		if got := outcome(r); got != want || agent.Calls() != "SendStreamingMessage" {
			t.Errorf("%s after %s", got, agent.Calls())
		}
	}
}

func TestAFrameworksLastErrorEndsTheWait(t *testing.T) {
	const quota = `{"adk_error_code":"QUOTA"}`
	failing := agenttest.WithMember(agenttest.Status("WORKING", ""), "metadata", quota)

	tests := map[string]struct {
		delivery run.Delivery
		respond  response
	}{
		"a final frame, and the stream stays open": {run.Stream, func(r agenttest.Reply) {
			r.Stream(agenttest.Task("SUBMITTED"), agenttest.WithMember(failing, "final", "true"))
			<-r.Disconnected
		}},
		"the stream closes": {run.Stream, streams(agenttest.Task("SUBMITTED"), failing)},
		"one reply":         {run.Instant, replies(agenttest.WithMember(agenttest.Task("WORKING"), "metadata", quota))},
	}

	for name, test := range tests {
		agent := agenttest.Start(t, "", agenttest.Script(test.respond))
		r := newDesk(t).finish(setupFor(agent, test.delivery), say("go"))

		const want = "failed [QUOTA]: The agent stopped with an error: QUOTA"
		if got := outcome(r); got != want || len(agent.Requests()) != 1 {
			t.Errorf("%s: %s after %s", name, got, agent.Calls())
		}
	}
}

func TestAnErrorThatTheAgentRecoversFromIsNoFailure(t *testing.T) {
	failing := agenttest.WithMember(agenttest.Status("WORKING", ""), "metadata", `{"adk_error_code":"429"}`)
	agent := agenttest.Start(t, "", agenttest.Script(
		streams(agenttest.Task("SUBMITTED"), failing, agenttest.Chunks("Sunny")[0], agenttest.Status("COMPLETED", "")),
	))

	if got := outcome(newDesk(t).finish(setupFor(agent, run.Stream), say("go"))); got != "completed [Sunny]" {
		t.Error(got)
	}
}

func TestJSONLinesAreReadAsTheyCome(t *testing.T) {
	for _, format := range []struct{ mediaType, frame string }{
		{"application/x-ndjson", "%s\n"},
		{"text/event-stream", "%s\r\n\r\n"},
		{"application/json", "%s\n"},
		{"text/plain", "%s\x1e"},
		{"application/json-seq", "\x1e%s\n"},
	} {
		heard := make(chan struct{})
		agent := agenttest.Start(t, "", agenttest.Script(func(r agenttest.Reply) {
			r.Header().Set("Content-Type", format.mediaType)
			send := func(result string) {
				_, _ = fmt.Fprintf(r, format.frame, `{"jsonrpc":"2.0","id":1,"result":`+result+`}`)
				_ = http.NewResponseController(r.ResponseWriter).Flush()
			}

			send(agenttest.Task("WORKING"))
			<-heard
			for _, result := range append(agenttest.Chunks("Sunny ", "today"), agenttest.Status("COMPLETED", "")) {
				send(result)
			}
		}))

		d := newDesk(t)
		r := d.Start(setupFor(agent, run.Stream), say("go"), nil)
		d.waitForWork(r)
		close(heard)

		<-r.Done()
		if got := outcome(r); got != "completed [Sunny today] stream-not-sse" {
			t.Errorf("%s: %s", format.mediaType, got)
		}
	}
}

func TestWordsAreLookedForInTheHistory(t *testing.T) {
	for state, want := range map[protocol.State]string{
		protocol.Completed: "completed [the words]",
		protocol.Failed:    "failed [the words]",
	} {
		name := strings.TrimPrefix(state.ProtoName(), "TASK_STATE_")
		agent := agenttest.Start(t, "", agenttest.Script(
			streams(agenttest.Remark("Looking it up", "p", ""), agenttest.Status(name, "")),
			replies(agenttest.WithHistory(agenttest.Task(name), agenttest.TextParts("the words"))),
		))

		r := newDesk(t).finish(setupFor(agent, run.Stream), say("go"))
		if got := outcome(r); got != want || agent.Calls() != "SendStreamingMessage, GetTask" {
			t.Errorf("%s after %s", got, agent.Calls())
		}
	}
}
