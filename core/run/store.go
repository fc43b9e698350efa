package run

import (
	"a2adesk/core/run/timeline"
)

// recentEntryCount is how many stored entries stay in memory, which is enough for the tail on screen.
const recentEntryCount = 256

// store queues entries for the journal. It blocks while the queue is full.
func (r *Run) store(entries []timeline.Entry, summary *Summary, isFirstBatch bool) {
	entryCount := summary.Entries
	batch := Batch{
		Summary: *summary,
		Entries: entries,
		Done:    func(err error) { r.onStored(entryCount, err) },
	}

	if isFirstBatch || r.setupChanged {
		batch.Setup = new(r.maskedSetup())
		r.setupChanged = false
	}

	if len(entries) > 0 && entries[len(entries)-1].Kind == timeline.Closed {
		batch.Caches = r.buildCaches()
	}

	r.manager.journal.Append(batch)
}

// onStored drops from memory the entries that can be read back, once the first storedCount are on disk.
func (r *Run) onStored(storedCount int, err error) {
	if err != nil {
		r.onStoreFailed(storedCount, err)
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.storedCount = storedCount

	alsoOnDisk := storedCount - r.firstRecentIndexLocked()
	surplus := len(r.recent) - recentEntryCount
	if r.isImporting { // No tail is on screen, and a few hundred large frames would fill the memory.
		surplus = len(r.recent)
	}
	if drop := min(alsoOnDisk, surplus); drop > 0 {
		clear(r.recent[:drop])
		r.recent = r.recent[drop:]
	}
}

// firstRecentIndexLocked returns the index of the oldest entry that is in memory.
func (r *Run) firstRecentIndexLocked() int {
	return r.timeline.Entries - len(r.recent)
}

// storedSummary returns the summary to store, whose state is as if nothing were following the run.
func (r *Run) storedSummary() Summary { return r.summary(false) }

// liveSummary returns the summary to show.
func (r *Run) liveSummary() Summary {
	summary := r.summary(r.isLiveLocked())
	summary.IsElsewhere = r.isElsewhere

	return summary
}

func (r *Run) summary(live bool) Summary {
	var importer string
	if r.isImporting {
		importer = r.manager.importClaim
	}

	t := &r.timeline
	return Summary{
		ID:            r.ID,
		AgentID:       r.Setup.AgentID,
		Agent:         r.Setup.Agent,
		Address:       r.address,
		SkillID:       r.Setup.SkillID,
		Skill:         r.Setup.Skill,
		Title:         r.title,
		Started:       r.Started,
		Environment:   r.Setup.Environment,
		State:         t.State(live),
		Pending:       t.Pending() && !r.Setup.IsReadOnly(),
		Entries:       t.Entries,
		Events:        t.Events,
		Elapsed:       t.Elapsed,
		TaskID:        t.TaskID,
		ContextID:     t.ContextID,
		Team:          r.Setup.Team,
		Tap:           r.Setup.Tap,
		Sender:        r.Setup.Trace.Name,
		Interface:     r.target.Title(),
		Spans:         t.Spans(),
		Conversation:  r.Setup.Conversation,
		BeganAfresh:   t.BeganAfresh && r.Setup.Conversation == "",
		Turns:         t.Turns,
		Tokens:        t.Brief().Usage.Total,
		Waited:        t.Waited,
		HasJoinedText: t.HasJoined(),
		Masked:        r.isMasked,
		Imported:      r.Setup.Imported,
		Importing:     r.isImporting,
		Importer:      importer,
		Injected:      t.Injected,
		IsMocked:      t.IsMocked,
		Fold:          timeline.FoldVersion,
	}
}

// maskedSetup returns the copy of the setup that is stored.
func (r *Run) maskedSetup() Setup {
	mask := r.Mask()

	setup := r.Setup
	setup.Target = r.recordedTarget()
	setup.TaskID = mask.OnlyDistinctive().ApplyKnown(setup.TaskID)
	setup.RequestMetadata = mask.Data(setup.RequestMetadata)
	setup.Written = r.maskedWritten(mask)
	setup.Options.Constraints = mask.Data(setup.Options.Constraints)
	setup.Options.SiteBody = mask.Data(setup.Options.SiteBody)

	return setup
}
