package tap_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/official"
)

var bothWays = []protocol.Operation{protocol.Send, protocol.Stream}

// key is made up, and has the shape of a credential.
var key = "ghp_" + strings.Repeat("x1", 18)

func data(text string) protocol.Part { return protocol.Part{Kind: protocol.DataPart, Content: text} }

func poll(taskID string) protocol.Call {
	return protocol.Call{Operation: protocol.GetTask, TaskID: taskID}
}

func answering(operation protocol.Operation, taskID, text string) protocol.Call {
	call := saying(operation, text)
	call.Message.TaskID = taskID

	return call
}

func TestARecordOnAnyInterfaceAnswersOnEveryOther(t *testing.T) {
	b := tapScript(t)

	type recording struct {
		name string
		data string
	}

	var recordings []recording
	for _, target := range b.targets {
		for _, operation := range bothWays {
			name := target.Title() + " " + operation.String()
			recordings = append(recordings, recording{name: name, data: `{"on":"` + name + `"}`})
			b.call(target, sending(operation, data(recordings[len(recordings)-1].data)))
		}
	}
	b.mockAll()

	for _, recorded := range recordings {
		for _, target := range b.targets {
			for _, operation := range bothWays {
				name := recorded.name + " as " + target.Title() + " " + operation.String()

				got := b.call(target, sending(operation, data(recorded.data)))
				b.expect(name, got, "completed: "+recorded.data)

				if got.err == nil {
					b.expect(name+", polled", b.call(target, poll(got.taskID())), "completed: "+recorded.data)
				}
			}
		}
	}
}

func TestTheOfficialClientsReadAMocksAnswers(t *testing.T) {
	b := tapScript(t)

	b.call(b.targets[0], saying(protocol.Stream, "hello"))
	b.call(b.targets[0], saying(protocol.Stream, "chunks"))
	question := b.call(b.targets[0], saying(protocol.Stream, "ask"))
	b.call(b.targets[0], answering(protocol.Send, question.taskID(), "Oslo"))
	b.mockAll()

	official.ForEachInterface(t, b.url, func(t *testing.T, c official.Client) {
		if events := c.Stream(t, official.NewRequest("", a2a.NewTextPart("chunks"))); len(events) != 6 {
			t.Errorf("got %d events", len(events))
		}

		greeting := must(c.SendMessage(t.Context(), official.NewRequest("", a2a.NewTextPart("hello"))))
		if _, isMessage := greeting.(*a2a.Message); !isMessage {
			t.Error("a message came as a task")
		}

		asked := c.SendForTask(t, official.NewRequest("", a2a.NewTextPart("ask")), a2a.TaskStateInputRequired)
		done := c.SendForTask(t, official.NewRequest(asked.ID, a2a.NewTextPart("Oslo")), a2a.TaskStateCompleted)
		if text := done.Artifacts[0].Parts[0].Text(); done.ID != asked.ID || text != "ok Oslo" {
			t.Errorf("task %s ended as %s with %q", asked.ID, done.ID, text)
		}
	})
}

func TestEachReplayIsATaskOfItsOwnThatMayTakeAnyRecordedTurn(t *testing.T) {
	b := tapScript(t)

	var recordedID string
	for _, city := range []string{"Oslo", "Rome"} {
		recordedID = b.call(b.targets[0], saying(protocol.Stream, "ask")).taskID()
		b.call(b.targets[0], answering(protocol.Stream, recordedID, city))
	}
	b.mockAll()

	target := b.targets[0]
	opening := saying(protocol.Stream, "ask")
	opening.Message.ContextID = "the-callers-context"

	first := b.call(target, opening)
	second := b.call(target, saying(protocol.Stream, "ask"))
	b.expect("the question", first, "input-required: Which city?")

	if first.taskID() == second.taskID() || strings.Contains(strings.Join(second.frames, ""), recordedID) {
		t.Errorf("the tasks are %s and %s, and the recorded one is %s", first.taskID(), second.taskID(), recordedID)
	}
	if task := first.events[0]; task.ContextID != "the-callers-context" || task.History[0].ID != opening.Message.ID {
		t.Errorf("the task does not have the caller's ids: %s", first.frames[0])
	}

	reply := func(text string) answer { return b.call(target, answering(protocol.Stream, first.taskID(), text)) }
	b.expect("a new answer", reply("Bern"), "error: this call has “Bern”")
	b.expect("the other's answer", reply("Rome"), "completed: ok Rome")
	b.expect("the other task", b.call(target, poll(second.taskID())), "input-required: Which city?")
	b.expect("a third turn", reply("Rome"), "error: no further message")
	b.expect("an unknown task", b.call(target, poll("other")), "error: not one that the mock has started")
}

func TestAMocksTaskWaitsForTheCancelThatEndedIt(t *testing.T) {
	b := tapScript(t)

	cancelOnceWorking := func(target client.Target) answer {
		var cancel sync.Once
		var cancels sync.WaitGroup
		defer cancels.Wait()

		return b.follow(t.Context(), target, saying(protocol.Stream, "slow"), func(event protocol.Event) {
			cancel.Do(func() {
				if event.Kind == protocol.ErrorEvent {
					return
				}

				if state := b.call(target, poll(event.TaskID)).String(); strings.HasPrefix(state, "canceled") {
					t.Errorf("%s: before the cancel, the task is %s", target.Title(), state)
				}

				call := protocol.Call{Operation: protocol.CancelTask, TaskID: event.TaskID}
				cancels.Go(func() { b.call(target, call) })
			})
		})
	}

	cancelOnceWorking(b.targets[0])
	b.mockAll()

	for _, target := range b.targets {
		got := cancelOnceWorking(target)
		if !strings.HasPrefix(got.String(), "canceled") {
			t.Fatalf("%s: got %v", target.Title(), got)
		}
		b.expect(target.Title(), b.call(target, poll(got.taskID())), "canceled: ")
	}
}

func tapStandIn(t *testing.T, answers ...func(agenttest.Reply)) *bench {
	agent := agenttest.Start(t, agenttest.WithSkill(`"examples":[]`), agenttest.Script(answers...))
	return tapAgent(t, agent.URL, sync.OnceFunc(agent.Stop))
}

func result(text string) func(agenttest.Reply) { return func(r agenttest.Reply) { r.Result(text) } }

func TestEqualCallsReplayInOrderWithoutTheInjectedFaults(t *testing.T) {
	b := tapStandIn(t,
		func(r agenttest.Reply) {
			r.Header().Set("Retry-After", "7")
			r.Respond(503, "Busy")
		},
		func(r agenttest.Reply) {
			r.Respond(200, `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"No database"}}`)
		},
		result(agenttest.TaskWithArtifact("COMPLETED", "done")),
	)

	b.inject("418,first=1", "error=TaskNotFound,first=1", "delay=1ms")
	for range 5 {
		b.call(b.targets[0], saying(protocol.Send, "go"))
	}
	b.mockAll()

	for range 2 {
		b.inject("500,first=1")
		for _, want := range []string{"error: 500", "error: 503", "error: No database", "completed: done"} {
			b.expect("a replay", b.call(b.targets[0], saying(protocol.Send, "go")), want)
		}
	}
}

func TestAnInjectedCutIsNotReplayed(t *testing.T) {
	b := tapScript(t)

	b.inject("cut=2")
	b.call(b.targets[0], saying(protocol.Stream, "task"))

	id := b.call(b.targets[0], saying(protocol.Stream, "chunks")).taskID()
	b.await("the task to end", func() bool {
		return strings.HasPrefix(b.call(b.targets[0], poll(id)).String(), "completed")
	})
	b.mockAll()

	b.expect("one read later", b.call(b.targets[0], saying(protocol.Stream, "chunks")), "completed: alpha beta gamma")
	b.expect("one never read", b.call(b.targets[0], saying(protocol.Stream, "task")), "error: No recorded call matches")
}

func TestPollsReplayInOrder(t *testing.T) {
	bare := func(task string) func(agenttest.Reply) { return result(task[len(`{"task":`) : len(task)-1]) }
	working := bare(agenttest.Task("WORKING"))
	b := tapStandIn(t,
		result(agenttest.Task("SUBMITTED")),
		working, working, working,
		bare(agenttest.TaskWithArtifact("COMPLETED", "done")),
	)

	start := saying(protocol.Send, "go")
	start.ReturnImmediately = true

	b.call(b.targets[0], start)
	for range 4 {
		b.call(b.targets[0], poll("t1"))
	}
	b.mockAll()

	target := b.targets[0]
	started := b.call(target, start)
	b.expect("the start", started, "submitted: ")

	for _, want := range []string{"working: ", "completed: done", "completed: done"} {
		b.expect("a poll", b.call(target, poll(started.taskID())), want)
	}

	subscribe := protocol.Call{Operation: protocol.Subscribe, TaskID: b.call(target, start).taskID()}
	b.expect("a subscription", b.call(target, subscribe), "completed: done")
	b.expect("a send that waits", b.call(target, saying(protocol.Send, "go")), "completed: done")
}

func TestARecordThatEndsEarlyDoesNotKeepItsCallerPolling(t *testing.T) {
	b := tapStandIn(t, result(agenttest.Task("WORKING")))

	start := saying(protocol.Send, "go")
	start.ReturnImmediately = true
	b.call(b.targets[0], start)
	b.mockAll()

	id := b.call(b.targets[0], start).taskID()
	b.expect("the first poll", b.call(b.targets[0], poll(id)), "working: ")
	b.expect("the second", b.call(b.targets[0], poll(id)), "error: ends before its task did")
	b.expect("a stream", b.call(b.targets[0], saying(protocol.Stream, "go")), "error: ends before its task did")
}

func TestWhatMakesTwoCallsEqual(t *testing.T) {
	b := tapStandIn(t, result(agenttest.TaskWithArtifact("COMPLETED", "done")))

	at := func(offset time.Duration) string { return time.Now().Add(offset).Format(time.RFC3339) }
	order := func(members string) protocol.Call { return sending(protocol.Send, data(`{`+members+`}`)) }
	withMetadata := func(metadata string) protocol.Call {
		call := saying(protocol.Send, "mine")
		call.Message.Metadata = metadata
		return call
	}

	tests := []struct {
		recorded, again protocol.Call
		want            string
	}{
		{recorded: order(`"a":1,"b":2`), again: order(`"b":2.0,"a":1`)},
		{recorded: saying(protocol.Send, `{"c":1,"d":2}`), again: saying(protocol.Send, `{"d": 2, "c": 1}`)},
		{recorded: order(`"e":1,"timestamp":"2020"`), again: order(`"e":1,"timestamp":"2021"`)},
		{recorded: saying(protocol.Send, "It is "+at(0)), again: saying(protocol.Send, "It is "+at(time.Minute))},
		{recorded: order(`"f":1,"password":"hunter2-hunter2"`), again: order(`"f":1,"password":"another"`)},
		{recorded: saying(protocol.Send, "Use "+key+" now"), again: saying(protocol.Send, "Use other now")},
		{
			recorded: withMetadata(`{"user":"a","adk_session_id":"1"}`),
			again:    withMetadata(`{"adk_session_id":"2","user":"a"}`),
		},
		{again: withMetadata(`{"user":"b"}`), want: "it has “a” at /metadata/user, and this call has “b”"},
		{again: order(`"a":1,"b":3`), want: "run 1: it has 2 at /parts/0/data/b, and this call has 3"},
		{again: order(`"a":1,"b":2,"token":"` + key + `"`), want: "/data/token, and this call has a value"},
		{
			recorded: order(`"departs":"` + at(48*time.Hour) + `"`),
			again:    order(`"departs":"` + at(72*time.Hour) + `"`),
			want:     "at /parts/0/data/departs",
		},
	}

	for _, test := range tests {
		if test.recorded.Operation != 0 {
			b.call(b.targets[0], test.recorded)
		}
	}
	b.mockAll()

	misses := 0
	for _, test := range tests {
		want := "completed: done"
		if test.want != "" {
			want = "error: " + test.want
			misses++
		}
		b.expect(test.again.Message.Parts[0].Content, b.call(b.targets[0], test.again), want)
	}

	if found := b.findings("mock-no-match"); len(found) != misses {
		t.Errorf("%d calls had no match, and the findings are %q", misses, found)
	}
}

func TestAMaskInAnAnswerIsOwnedUpTo(t *testing.T) {
	b := tapStandIn(t, result(agenttest.TaskWithArtifact("COMPLETED", key)))

	b.call(b.targets[0], saying(protocol.Send, "go"))
	b.mockAll()

	request := must(b.targets[0].Encode(saying(protocol.Send, "go")))
	_, header, body := official.FetchWithHeaders(t, "POST", request.URL, request.Body, "A2A-Version: 1.0")

	if !secret.IsMasked(body) || header.Get("A2ADesk-Masked") != "true" || !b.tap.Mocks().HasMasks("Agent") {
		t.Errorf("got %v and %s", header, body)
	}
	if found := b.findings("mock-masked-value"); len(found) != 1 {
		t.Errorf("the findings are %q", found)
	}
}

func TestASiteAgentIsMocked(t *testing.T) {
	server := must(host.Start(0, nil, demo.Agents()...))
	b := tapAgent(t, must(server.URLForPath("bookshop")), func() { _ = server.Close() })

	search := func() string {
		target := b.targets[0]
		call := sending(protocol.Send, data(`{"query":"sea"}`))
		call.Message.Metadata = `{"skillId":"` + b.agent.Card.Skills[0].ID + `"}`

		started := b.call(target, call)
		if started.err != nil || target.Binding != card.Site {
			t.Fatalf("%s gave %v", target.Title(), started)
		}

		b.await("the task to end", func() bool {
			polled := b.call(target, poll(started.taskID()))
			return polled.err != nil || polled.events[0].Status.State.IsSettled()
		})
		return b.call(target, protocol.Call{Operation: protocol.GetResult, TaskID: started.taskID()}).String()
	}

	recorded := search()
	b.mockAll()

	if replayed := search(); replayed != recorded || !strings.HasPrefix(recorded, "completed") {
		t.Errorf("recorded %q, and replayed %q", recorded, replayed)
	}
}
