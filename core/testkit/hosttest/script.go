package hosttest

import (
	"context"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

var floodPattern = regexp.MustCompile(`^flood (\d+)$`)

// turn is one turn of the scripted agent, which behaves like the JavaScript agent of the end-to-end tests.
type turn struct {
	// The message's text, its first data part, and its files.
	text  string
	data  *a2a.Part
	files []*a2a.Part

	request *a2asrv.ExecutorContext
	yield   func(a2a.Event, error) bool
	stopped bool
}

func execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		t := &turn{request: request, yield: yield}
		t.readMessage(request.Message)
		t.run(ctx)
	}
}

func (t *turn) readMessage(message *a2a.Message) {
	for _, part := range message.Parts {
		switch content := part.Content.(type) {
		case a2a.Text:
			t.text += string(content)
		case a2a.Data:
			if t.data == nil {
				t.data = a2a.NewDataPart(content.Value)
			}
		case a2a.Raw, a2a.URL:
			t.files = append(t.files, part)
		}
	}

	t.text = strings.TrimSpace(t.text)
}

func (t *turn) run(ctx context.Context) {
	isNewTextOnly := t.request.StoredTask == nil && t.data == nil && len(t.files) == 0
	if isNewTextOnly && t.text == "hello" {
		reply := a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart("hi"))
		reply.ContextID = t.request.ContextID
		t.emit(reply)
		return
	}

	t.sendTask()

	flood := floodPattern.FindStringSubmatch(t.text)
	if isNewTextOnly && flood != nil {
		steps, _ := strconv.Atoi(flood[1]) // On overflow it returns the largest int.
		t.sendProgress(ctx, "step", steps, 0)
		t.sendStatus(a2a.TaskStateCompleted, "")
		return
	}

	t.sendStatus(a2a.TaskStateWorking, "")
	if len(t.files) > 0 {
		t.emit(t.newArtifactEvent("files", t.files...))
	}

	state, text := t.work(ctx)
	t.sendStatus(state, text)
}

// work returns the state that the turn ends in, and the text of that status.
func (t *turn) work(ctx context.Context) (a2a.TaskState, string) {
	switch {
	case t.request.StoredTask != nil:
		t.sendResult(a2a.NewTextPart("ok " + t.text))
	case t.data != nil:
		t.sendResult(t.data)
	case t.text == "task":
		t.sendResult(a2a.NewTextPart("done"))
	case t.text == "chunks":
		t.sendResultInChunks("alpha ", "beta ", "gamma")
	case t.text == "ask":
		return a2a.TaskStateInputRequired, "Which city?"
	case t.text == "fail":
		return a2a.TaskStateFailed, "Failed on request."
	case t.text == "slow":
		t.sendProgress(ctx, "second", 30, time.Second)
	case len(t.files) == 0:
		return a2a.TaskStateRejected, "Say hello, task, chunks, ask, fail, slow or flood N."
	}

	return a2a.TaskStateCompleted, ""
}

// sendTask opens the stream with the task. A task that has just been answered goes back to submitted, because the
// SDK ends a stream at a task that needs input.
func (t *turn) sendTask() {
	task := a2a.NewSubmittedTask(t.request, t.request.Message)
	if stored := t.request.StoredTask; stored != nil {
		task.History = stored.History
		task.Artifacts = stored.Artifacts
	}
	t.emit(task)
}

// sendProgress sends numbered status messages, such as "step 1", with a pause before each.
func (t *turn) sendProgress(ctx context.Context, unit string, count int, pause time.Duration) {
	for i := 1; i <= count && !t.stopped; i++ {
		select {
		case <-ctx.Done():
			t.stopped = true
		case <-time.After(pause):
			t.sendStatus(a2a.TaskStateWorking, unit+" "+strconv.Itoa(i))
		}
	}
}

func (t *turn) sendStatus(state a2a.TaskState, text string) {
	var message *a2a.Message
	if text != "" {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, a2a.NewTextPart(text))
	}
	t.emit(a2a.NewStatusUpdateEvent(t.request, state, message))
}

func (t *turn) sendResult(part *a2a.Part) {
	t.emit(t.newArtifactEvent("result", part))
}

func (t *turn) sendResultInChunks(chunks ...string) {
	for i, chunk := range chunks {
		event := t.newArtifactEvent("result", a2a.NewTextPart(chunk))
		event.Append = i > 0
		event.LastChunk = i == len(chunks)-1
		t.emit(event)
	}
}

// newArtifactEvent returns an event with a whole artifact.
func (t *turn) newArtifactEvent(name string, parts ...*a2a.Part) *a2a.TaskArtifactUpdateEvent {
	event := a2a.NewArtifactUpdateEvent(t.request, a2a.ArtifactID(name), parts...)
	event.Artifact.Name = name
	event.Append = false
	event.LastChunk = true
	return event
}

func (t *turn) emit(event a2a.Event) {
	if !t.stopped {
		t.stopped = !t.yield(event, nil)
	}
}
