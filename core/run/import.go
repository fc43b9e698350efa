package run

import (
	"errors"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
)

// PortableSetup returns the run's setup for export, without what is private or has meaning only on this machine.
func (r *Run) PortableSetup() Setup {
	mask := r.Mask()

	setup := r.maskedSetup()
	setup.Masking = currentMasking
	setup.AgentID = ""
	setup.Team = TeamLink{}
	setup.Imported = time.Time{}
	setup.Target.URL = portableAddress(setup.Target.URL, mask)
	setup.Target.AccountID = portableAddress(setup.Target.AccountID, mask)
	setup.Target.Address = portableAddress(setup.Target.Address, mask)

	return setup
}

// portableAddress masks the secrets in an address, and drops one that names a local file.
func portableAddress(address string, mask secret.Mask) string {
	masked := mask.URL(address)
	if strings.HasPrefix(masked, "file:") {
		return ""
	}

	return masked
}

// Import stores a run that was recorded elsewhere. It calls next for entries until that returns none. The
// run belongs to no agent or team here. If next fails or the process is killed, nothing of the run remains.
//
// It does not wait for the disk, so that many runs can share a commit. The caller waits with waitForDisk,
// and deletes the run if that fails.
func (m *Manager) Import(
	setup Setup,
	title string,
	started time.Time,
	next func() ([]timeline.Entry, error),
) (id ID, waitForDisk func() error, err error) {
	setup.AgentID = ""
	setup.Team = TeamLink{}
	setup.Imported = m.client.Clock.Now()

	r := m.createRun(setup, title, nil)
	r.Started = started
	r.isImporting = true

	m.claimImports.Do(func() { m.journal.Claim(m.importClaim) }) // No other process has that name.

	if err = r.importEntries(next); err != nil {
		return 0, nil, errors.Join(err, m.Delete(r.ID))
	}

	return r.ID, r.finishImport(), nil
}

func (r *Run) importEntries(next func() ([]timeline.Entry, error)) error {
	for {
		entries, err := next()
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			break
		}

		r.appendEntries(entries)
		if r.Snapshot().SaveFault != nil { // The rest would only pile up in memory.
			break
		}
	}

	if r.timeline.Entries == 0 {
		return errors.New("a run has no entries")
	}

	return nil
}

// finishImport queues the run's last batch. The function that it returns does not refer to the run, so a
// caller that waits for many runs keeps none of them in memory.
func (r *Run) finishImport() (waitForDisk func() error) {
	r.mu.Lock()
	r.isImporting = false
	summary := r.storedSummary()
	r.mu.Unlock()

	written := make(chan error, 1)
	onDone := func(err error) {
		if earlier := r.Snapshot().SaveFault; earlier != nil {
			err = earlier.Cause
		}
		written <- err
	}

	r.manager.updateSummary(summary)
	r.manager.journal.Append(Batch{Summary: summary, Caches: r.buildCaches(), Done: onDone})

	return func() error {
		if err := <-written; err != nil {
			return fault.New(fault.Storage, "A run could not be saved: %v", err)
		}
		return nil
	}
}

// dropUnfinishedImports deletes what a process that was killed had stored of the run that it was importing.
func (m *Manager) dropUnfinishedImports() {
	ids := m.IDs(func(s *Summary) bool { return s.Importing && !s.IsElsewhere })
	if err := m.Delete(ids...); err != nil {
		m.forgetRuns(ids) // The disk may be full. The next start tries again.
	}
}
