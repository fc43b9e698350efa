package teamagent

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/run/request"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
)

// questionGrace is how long a question is held back while other members are at work.
const questionGrace = 2 * time.Second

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
	// streams is set if the steps' results go to the caller as they end.
	streams bool
	// isImpatient is set once a question has waited for questionGrace.
	isImpatient bool

	// mu guards asked, which a later task of the context may read.
	mu    sync.Mutex
	asked askedQuestion
}

// askedQuestion is the question that was last passed on to the caller.
type askedQuestion struct {
	team.Question
	// entries has the number of the question's entry in each step's run, by the step's id.
	entries map[string]int
}

func (t *task) askedQuestion() askedQuestion {
	t.mu.Lock()
	defer t.mu.Unlock()

	return t.asked
}

// answer passes the caller's message to the steps that asked.
func (t *task) answer(message *protocol.Message) error {
	// A member validates the answer itself, and may ask again.
	answer := request.Request{Parts: message.Parts, SkipValidation: true, AllowMasks: true}
	return t.run.Reply(t.askedQuestion().Question, answer)
}

// follow reports the run's progress until it is over or has a question, or until the caller goes away.
func (t *task) follow(ctx context.Context, out *eventWriter) (hasQuestion bool) {
	out.sendStatus(a2a.TaskStateWorking)

	t.isImpatient = false
	var graceEnd <-chan time.Time

	for !out.stopped {
		status, changed := t.run.WatchStatus()
		t.reportEndedSteps(status.Ended, out)

		if question, found := t.findOpenQuestion(status); found {
			t.forwardQuestion(question, out)
			return true
		}

		if !team.IsUnfinished(status.State) {
			view := t.run.View()
			t.sendAnswer(&view, out)
			return false
		}

		if status.Questions > 0 && graceEnd == nil {
			graceEnd = time.After(questionGrace)
		}

		select {
		case <-changed:
		case <-graceEnd:
			t.isImpatient = true
		case <-ctx.Done():
			return false
		}
	}

	return false
}

// reportEndedSteps sends the state of each step that has ended since the last report, and its results if they are due.
func (t *task) reportEndedSteps(ended []team.Progress, out *eventWriter) {
	for ; t.reported < len(ended); t.reported++ {
		step := &ended[t.reported]
		if t.streams {
			t.sendResults(step, false, out)
		}

		report := step.Title + ": " + string(step.State)
		if step.IsKept() || step.Role == team.Left {
			report = step.Title + ": " + step.DescribeRole()
		}
		out.sendStatus(a2a.TaskStateWorking, protocol.Part{Content: report})
	}
}

// findOpenQuestion returns the first question for the caller, other than one whose answer is already being sent.
func (t *task) findOpenQuestion(status team.Status) (question team.Question, found bool) {
	// A member that is still at work may be about to ask the same, and one answer will then do for both.
	if status.Questions == 0 || (status.State.Active() && !t.isImpatient) {
		return team.Question{}, false
	}

	view := t.run.View() // The status may be from before the last answer.
	asked := t.askedQuestion()

	for _, question := range view.Questions() {
		question.Steps = slices.DeleteFunc(question.Steps, asked.isBeingAnsweredIn)
		if len(question.Steps) > 0 {
			return question, true
		}
	}

	return team.Question{}, false
}

func (q askedQuestion) isBeingAnsweredIn(step *team.Progress) bool {
	entry, wasForwarded := q.entries[step.ID]
	if !wasForwarded {
		return false
	}

	snapshot := step.Run.Snapshot()
	return snapshot.StatusEntry == entry && snapshot.Live
}

// forwardQuestion makes the task wait for the answer to a question.
func (t *task) forwardQuestion(question team.Question, out *eventWriter) {
	asked := askedQuestion{Question: question, entries: map[string]int{}}

	var titles []string
	for _, step := range question.Steps {
		titles = append(titles, step.Title)
		if step.Run != nil {
			asked.entries[step.ID] = step.Run.UnmaskedTotals().StatusEntry
		}
	}

	t.mu.Lock()
	t.asked = asked
	t.mu.Unlock()

	first := question.Steps[0]
	if first.Run == nil {
		out.sendStatus(a2a.TaskStateInputRequired, protocol.Part{Content: first.Question})
		return
	}

	parts := []protocol.Part{{Content: first.Title + " asks:"}}
	if len(titles) > 1 {
		parts[0].Content = strings.Join(titles, ", ") + " ask:"
	}
	if message := first.Run.UnmaskedQuestion(); message != nil {
		parts = append(parts, first.Run.WithoutCredentials(message.Parts, t.run.SecretVariables()...)...)
	}

	out.sendStatus(a2a.TaskStateInputRequired, parts...)
}
