package mock

import (
	"context"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// Script holds the events that an agent sent in a recorded run, with one list for each turn.
type Script [][]timedEvent

type timedEvent struct {
	// delay is the time since the previous event, or since the turn began.
	delay time.Duration
	event protocol.Event
}

const (
	// maxEntries limits a replay, because the SDK's server copies the whole task for each event.
	maxEntries = 5000
	// maxDelay keeps a task that was silent for a day from being silent that long again.
	maxDelay = 10 * time.Second
)

// ScriptFromRun makes a script from what a run has recorded so far. It leaves out events that only repeated earlier ones.
func ScriptFromRun(runs *run.Manager, id run.ID) (Script, error) {
	recorded, err := runs.Open(id)
	if err != nil {
		return nil, err
	}

	if recorded.Snapshot().Entries > maxEntries {
		return nil, fault.New(fault.Usage, "Run %s has more than the limit of %d events for a replay", id, maxEntries)
	}

	builder := scriptBuilder{started: map[string]bool{}}
	var fold timeline.Timeline
	decoder := recorded.NewDecoder()
	err = recorded.EachEntry(func(entry timeline.Entry) error {
		event := timeline.Decode(decoder, entry)
		newEvents := eventsToReplay(fold.Add(entry, &event))

		switch {
		case entry.Kind == timeline.Sent && entry.Operation.SendsMessage():
			builder.beginTurn(entry.At)
		case entry.Kind == timeline.Received:
			builder.addEvents(entry.At, newEvents)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	script := builder.script
	if len(script) == 0 || len(script[0]) == 0 {
		return nil, fault.New(fault.Usage, "Run %s has no answer to replay", id)
	}
	return script, nil
}

// eventsToReplay returns the events in some news. What the agent said only in its task's history comes first, as
// status messages, which the mock's own history then holds.
func eventsToReplay(all []timeline.News) []protocol.Event {
	var events []protocol.Event
	for _, news := range all {
		if news.IsExcerpt && news.Event.Kind == protocol.TaskEvent {
			status := protocol.Status{State: protocol.Working, Message: &protocol.Message{Parts: news.Unread}}
			events = append(events, protocol.Event{Kind: protocol.StatusEvent, Status: status})
		}
	}

	return append(events, timeline.EventsOf(all)...)
}

type scriptBuilder struct {
	script Script
	// started holds the ids of the artifacts that have begun.
	started map[string]bool
	// lastAt is the time of the last event, or of the start of the turn.
	lastAt time.Duration
}

// beginTurn starts a new turn, unless the last one has no events yet.
func (b *scriptBuilder) beginTurn(at time.Duration) {
	if turns := len(b.script); turns > 0 && len(b.script[turns-1]) == 0 {
		return
	}

	b.script = append(b.script, nil)
	b.lastAt = at
}

// addEvents adds events to the last turn. It leaves out errors, and anything that comes before the first turn.
func (b *scriptBuilder) addEvents(at time.Duration, events []protocol.Event) {
	if len(b.script) == 0 {
		return
	}

	turn := len(b.script) - 1
	for _, event := range events {
		if event.Kind == protocol.ErrorEvent {
			continue
		}

		// ADK appends even an artifact's first chunk, for which the SDK's server would fail the task.
		for _, artifact := range event.Artifacts {
			event.Append = event.Append && b.started[artifact.ID]
			b.started[artifact.ID] = true
		}

		delay := min(at-b.lastAt, maxDelay)
		b.script[turn] = append(b.script[turn], timedEvent{delay: delay, event: event})
		b.lastAt = at
	}
}

// play answers a turn with the events of the same turn in the recorded run.
func (s Script) play(ctx context.Context, t *host.Turn) {
	var events []timedEvent
	if turn := len(t.EarlierMessages); turn < len(s) {
		events = s[turn]
	}

	for i, timed := range events {
		if err := clock.Sleep(ctx, clock.System, timed.delay); err != nil {
			return
		}

		event := &timed.event
		isLastChunk := event.LastChunk || event.Kind == protocol.TaskEvent
		for _, artifact := range event.Artifacts {
			t.SendChunkWith(event.Metadata, artifact, event.Append, isLastChunk)
		}

		if event.Kind == protocol.MessageEvent {
			isWholeAnswer := len(events) == 1 && t.EarlierMessages == nil
			if isWholeAnswer {
				t.SendMessage(event.Message.Parts...)
				return
			}

			t.SendStatus(protocol.Working, event.Message.Parts...)
			if i < len(events)-1 {
				continue
			}

			t.SendStatus(protocol.Completed) // A turn that ends with a message is over.
			return
		}

		// A question that does not end the turn is the previous question, which the agent sent again.
		state := event.Status.State
		isOldQuestion := state.IsWaiting() && i < len(events)-1
		if state == "" || state == protocol.Submitted || isOldQuestion {
			continue
		}

		var parts []protocol.Part
		if message := event.Status.Message; message != nil {
			parts = message.Parts
		}

		t.SendStatusWith(event.Metadata, state, parts...)
		if state.IsTerminal() || state.IsWaiting() {
			return
		}
	}

	t.SendStatusText(protocol.Failed, "The recorded run ends here, before its task did.")
}
