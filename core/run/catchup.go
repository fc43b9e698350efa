package run

import (
	"slices"

	"a2adesk/core/run/timeline"
)

// catchUp folds in the entries that another process has stored, as far as a summary goes.
func (r *Run) catchUp(stored Summary) error {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	before := r.Snapshot()
	if r.manager.isTapping(r.ID) { // Its tap will find out, when the store refuses its next entries.
		return nil
	}

	hasGrown := stored.Entries > before.Entries
	isOutOfDate := stored.Entries < before.Entries || before.SaveFault != nil
	if isOutOfDate || (!hasGrown && stored.IsElsewhere == before.IsElsewhere) {
		return nil
	}

	if hasGrown && before.Events == 0 {
		if err := r.reloadTarget(); err != nil {
			return err
		}
	}

	// The run must not look interrupted while its entries are on their way.
	r.setElsewhere(stored.IsElsewhere || hasGrown)
	err := r.foldStored(&stored)
	r.setElsewhere(stored.IsElsewhere)

	r.mu.Lock()
	summary := r.liveSummary()
	r.mu.Unlock()

	summary.Importing = stored.Importing
	summary.Importer = stored.Importer
	summary.Recorder = stored.Recorder
	r.manager.putSummary(summary)
	r.manager.client.Events.Publish(Changed{Team: summary.Team, IsElsewhere: true})

	return err
}

func (r *Run) setElsewhere(isElsewhere bool) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.isElsewhere = isElsewhere
	r.version++
}

// reloadTarget follows a run that moved to another interface before its first event. The caller holds recordMu.
func (r *Run) reloadTarget() error {
	setup, err := r.manager.journal.Setup(r.ID)
	if err != nil || setup.Target.Interface == r.recordedTarget().Interface {
		return err
	}

	r.decoder = setup.Target.Decoder()

	r.mu.Lock()
	defer r.mu.Unlock()

	r.target = setup.Target
	return nil
}

func (r *Run) foldStored(stored *Summary) error {
	for next := r.storedTotals().Entries; next < stored.Entries; next = r.storedTotals().Entries {
		block, err := r.manager.journal.Entries(r.ID, next)
		if err != nil || len(block) == 0 { // It may just have been deleted.
			return err
		}

		block = block[:min(len(block), stored.Entries-next)]
		r.foldOthersEntries(block, stored.Masked)
		r.onStored(next+len(block), nil)
	}

	return nil
}

// foldOthersEntries adds masked entries to both timelines, since this process never sees their true values.
func (r *Run) foldOthersEntries(entries []timeline.Entry, isMasked bool) {
	for _, entry := range entries {
		r.recallIfNeeded(entry.Operation)
		if isMessage(entry) {
			r.manager.secrets().WatchMasked(r.Setup.AgentKey(), entry.Raw)
		}
	}

	r.decodeEntries(entries)
	if r.unmasked != nil {
		r.foldTrue(entries)
	}

	r.mu.Lock()
	r.isMasked = r.isMasked || isMasked
	r.lostTrueValues = r.lostTrueValues || isMasked
	if slices.ContainsFunc(entries, isMessage) {
		r.othersTurns++
		r.lastSentNeedsSignIn = false
	}
	r.foldLocked(entries)
	r.mu.Unlock()

	r.timeline.DropHashes()
	clear(r.events)
	clear(r.news)
}

func isMessage(entry timeline.Entry) bool {
	return entry.Kind == timeline.Sent && entry.Operation.SendsMessage()
}

// isOnlyInMemory reports whether none of a run that this process started is on disk.
func (r *Run) isOnlyInMemory() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.storedCount == 0 && r.firstRecentIndexLocked() == 0
}
