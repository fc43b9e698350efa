package demo

import (
	"fmt"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
)

// stage is one step of a long task.
type stage struct {
	doing string
	takes time.Duration
}

// checkpoint is how far a long task has come. It rides on the status message, which the server
// stores. It holds the input, because "next Monday" may mean another day after a restart.
type checkpoint struct {
	stage int
	input *jsondoc.Value
}

const checkpointKey = "checkpoint"

func (c checkpoint) metadata() map[string]any {
	return map[string]any{checkpointKey: jsondoc.NewObject(jsondoc.Pair("stage", jsondoc.NewInt(c.stage)), jsondoc.Pair("input", c.input)).String()}
}

func checkpointOf(stored *a2a.Task) (at checkpoint, found bool) {
	if stored == nil || stored.Status.Message == nil {
		return at, false
	}
	text, _ := stored.Status.Message.Metadata[checkpointKey].(string)
	saved, err := jsondoc.Parse(text)
	return checkpoint{int(number(saved.Get("stage"), 0)), saved.Get("input")}, err == nil
}

// carryOut goes through a skill's stages, from the one given, and then does its work.
func (t *task) carryOut(k skill, from int) {
	for i := from; i < len(k.stages); i++ {
		text := fmt.Sprintf("Stage %d of %d: %s", i+1, len(k.stages), k.stages[i].doing)
		message := a2a.NewMessageForTask(a2a.MessageRoleAgent, t.request, a2a.NewTextPart(text))
		message.Metadata = checkpoint{i, t.input}.metadata()
		t.emit(a2a.NewStatusUpdateEvent(t.request, a2a.TaskStateWorking, message))
		t.pause(k.stages[i].takes)
	}

	k.work(t)
}

var standings = map[a2a.TaskState]string{
	a2a.TaskStateSubmitted:     "is about to start",
	a2a.TaskStateWorking:       "is still under way",
	a2a.TaskStateInputRequired: "is waiting for an answer",
	a2a.TaskStateCompleted:     "is complete",
	a2a.TaskStateCanceled:      "was cancelled",
	a2a.TaskStateRejected:      "was rejected",
	a2a.TaskStateFailed:        "has failed",
}

// describeTasks answers a follow-up with each task's state and latest words.
func describeTasks(tasks []*a2a.Task) string {
	lines := make([]string, len(tasks))
	for i, asked := range tasks {
		lines[i] = fmt.Sprintf("Task %s %s.", asked.ID, standings[asked.Status.State])
		if latest := asked.Status.Message; latest != nil {
			lines[i] += " " + textOf(latest)
		}
	}
	return strings.Join(lines, "\n")
}
