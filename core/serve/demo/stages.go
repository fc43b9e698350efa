package demo

import (
	"fmt"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
)

// stage is one step of a long-running task.
type stage struct {
	title    string
	duration time.Duration
}

// checkpoint is the progress of a long-running task. It is saved in the metadata of the status message, which
// the server stores. It includes the input, because "next Monday" may mean another day after a restart.
type checkpoint struct {
	stage int
	input *jsondoc.Value
}

const checkpointKey = "checkpoint"

func (c checkpoint) metadata() map[string]any {
	doc := jsondoc.NewObject(
		jsondoc.Pair("stage", jsondoc.NewInt(c.stage)),
		jsondoc.Pair("input", c.input),
	)
	return map[string]any{checkpointKey: doc.String()}
}

func loadCheckpoint(stored *a2a.Task) (checkpoint, bool) {
	if stored == nil || stored.Status.Message == nil {
		return checkpoint{}, false
	}

	text, _ := stored.Status.Message.Metadata[checkpointKey].(string)
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return checkpoint{}, false
	}

	return checkpoint{stage: int(numberOr(doc.Get("stage"), 0)), input: doc.Get("input")}, true
}

// runSkill goes through a skill's stages, starting at firstStage, and then does its work.
func runSkill(t *task, s skill, firstStage int) {
	for i := firstStage; i < len(s.stages); i++ {
		text := fmt.Sprintf("Stage %d of %d: %s", i+1, len(s.stages), s.stages[i].title)
		message := a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, a2a.NewTextPart(text))
		message.Metadata = checkpoint{stage: i, input: t.input}.metadata()

		t.emit(a2a.NewStatusUpdateEvent(t.request, a2a.TaskStateWorking, message))
		t.pause(s.stages[i].duration)
	}

	s.work(t)
}

var statePhrases = map[a2a.TaskState]string{
	a2a.TaskStateSubmitted:     "is about to start",
	a2a.TaskStateWorking:       "is still under way",
	a2a.TaskStateInputRequired: "is waiting for an answer",
	a2a.TaskStateCompleted:     "is complete",
	a2a.TaskStateCanceled:      "was cancelled",
	a2a.TaskStateRejected:      "was rejected",
	a2a.TaskStateFailed:        "has failed",
}

// describeTasks answers a follow-up with each task's state and latest status message.
func describeTasks(tasks []*a2a.Task) string {
	lines := make([]string, len(tasks))
	for i, related := range tasks {
		lines[i] = fmt.Sprintf("Task %s %s.", related.ID, statePhrases[related.Status.State])
		if latest := related.Status.Message; latest != nil {
			lines[i] += " " + textOf(latest)
		}
	}

	return strings.Join(lines, "\n")
}
