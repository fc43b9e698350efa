// Package run carries out tasks: it sends, follows, answers and cancels, and records all of it.
package run

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"a2adesk/core/client"
	"a2adesk/core/fault"
	"a2adesk/core/protocol"
	"a2adesk/core/timeline"
)

// Run is one task, or one exchange of messages, from the first message on. It is safe for concurrent use.
type Run struct {
	ID      ID
	Setup   Setup
	Started time.Time

	manager  *Manager
	title    string
	original Outgoing
	listener func([]protocol.Event)
	checker  *checker

	// recording orders whole batches, and is held while a full queue makes the reader wait.
	recording sync.Mutex
	decoder   protocol.Decoder
	events    []protocol.Event

	// mu is only ever held briefly, so the window may take it.
	mu       sync.Mutex
	timeline timeline.Timeline
	// recent holds the last entries, and all that are not yet on disk.
	recent []timeline.Entry

	saveFault *fault.Fault
	turn      *turn
	target    client.Target
	version   int
}

// keptEntries is how many stored entries stay in memory, which is enough for the tail on screen.
const keptEntries = 256

// Snapshot is how a run stands at one moment.
type Snapshot struct {
	timeline.Totals
	State timeline.State
	// Live is set while the run is being followed.
	Live     bool
	Results  int
	Findings []timeline.Finding
	// SaveFault is why the run could not be stored, if it could not.
	SaveFault *fault.Fault
	// Version changes whenever anything else here does.
	Version int
}

// Snapshot is cheap, whatever the run's size.
func (r *Run) Snapshot() Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	live := r.turn != nil
	return Snapshot{
		Totals: r.timeline.Totals, State: r.timeline.State(live), Live: live, Results: r.timeline.ResultCount(),
		Findings: slices.Clone(r.timeline.Findings), SaveFault: r.saveFault, Version: r.version,
	}
}

// Original returns the first message with its secrets, which only a run started by this process has.
func (r *Run) Original() (out Outgoing, held bool) {
	return r.original, r.original.Message.Parts != nil
}

// Target is where the run's calls go.
func (r *Run) Target() client.Target {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.target
}

// Retarget makes later calls go to where the agent is now, which may have changed since a restart.
func (r *Run) Retarget(target client.Target) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.target = target
}

// record numbers, folds and stores raw entries of one kind that happened together.
func (r *Run) record(kind timeline.Kind, operation protocol.Operation, raws ...string) {
	r.recording.Lock()
	defer r.recording.Unlock()
	at, hide := time.Since(r.Started), r.manager.maskOf(r.Setup)
	entries := make([]timeline.Entry, len(raws))
	r.events = r.events[:0]
	for i, raw := range raws {
		entries[i] = timeline.Entry{Kind: kind, Operation: operation, Raw: hide.apply(raw)}
		r.events = append(r.events, timeline.Decode(&r.decoder, entries[i]))
	}

	r.mu.Lock()
	isFirst := r.timeline.Entries == 0
	at = max(at.Truncate(time.Microsecond), r.timeline.Elapsed) // The clock may have been set back since a restart.
	for i := range entries {
		entries[i].At = at
		r.timeline.Add(entries[i], &r.events[i])
	}
	journal := r.manager.journal
	if journal != nil {
		r.recent = append(r.recent, entries...)
	}
	r.version++
	summary, shown := r.summary(false), r.summary(true)
	r.mu.Unlock()

	r.manager.update(shown)
	if journal != nil {
		batch := Batch{Summary: summary, Entries: entries, Done: func(err error) { r.stored(summary.Entries, err) }}
		if isFirst {
			batch.Setup = &r.Setup
		}
		journal.Append(batch)
	}
	if r.listener != nil && kind == timeline.Received {
		r.listener(r.events)
	}
	clear(r.events)
}

func (r *Run) summary(live bool) Summary {
	t := &r.timeline
	return Summary{
		ID: r.ID, AgentID: r.Setup.AgentID, Agent: r.Setup.Agent, Skill: r.Setup.Skill, Title: r.title, Started: r.Started,
		State: t.State(live && r.turn != nil), Entries: t.Entries, Events: t.Events, Elapsed: t.Elapsed, TaskID: t.TaskID, ContextID: t.ContextID,
	}
}

// stored lets go of the entries that can now be read back from the journal.
func (r *Run) stored(count int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.saveFault = cmp.Or(r.saveFault, fault.New(fault.Storage, "This run could not be saved: %v", err).
			WithHint("It stays readable until you close it. Check the free space in the data folder."))
		r.version++
		r.manager.changed()
		return
	}

	first := r.timeline.Entries - len(r.recent)
	if drop := min(count-first, len(r.recent)-keptEntries); drop > 0 {
		clear(r.recent[:drop])
		r.recent = r.recent[drop:]
	}
}
