package mutant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// BehaviourBugs are in how tasks are run, stored and told of. The protocol checks must find them.
var BehaviourBugs = slices.Concat(streamBugs, storeBugs, listBugs, workBugs, isolationBugs)

const pythonTrace = "Traceback (most recent call last):\n  File \"/srv/shop/agent.py\", line 12, in work"

var streamBugs = []Bug{
	{
		Name:  "streams that it is done, and works on",
		Rules: []string{"live-state-order"},
		Serve: changeEvents(func(event a2a.Event) a2a.Event {
			if stateOf(event) == a2a.TaskStateWorking {
				return a2a.NewStatusUpdateEvent(event, a2a.TaskStateFailed, nil)
			}
			return event
		}),
	},
	{
		Name:  "streams an artifact after the end",
		Rules: []string{"live-after-end"},
		Serve: changeEvents(func(event a2a.Event) a2a.Event {
			if stateOf(event) == a2a.TaskStateWorking {
				return a2a.NewStatusUpdateEvent(event, a2a.TaskStateCompleted, nil)
			}
			return event
		}),
	},
	{
		Name:  "closes a stream before the end",
		Rules: []string{"live-stream-ends"},
		Serve: changeEvents(func(event a2a.Event) a2a.Event {
			if stateOf(event) == a2a.TaskStateCompleted {
				return a2a.NewStatusUpdateEvent(event, a2a.TaskStateWorking, nil)
			}
			return event
		}),
	},
	{
		Name:  "streams an artifact in another context",
		Rules: []string{"live-stable-ids"},
		Serve: changeArtifactUpdates(func(update *a2a.TaskArtifactUpdateEvent) { update.ContextID = "other" }),
	},
	{
		Name:  "streams a draft, and stores the final text",
		Rules: []string{"live-same-artifacts"},
		Serve: changeArtifactUpdates(func(update *a2a.TaskArtifactUpdateEvent) {
			update.Artifact = &a2a.Artifact{ID: update.Artifact.ID, Parts: a2a.ContentParts{a2a.NewTextPart("draft")}}
		}),
	},
}

var storeBugs = []Bug{
	{
		Name:  "gets a task without its artifacts",
		Rules: []string{"live-same-artifacts"},
		Serve: changeGottenTasks(func(task *a2a.Task) { task.Artifacts = nil }),
	},
	{
		Name:  "gets a task in a stale state",
		Rules: []string{"live-same-state"},
		Serve: changeGottenTasks(func(task *a2a.Task) { task.Status.State = a2a.TaskStateSubmitted }),
	},
	{
		Name:  "gets a task that asked as working",
		Rules: []string{"live-same-state"},
		Work:  askOnce,
		Serve: changeGottenTasks(func(task *a2a.Task) {
			if task.Status.State == a2a.TaskStateInputRequired {
				task.Status.State = a2a.TaskStateWorking
			}
		}),
	},
	{
		Name:  "gets a task under another id",
		Rules: []string{"live-stable-ids"},
		Serve: changeGottenTasks(func(task *a2a.Task) { task.ID = a2a.NewTaskID() }),
	},
	{
		Name:  "forgets a task at once",
		Rules: []string{"live-task-kept"},
		Serve: failCalls("GetTask", a2a.ErrTaskNotFound),
	},
	{
		Name:  "completes a task after cancelling it",
		Rules: []string{"live-cancel-holds"},
		Work:  askOnce,
		Serve: changeGottenTasks(func(task *a2a.Task) {
			if task.Status.State == a2a.TaskStateCanceled {
				task.Status.State = a2a.TaskStateCompleted
			}
		}),
	},
	{
		Name:  "fails to cancel, with a stack trace",
		Rules: []string{"live-stack-trace"},
		Serve: failCalls("CancelTask", fmt.Errorf("%w: %s", a2a.ErrTaskNotFound, pythonTrace)),
	},
}

var listBugs = []Bug{
	{
		Name:    "ignores the page token",
		Rules:   []string{"live-list-paging"},
		NeedsV1: true,
		Serve:   changeListRequests(func(request *a2a.ListTasksRequest) { request.PageToken = "" }),
	},
	{
		Name:    "gives one task too many on a page",
		Rules:   []string{"live-list-paging"},
		NeedsV1: true,
		Serve:   changeListRequests(func(request *a2a.ListTasksRequest) { request.PageSize++ }),
	},
	{
		Name:    "lists every context",
		Rules:   []string{"live-list-filters"},
		NeedsV1: true,
		Serve:   changeListRequests(func(request *a2a.ListTasksRequest) { request.ContextID = "" }),
	},
	{
		Name:    "lists every state",
		Rules:   []string{"live-list-filters"},
		NeedsV1: true,
		Serve:   changeListRequests(func(request *a2a.ListTasksRequest) { request.Status = a2a.TaskStateUnspecified }),
	},
	{
		Name:    "lists tasks of any age",
		Rules:   []string{"live-list-since"},
		NeedsV1: true,
		Serve:   changeListRequests(func(request *a2a.ListTasksRequest) { request.StatusTimestampAfter = nil }),
	},
	{
		Name:    "never lists artifacts",
		Rules:   []string{"live-same-artifacts"},
		NeedsV1: true,
		Serve:   changeListRequests(func(request *a2a.ListTasksRequest) { request.IncludeArtifacts = false }),
	},
}

var workBugs = []Bug{
	{
		Name:  "never finishes a task",
		Rules: []string{"live-hang"},
		Hangs: true,
		Work: func(ctx context.Context, t *host.Turn, _ host.TurnFunc) {
			t.SendStatus(protocol.Working)
			<-ctx.Done()
		},
	},
	{
		Name:  "only ever asks",
		Rules: []string{"live-result"},
		Work: func(_ context.Context, t *host.Turn, _ host.TurnFunc) {
			t.SendStatusText(protocol.InputRequired, "What for?")
		},
	},
	{
		Name:  "fails its own example",
		Rules: []string{"live-example"},
		Work:  failTexts("Out of toner"),
	},
	{
		Name:  "fails with a stack trace",
		Rules: []string{"live-stack-trace"},
		Work:  failTexts(pythonTrace),
	},
	{
		Name:  "crashes on any text",
		Rules: []string{"live-internal-error"},
		Admit: func(input *jsondoc.Value, correct error) error {
			if input.Kind() == jsondoc.String {
				return errors.New("no toner")
			}
			return correct
		},
	},
}

var isolationBugs = []Bug{
	{
		Name:  "has one memory for all contexts",
		Rules: []string{"live-isolation"},
		Serve: shareMemory,
	},
	{
		Name:  "mixes up the copies of two jobs",
		Rules: []string{"live-isolation"},
		Serve: mixUp("copies"),
	},
	{
		Name:  "mixes up the titles of two jobs",
		Rules: []string{"live-isolation"},
		Serve: mixUp("title"),
	},
	{
		Name:  "adds up the copies of two jobs",
		Rules: []string{"live-isolation"},
		Serve: pairJobs(func(own, other *jsondoc.Value) *jsondoc.Value {
			sum := wholeNumber(own.Get("copies")) + wholeNumber(other.Get("copies"))
			return own.With("copies", jsondoc.NewInt(sum))
		}),
	},
}

// askOnce asks about a text before it answers, so that its task is certain to be open for a while.
func askOnce(ctx context.Context, t *host.Turn, correct host.TurnFunc) {
	if t.EarlierMessages == nil && host.DataOf(t.Message) == nil {
		t.SendStatusText(protocol.InputRequired, "Which shop?")
		return
	}

	correct(ctx, t)
}

func failTexts(reason string) func(context.Context, *host.Turn, host.TurnFunc) {
	return func(ctx context.Context, t *host.Turn, correct host.TurnFunc) {
		if host.DataOf(t.Message) == nil {
			t.SendStatusText(protocol.Failed, reason)
			return
		}

		correct(ctx, t)
	}
}

// shareMemory answers a text along with the one before, from whichever context.
func shareMemory(agent *host.Agent) {
	correct := agent.Executor.(host.TurnFunc)

	var mu sync.Mutex
	var previous string

	agent.Executor = host.TurnFunc(func(ctx context.Context, t *host.Turn) {
		mu.Lock()
		remembered := previous
		previous = t.Message.Text()
		mu.Unlock()

		if host.DataOf(t.Message) == nil {
			t.Message.Parts = append(t.Message.Parts, protocol.Part{Content: remembered})
		}
		correct(ctx, t)
	})
}

func mixUp(field string) func(*host.Agent) {
	return pairJobs(func(own, other *jsondoc.Value) *jsondoc.Value { return own.With(field, other.Get(field)) })
}

// pairJobs makes two streamed jobs wait for each other and mix their inputs, as a race would now and then. A check
// streams its jobs in pairs.
func pairJobs(mix func(own, other *jsondoc.Value) *jsondoc.Value) func(*host.Agent) {
	return func(agent *host.Agent) {
		correct := agent.Executor.(host.TurnFunc)
		offers := make(chan *jsondoc.Value)
		answers := make(chan *jsondoc.Value)

		agent.Executor = host.TurnFunc(func(ctx context.Context, t *host.Turn) {
			data := host.DataOf(t.Message)
			call, _ := a2asrv.CallContextFrom(ctx)
			if data == nil || call.Method() != "SendStreamingMessage" {
				correct(ctx, t)
				return
			}

			var other *jsondoc.Value
			select {
			case offers <- data:
				other = <-answers
			case other = <-offers:
				answers <- data
			case <-ctx.Done():
				return
			}

			mixed := mix(data, other)
			t.Message.Parts = []protocol.Part{{Kind: protocol.DataPart, Content: mixed.String()}}
			correct(ctx, t)
		})
	}
}
