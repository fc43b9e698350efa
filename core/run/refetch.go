package run

import (
	"context"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	// refetchTimeout limits the last read of a finished task.
	refetchTimeout = 5 * time.Second
	// maxRefetches is how many times that read is made, if the agent's stored copy lags behind its events.
	maxRefetches = 4
	// wholeHistory is the length of history that it asks for. Some servers send none unless they are asked.
	wholeHistory = 100_000
)

// refetchIfIncomplete gets a settled task once more if its results may have been omitted, lost, repeated
// or reordered. If that fails we keep what we have, and the timeline says that it is unconfirmed.
func (f *follower) refetchIfIncomplete(ctx context.Context, last exchangeOutcome, task taskProgress) {
	if ctx.Err() != nil || task.TaskID == "" {
		return
	}

	call := f.run.taskCall(protocol.GetTask)

	if f.mayAskForHistory(last) && f.run.confirmation().NeedsHistory {
		call.HistoryLength = new(wholeHistory)
	} else if !f.mayBeIncomplete(last, task) {
		return
	}

	ctx, cancel := context.WithTimeout(ctx, refetchTimeout)
	defer cancel()

	for attempt := 1; ; attempt++ {
		outcome := f.run.exchange(ctx, call)

		confirmation := f.run.confirmation()
		mayCatchUp := outcome.hadEvent && confirmation.CopyLags && (confirmation.InDoubt || f.hasWebhook)
		if !mayCatchUp || attempt == maxRefetches {
			return
		}

		if err := clock.Sleep(ctx, f.run.clock(), firstRetryDelay<<(attempt-1)); err != nil {
			return
		}
	}
}

// mayAskForHistory is false after a poll, unless the agent speaks 0.3, whose JavaScript SDK leaves the history out.
func (f *follower) mayAskForHistory(last exchangeOutcome) bool {
	target := f.run.Target()
	if f.run.Setup.Options.HistoryLength != nil || target.Binding == card.Site {
		return false
	}

	return last.operation != protocol.GetTask || target.Dialect() == protocol.V03
}

func (f *follower) mayBeIncomplete(last exchangeOutcome, task taskProgress) bool {
	wasJustRead := last.operation == protocol.GetTask || last.operation == protocol.GetResult
	if wasJustRead {
		return false
	}

	confirmation := f.run.confirmation()
	if confirmation.InDoubt {
		return true
	}

	endedAfterGap := f.hadGap && last.operation == protocol.Subscribe
	endedByPush := f.hasWebhook && last.operation == 0 && !confirmation.HasFinalArtifacts
	return task.Status.State.IsTerminal() && (endedAfterGap || endedByPush)
}
