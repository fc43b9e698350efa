package run

import (
	"errors"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
)

// Portable returns the run's setup without what means something only here, or is no one else's business.
func (r *Run) Portable() Setup {
	setup := r.Setup
	hide := r.mask()
	setup.AgentID = ""
	setup.Team = Link{}
	setup.Imported = time.Time{}

	for _, address := range []*string{&setup.Target.URL, &setup.Target.Home} {
		*address = hide.URL(*address)
		if strings.HasPrefix(*address, "file:") {
			*address = ""
		}
	}

	return setup
}

// Import stores a run that was recorded elsewhere, from the entries that next gives until it has none.
// The run belongs to no agent or team here. If next fails, nothing of it remains.
// It does not wait for the disk, so that many runs share a commit. stored does, and if that fails the
// caller deletes the run.
func (m *Manager) Import(setup Setup, title string, started time.Time, next func() ([]timeline.Entry, error)) (_ ID, stored func() error, err error) {
	setup.AgentID = ""
	setup.Team = Link{}
	setup.Imported = m.client.Clock.Now()
	r := m.open(setup, title, nil)
	r.Started = started
	entries, err := next()
	for ; len(entries) > 0 && err == nil; entries, err = next() {
		r.append(entries)
		if r.Snapshot().SaveFault != nil { // The rest would only pile up in memory.
			break
		}
	}

	if err == nil && r.timeline.Entries == 0 {
		err = errors.New("a run has no entries")
	}
	if err != nil {
		return 0, nil, errors.Join(err, m.Delete(r.ID))
	}

	// Only the writer holds on to the run, so those that wait for it take no memory.
	written := make(chan *fault.Fault, 1)
	m.journal.Append(Batch{Summary: r.summary(false), Caches: r.caches(), Done: func(err error) {
		if err != nil {
			r.notStored(err)
		}
		written <- r.Snapshot().SaveFault
	}})

	return r.ID, func() error {
		if why := <-written; why != nil {
			return why
		}
		return nil
	}, nil
}
