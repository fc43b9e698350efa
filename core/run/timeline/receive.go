package timeline

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/spec/protocol"
)

var ruleOtherTask = finding.Rule{
	ID:       "webhook-other-task",
	Severity: finding.Error,
	Fix:      "Send each task's events to its own push config.",
}

// addReceived counts a received frame, and folds in its event.
func (t *Timeline) addReceived(entry Entry, index int, event *protocol.Event) (isRow, isNew bool) {
	t.Events++
	t.Bytes += int64(len(entry.Raw))
	t.Elapsed = entry.At
	if t.Events == 1 {
		t.FirstEvent = entry.At
	}

	isRow, isNew = t.addEvent(entry, index, event)

	isNewAndReadable := isNew && event.Kind != protocol.Unreadable
	// An agent that answers each subscription with the same remark must not be subscribed to for ever.
	mayBeEcho := entry.Operation == protocol.Subscribe && t.seen.lastWasEqual &&
		event.Kind != protocol.TaskEvent && isRemark(event)
	if (isNewAndReadable || len(t.updates) > 0) && !mayBeEcho {
		t.Advances++
	}

	return isRow, isNew
}

// addEvent folds in a received event. A repeat gets no row, nor does a chunk that is appended to an artifact.
func (t *Timeline) addEvent(entry Entry, index int, event *protocol.Event) (isRow, isNew bool) {
	operation := entry.Operation
	switch {
	case t.isConsole, event.Kind == protocol.Unreadable:
		return true, true
	case event.Kind == protocol.ErrorEvent:
		return t.addError(operation, event), false
	case operation == protocol.Webhook && t.isForOtherTask(event):
		message := "The webhook was told of another task, " + event.TaskID + "; it was ignored"
		t.addFinding(ruleOtherTask.At("", message), index)
		return false, false
	}

	if event.TaskID != "" && event.Kind != protocol.MessageEvent {
		t.TaskID = event.TaskID
	}
	if event.ContextID != "" {
		t.ContextID = event.ContextID
	}

	endsGap := t.inGap
	t.inGap = false
	t.turnEvents++

	switch event.Kind {
	case protocol.TaskEvent:
		isNew = t.addTask(operation, index, event)
		return isNew || endsGap || len(t.updates) > 0, isNew
	case protocol.ArtifactEvent:
		return t.addArtifact(entry, index, event)
	default:
		isNew = t.addStatusOrMessage(operation, index, event)
		return isNew, isNew
	}
}

func (t *Timeline) isForOtherTask(event *protocol.Event) bool {
	return event.TaskID != "" && t.TaskID != "" && event.TaskID != t.TaskID
}

func (t *Timeline) addError(operation protocol.Operation, event *protocol.Event) (isRow bool) {
	// The turn decides what a read's error means, since it may find the task another way.
	if operation.IsReadOnly() {
		return false
	}

	if operation != protocol.Webhook {
		t.Fault = event.Fault
	}
	return true
}

func (t *Timeline) addStatusOrMessage(operation protocol.Operation, index int, event *protocol.Event) (isNew bool) {
	var repeated bool
	if isRemark(event) {
		repeated = t.absorbRemark(operation, index, event)
	} else {
		repeated = t.isRepeatedStatus(operation, event)
	}

	isPushed := operation == protocol.Webhook
	switch {
	case repeated && isPushed:
		t.noteDuplicate()
		return false

	case repeated:
		return false

	case isPushed && t.isOutdated(event.Status):
		if isRemark(event) {
			t.doubt |= doubtOrder
		}
		return false

	case operation == protocol.Subscribe && isSettled(event.Status.State):
		t.endSubscription(index)
	}

	t.applyStatusOrMessage(index, event)
	return true
}

// endSubscription handles a subscription that has seen its task settle. A replay would have caught up by
// now, so whatever still looks like the start of one was new.
func (t *Timeline) endSubscription(index int) {
	t.endMatch(false)

	for _, o := range t.results.outputs {
		if len(o.replay.remaining) == 0 {
			continue
		}

		artifact := o.artifact
		artifact.ID = o.ID
		artifact.Parts = o.replay.received
		t.results.put(artifact, index).doubt = doubtGap
		t.addUpdate(protocol.Event{Kind: protocol.ArtifactEvent, Artifacts: []protocol.Artifact{artifact}})
	}
}

func (t *Timeline) addUpdate(update protocol.Event) {
	update.TaskID = t.TaskID
	update.ContextID = t.ContextID
	t.updates = append(t.updates, update)
}

func (t *Timeline) applyStatusOrMessage(index int, event *protocol.Event) {
	t.outcome = nil
	switch {
	case event.Kind == protocol.StatusEvent:
		t.setStatus(event.Status, index)
		t.awaitingAgent = false
	case !event.Message.FromUser:
		t.results.addMessage(event.Message, index)
		t.repliedWithMessage = true
		t.awaitingAgent = false
		t.outcome = new(*event)
	}
}

// addTask folds in a whole task. After a turn's first frame, a task that was read or pushed is new
// only in part, and that part goes into t.updates.
func (t *Timeline) addTask(operation protocol.Operation, index int, task *protocol.Event) (isNew bool) {
	t.ResultDue = task.ResultDue
	if t.ResultDue {
		return false
	}

	if isSettled(task.Status.State) {
		t.abandonMatch()
	}

	isPushed := operation == protocol.Webhook
	statusChanged := !sameStatus(t.Status, task.Status)
	isStale := t.detectStaleQuestion(operation, task.Status)

	repeatsEarlierStatus := t.isRepeatedInTask(operation, task) && statusChanged
	if isPushed && (repeatsEarlierStatus || t.isOutdated(task.Status)) {
		return false
	}

	// Only a read that starts a turn can find that a waiting task has gone back to work.
	readsSettledTask := operation == protocol.GetTask && t.turnEvents > 1 && t.Settled()
	t.copyLags = readsSettledTask && !isSettled(task.Status.State)
	if t.copyLags {
		return false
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
	if t.turnEvents == 1 || isResponseToMessage {
		return true
	}

	if statusChanged && t.StatusEntry == index {
		updates = append(updates, protocol.Event{Kind: protocol.StatusEvent, Status: task.Status})
	}
	for _, update := range updates {
		t.addUpdate(update)
	}

	return false
}

// addCopy folds in the artifacts of a whole task. isStale is set if it shows a question that has been answered.
func (t *Timeline) addCopy(
	operation protocol.Operation, index int, task *protocol.Event, isStale bool,
) (updates []protocol.Event) {
	source := taskCopy{
		entry:      index,
		isFinal:    task.Status.State.IsTerminal(),
		isSettled:  isSettled(task.Status.State) && !isStale,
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
	if !isCurrent || (isSettled(task.Status.State) && t.results.hasDoubt()) {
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

// isOutdated reports whether a status is older than the current one, as a late webhook call's is.
// If the timestamps cannot decide, it assumes that a task only moves forwards.
func (t *Timeline) isOutdated(status protocol.Status) bool {
	incoming, incomingErr := time.Parse(time.RFC3339, status.Timestamp)
	current, currentErr := time.Parse(time.RFC3339, t.Status.Timestamp)
	timesDiffer := incomingErr == nil && currentErr == nil && !incoming.Equal(current)
	eitherTerminal := status.State.IsTerminal() || t.Status.State.IsTerminal()
	if timesDiffer && !eitherTerminal {
		return incoming.Before(current)
	}

	if status.State == "" || t.awaitingAgent {
		return false
	}
	return progress(status.State) < progress(t.Status.State)
}

// progress ranks a state by how far along a task in it is.
func progress(state protocol.State) int {
	switch {
	case state.IsTerminal():
		return 3
	case state.IsWaiting():
		return 2
	case state == protocol.Working:
		return 1
	default:
		return 0
	}
}

func (t *Timeline) setStatus(status protocol.Status, index int) {
	// The response to a cancel may overtake updates that were already on their way.
	if t.Status.State.IsTerminal() && !status.State.IsTerminal() && !t.awaitingAgent {
		return
	}

	t.Status = status
	t.StatusEntry = index
	t.repliedWithMessage = false

	hasContent := status.Message != nil && len(status.Message.Parts) > 0
	if hasContent && !status.State.IsWaiting() {
		t.results.lastMessage = Result{Title: "Status message", Parts: status.Message.Parts, Entry: index}
		t.results.lastMessageIsFinal = status.State.IsTerminal()
	}
}
