package run

import (
	"context"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	// cancelTimeout is how long the agent gets to answer a cancel that the user asked for.
	cancelTimeout = 30 * time.Second
	// cleanupCancelTimeout is how long it gets when we only cancel to clean up.
	cleanupCancelTimeout = 3 * time.Second

	// taskIDTimeout is how long a cancel waits for the agent to give the task's id.
	taskIDTimeout       = 5 * time.Second
	taskIDCheckInterval = 20 * time.Millisecond
)

var (
	errStoppedByUser = fault.New(fault.Stopped, "You stopped waiting; the agent may still be working")
	errNotCancelable = fault.New(fault.Stopped, "The run has no task that the agent can be asked to cancel").
				WithHint("It is no longer waited for, but the agent may still be working.")
)

// Stop stops following the task, with a cause that the timeline will show. The agent is not told.
func (r *Run) Stop(cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.turn != nil {
		r.turn.cancel(cause)
	}
}

// StopFollowing stops following the task because the user asked. The agent is not told.
func (r *Run) StopFollowing() { r.Stop(errStoppedByUser) }

// Cancelable reports whether there is a task that the agent can be asked to cancel. Site agents have no cancel.
func (r *Run) Cancelable() bool {
	isOurs := !r.Setup.IsReadOnly() && !r.Snapshot().IsElsewhere
	return isOurs && r.progress().TaskID != "" && r.Target().Binding != card.Site
}

// Cancel asks the agent to cancel the task, in the background. If it cannot be asked, the run stops waiting.
func (r *Run) Cancel() {
	if !r.Cancelable() {
		r.StopFollowing()
		return
	}

	cancel := func() { _ = r.cancelTask() } // The timeline shows the error.
	r.manager.workers.Go(func() { r.whileHeld(cancel) })
}

// CancelAndReport is CancelWhenTaskKnown for a caller that needs to know whether the agent took the cancel.
// The cancel goes on even if the context ends.
func (r *Run) CancelAndReport(ctx context.Context) error {
	if r.Snapshot().IsElsewhere {
		return ElsewhereFault(r.ID)
	}

	outcome := make(chan error, 1)
	r.manager.workers.Go(func() {
		r.waitForTaskID()
		if r.Cancelable() {
			outcome <- r.Exclusively(r.cancelTask)
			return
		}

		r.StopFollowing()
		<-r.Done()
		outcome <- errNotCancelable
	})

	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *Run) cancelTask() error {
	timeoutErr := fault.New(fault.Timeout, "The agent did not answer the cancel in time")
	ctx, cancel := context.WithTimeoutCause(r.manager.ctx, cancelTimeout, timeoutErr)
	defer cancel()

	outcome := r.callTask(ctx, protocol.CancelTask)
	switch {
	case outcome.err != nil && !outcome.errIsRecorded:
		r.record(timeline.Closed, protocol.CancelTask, timeline.EncodeRaw(outcome.err))
	case outcome.err == nil && !r.progress().settled && r.manager.ctx.Err() == nil:
		r.Resume() // The cancel was accepted, but may take a while.
	}

	r.wake()

	// Some agents leave the stream of a cancelled task open and silent.
	select {
	case <-r.Done():
	case <-time.After(lingerTimeout):
		if r.progress().settled {
			r.Stop(errNoLongerNeeded)
		}
	}

	if outcome.err != nil {
		return r.Mask().Error(outcome.err)
	}

	return nil
}

// CancelWhenTaskKnown is Cancel for a message that may only just have been sent. It first waits briefly for
// the task's id, because without that the agent cannot be told to stop.
func (r *Run) CancelWhenTaskKnown() {
	r.manager.workers.Go(func() {
		r.waitForTaskID()
		if !r.taskHasEnded() {
			r.Cancel()
		}
	})
}

func (r *Run) waitForTaskID() {
	for waited := time.Duration(0); waited < taskIDTimeout; waited += taskIDCheckInterval {
		if r.progress().TaskID != "" || !r.Snapshot().Live {
			return
		}
		time.Sleep(taskIDCheckInterval)
	}
}

// CancelAndWait cancels the task unless it has ended, waits briefly for the agent's answer, and ends the turn.
// Checks use it to leave nothing running.
func (r *Run) CancelAndWait() {
	if r.Cancelable() && !r.taskHasEnded() {
		ctx, cancel := context.WithTimeout(r.manager.ctx, cleanupCancelTimeout)
		defer cancel()

		r.whileHeld(func() { r.callTask(ctx, protocol.CancelTask) })
	}

	r.StopFollowing()
	<-r.Done()
}

func (r *Run) taskHasEnded() bool {
	return r.Snapshot().State.Task().IsTerminal()
}
