package timeline

import (
	"crypto/sha256"
	"encoding/hex"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// addTask folds in a whole task. After a turn's first frame, a task that was read or pushed is new only in part.
func (t *Timeline) addTask(operation protocol.Operation, index int, task *protocol.Event) {
	t.ResultDue = task.ResultDue
	if t.ResultDue {
		return
	}

	if task.Status.State.IsSettled() {
		t.abandonMatch()
	}

	isPushed := operation == protocol.Webhook
	statusChanged := !sameStatus(t.Status, task.Status)
	isStale := t.detectStaleQuestion(operation, task.Status)

	repeatsEarlierStatus := t.isRepeatedInTask(operation, task) && statusChanged
	if isPushed && (repeatsEarlierStatus || t.isOutdated(task.Status)) {
		return
	}

	// Only a read that starts a turn can find that a waiting task has gone back to work. None changes how one ended.
	t.copyLags = t.readsSettledTask(operation) && !task.Status.State.IsSettled()
	endsOtherwise := t.readsSettledTask(operation) && t.Status.State.IsTerminal() && task.Status.State != t.Status.State
	if t.copyLags || endsOtherwise {
		return
	}

	updates := t.addCopy(operation, index, task, isStale)
	switch {
	case t.startsReplay(operation, task.Status):
		t.noteReplay(likelyReplay)
		statusChanged = false
	case repeatsEarlierStatus:
		statusChanged = false
	case statusChanged || t.awaitingAgent:
		t.setStatus(task.Status, index)
	}

	if !isStale {
		t.awaitingAgent = false
	}
	t.setOutcome(task)

	isResponseToMessage := !operation.IsReadOnly() && !isPushed
	isNewAsWhole := t.turnEvents == 1 || isResponseToMessage
	t.readTask(operation, isNewAsWhole, answer.TaskCopy{
		Position:     t.position(index),
		Task:         task,
		Artifacts:    updates,
		IsStale:      isStale,
		HasNewStatus: t.StatusEntry == index && (statusChanged || isNewAsWhole),
		IsPolled:     operation != protocol.Stream,
	})
}

// readsSettledTask reports whether a frame answers the last read of a turn, whose task has settled already.
func (t *Timeline) readsSettledTask(operation protocol.Operation) bool {
	return operation == protocol.GetTask && t.turnEvents > 1 && t.Settled()
}

// readTask takes in what a whole task says.
func (t *Timeline) readTask(operation protocol.Operation, isNewAsWhole bool, source answer.TaskCopy) {
	told := t.said.AddTask(source)
	t.tellTask(source, told, isNewAsWhole)

	t.hasReadHistory = operation != protocol.GetTask || len(source.Task.History) > 0
	if told.HasAllRemarks && source.Task.Status.State.IsSettled() {
		t.doubt = 0
	}
}

// addCopy folds in the artifacts of a whole task. isStale is set if it shows a question that has been answered.
func (t *Timeline) addCopy(
	operation protocol.Operation, index int, task *protocol.Event, isStale bool,
) (updates []protocol.Event) {
	source := taskCopy{
		Position:   t.position(index),
		isFinal:    task.Status.State.IsTerminal(),
		isSettled:  task.Status.State.IsSettled() && !isStale,
		isInStream: operation == protocol.Stream,
	}
	if source.isSettled && (len(task.Artifacts) > 0 || task.Status.Message != nil) {
		t.hasStoredAnswer = true
	}

	return t.results.addSnapshot(task, source)
}

// startsReplay reports whether a task's status shows that the agent is replaying the stream from its start.
func (t *Timeline) startsReplay(operation protocol.Operation, status protocol.Status) bool {
	return operation == protocol.Subscribe && status.State == protocol.Submitted && t.isOutdated(status)
}

// setOutcome keeps a task as the run's outcome, unless the timeline knows more than the task holds.
func (t *Timeline) setOutcome(task *protocol.Event) {
	isCurrent := t.Status.State == task.Status.State && len(task.Artifacts) >= len(t.results.byID)
	if !isCurrent || (task.Status.State.IsSettled() && t.results.hasDoubt()) {
		t.outcome = nil
		return
	}

	t.outcome = new(*task)
	t.outcome.TaskID = t.TaskID
}

// detectStaleQuestion reports whether a task still shows the question that has just been answered.
// If that question is not known yet, or this task opens a stream, it records the task's question as that one.
func (t *Timeline) detectStaleQuestion(operation protocol.Operation, status protocol.Status) bool {
	answerPending := t.continuedTaskID != "" && t.awaitingAgent
	isBlockingSend := operation == protocol.Send && !t.ReturnImmediately
	if !answerPending || !status.State.IsWaiting() || isBlockingSend {
		return false
	}

	isStream := operation == protocol.Stream
	opensStream := isStream && t.turnEvents == 1
	if t.AnsweredQuestion == "" || opensStream {
		t.questionGuessed = t.AnsweredQuestion == "" && !isStream
		t.AnsweredQuestion = QuestionFingerprint(status)
		return true
	}

	return !isStream && t.AnsweredQuestion == QuestionFingerprint(status)
}

// QuestionFingerprint returns a short hash that tells one question from another.
func QuestionFingerprint(status protocol.Status) string {
	message := status.Message
	if message == nil {
		message = new(protocol.Message)
	}

	sum := sha256.Sum256([]byte(status.Timestamp + "\n" + message.ID + "\n" + message.Text()))
	return hex.EncodeToString(sum[:8])
}
