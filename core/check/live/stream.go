package live

import (
	"errors"
	"net/http"
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

var streamProbes = []probe{
	{Rule: finding.Rule{
		ID: "live-stream-content-type", Severity: finding.Error, Section: "§9.4.2, §11.7", Legacy: "§3.3",
		Demand: "A stream is text/event-stream.", Fix: "Send server-sent events, even if there is only one.",
	}, on: overHTTP, sends: true, try: tryStreamType},
	{Rule: finding.Rule{
		ID: "live-stream-start", Severity: finding.Error, Section: "§3.1.2",
		Demand: "A stream is one message alone, or begins with the task.", Fix: "Send the task before any update of it.",
	}, sends: true, try: tryStreamStart},
	{Rule: finding.Rule{
		ID: "live-stream-closes", Severity: finding.Error, Section: "§3.1.2, §3.1.6",
		Demand: "A stream closes once its task is over, or after its one message.", Fix: "End the response after the last event.",
	}, sends: true, try: tryStreamCloses},
	{Rule: finding.Rule{
		ID: "live-subscribe-start", Severity: finding.Error, Section: "§3.1.6",
		Demand: "A subscription begins with the task as it stands.", Fix: "Send the task first, so that no update is lost.",
	}, sends: true, try: trySubscribeStart},
	{Rule: finding.Rule{
		ID: "live-finished-subscribe", Severity: finding.Error, Section: "§3.1.6",
		Demand: "Subscribing to a finished task gives UnsupportedOperationError.", Fix: "Check the task's state before opening the stream.",
	}, sends: true, try: trySubscribeToFinished},
	{Rule: finding.Rule{
		ID: "live-streams-agree", Severity: finding.Error, Section: "§3.5.2",
		Demand: "All streams of a task get the same events in the same order, and closing one spares the others.",
		Fix:    "Give each stream a queue of its own, and send each event to them all.",
	}, sends: true, try: tryStreamsAgree},
}

// began reports whether a stream has a first event to judge, however it ended. If not, it skips.
func (t *trial) began(a *answer) bool {
	t.cite(a)
	if len(a.frames) > 0 && a.event().Fault == nil && !a.signIn && a.exchange.Status < http.StatusBadRequest {
		return true
	}
	if t.heard(a) {
		t.skip("The stream gave no event, and %s.", a.outcome())
	}
	return false
}

func tryStreamType(t *trial) {
	if a := t.streamed().origin; t.began(a) && a.mediaType() != eventStream {
		t.flagAt(a.head(), "The stream came as %s", typeName(a.mediaType()))
	}
}

func tryStreamStart(t *trial) {
	switch a := t.streamed().origin; {
	case a.obstacle == "" && (len(a.frames) == 0 || a.event().Fault != nil):
		t.flagAt(a.errorPlace(), "Streaming a message that was taken before gave no event, and %s", a.outcome())
	case !t.began(a):
	case a.event().Kind != protocol.MessageEvent:
		t.expectTaskFirst(a, "stream")
	case len(a.frames) > 1:
		t.flagAt(a.root(a.frames[1]), "The stream began with a message, and yet went on")
	}
}

func (t *trial) expectTaskFirst(a *answer, what string) {
	if kind := a.event().Kind; kind == protocol.Unreadable {
		t.flagAt(a.root(a.frames[0]), "The %s does not begin with the task", what)
	} else if kind != protocol.TaskEvent {
		t.flagAt(a.root(a.frames[0]), "The %s begins with the %s, not with the task", what, events[kind].model)
	}
}

func tryStreamCloses(t *trial) {
	s := t.streamed()
	if !t.began(s.origin) {
		return
	}
	if t.heard(s.origin) && !s.origin.state().Terminal() && s.origin.event().Kind != protocol.MessageEvent {
		t.skip("The task did not finish: it was last %s.", s.origin.state())
	}

	for _, a := range []*answer{s.origin, s.subscriber} {
		if errors.Is(a.err, errLingered) {
			t.flag(a, "The answer to %s stayed open after its last event", a.Operation)
		}
	}
}

const tooFast = "The task was over too soon to subscribe to it."

// subscribed returns the subscriber's stream if it began, and otherwise skips.
func (t *trial) subscribed() (_ *answer, began bool) {
	s := t.streamed()
	if s.subscriber.is(protocol.UnsupportedOperation) && s.origin.state().Terminal() {
		t.skip(tooFast)
	}
	return s.subscriber, t.began(s.subscriber)
}

func trySubscribeStart(t *trial) {
	if a, began := t.subscribed(); began {
		t.expectTaskFirst(a, "subscription")
	}
}

func trySubscribeToFinished(t *trial) {
	if !t.card().Streaming {
		t.skip(noStreaming)
	} else if a := t.askOfFinished(func(task ending) question {
		return about(task.taskID, protocol.Subscribe).wanting(protocol.UnsupportedOperation)
	}); a != nil {
		t.judge("Subscribing to a finished task", a)
	}
}

// tryStreamsAgree compares the streams from their ends, since the subscriber came late.
func tryStreamsAgree(t *trial) {
	late, began := t.subscribed()
	origin := t.streamed().origin
	switch {
	case !began || !t.heard(origin):
	case isSettled(late.event().Status.State):
		t.skip(tooFast)
	case late.err == nil && !isSettled(late.state()) && isSettled(origin.state()), origin.err == nil && !isSettled(origin.state()) && isSettled(late.state()):
		t.flag(late, "The first stream ended when the task was %s, and a subscriber's when it was %s", origin.state(), late.state())
	case errors.Is(late.err, errOverdue) && isSettled(origin.state()):
		t.flag(late, "A subscriber was never told that the task was %s", origin.state())
	case t.heard(late):
		all := origin.updates()
		some := late.updates()
		if len(some) == 0 {
			t.skip("No update came after subscribing.")
		}

		for i, update := range some {
			if at := len(all) - len(some) + i; at < 0 || !jsondoc.Equal(update.Value, all[at].Value) {
				t.flagAt(update, "A subscriber's updates are not the last ones of the first stream, in their order")
			}
		}
	}
}

// updates leaves out snapshots of the task, which each stream gets for itself.
func (a *answer) updates() (updates []place) {
	for _, f := range a.frames {
		if slices.Contains([]protocol.EventKind{protocol.StatusEvent, protocol.ArtifactEvent}, f.event.Kind) {
			updates = append(updates, a.payload(a.root(f)))
		}
	}
	return updates
}
