package run

import "a2adesk/core/spec/protocol"

// signedIn is what a task is told if it still waits after the user has signed in. The credentials go with it.
const signedIn = "I have signed in. Please carry on."

// AwaitsSignIn reports whether the run has stopped for want of credentials.
func (r *Run) AwaitsSignIn() bool {
	now := r.Snapshot()
	return now.State.Task() == protocol.AuthRequired || !now.Live && now.Fault.NeedsSignIn()
}

// WasTurnedAway reports whether the message that was last sent from this process was refused for want of credentials.
func (r *Run) WasTurnedAway() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refused && r.turn == nil
}

// CarryOn takes a run on from where it stopped for want of credentials. A message is sent again only
// if the agent refused it, or it never left.
func (r *Run) CarryOn() {
	if !r.AwaitsSignIn() || r.answering() || r.Setup.Delivery == Console {
		return
	}

	r.mu.Lock()
	now := r.timeline.Totals
	last := r.last
	refused := r.refused
	busy := r.carrying
	r.carrying = true
	r.mu.Unlock()

	done := func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.carrying = false
	}

	switch {
	case busy:
	case refused:
		defer done()
		r.send(last.Outgoing, last.answers)
	case now.TaskID == "":
		done()
	default:
		r.manager.work.Go(func() {
			defer done()

			<-r.Done()
			r.Resume() // The agent may have gone on by itself.
			<-r.Done()
			if after := r.Snapshot(); after.State.Task() == protocol.AuthRequired && after.Fault == nil && r.manager.ctx.Err() == nil {
				r.Reply(Outgoing{Message: protocol.Message{Parts: []protocol.Part{{Content: signedIn}}}})
			}
		})
	}
}

// answering reports whether the task's call to sign in has an answer on its way.
func (r *Run) answering() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.turn != nil && r.turn.answers != 0 && r.turn.answers == r.timeline.StatusEntry
}

// sent is a message with the entry of the question that it answers, if any.
type sent struct {
	Outgoing
	answers int
}

// noteRefusal remembers whether the latest message was turned away at the door.
func (r *Run) noteRefusal(got reply) {
	if got.operation.Sends() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.refused = got.why.NeedsSignIn() && !got.heard
	}
}
