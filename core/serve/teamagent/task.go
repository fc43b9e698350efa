package teamagent

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
)

// outlet sends a task's events, until the SDK wants no more.
type outlet struct {
	request *a2asrv.ExecutorContext
	yield   func(a2a.Event, error) bool
	stopped bool
}

func (o *outlet) emit(event a2a.Event) { o.stopped = o.stopped || !o.yield(event, nil) }

func (o *outlet) status(state a2a.TaskState, parts ...protocol.Part) {
	var message *a2a.Message
	if len(parts) > 0 {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, o.request, host.Parts(parts...)...)
	}
	o.emit(a2a.NewStatusUpdateEvent(o.request, state, message))
}

func (o *outlet) artifact(id, name, description string, parts ...protocol.Part) {
	event := a2a.NewArtifactUpdateEvent(o.request, a2a.ArtifactID(id), host.Parts(parts...)...)
	event.Artifact.Name = name
	event.Artifact.Description = description
	event.Append = false
	event.LastChunk = true
	o.emit(event)
}

// task is a team's run as its caller sees it.
type task struct {
	run *team.Run
	// told holds the last state that the caller was told of each step.
	told map[string]string
	// asker is the step whose question was passed on, and asked is that question's entry in its run.
	asker team.Progress
	asked int
}

// answer passes the caller's message to the step that asked.
func (t *task) answer(message *protocol.Message) error {
	if t.asker.Run == nil {
		t.run.Answer(t.asker.ID, message.Text())
		return nil
	}

	// The member judges the answer itself, and may ask again.
	return request.Reply(t.asker.Run, request.Request{Parts: message.Parts, SkipValidation: true})
}

// follow reports on the run until it is over or has a question. It returns whether it has one.
func (t *task) follow(ctx context.Context, out *outlet) (asks bool) {
	out.status(a2a.TaskStateWorking)
	for !out.stopped {
		view, moved := t.run.Watch()
		for i := range view.Steps {
			if p := &view.Steps[i]; p.Over() && t.told[p.ID] != string(p.State) {
				t.told[p.ID] = string(p.State)
				for n, result := range p.Answers() {
					if len(result.Parts) > 0 {
						out.artifact(p.ID+"-"+strconv.Itoa(n+1), p.Title+": "+result.Title, p.Source(), result.Parts...)
					}
				}

				out.status(a2a.TaskStateWorking, protocol.Part{Content: p.Title + ": " + string(p.State)})
			}
		}

		if i := slices.IndexFunc(view.Steps, t.hasQuestion); i >= 0 {
			t.ask(view.Steps[i], out)
			return true
		} else if !team.Unfinished(view.State) {
			finish(&view, out)
			return false
		}

		select {
		case <-moved:
		case <-ctx.Done():
			return false
		}
	}

	return false
}

// hasQuestion passes over the one whose answer is on its way.
func (t *task) hasQuestion(p team.Progress) bool {
	if !p.Asks() || p.Run == nil {
		return p.Asks()
	}
	now := p.Run.Snapshot()
	return p.ID != t.asker.ID || now.StatusEntry != t.asked || !now.Live
}

func (t *task) ask(p team.Progress, out *outlet) {
	parts := []protocol.Part{{Content: p.Question}}
	t.asker = p
	if p.Run != nil {
		now := p.Run.Snapshot()
		t.asked = now.StatusEntry
		parts = []protocol.Part{{Content: p.Title + " asks:"}}
		if now.Status.Message != nil {
			parts = append(parts, now.Status.Message.Parts...)
		}
	}

	out.status(a2a.TaskStateInputRequired, parts...)
}

// finish completes a task with a partial answer too, which then says what is missing.
func finish(view *team.View, out *outlet) {
	out.artifact("answer", "answer", "All the parts, merged", protocol.Part{Content: view.Markdown(), MediaType: "text/markdown"})
	lacks := protocol.Part{Content: "Missing: " + strings.Join(view.Shortfall(), "; ")}
	switch {
	case view.State.Task() == protocol.Completed:
		out.status(a2a.TaskStateCompleted)
	case view.State == timeline.Partial:
		out.status(a2a.TaskStateCompleted, lacks)
	default:
		out.status(a2a.TaskStateFailed, lacks)
	}
}
