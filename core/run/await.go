package run

import "context"

// StartAndAwait starts a run, and returns once the agent is done or asks. If the context ends first, the task is
// cancelled, and the snapshot is from just before that.
func (m *Manager) StartAndAwait(ctx context.Context, setup Setup, out Outgoing) (*Run, Snapshot) {
	if m.isQuiet() {
		return m.runQuietly(ctx, setup, out)
	}

	r := m.StartAwaited(setup, out)
	return r, r.Await(ctx)
}

// StartAwaited starts a run for a program that will call Await.
func (m *Manager) StartAwaited(setup Setup, out Outgoing) *Run {
	setup.isAwaited = true
	return m.Start(setup, out, nil)
}

// Await returns once the current turn is over. If the context ends first, the task is cancelled, and the
// snapshot is from just before that.
func (r *Run) Await(ctx context.Context) Snapshot {
	select {
	case <-r.Done():
		return r.Snapshot()
	case <-ctx.Done():
		beforeCancel := r.Snapshot()
		r.CancelAndWait()
		return beforeCancel
	}
}

// Done returns a channel that is closed when the current turn is over.
func (r *Run) Done() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.turn != nil {
		return r.turn.done
	}

	closed := make(chan struct{})
	close(closed)
	return closed
}
