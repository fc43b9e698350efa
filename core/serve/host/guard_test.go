package host_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

// gatekeeper waits for the scope "write", and then names its caller.
func gatekeeper(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if request.StoredTask == nil && !yield(a2a.NewSubmittedTask(request, request.Message), nil) {
			return
		}

		caller := host.CallerOf(request)
		state := a2a.TaskStateAuthRequired
		message := a2a.NewMessageForTask(a2a.MessageRoleAgent, request, a2a.NewTextPart(fmt.Sprint(caller)))
		if caller.HasScope("write") {
			state = a2a.TaskStateCompleted
		} else if request.Message.Parts[0].Text() == "quietly" {
			message = nil
		}

		yield(a2a.NewStatusUpdateEvent(request, state, message), nil)
	}
}

// startGuarded serves an agent whose tokens are "ok" followed by their scopes.
func startGuarded(t *testing.T) string {
	agent := hosttest.Agent()
	agent.Executor = a2asrv.AgentExecutorFunc(gatekeeper)
	agent.ExtendedCard = agent.Card.With("description", jsondoc.NewString("More at "+host.URLPlaceholder))

	agent.Guard = &host.Guard{
		Challenges: []string{"Bearer"},
		Identify: func(r *http.Request) (host.Caller, error) {
			token := r.Header.Get("Authorization")
			scopes, isValid := strings.CutPrefix(token, "Bearer ok")
			switch {
			case token == "":
				return host.Caller{}, host.ErrNoCredentials
			case !isValid:
				return host.Caller{}, errors.New("no such token")
			}
			return host.Caller{Name: "tester", Scopes: strings.Fields(scopes)}, nil
		},
		RequiredScope: func(host.Call) string { return "read" },
	}

	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	return server.URL(agent)
}

func withToken(c official.Client, token string) official.Client {
	return c.WithHeader("Authorization", "Bearer "+token)
}

func TestAGuardRefusesOnEveryInterface(t *testing.T) {
	official.ForEachInterface(t, startGuarded(t), func(t *testing.T, c official.Client) {
		for _, try := range []struct {
			official.Client
			want   error
			status string
		}{
			{c, a2a.ErrUnauthenticated, "401"},
			{withToken(c, "wrong"), a2a.ErrUnauthenticated, "401"},
			{withToken(c, "ok write"), a2a.ErrUnauthorized, "403"},
		} {
			failures := map[string]error{}
			_, failures["send"] = try.SendMessage(try.Context(t), say("hi"))
			_, failures["get"] = try.GetTask(try.Context(t), &a2a.GetTaskRequest{ID: "t"})
			_, failures["list"] = try.ListTasks(try.Context(t), &a2a.ListTasksRequest{})
			_, failures["card"] = try.GetExtendedAgentCard(try.Context(t), &a2a.GetExtendedAgentCardRequest{})
			failures["stream"] = nil

			for _, err := range try.SendStreamingMessage(try.Context(t), say("hi")) {
				failures["stream"] = err
			}

			if c.Name == "JSONRPC 0.3" {
				delete(failures, "list") // The SDK's client does not send it.
			}

			for operation, err := range failures {
				if !errors.Is(err, try.want) && !strings.Contains(fmt.Sprint(err), try.status) {
					t.Errorf("%s: got %v, want %v", operation, err, try.want)
				}
			}
		}
	})
}

func TestARefusalSaysHowToSignIn(t *testing.T) {
	url := startGuarded(t)
	const message = `{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":"hi"}]}}`
	for _, call := range []struct{ path, version, body string }{
		{"", "1.0", `{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage","params":` + message + `}`},
		{"", "0.3", `{"jsonrpc":"2.0","id":1,"method":"tasks/list"}`},
		{"/message:stream", "1.0", message},
		{"/v1/tasks/t:cancel", "0.3", `{}`},
	} {
		for credential, want := range map[string]string{
			"":             "401 Bearer " + host.ErrNoCredentials.Error(),
			"Bearer wrong": `401 Bearer error="invalid_token" no such token`,
			"Bearer ok":    `403 Bearer error="insufficient_scope", scope="read" this needs the scope read`,
		} {
			status, header, body := official.FetchWithHeaders(t, http.MethodPost, url+call.path, call.body,
				"A2A-Version: "+call.version, "Authorization: "+credential)
			reply, _ := jsondoc.Parse(body)
			got := fmt.Sprint(status, " ", header.Get("WWW-Authenticate"), " ", reply.At("/error/message").Str())
			if got != want || header.Get("Content-Type") != "application/json" {
				t.Errorf("%q: got %s, want %s", call, got, want)
			}
		}
	}
}

func TestTheExtendedCardIsServedOnEveryInterface(t *testing.T) {
	url := startGuarded(t)
	official.ForEachInterface(t, url, func(t *testing.T, c official.Client) {
		got, err := c.GetExtendedAgentCard(withToken(c, "ok read").Context(t), &a2a.GetExtendedAgentCardRequest{})
		if err != nil || got.Description != "More at "+url || !got.Capabilities.ExtendedAgentCard {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestATaskThatNeedsAuthorizationTakesTheNextMessage(t *testing.T) {
	official.ForEachInterface(t, startGuarded(t), func(t *testing.T, c official.Client) {
		reader := withToken(c, "ok read")
		writer := withToken(c, "ok read write")
		events := reader.Stream(t, say("hi"))
		asked := events[len(events)-1].(*a2a.TaskStatusUpdateEvent)
		status := asked.Status
		if status.State != a2a.TaskStateAuthRequired ||
			status.Message.Parts[0].Text() != "{tester [read]}" || len(status.Message.Metadata) > 0 {
			t.Fatalf("got %+v", status)
		}

		again := reader.SendForTask(t, official.NewRequest(asked.TaskID, a2a.NewTextPart("quietly")), a2a.TaskStateAuthRequired)
		if again.Status.Message != nil {
			t.Errorf("got %+v", again.Status.Message)
		}

		stored, err := c.GetTask(reader.Context(t), &a2a.GetTaskRequest{ID: asked.TaskID})
		if err != nil || stored.Status.State != a2a.TaskStateAuthRequired {
			t.Errorf("got %+v, %v", stored, err)
		}

		done := writer.SendForTask(t, official.NewRequest(asked.TaskID, a2a.NewTextPart("now")), a2a.TaskStateCompleted)
		if got := done.Status.Message.Parts[0].Text(); got != "{tester [read write]}" {
			t.Errorf("completed for %s", got)
		}

		for _, message := range done.History {
			if len(message.Metadata) > 0 || len(message.Parts) == 0 {
				t.Errorf("the history has %+v", message)
			}
		}
	})
}

func TestAWebhookHearsThatAuthorizationIsNeeded(t *testing.T) {
	received := make(chan string, 10)
	hook := webhook(t, func(_ http.ResponseWriter, _ *http.Request, body *jsondoc.Value) {
		if state := body.At("/statusUpdate/status/state"); state != nil {
			received <- state.Str()
		}
	})

	withToken(official.Dial(t, startGuarded(t))[0], "ok read").SendForTask(t, pushingTo(a2a.PushConfig{URL: hook}, "hi"), a2a.TaskStateAuthRequired)
	if got := receive(t, received); got != string(a2a.TaskStateAuthRequired) {
		t.Errorf("received %s", got)
	}
}

func TestEachCallOnASocketIsChecked(t *testing.T) {
	socket := official.OpenSocketWithHeader(t, startGuarded(t)+"/ws?A2A-Version=1.0", http.Header{"Authorization": {"Bearer ok"}}, "a2a.v1")
	for _, c := range []struct{ params, wantCode string }{
		{`{}`, "-31403"},
		{`{"Authorization":"Bearer old"}`, "-31401"},
		{`{"Authorization":"Bearer ok read"}`, ""},
	} {
		socket.Send(`{"jsonrpc":"2.0","id":1,"method":"GetExtendedAgentCard","serviceParams":` + c.params + `}`)
		if reply := socket.ReadNext(); reply.At("/error/code").String() != c.wantCode {
			t.Errorf("%s: got %s", c.params, reply)
		}
	}
}
