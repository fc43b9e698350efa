package live

import (
	"errors"
	"net/http"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

var streamProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-stream-content-type",
			Severity: finding.Error,
			Section:  "§9.4.2, §11.7",
			Legacy:   "§3.3",
			Demand:   "A stream is text/event-stream.",
			Fix:      "Send server-sent events, even if there is only one.",
		},
		bindings:  httpBindings,
		needsSend: true,
		try:       tryStreamType,
	},
	{
		Rule: finding.Rule{
			ID:       "live-stream-start",
			Severity: finding.Error,
			Section:  "§3.1.2",
			Demand:   "A stream is one message alone, or begins with the task.",
			Fix:      "Send the task before any update of it.",
		},
		needsSend: true,
		try:       tryStreamStart,
	},
	{
		Rule: finding.Rule{
			ID:       "live-stream-closes",
			Severity: finding.Error,
			Section:  "§3.1.2, §3.1.6",
			Demand:   "A stream closes once its task is over, or after its one message.",
			Fix:      "End the response after the last event.",
		},
		needsSend: true,
		try:       tryStreamCloses,
	},
	{
		Rule: finding.Rule{
			ID:       "live-subscribe-start",
			Severity: finding.Error,
			Section:  "§3.1.6",
			Demand:   "A subscription begins with the task as it stands.",
			Fix:      "Send the task first, so that no update is lost.",
		},
		needsSend: true,
		try:       trySubscribeStart,
	},
	{
		Rule: finding.Rule{
			ID:       "live-finished-subscribe",
			Severity: finding.Error,
			Section:  "§3.1.6",
			Demand:   "Subscribing to a finished task gives UnsupportedOperationError.",
			Fix:      "Check the task's state before opening the stream.",
		},
		needsSend: true,
		try:       trySubscribeToFinished,
	},
	{
		Rule: finding.Rule{
			ID:       "live-streams-agree",
			Severity: finding.Error,
			Section:  "§3.5.2",
			Demand:   "All streams of a task get the same events in the same order, and closing one spares the others.",
			Fix:      "Give each stream a queue of its own, and send each event to them all.",
		},
		needsSend: true,
		try:       tryStreamsAgree,
	},
}

const reasonTooFastToSubscribe = "The task was over too soon to subscribe to it."

// requireFirstEvent reports whether a stream has a first event to judge, however it ended. If not, it skips the trial.
func requireFirstEvent(t *trial, stream *response) bool {
	t.linkTraffic(stream)

	wasAccepted := !stream.needsSignIn && stream.exchange.Status < http.StatusBadRequest
	if wasAccepted && startsWithEvent(stream) {
		return true
	}

	if t.requireResponse(stream) {
		t.skip("The stream gave no event, and %s.", stream.outcome())
	}

	return false
}

// startsWithEvent reports whether a stream has a first frame that is not an error.
func startsWithEvent(stream *response) bool {
	return len(stream.frames) > 0 && stream.firstEvent().Fault == nil
}

func tryStreamType(t *trial) {
	stream := t.streamedTask().original
	if requireFirstEvent(t, stream) && stream.mediaType() != eventStreamType {
		t.reportAt(stream.headerNode(), "The stream came as %s", describeMediaType(stream.mediaType()))
	}
}

func tryStreamStart(t *trial) {
	stream := t.streamedTask().original
	if stream.skipReason == "" && !startsWithEvent(stream) {
		t.reportAt(stream.errorNode(), "Streaming a message that was taken before gave no event, and %s",
			stream.outcome())
		return
	}
	if !requireFirstEvent(t, stream) {
		return
	}

	if stream.firstEvent().Kind != protocol.MessageEvent {
		checkStartsWithTask(t, stream, "stream")
	} else if len(stream.frames) > 1 {
		t.reportAt(stream.frameNode(stream.frames[1]), "The stream began with a message, and yet went on")
	}
}

func checkStartsWithTask(t *trial, stream *response, noun string) {
	kind := stream.firstEvent().Kind
	first := stream.frameNode(stream.frames[0])

	if kind == protocol.Unreadable {
		t.reportAt(first, "The %s does not begin with the task", noun)
	} else if kind != protocol.TaskEvent {
		t.reportAt(first, "The %s begins with the %s, not with the task", noun, eventShapes[kind].typ)
	}
}

func tryStreamCloses(t *trial) {
	task := t.streamedTask()
	if !requireFirstEvent(t, task.original) {
		return
	}

	state := task.original.state()
	isFinished := state.IsTerminal() || task.original.firstEvent().Kind == protocol.MessageEvent
	if t.requireResponse(task.original) && !isFinished {
		t.skip("The task did not finish: it was last %s.", state)
	}

	for _, stream := range []*response{task.original, task.subscriber} {
		if errors.Is(stream.err, errStreamLeftOpen) {
			t.report(stream, "The answer to %s stayed open after its last event", stream.Operation)
		}
	}
}

// requireSubscription returns the subscriber's stream. If that has no first event, it skips the trial.
func requireSubscription(t *trial) (stream *response, ok bool) {
	task := t.streamedTask()
	if task.subscriber.isError(protocol.UnsupportedOperation) && task.original.state().IsTerminal() {
		t.skip(reasonTooFastToSubscribe)
	}
	return task.subscriber, requireFirstEvent(t, task.subscriber)
}

func trySubscribeStart(t *trial) {
	task := t.streamedTask()
	if task.afterRefusal != nil && isInProgress(task.afterRefusal.state()) {
		t.reportAt(task.subscriber.errorNode(), "Subscribing to a task in progress gave %s", task.subscriber.outcome())
		return
	}

	if stream, ok := requireSubscription(t); ok {
		checkStartsWithTask(t, stream, "subscription")
	}
}

func trySubscribeToFinished(t *trial) {
	if !t.card().Streaming {
		t.skip(reasonNoStreaming)
		return
	}

	resp := callFinishedTask(t, func(task finishedTask) testCall {
		return taskCall(task.taskID, protocol.Subscribe).expecting(protocol.UnsupportedOperation)
	})
	if resp != nil {
		t.checkError("Subscribing to a finished task", resp)
	}
}

func tryStreamsAgree(t *trial) {
	subscriber, ok := requireSubscription(t)
	original := t.streamedTask().original
	if !ok || !t.requireResponse(original) {
		return
	}

	switch {
	case subscriber.firstEvent().Status.State.IsSettled():
		t.skip(reasonTooFastToSubscribe)
	case closedEarly(subscriber, original) || closedEarly(original, subscriber):
		t.report(subscriber, "The first stream ended when the task was %s, and a subscriber's when it was %s",
			original.state(), subscriber.state())
	case errors.Is(subscriber.err, errTimedOut) && original.state().IsSettled():
		t.report(subscriber, "A subscriber was never told that the task was %s", original.state())
	case t.requireResponse(subscriber):
		compareUpdates(t, updatesIn(original), updatesIn(subscriber))
	}
}

// closedEarly reports whether the agent closed a stream before the end of the turn, which the other stream reached.
func closedEarly(stream, other *response) bool {
	return stream.err == nil && !stream.state().IsSettled() && other.state().IsSettled()
}

// compareUpdates aligns the two lists at their ends, since the subscriber joined late.
func compareUpdates(t *trial, original, subscriber []node) {
	if len(subscriber) == 0 {
		t.skip("No update came after subscribing.")
		return
	}

	offset := len(original) - len(subscriber)
	for i, update := range subscriber {
		if offset+i < 0 || !jsondoc.Equal(update.Value, original[offset+i].Value) {
			t.reportAt(update, "A subscriber's updates are not the last ones of the first stream, in their order")
		}
	}
}

// updatesIn leaves out snapshots of the task, since each stream gets its own.
func updatesIn(stream *response) []node {
	var updates []node
	for _, f := range stream.frames {
		if f.event.Kind == protocol.StatusEvent || f.event.Kind == protocol.ArtifactEvent {
			updates = append(updates, stream.payload(stream.frameNode(f)))
		}
	}
	return updates
}
