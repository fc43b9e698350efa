package cli

import (
	"context"
	"runtime/debug"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
)

// wait returns once a run's turn is over. If the context ends first, it stops following the run.
func wait(ctx context.Context, r *run.Run) {
	// A command's heap is so small that a stream would set off a collection every few milliseconds.
	defer debug.SetGCPercent(debug.SetGCPercent(400))

	select {
	case <-r.Done():
	case <-ctx.Done():
		cause := fault.From(context.Cause(ctx))
		if cause.Code != fault.Timeout {
			cause = fault.New(fault.Interrupted, "Stopped by a signal; the agent may still be working")
		}

		r.Stop(cause)
		<-r.Done()
	}
}
