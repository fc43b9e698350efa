package team

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
)

// scheduleAdvance makes a background goroutine advance the run. It never blocks.
func (r *Run) scheduleAdvance() {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.needsAdvance = true
	if !r.advancing {
		r.advancing = r.manager.spawn(r.advanceLoop)
	}
}

func (r *Run) advanceLoop() {
	for r.claimAdvance() {
		if r.beginAdvance() {
			r.advance()
		} else {
			r.observe()
		}
	}
}

// claimAdvance reports whether the run needs another advance. If it does not, the loop is marked as stopped.
func (r *Run) claimAdvance() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.advancing = r.needsAdvance
	r.needsAdvance = false
	return r.advancing
}

// pendingMessage is a step's message that is ready to be sent.
type pendingMessage struct {
	request.Prepared
	stepIndex int
}

// newPendingMessage links a prepared message to its step. The caller holds the lock.
func (r *Run) newPendingMessage(index int, prepared request.Prepared, isFollowUp bool) pendingMessage {
	j := &r.record.Jobs[index]
	prepared.Setup.Trace = r.record.Trace
	prepared.Setup.Team = run.TeamLink{
		Run:      r.ID,
		Step:     j.ID,
		Attempt:  j.Number,
		FollowUp: isFollowUp,
	}

	return pendingMessage{Prepared: prepared, stepIndex: index}
}

// advance begins the steps that are ready, stores the record, and only then sends their messages.
func (r *Run) advance() {
	view := &r.tracker.view

	var pending []pendingMessage

	refreshed := r.refreshStaleSteps()
	if r.reviewIfIdle() {
		refreshed = append(refreshed, r.refreshStaleSteps()...)
		slices.Sort(refreshed)
	}

	for _, i := range slices.Compact(refreshed) {
		if followUp, ok := r.checkTimeLimits(i); ok {
			pending = append(pending, followUp)
		}

		if !view.Steps[i].isReady() {
			continue
		}
		if message, ok := r.begin(view, i); ok {
			pending = append(pending, message)
		}
	}

	saveErr := r.save()
	for _, message := range pending {
		r.send(message, saveErr)
	}

	if saveErr == nil {
		r.releaseIfFinished()
	}
	r.notifyWatchers()
}

// refreshStaleSteps brings the tracker up to date. It returns the indexes of the steps that it looked at, in order.
func (r *Run) refreshStaleSteps() []int {
	r.mu.Lock()
	defer r.mu.Unlock()

	var refreshed []int
	for !r.stale.isEmpty() {
		index := r.stale.take()
		refreshed = append(refreshed, index)

		step := r.progressLocked(index)
		stateChanged := r.tracker.set(index, step, &r.stale)
		if stateChanged && step.IsOver() {
			r.ended = append(r.ended, step)
		}
	}

	slices.Sort(refreshed)
	return slices.Compact(refreshed)
}

// save gives the manager the run's current state, and has it store what has changed.
func (r *Run) save() error {
	u := r.takeUpdate()
	err := r.manager.applyUpdate(r, u)

	r.mu.Lock()
	defer r.mu.Unlock()

	if err == nil {
		r.saved = u.standing
		if u.unsaved { // The write included whatever an earlier one had failed to store.
			r.saveFault = nil
		}
		return nil
	}

	// They go with the next write, so that the store never has a later change without an earlier one.
	r.isSettledUnsaved = r.isSettledUnsaved || u.whole != nil
	for index := range u.jobs {
		r.unsaved.add(index)
	}

	r.saveFault = fault.New(fault.Storage, "This team's run could not be saved: %v", err).
		WithHint("Check the free space in the data folder.")
	return err
}

// update is what has happened to a run since the last one.
type update struct {
	changes
	summary Summary
	// unsaved is set if the record differs from the stored one.
	unsaved bool
	// notify is set if the run has just stopped working, or has a new question for the user.
	notify bool
}

// takeUpdate brings the record's state up to date, and returns what has changed, in a copy that is
// safe to use without the lock.
func (r *Run) takeUpdate() update {
	r.mu.Lock()
	defer r.mu.Unlock()

	state := r.record.stateOf(r.tracker.tally)
	previous := r.record.State
	hasStopped := state != previous && previous != "" && !state.Active()

	questions := r.tracker.tally.questions
	hasNewQuestion := questions > r.openQuestions

	r.record.State = state
	r.openQuestions = questions

	u := update{
		changes: changes{standing: r.record.standing(), jobs: map[int]job{}},
		summary: r.record.Summary,
		unsaved: !r.unsaved.isEmpty() || r.record.standing() != r.saved,
		notify:  hasStopped || hasNewQuestion,
	}

	isNew := r.saved == standing{}
	if u.unsaved && (isNew || r.isSettledUnsaved || !IsUnfinished(state)) {
		r.isSettledUnsaved = false
		whole := r.record
		whole.Jobs = slices.Clone(r.record.Jobs)
		u.whole = &whole
		u.isNewTurn = isNew && whole.Turn > 1
	}

	for !r.unsaved.isEmpty() {
		index := r.unsaved.take()
		u.jobs[index] = r.record.Jobs[index]
	}

	return u
}

// send starts the run for a message. If the record could not be saved it sends nothing, because a
// restart would send the message again.
func (r *Run) send(message pendingMessage, saveErr error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	index := message.stepIndex
	link := message.Setup.Team

	j := &r.record.Jobs[index]
	if j.Outcome != "" || j.Number != link.Attempt {
		return // The step was ended or retried meanwhile.
	}

	if saveErr != nil {
		if !link.FollowUp {
			r.endStep(index, stateFailed, "Nothing was sent, because that could not be recorded: "+saveErr.Error())
			r.needsAdvance = true
		}
		return
	}

	started := r.manager.runs.Start(message.Setup, message.Outgoing, nil)
	if link.FollowUp {
		r.children[index].followUp = started
	} else {
		r.children[index].main = started
	}
}
