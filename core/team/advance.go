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
		r.advance()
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
	view := r.View()

	var pending []pendingMessage
	for i := range view.Steps {
		if !view.Steps[i].isReady() {
			continue
		}
		if message, ok := r.begin(&view, i); ok {
			pending = append(pending, message)
		}
	}

	followUps := r.checkTimeLimits()
	pending = append(pending, followUps...)

	saveErr := r.save()
	for _, message := range pending {
		r.send(message, saveErr)
	}

	r.notifyWatchers()
}

func (r *Run) notifyWatchers() {
	r.mu.Lock()
	defer r.mu.Unlock()

	close(r.changed)
	r.changed = make(chan struct{})
}

// save gives the manager the run's current state, and has it store the record if that has changed.
func (r *Run) save() error {
	err := r.manager.applyUpdate(r, r.takeUpdate())
	if err == nil {
		return nil
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.saveFault = fault.New(fault.Storage, "This team's run could not be saved: %v", err).
		WithHint("Check the free space in the data folder.")
	return err
}

// update is a copy of a run's record, with what has happened since the last one.
type update struct {
	record record
	// unsaved is set if the record differs from the stored one.
	unsaved bool
	// notify is set if the run has just stopped working, or has a new question for the user.
	notify bool
}

// takeUpdate brings the record's state up to date, and returns a copy that is safe to use without the lock.
func (r *Run) takeUpdate() update {
	r.mu.Lock()
	defer r.mu.Unlock()

	view := r.viewLocked()
	previous := r.record.State
	stateChanged := view.State != previous
	hasStopped := stateChanged && previous != "" && !view.State.Active()

	questions := view.Count((*Progress).NeedsInput)
	hasNewQuestion := questions > r.openQuestions

	r.record.State = view.State
	r.openQuestions = questions

	u := update{
		record:  r.record,
		unsaved: r.unsaved || stateChanged,
		notify:  hasStopped || hasNewQuestion,
	}
	u.record.Jobs = slices.Clone(r.record.Jobs)
	r.unsaved = false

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
