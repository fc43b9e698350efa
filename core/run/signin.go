package run

import (
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/protocol"
)

// signedInText is sent to a task that still waits after the user has signed in. The credentials go with it.
const signedInText = "I have signed in. Please carry on."

// AwaitsSignIn reports whether the run has stopped for lack of credentials.
func (r *Run) AwaitsSignIn() bool {
	if r.Setup.Tap != "" { // It is the caller that lacks them.
		return false
	}

	snapshot := r.Snapshot()
	if snapshot.State.Task() == protocol.AuthRequired {
		return !snapshot.IsElsewhere
	}

	return !snapshot.Live && snapshot.Fault.NeedsSignIn()
}

// LastMessageNeedsSignIn reports whether the last message that this process sent was refused for lack of credentials.
func (r *Run) LastMessageNeedsSignIn() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.lastSentNeedsSignIn && r.turn == nil
}

// ContinueAfterSignIn continues a run that stopped for lack of credentials. A message is sent again only if the agent
// refused it, or it never left.
func (r *Run) ContinueAfterSignIn() {
	if !r.AwaitsSignIn() || r.isAnsweringQuestion() || r.Setup.Delivery == Console {
		return
	}

	r.mu.Lock()
	hasTask := r.timeline.TaskID != ""
	lastSent := r.lastSent
	wasRefused := r.lastSentNeedsSignIn
	alreadyContinuing := r.isContinuing
	r.isContinuing = true
	r.mu.Unlock()

	if alreadyContinuing {
		return
	}

	switch {
	case wasRefused:
		r.send(lastSent.Outgoing, lastSent.questionEntry)
		r.finishContinuing()
	case hasTask:
		r.manager.workers.Go(func() {
			r.resumeAfterSignIn()
			r.finishContinuing()
		})
	default:
		r.finishContinuing()
	}
}

// resumeAfterSignIn first checks whether the task has continued by itself, and tells it to if it has not.
func (r *Run) resumeAfterSignIn() {
	r.Resume()
	<-r.Done()

	snapshot := r.Snapshot()
	stillWaits := snapshot.State.Task() == protocol.AuthRequired && snapshot.Fault == nil
	if !stillWaits || r.manager.ctx.Err() != nil {
		return
	}

	last, isMaskedCopy, err := r.LastMessage()
	metadata, lacksSecrets := r.RequestMetadata()
	if err != nil || lacksSecrets || (isMaskedCopy && secret.IsMasked(last.Metadata)) {
		return // The user answers instead, and is asked for the secrets.
	}

	message := protocol.Message{
		Parts:      []protocol.Part{{Content: signedInText}},
		Metadata:   last.Metadata,
		Extensions: last.Extensions,
	}
	r.Reply(Outgoing{Message: message, RequestMetadata: metadata})
}

func (r *Run) finishContinuing() {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.isContinuing = false
}

// isAnsweringQuestion reports whether the current turn answers the task's current status.
func (r *Run) isAnsweringQuestion() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.turn == nil || r.turn.questionEntry == noQuestion {
		return false
	}

	return r.turn.questionEntry == r.trueTimelineLocked().StatusEntry
}

// rememberRefusal notes whether a message was refused for lack of credentials before the agent acted on it.
func (r *Run) rememberRefusal(outcome exchangeOutcome) {
	if !outcome.operation.SendsMessage() {
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.lastSentNeedsSignIn = outcome.err.NeedsSignIn() && !outcome.err.InFlight && !outcome.hadEvent
}
