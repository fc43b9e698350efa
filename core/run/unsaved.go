package run

import (
	"cmp"
	"maps"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
)

// AwaitSaved waits until all that has been recorded is on disk or has failed. It returns the fault of the first
// run that was not saved whole, or nil.
func (m *Manager) AwaitSaved() *fault.Fault {
	m.journal.Flush()

	m.mu.Lock()
	ids := slices.Sorted(maps.Keys(m.unsaved))
	unsaved := maps.Clone(m.unsaved)
	m.mu.Unlock()

	if len(ids) == 0 {
		return nil
	}

	return unsaved[ids[0]].Snapshot().SaveFault
}

// keepUnsaved holds a run in memory because it could not be stored, unless it has been deleted.
func (m *Manager) keepUnsaved(r *Run) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if _, listed := m.findSummaryLocked(r.ID); listed {
		m.unsaved[r.ID] = r
	}
}

// onStoreFailed notes the failure of a batch that would have brought the entries on disk up to a count.
func (r *Run) onStoreFailed(wantedCount int, err error) {
	r.mu.Lock()
	storedCount := max(r.storedCount, r.firstRecentIndexLocked())
	if wantedCount <= storedCount { // The batch had no entries, so none is lost.
		r.mu.Unlock()
		return
	}

	if r.saveFault != nil { // Every later batch is refused because of the first.
		err = r.saveFault.Cause
	}

	unsaved := r.recent[storedCount-r.firstRecentIndexLocked():]
	failure := describeUnsaved(storedCount, unsaved, err)
	if r.saveFault == nil || r.saveFault.Message != failure.Message {
		r.saveFault = failure
	}
	r.version++
	r.mu.Unlock()

	r.manager.keepUnsaved(r)
	r.manager.client.Events.Publish(Changed{})
}

// describeUnsaved says what the store has of a run, given the entries that it lacks.
func describeUnsaved(storedCount int, unsaved []timeline.Entry, cause error) *fault.Fault {
	var outcome string
	switch {
	case storedCount == 0:
		outcome = "This run could not be saved"
	case slices.ContainsFunc(unsaved, timeline.Entry.IsFrame):
		outcome = "This run could not be saved beyond entry " + human.Number(storedCount-1)
	default:
		outcome = "All that this run sent and received was saved, but not our notes on how it ended"
	}

	remedy := cmp.Or(fault.From(cause).Hint, "Check the free space in the data folder.")
	hint := remedy + " In the window, the whole run can be read and exported until you quit."

	return fault.New(fault.Storage, "%s: %v", outcome, cause).WithCause(cause).WithHint(hint)
}
