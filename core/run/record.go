package run

import (
	"cmp"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// keptEntries is how many stored entries stay in memory, which is enough for the tail on screen.
const keptEntries = 256

// standing is what a turn needs to know of the timeline.
type standing struct {
	timeline.Totals
	settled, stillAsks, surelyStale, open, hasArtifacts bool
	continues                                           string
}

func (r *Run) standing() standing {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.standingLocked()
}

func (r *Run) standingLocked() standing {
	t := &r.timeline
	return standing{t.Totals, t.Settled(), t.StillAsks(), t.SurelyStale(), t.Open(), t.HasArtifacts(), t.Continues()}
}

// recorded is how the run stands after some entries, with what they held.
type recorded struct {
	standing
	// refusal is the agent's error, unless an event came after it.
	refusal        *fault.Fault
	heard, chunked bool
}

func (r *Run) mask() secret.Mask { return r.manager.client.Traffic.Secrets.Of(r.Setup.AgentKey()) }

// record numbers, folds and stores raw entries of one kind that happened together.
func (r *Run) record(kind timeline.Kind, operation protocol.Operation, raws ...string) recorded {
	at := r.clock().Since(r.Started)
	hide := r.mask()
	entries := make([]timeline.Entry, len(raws))
	for i, raw := range raws {
		entries[i] = timeline.Entry{At: at, Kind: kind, Operation: operation, Raw: hide.Apply(raw)}
	}
	return r.append(entries)
}

func (r *Run) append(entries []timeline.Entry) (now recorded) {
	r.recording.Lock()
	defer r.recording.Unlock()

	r.events = r.events[:0]

	for i, entry := range entries {
		r.recall(entry.Operation)
		r.events = append(r.events, timeline.Decode(r.decoder, entry))
		if event := &r.events[i]; event.Kind != protocol.Unreadable {
			now.refusal = event.Fault
			now.heard = now.heard || event.Fault == nil
			now.chunked = now.chunked || event.Append
		}
	}

	summary, shown, isFirst := r.fold(entries, &now)
	r.manager.update(shown)
	if journal := r.manager.journal; journal != nil {
		batch := Batch{Summary: summary, Entries: entries, Done: func(err error) { r.stored(summary.Entries, err) }}
		if isFirst {
			batch.Setup = &r.Setup
		}
		if n := len(entries); n > 0 && entries[n-1].Kind == timeline.Closed {
			batch.Caches = r.caches()
		}

		journal.Append(batch)
		r.timeline.Forget()
	}

	if r.listener != nil && len(r.news) > 0 {
		r.listener(r.news)
	}

	clear(r.events)
	clear(r.news)
	return now
}

// fold returns the run's summary as it is to be stored, and as it is to be shown.
func (r *Run) fold(entries []timeline.Entry, now *recorded) (stored, shown Summary, isFirst bool) {
	r.mu.Lock()
	defer r.mu.Unlock()

	isFirst = r.timeline.Entries == 0
	r.news = r.news[:0]

	for i := range entries {
		entries[i].At = max(entries[i].At.Truncate(time.Microsecond), r.timeline.Elapsed) // The clock may have been set back since a restart.
		isNews, news := r.timeline.Add(entries[i], &r.events[i])
		if isNews {
			r.news = append(r.news, &r.events[i])
		}

		for _, event := range news {
			r.news = append(r.news, &event)
		}
	}

	if r.manager.journal != nil {
		r.recent = append(r.recent, entries...)
	}

	r.version++
	now.standing = r.standingLocked()
	return r.summary(false), r.summary(true), isFirst
}

func (r *Run) summary(live bool) Summary {
	t := &r.timeline
	return Summary{
		ID: r.ID, AgentID: r.Setup.AgentID, Agent: r.Setup.Agent, SkillID: r.Setup.SkillID, Skill: r.Setup.Skill, Title: r.title, Started: r.Started,
		State: t.State(live && r.turn != nil), Pending: t.Pending() && !r.Setup.IsImported(), Entries: t.Entries, Events: t.Events, Elapsed: t.Elapsed,
		TaskID: t.TaskID, ContextID: t.ContextID, Team: r.Setup.Team, Waited: t.Waited, Joined: t.HasJoined(), Imported: r.Setup.Imported,
	}
}

// stored lets go of the entries that can now be read back from the journal.
func (r *Run) stored(count int, err error) {
	if err != nil {
		r.notStored(err)
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	first := r.timeline.Entries - len(r.recent)
	if drop := min(count-first, len(r.recent)-keptEntries); drop > 0 {
		clear(r.recent[:drop])
		r.recent = r.recent[drop:]
	}
}

func (r *Run) notStored(err error) {
	m := r.manager
	m.mu.Lock()
	if _, listed := m.position(r.ID); listed {
		m.unsaved[r.ID] = r
	}
	m.mu.Unlock()

	r.mu.Lock()
	r.saveFault = cmp.Or(r.saveFault, fault.New(fault.Storage, "This run could not be saved: %v", err).
		WithHint("Check the free space in the data folder. In the window, the run can be read and exported until you quit."))
	r.version++
	r.mu.Unlock()

	m.client.Events.Publish(Changed{})
}
