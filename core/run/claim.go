package run

// Only the process that holds a run's claim adds to it. It takes the claim for each turn, so a task that waits
// can be answered from any process.

import (
	"time"

	"a2adesk/core/base/fault"
)

const (
	// claimTimeout is how long a process that is not following a run may keep its claim, to finish a write.
	claimTimeout    = 10 * time.Second
	claimRetryDelay = 10 * time.Millisecond
)

// Claims gives each name to one process at a time. A process that dies loses its claims.
type Claims interface {
	// Claim fails at once if another process holds the name. This one may hold it any number of times.
	Claim(name string) (release func(), ok bool)
	// IsClaimed reports whether another process holds the name.
	IsClaimed(name string) bool
}

// Claims returns the journal's, or nil if runs are not stored.
func (m *Manager) Claims() Claims { return m.journal }

func claimOf(id ID) string { return "run-" + id.String() }

// ElsewhereFault says that a run cannot be changed, because another process is at work on it.
func ElsewhereFault(id ID) *fault.Fault {
	return fault.New(fault.Usage, "Run %s is being recorded by another A2A Desk window or command", id).
		WithHint("Wait until that has finished with it, or stop it there.")
}

// claim waits for a process that is only finishing a write, but not for one that follows the run.
func (m *Manager) claim(id ID) (release func(), err error) {
	for waited := time.Duration(0); waited < claimTimeout; waited += claimRetryDelay {
		if release, ok := m.journal.Claim(claimOf(id)); ok {
			return release, nil
		}

		stored, err := m.journal.Summaries(id)
		if err != nil {
			return nil, err
		}
		if len(stored) > 0 && stored[0].LiveState != "" {
			break
		}

		time.Sleep(claimRetryDelay)
	}

	return nil, ElsewhereFault(id)
}

// claimUnfinished claims those of some runs that another process could be following, or about to continue.
func (m *Manager) claimUnfinished(ids []ID) (release func(), err error) {
	var releases []func()
	release = func() {
		for _, releaseOne := range releases {
			releaseOne()
		}
	}

	for _, id := range ids {
		summary, _ := m.Get(id)
		if summary.IsElsewhere && (summary.Importing || summary.IsTapped()) {
			return release, ElsewhereFault(id)
		}

		mayContinue := summary.IsElsewhere || summary.Pending || summary.State.Task().IsWaiting()
		if !mayContinue || !summary.Imported.IsZero() || summary.IsTapped() {
			continue
		}

		releaseOne, err := m.claim(id)
		if err != nil {
			return release, err
		}
		releases = append(releases, releaseOne)
	}

	return release, nil
}

// hold claims the run, and folds in what others have added to it. Release takes effect once all that has been
// recorded by then is on disk.
func (r *Run) hold() (release func(), err error) {
	journal := r.manager.journal
	if journal == nil {
		return func() {}, nil
	}

	releaseNow, claimErr := r.manager.claim(r.ID)
	readErr := r.readOthersEntries()
	if claimErr != nil {
		return nil, claimErr
	}
	if readErr != nil {
		releaseNow()
		return nil, readErr
	}

	return func() { journal.Append(Batch{Done: func(error) { releaseNow() }}) }, nil
}

func (r *Run) readOthersEntries() error {
	if snapshot := r.Snapshot(); snapshot.Entries == 0 || snapshot.SaveFault != nil {
		return nil // It is new, or what is in memory is all that counts.
	}

	stored, err := r.manager.journal.Summaries(r.ID)
	if len(stored) == 0 || err != nil {
		return err
	}

	return r.catchUp(r.manager.asShown(stored[0]))
}

// whileHeld calls act with the run claimed. If that cannot be, the run's snapshot says why.
func (r *Run) whileHeld(act func()) {
	release, err := r.hold()
	if err != nil {
		r.refuse(err)
		return
	}
	defer release()

	act()
}

func (r *Run) refuse(cause error) {
	r.mu.Lock()
	r.refusal = fault.New(fault.From(cause).Code, "Nothing was sent: %v", cause).WithHint(fault.From(cause).Hint)
	r.version++
	r.mu.Unlock()

	r.manager.client.Events.Publish(Changed{})
}

// Exclusively brings the run up to date and calls act, while no other process can add to it. That lasts until any
// turn that act has started is over. It must not run on the UI thread.
func (r *Run) Exclusively(act func() error) error {
	release, err := r.hold()
	if err != nil {
		return err
	}

	err = act()

	done := r.Done()
	r.manager.workers.Go(func() {
		<-done
		release()
	})

	return err
}
