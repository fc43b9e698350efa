package run

import (
	"context"
	"time"

	"a2adesk/core/spec/protocol"
)

// tidyPatience is how long an agent gets to confirm that a task which is no longer wanted is cancelled.
const tidyPatience = 3 * time.Second

// Await sends a message, and returns once the agent is done or asks. If the context ends first, the
// task is cancelled. The snapshot is from before that.
func (m *Manager) Await(ctx context.Context, setup Setup, out Outgoing) (*Run, Snapshot) {
	r := m.Start(setup, out, nil)
	return r, r.Await(ctx)
}

// Await is the manager's, for the turn that is under way.
func (r *Run) Await(ctx context.Context) Snapshot {
	select {
	case <-r.Done():
	case <-ctx.Done():
		defer r.Discard()
	}
	return r.Snapshot()
}

// Discard cancels the task unless it has ended, and waits a moment for that, so that a test leaves nothing running.
func (r *Run) Discard() {
	if r.Cancelable() && !r.Snapshot().State.Task().Terminal() {
		ctx, stop := context.WithTimeout(r.manager.ctx, tidyPatience)
		defer stop()
		r.exchange(ctx, r.callOf(protocol.CancelTask))
	}

	r.Abandon()
	<-r.Done()
}
