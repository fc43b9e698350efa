package run_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/connect/auth"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func (d *desk) signIn(home, token string) {
	profile := auth.Profile{Credentials: []auth.Credential{auth.Credential{Slot: card.BearerSlot}.WithSecret(token)}}
	if err := d.client.Accounts.For(home).SignIn(d.Context(), profile, nil); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) waitForEnd(r *run.Run) {
	deadline := time.Now().Add(10 * time.Second)
	for !r.Snapshot().State.Task().IsTerminal() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	r.StopFollowing()
	<-r.Done()
}

// describeCalls lists each call: its method, any text and task, and a + if it had credentials.
func describeCalls(agent *agenttest.Agent) string {
	var calls []string
	for _, request := range agent.Requests() {
		message := request.At("/params/message")
		words := fmt.Sprint(request.Method(), " ", message.At("/parts/0/text").Str(), " ", message.Get("taskId").Str())
		if request.Header.Get("Authorization") != "" {
			words += " +"
		}
		calls = append(calls, strings.Join(strings.Fields(words), " "))
	}
	return strings.Join(calls, ", ")
}

func TestCarryingOnNeverRepeatsAMessageThatWasAccepted(t *testing.T) {
	type answers = []func(agenttest.Reply)
	is := func(state string) func(agenttest.Reply) {
		return func(r agenttest.Reply) { r.Result(agenttest.Task(state)) }
	}
	page := func(status int, body string) func(agenttest.Reply) {
		return func(r agenttest.Reply) { r.Respond(status, body) }
	}
	const sdkRefusal = `{"jsonrpc":"2.0","id":"1","error":{"code":-31401,"message":"who?"}}`
	unauthorized := page(http.StatusUnauthorized, "")
	done := is("COMPLETED")
	cut := func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"))
		r.Frame(sdkRefusal)
	}

	for name, c := range map[string]struct {
		delivery run.Delivery
		taskID   string
		answers  answers
		want     string
	}{
		"a 401": {run.Instant, "", answers{unauthorized, done}, "SendMessage hi, SendMessage hi +"},
		"a 403": {
			run.Stream, "",
			answers{page(http.StatusForbidden, ""), done},
			"SendStreamingMessage hi, SendStreamingMessage hi +",
		},
		"the SDK's refusal": {
			run.Instant, "",
			answers{page(http.StatusOK, sdkRefusal), done},
			"SendMessage hi, SendMessage hi +",
		},
		"to a given task": {run.Instant, "t1", answers{unauthorized, done}, "SendMessage hi t1, SendMessage hi t1 +"},
		"a refused answer": {
			run.Instant, "",
			answers{is("INPUT_REQUIRED"), unauthorized, done},
			"SendMessage hi, SendMessage Oslo t1, SendMessage Oslo t1 +",
		},
		"while polling": {run.Poll, "", answers{is("WORKING"), unauthorized, done}, "SendMessage hi, GetTask, GetTask +"},
		"in mid-stream": {run.Stream, "", answers{cut, unauthorized, done}, "SendStreamingMessage hi, GetTask, GetTask +"},
		"a task that waits": {
			run.Instant, "",
			answers{is("AUTH_REQUIRED"), is("AUTH_REQUIRED"), done},
			"SendMessage hi, GetTask +, SendMessage I have signed in. Please carry on. t1 +",
		},
		"one that goes on": {run.Instant, "", answers{is("AUTH_REQUIRED"), done}, "SendMessage hi, GetTask +"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			agent := agenttest.Start(t, agenttest.Card, agenttest.Script(c.answers...))
			setup := setupFor(agent, c.delivery)
			out := say("hi")
			setup.Target.AccountID = agent.URL
			setup.PollInterval = time.Millisecond
			out.Message.TaskID = c.taskID
			r := d.finish(setup, out)
			if r.Snapshot().State.Task() == protocol.InputRequired {
				r.Reply(say("Oslo"))
				<-r.Done()
			}

			if !r.AwaitsSignIn() {
				t.Fatalf("the run is %s, after %s", outcome(r), describeCalls(agent))
			}

			d.signIn(agent.URL, "a-token")
			var presses sync.WaitGroup
			for range 4 {
				presses.Go(r.ContinueAfterSignIn)
			}

			presses.Wait()
			d.waitForEnd(r)
			r.ContinueAfterSignIn()
			if describeCalls(agent) != c.want || r.Snapshot().State.Task() != protocol.Completed || r.AwaitsSignIn() {
				t.Errorf("the run is %s, after %s", outcome(r), describeCalls(agent))
			}
		})
	}
}

func TestASecretThatIsPushedInPiecesIsNotRecorded(t *testing.T) {
	const token = "Zq7-token-said-in-pieces"
	d := newDesk(t)
	agent := agenttest.Start(t, agenttest.Card, func(request agenttest.Request, reply agenttest.Reply) {
		hook := request.At("/params/configuration/taskPushNotificationConfig")
		if hook == nil {
			reply.Respond(http.StatusNotFound, "")
			return
		}

		push := func(event string) {
			call, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, hook.Get("url").Str(), strings.NewReader(event))
			call.Header.Set("A2A-Notification-Token", hook.Get("token").Str())
			if response, err := http.DefaultClient.Do(call); err == nil {
				response.Body.Close()
			}
		}

		said := token + " and " + hook.Get("token").Str() + "."
		for at := 0; at < len(said); at += 4 {
			push(agenttest.Artifact("a", agenttest.TextParts(said[at:min(at+4, len(said))]), at > 0))
		}

		push(agenttest.Status("COMPLETED", ""))
		reply.Result(agenttest.Task("WORKING"))
	})

	setup := setupFor(agent, run.Push)
	setup.Target.AccountID = agent.URL
	d.signIn(agent.URL, token)
	if got := outcome(d.finish(setup, say("hi"))); !strings.HasPrefix(got, "completed [•••••• and ••••••.]") {
		t.Errorf("got %s", got)
	}
}
