package host

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

// Work is an executor that handles each message of a task in our own terms. It must end each turn in a
// state that is final or that asks, unless its context ends, as it does when the task is cancelled.
type Work func(ctx context.Context, t *Turn)

// Execute implements a2asrv.AgentExecutor.
func (w Work) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		t := &Turn{Message: ReadMessage(request.Message), TaskID: string(request.TaskID), request: request, yield: yield, stop: cancel}
		defer t.close()

		for i := 0; request.StoredTask != nil && i < len(request.StoredTask.History); i++ {
			if earlier := request.StoredTask.History[i]; earlier.Role == a2a.MessageRoleUser && earlier.ID != request.Message.ID {
				t.Earlier = append(t.Earlier, ReadMessage(earlier))
			}
		}

		if isTooDeep(request.Message) { // The SDK accepts any depth, and our reader would stop short of the data.
			t.Say(protocol.Rejected, fmt.Sprintf("The message is nested deeper than the limit of %d levels.", limit.Depth))
			return
		}

		w(ctx, t)
	}
}

// Cancel implements a2asrv.AgentExecutor.
func (Work) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}

// Turn is one message of a task, and the way to answer it. It is safe for concurrent use, and does
// nothing once the work has returned or is no longer wanted.
type Turn struct {
	TaskID  string
	Message *protocol.Message
	// Earlier holds what the caller has said on this task before.
	Earlier []*protocol.Message

	request *a2asrv.ExecutorContext
	stop    context.CancelFunc

	mu        sync.Mutex
	yield     func(a2a.Event, error) bool
	announced bool
}

func (t *Turn) close() {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.yield = nil
	t.stop()
}

// emit opens the stream with the task. One that is answered goes back to submitted, since the SDK ends
// a stream at a task that needs input.
func (t *Turn) emit(event a2a.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()

	events := []a2a.Event{event}
	if _, isReply := event.(*a2a.Message); !t.announced && !isReply {
		task := a2a.NewSubmittedTask(t.request, t.request.Message)
		if stored := t.request.StoredTask; stored != nil {
			task.History = stored.History
			task.Artifacts = stored.Artifacts
		}

		t.announced = true
		events = []a2a.Event{task, event}
	}

	for _, event := range events {
		if t.yield != nil && !t.yield(event, nil) {
			t.yield = nil
			t.stop()
		}
	}
}

// First is the message that began the task.
func (t *Turn) First() *protocol.Message { return append(t.Earlier, t.Message)[0] }

// SkillID is the skill that the task's first message named, if it named one.
func (t *Turn) SkillID() string {
	metadata, _ := jsondoc.Parse(t.First().Metadata)
	return metadata.Get("skillId").Str()
}

// Data returns the message's first data part or, failing that, a text that is a JSON object. It is nil if there is neither.
func (t *Turn) Data() *jsondoc.Value {
	for _, part := range t.Message.Parts {
		if part.Kind == protocol.DataPart {
			value, _ := jsondoc.Parse(part.Content)
			return value
		}
	}

	if value, _ := jsondoc.Parse(t.Message.Text()); value.Kind() == jsondoc.Object {
		return value
	}

	return nil
}

var sdkStates = map[protocol.State]a2a.TaskState{
	protocol.Submitted: a2a.TaskStateSubmitted, protocol.Working: a2a.TaskStateWorking, protocol.InputRequired: a2a.TaskStateInputRequired,
	protocol.AuthRequired: a2a.TaskStateAuthRequired, protocol.Completed: a2a.TaskStateCompleted, protocol.Failed: a2a.TaskStateFailed,
	protocol.Canceled: a2a.TaskStateCanceled, protocol.Rejected: a2a.TaskStateRejected,
}

// Status moves the task to a state, with a message if there are parts.
func (t *Turn) Status(state protocol.State, parts ...protocol.Part) {
	var message *a2a.Message
	if len(parts) > 0 {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, Parts(parts...)...)
	}
	t.emit(a2a.NewStatusUpdateEvent(t.request, cmp.Or(sdkStates[state], a2a.TaskStateWorking), message))
}

// Say is Status with a text.
func (t *Turn) Say(state protocol.State, text string) { t.Status(state, protocol.Part{Content: text}) }

// Artifact sends a whole one.
func (t *Turn) Artifact(artifact protocol.Artifact) { t.Chunk(artifact, false, true) }

// Chunk sends a piece of an artifact.
func (t *Turn) Chunk(artifact protocol.Artifact, appended, last bool) {
	event := a2a.NewArtifactUpdateEvent(t.request, a2a.ArtifactID(cmp.Or(artifact.ID, artifact.Name, "result")), Parts(artifact.Parts...)...)
	event.Artifact.Name = artifact.Name
	event.Artifact.Description = artifact.Description
	event.Append = appended
	event.LastChunk = last
	t.emit(event)
}

// Reply answers with a message, in place of a task.
func (t *Turn) Reply(parts ...protocol.Part) {
	message := a2a.NewMessage(a2a.MessageRoleAgent, Parts(parts...)...)
	message.ContextID = t.request.ContextID
	t.emit(message)
}
