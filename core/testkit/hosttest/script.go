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

// scene is one turn of the script, which mirrors the JavaScript agent of the end-to-end tests.
type scene struct {
	text  string
	data  *a2a.Part
	files []*a2a.Part

	request *a2asrv.ExecutorContext
	yield   func(a2a.Event, error) bool
	stopped bool
}

func play(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		s := &scene{request: request, yield: yield}
		s.read(request.Message)
		onlyText := request.StoredTask == nil && s.data == nil && len(s.files) == 0
		if onlyText && s.text == "hello" {
			reply := a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart("hi"))
			reply.ContextID = request.ContextID
			s.emit(reply)
			return
		}

		s.announce()
		if match := floodPattern.FindStringSubmatch(s.text); onlyText && match != nil {
			steps, _ := strconv.Atoi(match[1]) // Too many digits give the largest number.
			s.count(ctx, "step", steps, 0)
			s.status(a2a.TaskStateCompleted, "")
			return
		}

		s.status(a2a.TaskStateWorking, "")
		if len(s.files) > 0 {
			s.artifact("files", false, true, s.files...)
		}

		s.status(s.work(ctx))
	}
}

func (s *scene) read(message *a2a.Message) {
	for _, part := range message.Parts {
		switch content := part.Content.(type) {
		case a2a.Text:
			s.text += string(content)
		case a2a.Data:
			if s.data == nil {
				s.data = a2a.NewDataPart(content.Value)
			}
		case a2a.Raw, a2a.URL:
			s.files = append(s.files, part)
		}
	}

	s.text = strings.TrimSpace(s.text)
}

// announce opens the stream with the task. One that is answered goes back to submitted, since the SDK
// ends a stream at a task that needs input.
func (s *scene) announce() {
	task := a2a.NewSubmittedTask(s.request, s.request.Message)
	if stored := s.request.StoredTask; stored != nil {
		task.History = stored.History
		task.Artifacts = stored.Artifacts
	}
	s.emit(task)
}

// work returns the state that the turn ends in, and what the agent says with it.
func (s *scene) work(ctx context.Context) (a2a.TaskState, string) {
	switch {
	case s.request.StoredTask != nil:
		s.artifact("result", false, true, a2a.NewTextPart("ok "+s.text))
	case s.data != nil:
		s.artifact("result", false, true, s.data)
	case s.text == "task":
		s.artifact("result", false, true, a2a.NewTextPart("done"))
	case s.text == "chunks":
		for i, chunk := range []string{"alpha ", "beta ", "gamma"} {
			s.artifact("result", i > 0, i == 2, a2a.NewTextPart(chunk))
		}
	case s.text == "ask":
		return a2a.TaskStateInputRequired, "Which city?"
	case s.text == "fail":
		return a2a.TaskStateFailed, "Failed on request."
	case s.text == "slow":
		s.count(ctx, "second", 30, time.Second)
	case len(s.files) == 0:
		return a2a.TaskStateRejected, "Say hello, task, chunks, ask, fail, slow or flood N."
	}

	return a2a.TaskStateCompleted, ""
}

func (s *scene) count(ctx context.Context, unit string, times int, pause time.Duration) {
	for i := 1; i <= times && !s.stopped; i++ {
		select {
		case <-ctx.Done():
			s.stopped = true
		case <-time.After(pause):
			s.status(a2a.TaskStateWorking, unit+" "+strconv.Itoa(i))
		}
	}
}

func (s *scene) emit(event a2a.Event) { s.stopped = s.stopped || !s.yield(event, nil) }

func (s *scene) status(state a2a.TaskState, text string) {
	var message *a2a.Message
	if text != "" {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, s.request, a2a.NewTextPart(text))
	}
	s.emit(a2a.NewStatusUpdateEvent(s.request, state, message))
}

func (s *scene) artifact(name string, appended, last bool, parts ...*a2a.Part) {
	event := a2a.NewArtifactUpdateEvent(s.request, a2a.ArtifactID(name), parts...)
	event.Artifact.Name = name
	event.Append = appended
	event.LastChunk = last
	s.emit(event)
}
