package mock

import (
	"cmp"
	"context"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
)

// Script is what an agent said in a recorded run, for each message that it was sent.
type Script [][]cue

type cue struct {
	after time.Duration
	event protocol.Event
}

const (
	// maxEntries exists because the SDK's server copies a whole task for each event.
	maxEntries = 5000
	// longestSilence keeps a task that slept for a day from doing so again.
	longestSilence = 10 * time.Second
)

// ScriptOf reads a run as it stands, less all that only repeated what was known.
func ScriptOf(runs *run.Manager, id run.ID) (script Script, err error) {
	r, err := runs.Open(id)
	if err != nil {
		return nil, err
	}

	var fold timeline.Timeline
	var last time.Duration
	decoder := r.Setup.Target.Decoder()
	entries := r.Snapshot().Entries
	if entries > maxEntries {
		return nil, fault.New(fault.Usage, "Run %s has more than the limit of %d events for a replay", id, maxEntries)
	}

	err = r.Each(func(entry timeline.Entry) error {
		event := timeline.Decode(decoder, entry)
		isNews, news := fold.Add(entry, &event)
		if entry.Kind == timeline.Sent && entry.Operation.Sends() && (script == nil || len(script[len(script)-1]) > 0) {
			script = append(script, nil)
			last = entry.At
		}

		if isNews {
			news = append([]protocol.Event{event}, news...)
		}

		for i := 0; i < len(news) && entry.Kind == timeline.Received && script != nil; i++ {
			if news[i].Kind != protocol.ErrorEvent {
				script[len(script)-1] = append(script[len(script)-1], cue{min(entry.At-last, longestSilence), news[i]})
				last = entry.At
			}
		}

		return nil
	})

	if err != nil {
		return nil, err
	}
	if script == nil || script[0] == nil {
		return nil, fault.New(fault.Usage, "Run %s has no answer to replay", id)
	}

	return script, nil
}

func (s Script) play(ctx context.Context, t *host.Turn) {
	var cues []cue
	if len(t.Earlier) < len(s) {
		cues = s[len(t.Earlier)]
	}

	for i, c := range cues {
		if clock.Sleep(ctx, clock.System, c.after) != nil {
			return
		}

		event := &c.event
		for _, artifact := range event.Artifacts {
			t.Chunk(artifact, event.Append, event.LastChunk || event.Kind == protocol.TaskEvent)
		}

		state := event.Status.State
		switch {
		case event.Kind == protocol.MessageEvent && len(cues) == 1 && t.Earlier == nil:
			t.Reply(event.Message.Parts...)
			return
		case event.Kind == protocol.MessageEvent:
			t.Status(protocol.Working, event.Message.Parts...)
		case state == "", state == protocol.Submitted, state.Waiting() && i < len(cues)-1: // The last is the old question, shown again.
		default:
			t.Status(state, cmp.Or(event.Status.Message, new(protocol.Message)).Parts...)
			if state.Terminal() || state.Waiting() {
				return
			}
		}
	}

	t.Say(protocol.Failed, "The recorded run ends here, before its task did.")
}
