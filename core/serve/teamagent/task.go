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

// eventWriter sends a task's events. Once the SDK stops reading, it drops them.
type eventWriter struct {
	request *a2asrv.ExecutorContext
	yield   func(a2a.Event, error) bool
	stopped bool
}

func (w *eventWriter) send(event a2a.Event) {
	if !w.stopped {
		w.stopped = !w.yield(event, nil)
	}
}

// sendStatus sends a status update, with a message if there are parts.
func (w *eventWriter) sendStatus(state a2a.TaskState, parts ...protocol.Part) {
	var message *a2a.Message
	if len(parts) > 0 {
		message = a2a.NewMessageForTask(a2a.MessageRoleAgent, w.request, host.ToSDKParts(parts...)...)
	}

	w.send(a2a.NewStatusUpdateEvent(w.request, state, message))
}

// sendArtifact sends a whole artifact as one chunk.
func (w *eventWriter) sendArtifact(id, name, description string, parts ...protocol.Part) {
	event := a2a.NewArtifactUpdateEvent(w.request, a2a.ArtifactID(id), host.ToSDKParts(parts...)...)
	event.Artifact.Name = name
	event.Artifact.Description = description
	event.Append = false
	event.LastChunk = true

	w.send(event)
}

// task is a team's run as its caller sees it.
type task struct {
	run *team.Run
	// reported is how many of the steps' ends have been reported to the caller.
	reported int
	// askingStep is the step whose question was last passed on to the caller.
	askingStep team.Progress
	// questionEntry is the number of that question's entry in the step's run.
	questionEntry int
}

// answer passes the caller's message to the step that asked.
func (t *task) answer(message *protocol.Message) error {
	if t.askingStep.Run == nil {
		t.run.Answer(t.askingStep.ID, message.Text())
		return nil
	}

	// The member validates the answer itself, and may ask again.
	answer := request.Request{Parts: message.Parts, SkipValidation: true, AllowMasks: true}
	return request.Reply(t.askingStep.Run, answer)
}

// follow reports the run's progress until it is over or has a question, or until the caller goes away.
func (t *task) follow(ctx context.Context, out *eventWriter) (hasQuestion bool) {
	out.sendStatus(a2a.TaskStateWorking)

	for !out.stopped {
		status, changed := t.run.WatchStatus()
		t.reportEndedSteps(status.Ended, out)

		if step, found := t.findOpenQuestion(status); found {
			t.forwardQuestion(step, out)
			return true
		}

		if !team.IsUnfinished(status.State) {
			view := t.run.View()
			sendAnswer(&view, out)
			return false
		}

		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}

	return false
}

// reportEndedSteps sends the results and the state of each step that has ended since the last report.
func (t *task) reportEndedSteps(ended []team.Progress, out *eventWriter) {
	for ; t.reported < len(ended); t.reported++ {
		step := &ended[t.reported]
		for n, result := range step.Results() {
			if len(result.Parts) == 0 {
				continue
			}

			if step.Run != nil {
				result.Parts = step.Run.WithoutCredentials(step.Run.Unmask(result).Parts, t.run.SecretVariables()...)
			}

			id := step.ID + "-" + strconv.Itoa(n+1)
			name := step.Title + ": " + result.Title
			out.sendArtifact(id, name, step.DescribeSource(), result.Parts...)
		}

		out.sendStatus(a2a.TaskStateWorking, protocol.Part{Content: step.Title + ": " + string(step.State)})
	}
}

// findOpenQuestion returns the first step that has a question for the caller.
func (t *task) findOpenQuestion(status team.Status) (step team.Progress, found bool) {
	if status.Questions == 0 {
		return team.Progress{}, false
	}

	steps := t.run.View().Steps // The status may be from before the last answer.
	i := slices.IndexFunc(steps, t.hasOpenQuestion)
	if i < 0 {
		return team.Progress{}, false
	}

	return steps[i], true
}

// hasOpenQuestion reports whether a step has a question, other than one whose answer is already being sent.
func (t *task) hasOpenQuestion(step team.Progress) bool {
	if !step.NeedsInput() {
		return false
	}
	if step.Run == nil {
		return true
	}

	snapshot := step.Run.Snapshot()
	wasForwarded := step.ID == t.askingStep.ID && snapshot.StatusEntry == t.questionEntry
	isBeingAnswered := wasForwarded && snapshot.Live

	return !isBeingAnswered
}

// forwardQuestion makes the task wait for the answer to a step's question.
func (t *task) forwardQuestion(step team.Progress, out *eventWriter) {
	t.askingStep = step
	if step.Run == nil {
		out.sendStatus(a2a.TaskStateInputRequired, protocol.Part{Content: step.Question})
		return
	}

	t.questionEntry = step.Run.UnmaskedTotals().StatusEntry

	parts := []protocol.Part{{Content: step.Title + " asks:"}}
	if asked := step.Run.UnmaskedQuestion(); asked != nil {
		parts = append(parts, step.Run.WithoutCredentials(asked.Parts, t.run.SecretVariables()...)...)
	}

	out.sendStatus(a2a.TaskStateInputRequired, parts...)
}

// sendAnswer sends the merged answer and the final status. A partial answer also completes the task,
// with a message that says what is missing.
func sendAnswer(view *team.View, out *eventWriter) {
	answer := protocol.Part{Content: view.Markdown(), MediaType: "text/markdown"}
	out.sendArtifact("answer", "answer", "All the parts, merged", answer)

	missing := protocol.Part{Content: "Missing: " + strings.Join(view.DescribeMissing(), "; ")}
	switch {
	case view.State.Task() == protocol.Completed:
		out.sendStatus(a2a.TaskStateCompleted)
	case view.State == timeline.Partial:
		out.sendStatus(a2a.TaskStateCompleted, missing)
	default:
		out.sendStatus(a2a.TaskStateFailed, missing)
	}
}
