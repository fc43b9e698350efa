package run

import (
	"context"
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

var errAppWasNotRunning = fault.New(fault.Interrupted, "A2A Desk was not running")

// follower carries out one turn. It makes the turn's first call, and then reads the task until the turn
// is over. Sends are never retried; only reads are. policy.go decides what to read, and when.
type follower struct {
	run         *Run
	turnStarted time.Time

	// subscriptionsLeft is how many more subscriptions may end without news. At zero the task is polled.
	subscriptionsLeft int
	// pollInterval is the delay before the next poll. It grows with each one.
	pollInterval time.Duration
	// hasWebhook is set once the agent has been given the run's webhook.
	hasWebhook bool

	// failedReads counts the reads that have failed in a row. The first of them failed at failingSince.
	failedReads  int
	failingSince time.Time

	// gap is the fault that opened the current gap. It is nil once there is news again.
	gap *fault.Fault
	// hadGap is set once frames may have been missed.
	hadGap bool

	// midStreamErr is an error that the agent reported in mid-stream. It is nil once there is news again.
	midStreamErr   *fault.Fault
	midStreamErrAt time.Time
}

// follow starts a turn that opens with a call. questionEntry is the question that the call answers, if any.
func (r *Run) follow(call protocol.Call, questionEntry int) {
	f := &follower{run: r, pollInterval: firstPollInterval}
	if r.Setup.Delivery == Stream {
		f.subscriptionsLeft = maxEmptySubscriptions
	}

	r.startTurn(call.Operation, questionEntry, func(ctx context.Context) *fault.Fault {
		return f.runTurn(ctx, call)
	})
}

// runTurn returns when the turn is over, with the fault that ended it, if any.
func (f *follower) runTurn(ctx context.Context, call protocol.Call) *fault.Fault {
	f.turnStarted = f.run.clock().Now()
	if f.run.progress().turnIsOpen { // The process was killed during the previous turn.
		f.recordGap(call.Operation, errAppWasNotRunning)
	}

	last := f.makeFirstCall(ctx, call)
	f.run.rememberRefusal(last)

	for {
		next := f.nextStep(ctx, last)
		if next.endsTurn() {
			return next.err
		}

		if f.wait(ctx, next.delay) {
			last = f.read(ctx, next.read)
		} else {
			last = exchangeOutcome{} // The wait was cut short, so decide again without reading.
		}
	}
}

func (f *follower) makeFirstCall(ctx context.Context, call protocol.Call) exchangeOutcome {
	if f.run.Setup.Delivery == Push {
		defer f.run.inbox.releaseHeldCalls()

		if err := f.registerWebhook(ctx, &call); err != nil {
			return exchangeOutcome{operation: call.Operation, err: err}
		}
	}

	outcome := f.run.exchangeWithFallback(ctx, call)

	// Many cards that look like 0.1 belong to agents that speak 0.2. Such an agent has not accepted the
	// message, so it is safe to send it again.
	target := f.run.Target()
	if target.Guessed && outcome.wasNotUnderstood() {
		target.Version = string(protocol.V03)
		target.Guessed = false
		f.run.setTarget(target)
		return f.run.exchange(ctx, call)
	}

	return outcome
}

// registerWebhook gives the agent the run's webhook, and starts holding back the calls to it. A message
// carries the webhook with it, and fails if there is none. Any other turn renews the webhook with a call of
// its own, because tokens are never stored, and polls instead if that fails.
func (f *follower) registerWebhook(ctx context.Context, call *protocol.Call) *fault.Fault {
	hook, err := f.run.inbox.openAndHold()

	if call.Operation.SendsMessage() {
		if err != nil {
			return fault.From(err)
		}

		hook.NewTurn()
		call.Push = hook.Config
		f.hasWebhook = true
		return nil
	}

	renewErr := fault.From(err)
	if renewErr == nil {
		renew := f.run.taskCall(protocol.CreatePush)
		renew.Push = hook.Config
		renewErr = f.run.exchange(ctx, renew).err
	}

	if renewErr != nil && !renewErr.Transient() {
		const format = "The task is polled, as its webhook could not be renewed: %s"
		f.recordWebhookFault(fault.New(renewErr.Code, format, renewErr.Message))
	}

	f.hasWebhook = renewErr == nil
	return nil
}

// wait reports whether the whole delay passed. It returns early if the turn is stopped or the run is woken,
// as it is by a webhook call.
func (f *follower) wait(ctx context.Context, delay time.Duration) bool {
	passed, timer := clock.After(f.run.clock(), delay)
	defer timer.Stop()

	select {
	case <-ctx.Done():
		return false
	case <-f.run.wakeups:
		return false
	case <-passed:
		return true
	}
}

func (f *follower) read(ctx context.Context, operation protocol.Operation) exchangeOutcome {
	if operation == protocol.Subscribe {
		return f.subscribe(ctx)
	}

	expectedPush := f.hasWebhook && !f.run.progress().stillAsks
	outcome := f.run.callTask(ctx, operation)
	if expectedPush && outcome.hadNews && f.run.progress().settled {
		f.recordWebhookFault(fault.New(fault.Interrupted, "The webhook was not told of this; it was found by polling"))
	}

	return outcome
}

// subscribe also polls for as long as the subscription is silent. A 0.3 subscription has no first event,
// and some agents accept a subscription to a task that has ended.
func (f *follower) subscribe(ctx context.Context) exchangeOutcome {
	ctx, cancel := context.WithCancelCause(ctx)

	var poller sync.WaitGroup
	defer poller.Wait()
	defer cancel(errNoLongerNeeded)

	eventCount := f.run.progress().Events
	poller.Go(func() { f.pollWhileSilent(ctx, cancel, eventCount) })

	return f.run.callTask(ctx, protocol.Subscribe)
}

// pollWhileSilent polls until the run gets an event from anywhere else. If a poll finds the task settled,
// it ends the subscription.
func (f *follower) pollWhileSilent(ctx context.Context, endSubscription context.CancelCauseFunc, eventCount int) {
	for delay := silentSubscriptionDelay; ; delay = min(2*delay, maxPollInterval) {
		if err := clock.Sleep(ctx, f.run.clock(), delay); err != nil {
			return
		}
		if f.run.progress().Events != eventCount {
			return
		}

		f.run.callTask(ctx, protocol.GetTask)

		task := f.run.progress()
		eventCount = task.Events
		if task.settled {
			endSubscription(errNoLongerNeeded)
		}
	}
}

func (r *Run) confirmation() timeline.Confirmation {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.trueTimelineLocked().Confirmation()
}

// recordWebhookFault shows in the timeline that polling had to stand in for the webhook.
func (f *follower) recordWebhookFault(err *fault.Fault) {
	f.run.record(timeline.Gap, protocol.CreatePush, timeline.EncodeRaw(err))
}
