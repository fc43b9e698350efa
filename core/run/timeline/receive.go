package timeline

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var ruleOtherTask = finding.Rule{ID: "webhook-other-task", Severity: finding.Error, Fix: "Send each task's events to its own push config."}

// receive folds in a frame. Neither a chunk that joins an artifact nor a repeat gets a row.
func (t *Timeline) receive(entry Entry, index int, event *protocol.Event) (isRow, isNews bool) {
	operation := entry.Operation
	switch {
	case t.isConsole, event.Kind == protocol.Unreadable:
		return true, true
	case event.Kind == protocol.ErrorEvent:
		// The turn decides what a read's error means: the task may well be found another way.
		isRow = !operation.Reads() && operation != protocol.Webhook
		if isRow {
			t.Fault = event.Fault
		}
		return !operation.Reads(), false
	case operation == protocol.Webhook && event.TaskID != "" && t.TaskID != "" && event.TaskID != t.TaskID:
		t.report(ruleOtherTask.At("", "The webhook was told of another task, "+event.TaskID+"; it was ignored"), index)
		return false, false
	}

	if event.Kind != protocol.MessageEvent {
		t.TaskID = cmp.Or(event.TaskID, t.TaskID)
	}

	t.ContextID = cmp.Or(event.ContextID, t.ContextID)
	wasLost := t.lost
	t.turnEvents = t.turnEvents + 1
	t.lost = false
	if event.Kind == protocol.TaskEvent {
		isNews = t.receiveTask(operation, index, event)
		return isNews || wasLost || len(t.news) > 0, isNews
	}

	if event.Kind == protocol.ArtifactEvent {
		t.whole = nil
		return t.addArtifact(entry, index, event)
	}

	if t.seen.repeats(operation, event) || operation == protocol.Webhook && t.isPast(event.Status) {
		return false, false
	}

	t.whole = nil
	if event.Kind == protocol.StatusEvent {
		t.setStatus(event.Status, index)
		t.awaiting = false
	} else if !event.Message.FromUser {
		t.results.addMessage(event.Message, index)
		t.answered = true
		t.awaiting = false
		t.whole = new(*event)
	}

	return true, true
}

// receiveTask takes a whole task. One that we asked for, or that was pushed, is only news in part.
func (t *Timeline) receiveTask(operation protocol.Operation, index int, task *protocol.Event) (isNews bool) {
	isNews = t.turnEvents == 1 || !operation.Reads() && operation != protocol.Webhook
	t.ResultDue = task.ResultDue
	if t.ResultDue {
		return false
	}

	same := sameStatus(t.Status, task.Status)
	stale := t.isStale(operation, task.Status)
	if repeats := t.seen.repeats(operation, task); operation == protocol.Webhook && (repeats && !same || t.isPast(task.Status)) {
		return false
	}

	changes := t.results.addSnapshot(task, index)
	if operation == protocol.Subscribe && task.Status.State == protocol.Submitted && t.isPast(task.Status) {
		same = true // The agent replays the stream from its start.
	} else if !same || t.awaiting {
		t.setStatus(task.Status, index)
	}

	t.awaiting = t.awaiting && stale
	t.whole = nil
	if t.Status.State == task.Status.State && len(task.Artifacts) >= len(t.results.byID) {
		t.whole = new(*task)
		t.whole.TaskID = t.TaskID
	}

	if !same && t.StatusEntry == index {
		changes = append(changes, protocol.Event{Kind: protocol.StatusEvent, Status: task.Status})
	}

	for i := 0; i < len(changes) && !isNews; i++ {
		changes[i].TaskID = t.TaskID
		changes[i].ContextID = t.ContextID
		t.news = append(t.news, changes[i])
	}

	return isNews
}

// isStale reports whether a task still shows the question that has just been answered.
func (t *Timeline) isStale(operation protocol.Operation, status protocol.Status) bool {
	if t.continues == "" || !t.awaiting || !status.State.Waiting() || operation == protocol.Send && !t.Hasty {
		return false
	}

	if t.Asked == "" || operation == protocol.Stream && t.turnEvents == 1 {
		t.Asked, t.guessed = Fingerprint(status), t.Asked == "" && operation != protocol.Stream
		return true
	}
	return t.Asked == Fingerprint(status) && operation != protocol.Stream
}

// Fingerprint tells one question from another.
func Fingerprint(status protocol.Status) string {
	message := cmp.Or(status.Message, new(protocol.Message))
	return fmt.Sprintf("%x", sha256.Sum256([]byte(status.Timestamp+"\n"+message.ID+"\n"+message.Text())))[:16]
}

func sameStatus(a, b protocol.Status) bool {
	return a.State == b.State && (a.Message == nil) == (b.Message == nil) && (a.Message == nil || slices.EqualFunc(a.Message.Parts, b.Message.Parts, samePart))
}

// isPast reports whether a status is older than the one that we have, as a late webhook's is. Where
// their times do not tell, a task is taken to move only forwards.
func (t *Timeline) isPast(status protocol.Status) bool {
	then, err := time.Parse(time.RFC3339, status.Timestamp)
	now, nowErr := time.Parse(time.RFC3339, t.Status.Timestamp)
	if err == nil && nowErr == nil && !then.Equal(now) && !status.State.Terminal() && !t.Status.State.Terminal() {
		return then.Before(now)
	}
	return status.State != "" && progress(status.State) < progress(t.Status.State) && !t.awaiting
}

func progress(state protocol.State) int {
	return slices.Index([]bool{state == protocol.Working, state.Waiting(), state.Terminal()}, true)
}

func (t *Timeline) setStatus(status protocol.Status, index int) {
	// The answer to a cancel may overtake updates that were already on their way.
	if t.Status.State.Terminal() && !status.State.Terminal() && !t.awaiting {
		return
	}

	t.Status = status
	t.StatusEntry = index
	t.answered = false
	if status.Message != nil && len(status.Message.Parts) > 0 && !status.State.Waiting() {
		t.results.lastWords = Result{Title: "Status message", Parts: status.Message.Parts, Entry: index}
		t.results.finalWords = status.State.Terminal()
	}
}
