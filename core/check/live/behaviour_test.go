package live_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/mutant"
)

func TestAnAgentMayLookATaskUpBeforeItsCapabilities(t *testing.T) {
	undeclared := twist{on: theCard, frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value {
		return put(frame, "/capabilities", "{}")
	}}
	refusingIfFound := func(on, code string) twist {
		return twist{on: on, frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
			isMadeUp := func(id string) bool { return len(id) > 14 && id[14] == '4' } // The SDK's are of version 7.
			if isMadeUp(c.body.At("/params/id").Str()) && on == "Subscribe" || isMadeUp(c.body.At("/params/taskId").Str()) {
				return withError(frame, "-32001")
			}
			return withError(frame, code)
		}}
	}

	url := proxy(t, hosttest.Start(t), undeclared,
		refusingIfFound("Push", "-32003"),
		refusingIfFound("Subscribe", "-32004"),
		refusingIfFound("Streaming", "-32004"),
	)
	rules := []string{"live-undeclared-push", "live-undeclared-streaming"}

	readOnly := newTester(t, url).checkAt(live.Options{}, card.JSONRPC)
	for _, id := range rules {
		if slices.Contains(readOnly.rules(failed), id) || slices.Contains(readOnly.rules(passed), id) {
			t.Errorf("%s was not skipped", id)
		}
	}

	newTester(t, url).checkAt(live.Options{AllowSend: true, Text: "task"}, card.JSONRPC).wantPassed(t, rules...)
}

func TestWhatIsTheAgentsFaultIsNotSkipped(t *testing.T) {
	crashingOnWebhook := twist{on: "SendMessage", frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
		if c.body.At("/params/configuration/taskPushNotificationConfig") != nil {
			return withError(frame, "-32603")
		}
		return frame
	}}
	cuttingStreams := twist{on: "SendStreamingMessage", after: func(*call) { panic(http.ErrAbortHandler) }}

	errorPage := twist{
		on:    "SendMessage",
		head:  func(c *call) { c.status = http.StatusInternalServerError },
		frame: func(*call, *jsondoc.Value) *jsondoc.Value { return nil },
	}

	for name, c := range map[string]struct {
		agent broken
		rule  string
	}{
		"a webhook that crashes it":          {broken{twists: []twist{crashingOnWebhook}}, "live-push-config"},
		"a refused config":                   {broken{twists: failing("CreateTaskPush", "-32602"), text: "ask"}, "live-push-config"},
		"a refused subscription":             {broken{twists: failing("SubscribeToTask", "-32004"), text: "slow"}, "live-subscribe-start"},
		"a stream that is cut":               {broken{twists: []twist{cuttingStreams}}, "live-connection"},
		"a dropped context":                  {broken{twists: replying("Send", "/result/task/contextId", "")}, "live-context-kept"},
		"an ignored cancellation":            {broken{twists: asking("CancelTask", "/method", `"GetTask"`), text: "ask"}, "live-cancel-holds"},
		"a cancellation that crashes":        {broken{twists: failing("CancelTask", "-32603"), text: "ask"}, "live-cancel-holds"},
		"a cancellation that fails the task": {broken{twists: replying("CancelTask", "/result/status/state", `"TASK_STATE_FAILED"`), text: "ask"}, "live-cancel-holds"},
		"a task that is canceled unasked":    {broken{twists: replying("SendMessage", "/result/task/status/state", `"TASK_STATE_CANCELED"`)}, "live-cancel-holds"},
		"one context for all":                {broken{twists: asking("Send", "/params/message/contextId", `"default"`)}, "live-task-context"},
		"an error page":                      {broken{twists: []twist{errorPage}}, "live-internal-error"},
		"an empty list":                      {broken{twists: replying("ListTasks", "/result/tasks", "[]")}, "live-list-filters"},
		"a list that stops short":            {broken{twists: replying("ListTasks", "/result/nextPageToken", `""`)}, "live-list-paging"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			if r := c.agent.check(t); !slices.Contains(r.rules(failed), c.rule) {
				t.Errorf("want %s, got %q", c.rule, r.findings())
			}
		})
	}
}

func TestTheClosingCheckFollowsTheOtherChecks(t *testing.T) {
	u := newTester(t, proxy(t, hosttest.Start(t), dyingAt("CancelTask")...))

	cancelSomething := func() {
		target := u.targets()[0]
		target.URL = target.AtCardOrigin(u.found.Source.URL)
		_, _ = u.client.Task(t.Context(), target, protocol.Call{Operation: protocol.CancelTask, TaskID: "any"})
	}

	u.checkAt(live.Options{}, card.JSONRPC).wantClean(t)
	u.checkAt(live.Options{BeforeClosing: cancelSomething}, card.JSONRPC).wantFailed(t, "live-still-up")
}

func TestALiveCheckWithNoInterfaceFails(t *testing.T) {
	u := newTester(t, hosttest.Start(t))
	u.check(live.Options{AllowSend: true, Targets: u.targets()[:0]}).wantFailed(t, "live-result")
}

func TestResultsThatVaryAreNoMixUp(t *testing.T) {
	varying := mutant.Bug{Work: func(_ context.Context, turn *host.Turn, _ host.TurnFunc) {
		result := jsondoc.NewObject(
			jsondoc.Pair("press", jsondoc.NewInt(rand.IntN(20))),
			jsondoc.Pair("job", jsondoc.NewString(turn.TaskID)),
			jsondoc.Pair("order", host.DataOf(turn.Message)),
		)

		turn.SendArtifact(protocol.Artifact{Parts: []protocol.Part{{Kind: protocol.DataPart, Content: result.String()}}})
		turn.SendStatus(protocol.Completed)
	}}

	r := newTester(t, mutant.Start(t, varying)).checkAt(live.Options{AllowSend: true, SkillID: "estimate"}, card.JSONRPC)
	r.wantClean(t)
	r.wantPassed(t, "live-isolation")
}

func TestAReadIsRepeatedIfItsConnectionWasDropped(t *testing.T) {
	var wasDropped atomic.Bool
	droppingOnce := twist{on: "ListTasks", head: func(*call) {
		if !wasDropped.Swap(true) {
			panic(http.ErrAbortHandler)
		}
	}}

	r := newTester(t, proxy(t, hosttest.Start(t), droppingOnce)).checkAt(live.Options{}, card.JSONRPC)
	r.wantClean(t)
	r.wantPassed(t, "live-list-fields", "live-connection")
}
