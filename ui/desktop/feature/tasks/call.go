package tasks

import (
	"context"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// callTimeout is how long an agent may take over a call that starts no work.
const callTimeout = 2 * time.Minute

// callSlot holds one call at a time. Starting another cancels the one before.
type callSlot struct {
	cancel context.CancelFunc
}

// call runs work against the agent in the background. It then passes the error to onDone on the UI
// thread, unless another call has taken the slot.
func (v *View) call(slot *callSlot, work func(context.Context, client.Target) error, onDone func(error)) {
	if slot.cancel != nil {
		slot.cancel()
	}

	callCtx, cancel := context.WithCancel(traffic.WithAgent(context.Background(), v.agentID))
	slot.cancel = cancel

	target, err := v.host.Target()
	loop.Go(func(loopCtx context.Context) func() {
		stop := context.AfterFunc(loopCtx, cancel)
		defer stop()

		timedOut := fault.New(fault.Timeout, "The agent did not answer in %s", human.Duration(callTimeout))
		ctx, cancelTimeout := context.WithTimeoutCause(callCtx, callTimeout, timedOut)
		defer cancelTimeout()

		if err == nil {
			err = work(ctx, target)
		}

		return func() {
			if callCtx.Err() == nil {
				onDone(err)
			}
		}
	})
}

// errorView shows an error, or is nil for none. If signing in may help, it offers that, and then retries.
func (v *View) errorView(err error, retry func()) kit.View {
	failure := fault.From(err)
	signIn := kit.SignInButton(failure, func() { v.host.SignIn(failure, retry) })
	return kit.ErrorNotice(err, signIn)
}
