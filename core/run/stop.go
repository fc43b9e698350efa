package run

import (
	"context"
	"errors"
	"time"

	"a2adesk/core/fault"
	"a2adesk/core/protocol"
	"a2adesk/core/timeline"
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

// Cancel asks the agent to cancel the task. If the task has no id yet, all it can do is stop waiting.
func (r *Run) Cancel() {
	taskID := r.Snapshot().TaskID
	if taskID == "" {
		r.Abandon()
		return
	}
	r.manager.work.Go(func() {
		ctx, stop := context.WithTimeoutCause(r.manager.ctx, 30*time.Second, fault.New(fault.Timeout, "The agent did not answer the cancel in time"))
		defer stop()
		if err := r.exchange(ctx, protocol.Call{Operation: protocol.CancelTask, TaskID: taskID}); err != nil && !errors.Is(err, errSettled) {
			r.record(timeline.Closed, protocol.CancelTask, timeline.Closing(fault.From(err)))
		}
		select { // Some agents leave the stream of a cancelled task open and silent.
		case <-r.Done():
		case <-time.After(settleGrace):
			if r.settled() {
				r.Stop(errSettled)
			}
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
