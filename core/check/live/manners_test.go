package live_test

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
)

// witness is shown each call that an agent admits, on any binding.
type witness struct {
	a2asrv.PassthroughCallInterceptor
	see func(method string, request *a2asrv.Request)
}

func (w witness) Before(ctx context.Context, from *a2asrv.CallContext, request *a2asrv.Request) (context.Context, any, error) {
	w.see(from.Method(), request)
	return ctx, nil, nil
}

func witnessed(t *testing.T, see func(method string, request *a2asrv.Request)) *tester {
	t.Helper()
	agent := hosttest.Agent()
	agent.Interceptors = []a2asrv.CallInterceptor{witness{see: see}}
	return newTester(t, serve(t, agent).URL(agent))
}

func TestWithoutSendTheCheckOnlyReads(t *testing.T) {
	var received atomic.Int32
	u := witnessed(t, func(method string, _ *a2asrv.Request) {
		received.Add(1)
		if !strings.HasPrefix(method, "Get") && !strings.HasPrefix(method, "List") && method != "SubscribeToTask" {
			t.Errorf("the agent got %s", method)
		}
	})

	r := u.check(live.Options{Text: "task"})
	r.wantClean(t)
	if received.Load() == 0 || slices.Contains(r.rules(passed), "live-send-result") {
		t.Errorf("the agent got %d calls, and these passed: %v", received.Load(), r.rules(passed))
	}

	for _, record := range u.client.Traffic.Records("agent") { // This has those too that the agent did not admit.
		body, _ := record.Bodies.Request()
		isMalformed := strings.Contains(body, "jsonrpc") && (jsondoc.Check(body) != nil || strings.Contains(body, "NoSuch"))
		if isMalformed || strings.Contains(strings.ToLower(record.URL+body), "message") {
			t.Errorf("%s %s went with %s", record.Method, record.URL, body)
		}
	}

	readOnly := twist{request: func(c *call) {
		if c.Method != http.MethodGet {
			t.Errorf("the site got %s", c.name)
		}
	}}

	newTester(t, proxy(t, demoAgent(t, "bookshop"), readOnly)).checkAt(live.Options{}, card.Site).wantPassed(t, "live-site-unknown-task")
}

func (u *tester) openTasks() (ids []string) {
	page, err := u.client.ListTasks(u.Context(), u.targets()[0], protocol.TaskFilter{PageSize: 100}, protocol.Options{})
	if err != nil {
		u.Fatal(err)
	}

	for _, task := range page.Tasks {
		if !task.Status.State.IsTerminal() {
			ids = append(ids, task.TaskID)
		}
	}

	return ids
}

func TestOnlyTheChecksOwnTasksAreTouchedAndNoneIsLeftOpen(t *testing.T) {
	var mu sync.Mutex
	var asked []string
	u := witnessed(t, func(_ string, request *a2asrv.Request) {
		mu.Lock()
		defer mu.Unlock()

		encoded, _ := json.Marshal(request.Payload)
		asked = append(asked, string(encoded))
	})

	ask := protocol.Message{ID: "mine", FromUser: true, Parts: []protocol.Part{{Content: "ask"}}}
	theirs, err := u.client.Task(t.Context(), u.targets()[0], protocol.Call{Operation: protocol.Send, Message: ask})
	if err != nil {
		t.Fatal(err)
	}

	u.check(live.Options{AllowSend: true, Text: "ask"}).wantClean(t)
	if open := u.openTasks(); !slices.Equal(open, []string{theirs.TaskID}) || strings.Contains(strings.Join(asked, ""), theirs.TaskID) {
		t.Errorf("%v are open; only %s should be, and never asked about", open, theirs.TaskID)
	}

	page, _ := u.client.ListTasks(t.Context(), u.targets()[0], protocol.TaskFilter{}, protocol.Options{})
	if most := 1 + 5*len(u.targets()) + 4; page.Total > most {
		t.Errorf("there are %d tasks, where the manual promises at most %d", page.Total, most)
	}
}

func TestACancelledCheckLeavesNoTaskOpen(t *testing.T) {
	for _, c := range []struct {
		name      string
		streaming bool
		isMoment  func(*a2asrv.Request) bool
	}{
		{"at the first message", true, func(r *a2asrv.Request) bool { _, is := r.Payload.(*a2a.SendMessageRequest); return is }},
		{"in a stream", true, func(r *a2asrv.Request) bool {
			subscribe, is := r.Payload.(*a2a.SubscribeToTaskRequest)
			return is && subscribe.ID[14] == '7' // The SDK's ids are UUIDs of version 7, and made-up ones are not.
		}},
		{"while it waits for a task whose id has not come", false, func(r *a2asrv.Request) bool {
			send, is := r.Payload.(*a2a.SendMessageRequest)
			return is && send.Config == nil
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()

			u := witnessed(t, func(_ string, request *a2asrv.Request) {
				if c.isMoment(request) {
					cancel()
				}
			})

			u.found.Card.Streaming = c.streaming
			r := u.checkWithin(ctx, live.Options{AllowSend: true, Text: "slow", Targets: u.targets()[:4]})
			if open := u.openTasks(); len(open) > 0 {
				t.Errorf("%v are still open", open)
			}
			if got := r.rules(func(trial finding.Trial) bool { return failed(trial) && trial.Rule.ID != "live-undeclared-streaming" }); len(got) > 0 {
				t.Errorf("findings: %q", r.findings())
			}
		})
	}
}

func TestWhatIsSentUnlessTheUserSays(t *testing.T) {
	const schema = `"inputSchema": {"type": "object", "properties": {"q": {"const": "sample"}}, "required": ["q"]}`
	for skills, want := range map[string]string{
		`{"id": "pay", "examples": ["Pay Sam"]}, {"id": "chat", "examples": ["Hi"]}, {"id": "findFlights", "examples": ["Book one", "To Oslo"]}`: "To Oslo",
		`{"id": "search", "inputModes": ["application/json"], "examples": ["Anything"], ` + schema + `}`:                                         `{"q":"sample"}`,
		`{"id": "delete_all", "examples": ["Go on"], ` + schema + `}`:                                                                            "asks for no action",
	} {
		var first atomic.Pointer[protocol.Message]
		agent := hosttest.Agent()
		agent.Card = agent.Card.With("skills", jsondoc.MustParse("["+skills+"]"))

		agent.Interceptors = []a2asrv.CallInterceptor{witness{see: func(_ string, request *a2asrv.Request) {
			if send, is := request.Payload.(*a2a.SendMessageRequest); is {
				first.CompareAndSwap(nil, host.FromSDKMessage(send.Message))
			}
		}}}

		newTester(t, serve(t, agent).URL(agent)).checkAt(live.Options{AllowSend: true}, card.JSONRPC)
		if got := first.Load().Parts[0].Content; !strings.Contains(got, want) {
			t.Errorf("%s: sent %q, not %q", skills, got, want)
		}
	}
}

func TestARefusedWebhookOrContextIsNoFlaw(t *testing.T) {
	for pointer, skipped := range map[string]bool{"/params/configuration/taskPushNotificationConfig": true, "/params/message/contextId": false} {
		refusing := twist{on: "Send", request: func(c *call) {
			if c.body.At(pointer) != nil && c.body.At("/params/message/taskId") == nil {
				c.body = put(c.body, "/params/message/parts", "[]")
			}
		}}

		r := broken{twists: []twist{refusing}}.check(t)
		r.wantClean(t)
		r.wantPassed(t, "live-context-kept", "live-send-waits")
		if slices.Contains(r.rules(passed), "live-push-delivery") == skipped {
			t.Errorf("refusing %s, these passed: %v", pointer, r.rules(passed))
		}
	}
}
