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

// TurnFunc is an executor that handles each message of a task with our types rather than the SDK's. It must end each
// turn in a terminal state or one that waits for the caller, unless its context ends first. Cancelling the task
// ends the context.
type TurnFunc func(ctx context.Context, t *Turn)

// Execute implements a2asrv.AgentExecutor.
func (w TurnFunc) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		t := &Turn{
			TaskID:          string(request.TaskID),
			Message:         FromSDKMessage(request.Message),
			EarlierMessages: earlierMessages(request),
			request:         request,
			cancel:          cancel,
			yield:           yield,
		}
		defer t.close()

		// The SDK accepts any depth, but our reader would stop before it reached the data.
		if isTooDeep(request.Message) {
			reason := fmt.Sprintf("The message is nested deeper than the limit of %d levels.", limit.Depth)
			t.SendStatusText(protocol.Rejected, reason)
			return
		}

		w(ctx, t)
	}
}

// Cancel implements a2asrv.AgentExecutor.
func (TurnFunc) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}

func earlierMessages(request *a2asrv.ExecutorContext) []*protocol.Message {
	if request.StoredTask == nil {
		return nil
	}

	var earlier []*protocol.Message
	for _, message := range request.StoredTask.History {
		if message.Role == a2a.MessageRoleUser && message.ID != request.Message.ID {
			earlier = append(earlier, FromSDKMessage(message))
		}
	}
	return earlier
}

// Turn holds one message of a task, and has the methods that answer it. It is safe for concurrent use. It sends
// nothing once the executor has returned or the SDK has stopped reading its events.
type Turn struct {
	TaskID  string
	Message *protocol.Message
	// EarlierMessages holds the caller's previous messages on this task. It is nil in the first turn.
	EarlierMessages []*protocol.Message

	request *a2asrv.ExecutorContext
	cancel  context.CancelFunc

	mu sync.Mutex
	// yield is nil once the turn is closed.
	yield    func(a2a.Event, error) bool
	taskSent bool
}

// FirstMessage returns the message that began the task.
func (t *Turn) FirstMessage() *protocol.Message {
	if len(t.EarlierMessages) > 0 {
		return t.EarlierMessages[0]
	}
	return t.Message
}

// SkillID returns the skill that the task's first message named, or "" if it named none.
func (t *Turn) SkillID() string {
	metadata, _ := jsondoc.Parse(t.FirstMessage().Metadata)
	return metadata.Get("skillId").Str()
}

var sdkStates = map[protocol.State]a2a.TaskState{
	protocol.Submitted:     a2a.TaskStateSubmitted,
	protocol.Working:       a2a.TaskStateWorking,
	protocol.InputRequired: a2a.TaskStateInputRequired,
	protocol.AuthRequired:  a2a.TaskStateAuthRequired,
	protocol.Completed:     a2a.TaskStateCompleted,
	protocol.Failed:        a2a.TaskStateFailed,
	protocol.Canceled:      a2a.TaskStateCanceled,
	protocol.Rejected:      a2a.TaskStateRejected,
}

// SendStatus moves the task to a state, with a message if there are parts. An unknown state is sent as working.
func (t *Turn) SendStatus(state protocol.State, parts ...protocol.Part) {
	t.SendStatusWith("", state, parts...)
}

// SendStatusWith is SendStatus with the event's metadata, which may be empty.
func (t *Turn) SendStatusWith(metadata string, state protocol.State, parts ...protocol.Part) {
	sdkState, isKnown := sdkStates[state]
	if !isKnown {
		sdkState = a2a.TaskStateWorking
	}

	var message *a2a.Message
	if len(parts) > 0 {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, ToSDKParts(parts...)...)
	}

	event := a2a.NewStatusUpdateEvent(t.request, sdkState, message)
	event.Metadata = toSDKMetadata(metadata)
	t.emit(event)
}

// SendStatusText moves the task to a state, with a text message.
func (t *Turn) SendStatusText(state protocol.State, text string) {
	t.SendStatus(state, protocol.Part{Content: text})
}

// SendArtifact sends a whole artifact.
func (t *Turn) SendArtifact(artifact protocol.Artifact) {
	t.SendChunk(artifact, false, true)
}

// SendChunk sends a piece of an artifact.
func (t *Turn) SendChunk(artifact protocol.Artifact, appended, last bool) {
	t.SendChunkWith("", artifact, appended, last)
}

// SendChunkWith is SendChunk with the event's metadata, which may be empty.
func (t *Turn) SendChunkWith(metadata string, artifact protocol.Artifact, appended, last bool) {
	id := a2a.ArtifactID(cmp.Or(artifact.ID, artifact.Name, "result"))

	event := a2a.NewArtifactUpdateEvent(t.request, id, ToSDKParts(artifact.Parts...)...)
	event.Artifact.Name = artifact.Name
	event.Artifact.Description = artifact.Description
	event.Artifact.Metadata = toSDKMetadata(artifact.Metadata)
	event.Metadata = toSDKMetadata(metadata)
	event.Append = appended
	event.LastChunk = last
	t.emit(event)
}

// SendMessage answers with a message instead of a task.
func (t *Turn) SendMessage(parts ...protocol.Part) {
	message := a2a.NewMessage(a2a.MessageRoleAgent, ToSDKParts(parts...)...)
	message.ContextID = t.request.ContextID
	t.emit(message)
}

// emit sends an event. Unless that is a bare message, the first one is preceded by the task. A task that has just
// been answered goes back to submitted, because the SDK ends a stream at a task that needs input.
func (t *Turn) emit(event a2a.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()

	_, isMessage := event.(*a2a.Message)
	if !t.taskSent && !isMessage {
		t.taskSent = true
		t.yieldLocked(t.submittedTask())
	}

	t.yieldLocked(event)
}

func (t *Turn) submittedTask() *a2a.Task {
	task := a2a.NewSubmittedTask(t.request, t.request.Message)
	if stored := t.request.StoredTask; stored != nil {
		task.History = stored.History
		task.Artifacts = stored.Artifacts
	}
	return task
}

func (t *Turn) yieldLocked(event a2a.Event) {
	if t.yield == nil {
		return
	}

	if !t.yield(event, nil) {
		t.yield = nil
		t.cancel()
	}
}

func (t *Turn) close() {
	t.mu.Lock()
	defer t.mu.Unlock()

	t.yield = nil
	t.cancel()
}
