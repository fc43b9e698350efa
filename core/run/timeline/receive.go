package timeline

import (
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

var ruleOtherTask = finding.Rule{
	ID:       "webhook-other-task",
	Severity: finding.Error,
	Fix:      "Send each task's events to its own push config.",
}

// addReceived counts a received frame, and folds in its event.
func (t *Timeline) addReceived(entry Entry, index int, event *protocol.Event) (isRow bool) {
	t.Events++
	t.Bytes += int64(len(entry.Raw))
	t.Elapsed = entry.At
	if t.Events == 1 {
		t.FirstEvent = entry.At - t.Waited
	}

	isRow = t.addEvent(entry, index, event)

	// An agent that answers each subscription with the same remark must not be subscribed to for ever.
	mayBeEcho := entry.Operation == protocol.Subscribe && t.seen.lastWasEqual &&
		event.Kind != protocol.TaskEvent && isRemark(event)
	if len(t.news) > 0 && event.Kind != protocol.Unreadable && !mayBeEcho {
		t.Advances++
		t.turns.LastNewsAt = entry.At
	}

	return isRow
}

// addEvent folds in a received event. A repeat gets no row, nor does a chunk or a token that joins an earlier one.
func (t *Timeline) addEvent(entry Entry, index int, event *protocol.Event) (isRow bool) {
	operation := entry.Operation
	switch {
	case t.isConsole, event.Kind == protocol.Unreadable:
		t.tell(event, answer.Unread{})
		return true
	case event.Kind == protocol.ErrorEvent:
		return t.addError(operation, event)
	case operation == protocol.Webhook && t.isForOtherTask(event):
		message := "The webhook was told of another task, " + event.TaskID + "; it was ignored"
		t.addFinding(ruleOtherTask.At("", message), index)
		return false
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

	switch {
	case event.Kind != protocol.TaskEvent && t.readsSettledTask(operation):
		return false
	case event.Kind == protocol.TaskEvent:
		t.addTask(operation, index, event)
		return endsGap || len(t.news) > 0
	case event.Kind == protocol.ArtifactEvent:
		return t.addArtifact(entry, index, event)
	default:
		return t.addStatusOrMessage(operation, index, event)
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

func (t *Timeline) addStatusOrMessage(operation protocol.Operation, index int, event *protocol.Event) (isRow bool) {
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

	case operation == protocol.Subscribe && event.Status.State.IsSettled():
		t.endSubscription(index)
	}

	return t.applyStatusOrMessage(operation, index, event)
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
		t.results.put(artifact, t.position(index)).doubt = doubtGap

		update := protocol.Event{Kind: protocol.ArtifactEvent, Artifacts: []protocol.Artifact{artifact}}
		t.tell(t.newUpdate(update), answer.Unread{Parts: artifact.Parts})
	}
}

// applyStatusOrMessage folds in an event that is not known to be a repeat.
func (t *Timeline) applyStatusOrMessage(operation protocol.Operation, index int, event *protocol.Event) (isRow bool) {
	if mayRedeliver(operation) && isRemark(event) && t.said.HasFromHistory(messageOf(event)) {
		return false
	}

	t.outcome = nil

	var unread answer.Unread
	switch {
	case event.Kind == protocol.StatusEvent:
		unread = t.applyStatus(index, event)
	case !event.Message.FromUser:
		unread = t.applyMessage(operation, index, event)
	default:
		unread.Parts = event.Message.Parts
	}

	t.tell(event, unread)
	return unread.Grown == nil || t.results.addToken(unread, t.position(index))
}

func (t *Timeline) applyStatus(index int, event *protocol.Event) answer.Unread {
	t.setStatus(event.Status, index)
	t.awaitingAgent = false
	t.saidFinal = event.Final

	unread := t.said.AddStatus(t.position(index), event)
	if event.Status.State.IsTerminal() {
		return t.results.withoutCopies(unread)
	}

	return unread
}

func (t *Timeline) applyMessage(operation protocol.Operation, index int, event *protocol.Event) answer.Unread {
	t.awaitsStreamEnd = operation == protocol.Stream && !t.Settled()
	t.repliedWithMessage = true
	t.awaitingAgent = false
	t.outcome = new(*event)

	return t.results.withoutCopies(t.said.AddMessage(t.position(index), event.Message))
}

// position returns where the frame that is being folded in is.
func (t *Timeline) position(index int) answer.Position {
	return answer.Position{Entry: index, At: t.Elapsed}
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
	t.awaitsStreamEnd = false
	t.hasReadHistory = false
}
