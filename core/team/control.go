package team

// Only the process that holds a run's claim advances and stores it. It keeps the claim until the run is finished.
// In any other process, the run only shows what is stored.

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
)

var errElsewhere = fault.New(fault.Usage, "This team's run is being carried out by another A2A Desk window or command").
	WithHint("Wait until that has finished with it, or act on it there.")

// control is how a run stands with its claim. The run's lock guards it.
type control struct {
	// release is nil unless this process holds the claim.
	release func()
	// isNew is set from when the claim is taken again until the next advance.
	isNew bool
	// isWanted is set if this process has moved one of the steps on, so that the run may have more to do.
	isWanted bool
	// isOutdated is set if another process has changed the record, or started a step's run.
	isOutdated bool
	// isHalted is set once the run is deleted.
	isHalted bool
}

func claimOf(id string) string { return "team-run-" + id }

func (m *Manager) claim(id string) (release func(), ok bool) {
	if m.records.Bucket == nil {
		return func() {}, true
	}

	return m.runs.Claims().Claim(claimOf(id))
}

func (m *Manager) isClaimedElsewhere(id string) bool { return m.runs.Claims().IsClaimed(claimOf(id)) }

func (r *Run) isInControl() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.control.release != nil
}

// takeControl claims the run, and takes it up from where it is stored.
func (r *Run) takeControl() error {
	r.reloadMu.Lock()
	defer r.reloadMu.Unlock()

	if r.isInControl() {
		return nil
	}

	release, isClaimed := r.manager.claim(r.ID)
	if !isClaimed {
		return errElsewhere
	}

	err := r.reloadRecord()
	if err == nil {
		err = r.takeUp()
	}
	if err != nil {
		release()
		return err
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.control = control{release: release, isNew: true}
	r.saveFault = nil

	return nil
}

// beginAdvance reports whether this process is in control.
func (r *Run) beginAdvance() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.control.isNew { // Steps may have become ready while the run was only watched.
		r.control.isNew = false
		r.stale.addAll(len(r.record.Jobs))
	}

	return r.control.release != nil
}

// releaseIfFinished lets any process retry the run's steps, once all of it is stored.
func (r *Run) releaseIfFinished() {
	r.mu.Lock()
	release := r.control.release
	isFinished := !IsUnfinished(r.record.State) && !r.needsAdvance && r.manager.records.Bucket != nil
	if isFinished {
		r.control.release = nil
		r.control.isWanted = false
	}
	r.mu.Unlock()

	if isFinished {
		release()
	}
}

// command is change for what the user asks. It first takes control, and so may read the store.
func (r *Run) command(edit func()) {
	for !r.changeIfInControl(edit) {
		if err := r.takeControl(); err != nil {
			r.change(func() { r.saveFault = fault.From(err) })
			return
		}
	}
}

// commandSoon is command for the UI thread.
func (r *Run) commandSoon(edit func()) {
	if !r.changeIfInControl(edit) {
		r.manager.spawn(func() { r.command(edit) })
	}
}

func (r *Run) changeIfInControl(edit func()) bool {
	r.mu.Lock()
	isInControl := r.control.release != nil
	if isInControl {
		edit()
		r.needsAdvance = true // This keeps the claim until the change is stored.
	}
	r.mu.Unlock()

	if isInControl {
		r.scheduleAdvance()
	}

	return isInControl
}

// revisitOthersStep is revisit for a step whose run another process has changed.
func (r *Run) revisitOthersStep(link run.TeamLink) {
	index, exists := r.record.indexByID[link.Step]
	if !exists {
		return
	}

	r.change(func() {
		r.stale.add(index)

		children := r.children[index]
		if children.main == nil || (link.FollowUp && children.followUp == nil) {
			r.control.isOutdated = true
		}
	})
}

// observe takes the place of advance in a process that is not in control.
func (r *Run) observe() {
	r.reloadIfOutdated()
	r.refreshStaleSteps()

	r.mu.Lock()
	state := r.record.stateOf(r.tracker.tally)
	hasWork := r.control.isWanted && (IsUnfinished(state) || state != r.record.State)
	r.mu.Unlock()

	if hasWork && r.takeControl() == nil {
		r.scheduleAdvance()
		return
	}

	r.notifyWatchers()
	r.manager.events.Publish(RunChanged{})
}
