package run

import (
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// recentEntryCount is how many stored entries stay in memory, which is enough for the tail on screen.
const recentEntryCount = 256

// recordedBatch says what a batch of entries held, and gives the task's progress after it.
type recordedBatch struct {
	taskProgress
	// agentErr is the agent's error, unless an event came after it.
	agentErr *fault.Fault
	// hadEvent is set if there was any readable event other than an error.
	hadEvent bool
	// hadChunk is set if any event appended to an artifact.
	hadChunk bool
}

// record masks, folds and stores raw entries of one kind that happened together.
func (r *Run) record(kind timeline.Kind, operation protocol.Operation, raws ...string) recordedBatch {
	at := r.clock().Since(r.Started)
	mask := r.mask()

	entries := make([]timeline.Entry, len(raws))
	for i, raw := range raws {
		entries[i] = timeline.Entry{At: at, Kind: kind, Operation: operation, Raw: mask.Apply(raw)}
	}

	return r.appendEntries(entries)
}

// appendEntries decodes and folds entries, queues them for the journal, and tells the listener.
func (r *Run) appendEntries(entries []timeline.Entry) (recorded recordedBatch) {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.decodeEntries(entries, &recorded)

	r.mu.Lock()
	isFirstBatch := r.timeline.Entries == 0
	r.foldLocked(entries)
	recorded.taskProgress = r.progressLocked()
	stored := r.storedSummary()
	live := r.liveSummary()
	r.mu.Unlock()

	r.manager.updateSummary(live)

	if r.manager.journal != nil {
		r.store(entries, &stored, isFirstBatch)
		r.timeline.DropHashes()
	}

	if r.listener != nil && len(r.news) > 0 {
		r.listener(r.news)
	}

	clear(r.events)
	clear(r.news)
	return recorded
}

// decodeEntries fills r.events, and notes in recorded what they held.
func (r *Run) decodeEntries(entries []timeline.Entry, recorded *recordedBatch) {
	r.events = r.events[:0]

	for i, entry := range entries {
		r.recallIfNeeded(entry.Operation)
		r.events = append(r.events, timeline.Decode(r.decoder, entry))

		event := &r.events[i]
		if event.Kind == protocol.Unreadable {
			continue
		}

		recorded.agentErr = event.Fault
		recorded.hadEvent = recorded.hadEvent || event.Fault == nil
		recorded.hadChunk = recorded.hadChunk || event.Append
	}
}

// foldLocked adds the decoded entries to the timeline, and fills r.news.
func (r *Run) foldLocked(entries []timeline.Entry) {
	r.news = r.news[:0]

	for i := range entries {
		entry := &entries[i]
		// Times never go backwards, even if the clock has been set back since a restart.
		entry.At = max(entry.At.Truncate(time.Microsecond), r.timeline.Elapsed)

		isNews, partialNews := r.timeline.Add(*entry, &r.events[i])
		if isNews {
			r.news = append(r.news, &r.events[i])
		}
		for _, event := range partialNews {
			r.news = append(r.news, &event) // A copy, because the next Add reuses the slice.
		}
	}

	if r.manager.journal != nil {
		r.recent = append(r.recent, entries...)
	}
	r.version++
}

// store queues entries for the journal. It blocks while the queue is full.
func (r *Run) store(entries []timeline.Entry, summary *Summary, isFirstBatch bool) {
	entryCount := summary.Entries
	batch := Batch{
		Summary: *summary,
		Entries: entries,
		Done:    func(err error) { r.onStored(entryCount, err) },
	}

	if isFirstBatch {
		batch.Setup = &r.Setup
	}

	endsTurn := len(entries) > 0 && entries[len(entries)-1].Kind == timeline.Closed
	if endsTurn {
		batch.Caches = r.buildCaches()
	}

	r.manager.journal.Append(batch)
}

// onStored drops from memory the entries that can be read back, once the first storedCount are on disk.
func (r *Run) onStored(storedCount int, err error) {
	if err != nil {
		r.onStoreFailed(err)
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	alsoOnDisk := storedCount - r.firstRecentIndexLocked()
	surplus := len(r.recent) - recentEntryCount
	if drop := min(alsoOnDisk, surplus); drop > 0 {
		clear(r.recent[:drop])
		r.recent = r.recent[drop:]
	}
}

func (r *Run) onStoreFailed(err error) {
	const hint = "Check the free space in the data folder. " +
		"In the window, the run can be read and exported until you quit."

	r.manager.keepUnsaved(r)

	r.mu.Lock()
	if r.saveFault == nil {
		r.saveFault = fault.New(fault.Storage, "This run could not be saved: %v", err).WithHint(hint)
	}
	r.version++
	r.mu.Unlock()

	r.manager.client.Events.Publish(Changed{})
}

// firstRecentIndexLocked returns the index of the oldest entry that is in memory.
func (r *Run) firstRecentIndexLocked() int {
	return r.timeline.Entries - len(r.recent)
}

// storedSummary returns the summary to store, whose state is as if nothing were following the run.
func (r *Run) storedSummary() Summary { return r.summary(false) }

// liveSummary returns the summary to show.
func (r *Run) liveSummary() Summary { return r.summary(r.turn != nil) }

func (r *Run) summary(live bool) Summary {
	t := &r.timeline
	return Summary{
		ID:            r.ID,
		AgentID:       r.Setup.AgentID,
		Agent:         r.Setup.Agent,
		SkillID:       r.Setup.SkillID,
		Skill:         r.Setup.Skill,
		Title:         r.title,
		Started:       r.Started,
		State:         t.State(live),
		Pending:       t.Pending() && !r.Setup.IsImported(),
		Entries:       t.Entries,
		Events:        t.Events,
		Elapsed:       t.Elapsed,
		TaskID:        t.TaskID,
		ContextID:     t.ContextID,
		Team:          r.Setup.Team,
		Waited:        t.Waited,
		HasJoinedText: t.HasJoined(),
		Imported:      r.Setup.Imported,
	}
}
