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

const (
	firstPause  = 200 * time.Millisecond
	slowestPoll = 5 * time.Second
	// safetyPoll is how long a webhook may be silent before the task is asked after anyway.
	safetyPoll = 10 * time.Second
	// leastRetries is how often a failing agent is tried again, at twice the pause each time.
	leastRetries = 5
	// doubtPatience is how long we wait for news where there may be none to come: the agent shows a
	// question just like the one that was answered, or has reported an error in mid-stream.
	doubtPatience = 10 * time.Second
	// answerPatience is how long it may go on showing the very question that was answered.
	answerPatience = 2 * time.Minute
	// silentSubscription is how long a subscription may bring nothing before the task is asked after beside it.
	silentSubscription = 2 * time.Second
	// fruitlessStreams is how many subscriptions may end without news before we poll instead.
	fruitlessStreams = 3
)

var (
	errStreamEnded = fault.New(fault.Interrupted, "The stream ended before the task finished").WithHint("The agent may still be working on it.")
	errUnheeded    = fault.New(fault.Interrupted, "The agent took the answer, but still shows its question").WithHint("It may yet act on it.")
	errKilled      = fault.New(fault.Interrupted, "A2A Desk was not running")
)

// follower sees a turn through. It sends its message once, and all that it does after that is read.
type follower struct {
	*Run
	began time.Time
	// subscriptions is how many more may be fruitless. At zero the task is polled.
	subscriptions int
	pause         time.Duration
	// failures counts the reads that have failed in a row, since failing.
	failures int
	failing  time.Time
	// gap is the fault that began the gap, until there is news again.
	gap *fault.Fault
	// doubt is the error that the agent reported in mid-stream, and doubted when.
	doubt   *fault.Fault
	doubted time.Time
	// patchy is set once frames may have been missed.
	patchy bool
	pushes bool
}

func (r *Run) follow(answers int, call protocol.Call) {
	f := &follower{Run: r, pause: firstPause}
	if r.Setup.Delivery == Stream {
		f.subscriptions = fruitlessStreams
	}

	r.begin(answers, call.Operation, func(ctx context.Context) *fault.Fault {
		f.began = f.clock().Now()
		if f.standing().open {
			f.markGap(call.Operation, errKilled)
		}
		defer f.stopSplicing()

		got := f.open(ctx, call)
		f.noteRefusal(got)

		for {
			next, wait, why := f.judge(ctx, got)
			if next == 0 {
				return why
			}

			got = (reply{})
			if f.wait(ctx, wait) {
				got = f.read(ctx, next)
			}
		}
	})
}

// open makes the turn's first call.
func (f *follower) open(ctx context.Context, call protocol.Call) reply {
	if f.Setup.Delivery == Push {
		var why *fault.Fault
		f.pushes, why = f.openHook(ctx, &call)
		if why != nil {
			return reply{operation: call.Operation, why: why}
		}
		defer f.releasePushes()
	}

	got := f.exchange(ctx, call)
	// Many a card that looks like 0.1 is of an agent that speaks 0.2. It has not taken the message.
	if target := f.Target(); target.Guessed && got.why != nil && (got.why.Code == protocol.MethodNotFound || got.why.Code == protocol.InvalidRequest) {
		target.Version = string(protocol.V03)
		target.Guessed = false
		f.retarget(target)
		return f.exchange(ctx, call)
	}

	return got
}

func (f *follower) read(ctx context.Context, operation protocol.Operation) reply {
	if operation == protocol.Subscribe {
		return f.subscribe(ctx)
	}

	awaited := f.pushes && !f.standing().stillAsks
	got := f.exchange(ctx, f.callOf(operation))
	if awaited && got.advanced && f.standing().settled {
		f.record(timeline.Gap, protocol.CreatePush, timeline.Note(fault.New(fault.Interrupted, "The webhook was not told of this; it was found by polling")))
	}
	return got
}

// subscribe also polls for as long as the subscription is silent: 0.3 has no first event, and some
// agents accept a subscription to a task that has ended.
func (f *follower) subscribe(ctx context.Context) reply {
	ctx, stop := context.WithCancelCause(ctx)
	var beside sync.WaitGroup
	defer beside.Wait()
	defer stop(errSettled)

	heard := f.standing().Events
	beside.Go(func() {
		for pause := silentSubscription; clock.Sleep(ctx, f.clock(), pause) == nil && f.standing().Events == heard; pause = min(2*pause, 5*time.Minute) {
			f.exchange(ctx, f.callOf(protocol.GetTask))
			now := f.standing()
			heard = now.Events
			if now.settled {
				stop(errSettled)
			}
		}
	})

	return f.exchange(ctx, f.callOf(protocol.Subscribe))
}

// wait reports whether the time passed, rather than the turn being stopped or the webhook called.
func (f *follower) wait(ctx context.Context, length time.Duration) bool {
	passed, timer := clock.After(f.clock(), length)
	defer timer.Stop()

	select {
	case <-ctx.Done():
	case <-f.changed:
	case <-passed:
		return true
	}
	return false
}
