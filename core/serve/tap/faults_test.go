package tap_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/official"
)

func TestEachFaultOnEachBinding(t *testing.T) {
	b := tapScript(t)

	for _, target := range b.targets {
		for _, operation := range []protocol.Operation{protocol.Send, protocol.Stream} {
			name := target.Title() + " " + operation.String()
			send := func() answer { return b.call(target, saying(operation, "task")) }

			b.inject("503,retry-after=5,first=1", "error=TaskNotFound,first=1", "cut=2,first=1", "delay=1ms")

			refused := send()
			isPlainHTTP := target.Binding == card.JSONRPC || target.Binding == card.REST
			if failure := fault.From(refused.err); failure == nil || len(refused.events) > 0 {
				t.Errorf("%s: an HTTP error gave %v", name, refused)
			} else if isPlainHTTP && (failure.WireCode != 503 || failure.RetryAfter != 5*time.Second) {
				t.Errorf("%s: an HTTP error gave %+v", name, *failure)
			}

			if failure := fault.From(send().err); failure == nil || failure.Code != protocol.TaskNotFound {
				t.Errorf("%s: a protocol error gave %+v", name, failure)
			}

			cut := send()
			if wantsEvents := operation == protocol.Stream; cut.err == nil || (len(cut.events) == 2) != wantsEvents {
				t.Errorf("%s: a cut gave %d events and %v", name, len(cut.events), cut.err)
			}

			b.expect(name+", once the faults are used up", send(), "completed: done")
			if hits := b.tap.Faults.Hits(); !slices.Equal(hits, []int{1, 1, 1, 4}) {
				t.Errorf("%s: the hits are %v", name, hits)
			}
		}
	}
}

func TestAHangLastsUntilTheCallerGivesUp(t *testing.T) {
	b := tapScript(t)

	for _, target := range b.targets {
		b.inject("hang,first=1")

		ctx, giveUp := context.WithCancel(t.Context())
		hung := make(chan answer)
		go func() { hung <- b.follow(ctx, target, saying(protocol.Stream, "task"), func(protocol.Event) {}) }()

		b.await("the call to hang", func() bool { return b.tap.Faults.Hits()[0] == 1 })
		b.expect(target.Title()+", beside the hang", b.call(target, saying(protocol.Stream, "task")), "completed: done")

		giveUp()
		if got := <-hung; got.frames != nil || got.err == nil {
			t.Errorf("%s: a hang gave %v", target.Title(), got)
		}
	}
}

func TestEveryProtocolErrorKeepsItsName(t *testing.T) {
	b := tapScript(t)

	for _, code := range faults.Errors {
		b.inject("error=" + string(code))

		if got := fault.From(b.call(b.targets[0], saying(protocol.Send, "task")).err); got == nil || got.Code != code {
			t.Errorf("%s came as %+v", code, got)
		}
	}
}

func TestOnlyARuleForPollsTouchesThem(t *testing.T) {
	b := tapScript(t)
	target := b.targets[0]

	b.inject("503,polls,first=1")
	poll := protocol.Call{Operation: protocol.GetTask, TaskID: b.call(target, saying(protocol.Send, "task")).taskID()}
	b.expect("the first poll", b.call(target, poll), "error: 503")

	b.inject("503")
	b.expect("a poll under a rule for messages", b.call(target, poll), "completed: done")

	status, _ := official.Fetch(t, "GET", b.url+card.WellKnownPaths[0], "")
	if status != 200 || b.tap.Faults.Hits()[0] != 0 {
		t.Errorf("the card came with %d, and the hits are %v", status, b.tap.Faults.Hits())
	}
}

func TestOrdinaryCallersRaiseNoAlarm(t *testing.T) {
	b := tapScript(t)

	for _, target := range b.targets {
		for range 3 {
			b.expect(target.Title(), b.call(target, saying(protocol.Stream, "task")), "completed: done")
		}

		reply := saying(protocol.Send, "Oslo")
		reply.Message.TaskID = b.call(target, saying(protocol.Send, "ask")).taskID()
		b.call(target, reply)
		b.call(target, protocol.Call{Operation: protocol.GetTask, TaskID: reply.Message.TaskID})
	}

	official.ForEachInterface(t, b.url, func(t *testing.T, c official.Client) {
		c.Stream(t, official.NewRequest("", a2a.NewTextPart("chunks")))

		asked := c.SendForTask(t, official.NewRequest("", a2a.NewTextPart("ask")), a2a.TaskStateInputRequired)
		must(c.GetTask(t.Context(), &a2a.GetTaskRequest{ID: asked.ID}))
		must(c.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: asked.ID}))
	})

	if alarms := b.findings("caller-"); alarms != nil {
		t.Errorf("got %q", alarms)
	}
}

func TestARetryIsJudgedByWhatCameBeforeIt(t *testing.T) {
	b := tapScript(t)

	for _, target := range b.targets {
		b.inject("503,first=1", "error,first=1", "cut=1,first=1")

		retried := saying(protocol.Stream, "task")
		for range 4 {
			b.call(target, retried)
		}
	}
	if alarms := b.findings("caller-"); alarms != nil {
		t.Fatalf("proper retries gave %q", alarms)
	}

	b.inject("429,retry-after=1h,first=1")
	hasty := saying(protocol.Send, "task")
	for range 3 {
		b.call(b.targets[0], hasty)
	}

	got := strings.Join(b.findings("caller-"), "\n")
	for _, want := range []string{"caller-retry-after: The caller sent this message again after", "caller-sent-twice"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}
