package run

import (
	"context"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Stop stops following the task, for a reason that the timeline will show. The agent is not told.
func (r *Run) Stop(why error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.turn != nil {
		r.turn.stop(why)
	}
}

// Abandon stops following the task because the user asked.
func (r *Run) Abandon() { r.Stop(errStopped) }

// Cancelable reports whether there is a task that the agent can be asked to cancel. A site agent cannot be.
func (r *Run) Cancelable() bool {
	return r.standing().TaskID != "" && r.Target().Binding != card.Site && !r.Setup.IsImported()
}

// Cancel asks the agent to cancel the task or, if that cannot be done, stops waiting.
func (r *Run) Cancel() {
	if !r.Cancelable() {
		r.Abandon()
		return
	}

	r.manager.work.Go(func() {
		ctx, stop := context.WithTimeoutCause(r.manager.ctx, 30*time.Second, fault.New(fault.Timeout, "The agent did not answer the cancel in time"))
		defer stop()

		switch got := r.exchange(ctx, r.callOf(protocol.CancelTask)); {
		case got.why != nil && !got.shown:
			r.record(timeline.Closed, protocol.CancelTask, timeline.Note(got.why))
		case got.why == nil && !r.standing().settled && r.manager.ctx.Err() == nil: // It was accepted, and may take a while.
			r.Resume()
		}

		r.wake()
		select { // Some agents leave the stream of a cancelled task open and silent.
		case <-r.Done():
		case <-time.After(settleGrace):
			if r.standing().settled {
				r.Stop(errSettled)
			}
		}
	})
}

// CancelOnceNamed is Cancel for a message that may only just have gone: it first gives the agent a
// moment to name the task, without which the agent would carry on.
func (r *Run) CancelOnceNamed() {
	r.manager.work.Go(func() {
		for waited := time.Duration(0); waited < slowestPoll && r.standing().TaskID == "" && r.Snapshot().Live; waited += firstPause / 10 {
			time.Sleep(firstPause / 10)
		}
		if !r.Snapshot().State.Task().Terminal() {
			r.Cancel()
		}
	})
}

// Done returns a channel that is closed when the current turn is over.
func (r *Run) Done() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.turn != nil {
		return r.turn.done
	}

	over := make(chan struct{})
	close(over)
	return over
}
