package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// A response is abandoned once it exceeds either of these.
const (
	maxFrames = 20_000
	maxBytes  = 16 << 20
)

// maxAttempts is how often a call that changes nothing is made if its connection is dropped. Some servers close
// a connection after an internal error without saying so, and the next call to use it must not get the blame.
const maxAttempts = maxConcurrentCalls + 1

// sendCancelDelay is how long a send continues after the check is cancelled, so that the agent can name
// the task that must be cancelled.
const sendCancelDelay = time.Second

var (
	errTimedOut       = fault.New(fault.Timeout, "The check stopped waiting for the answer")
	errTooLong        = fault.New(fault.Stopped, "The answer is longer than a check reads")
	errStreamLeftOpen = fault.New(fault.Stopped, "The stream stayed open after its last event")
)

// caller makes calls whose exchanges are recorded under one topic.
type caller struct {
	*session
	topic string
}

// withCapture returns a context whose exchanges are recorded under the topic, and a function that returns the latest.
func (c caller) withCapture(ctx context.Context) (context.Context, func() traffic.Exchange) {
	var mu sync.Mutex
	var latest traffic.Exchange

	store := func(exchange traffic.Exchange) {
		mu.Lock()
		defer mu.Unlock()

		latest = exchange
	}

	load := func() traffic.Exchange {
		mu.Lock()
		defer mu.Unlock()

		return latest
	}

	return traffic.WithCapture(ctx, traffic.Capture{Agent: c.Agent, Topic: c.topic, OnUpdate: store}), load
}

func (c caller) do(call testCall) *response {
	return c.doContext(c.ctx, call)
}

func (c caller) doContext(ctx context.Context, call testCall) *response {
	// Sends and watched streams last as long as a task. They take no slot, or they would hold up the other calls.
	if !call.Operation.SendsMessage() && call.onEvent == nil {
		c.callSlots <- struct{}{}
		defer func() { <-c.callSlots }()
	}

	request, err := c.target.Encode(call.Call)
	switch {
	case ctx.Err() != nil:
		return notSent(reasonCancelled)
	case !call.isRead() && !c.AllowSend:
		return notSent(reasonSendNotAllowed)
	case err != nil:
		return notSent(err.Error() + ".")
	}

	if call.edit != nil {
		call.edit(&request)
	}

	for attempt := 1; ; attempt++ {
		resp := &response{testCall: call, session: c.session, topic: c.topic, request: request}
		c.roundTrip(ctx, resp)

		canRepeat := !call.Operation.SendsMessage() && (call.isRead() || !call.isValid()) && attempt < maxAttempts
		if !resp.wasDropped() || !canRepeat {
			c.addResponse(resp)
			return resp
		}
	}
}

func (c caller) timeoutFor(call testCall) time.Duration {
	switch {
	case call.onEvent != nil:
		// A slow task is cancelled at the task timeout, and its stream needs time to report that.
		return c.TaskTimeout + 2*c.gracePeriod()
	case call.Operation.SendsMessage():
		return c.TaskTimeout
	default:
		return c.replyTimeout()
	}
}

// roundTrip sends resp's request, and fills in the rest of resp.
func (c caller) roundTrip(checkCtx context.Context, resp *response) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(checkCtx))
	defer cancel(nil)

	cancelAfter := func(delay time.Duration, cause error) *time.Timer {
		return time.AfterFunc(delay, func() { cancel(cause) })
	}

	timeout := c.timeoutFor(resp.testCall)
	timer := cancelAfter(timeout, errTimedOut)
	defer timer.Stop()

	var cancelDelay time.Duration
	if resp.Operation.SendsMessage() {
		cancelDelay = sendCancelDelay
	}
	stop := context.AfterFunc(checkCtx, func() { cancelAfter(cancelDelay, context.Canceled) })
	defer stop()

	ctx, latestExchange := c.withCapture(ctx)
	decoder := c.target.Decoder()
	size := 0
	sawLastEvent := false

	resp.sent = c.now()
	err := c.client.Probe(ctx, resp.request, func(frames []string) {
		for _, text := range frames {
			if ctx.Err() != nil {
				return
			}

			size += len(text)
			if size > maxBytes || len(resp.frames) == maxFrames {
				cancel(errTooLong)
				return
			}

			resp.mask = c.client.Traffic.Mask(ctx)
			event := resp.addFrame(text, resp.mask, decoder)
			if !resp.Operation.IsStreaming() {
				continue
			}

			if !wantsMoreEvents(resp.testCall, event) || checkCtx.Err() != nil {
				cancel(traffic.ErrNoLongerNeeded)
				return
			}

			isLastEvent := event.Status.State.IsTerminal() || resp.firstEvent().Kind == protocol.MessageEvent
			if isLastEvent && !sawLastEvent {
				sawLastEvent = true
				cancelAfter(c.gracePeriod(), errStreamLeftOpen)
			}
		}
	})

	// After a cancellation, frames may have been dropped even if the exchange ended cleanly.
	cause := context.Cause(ctx)
	closedInTime := err == nil && errors.Is(cause, errStreamLeftOpen)
	if cause != nil && !closedInTime {
		err = cause
	}

	resp.finish(latestExchange(), err)
	if errors.Is(err, errTimedOut) {
		resp.skipReason = "The agent did not finish answering within " + human.Duration(timeout) + "."
	}
	if cause != nil || checkCtx.Err() != nil { // It was the check that hung up.
		resp.broke = false
	}
}

// wantsMoreEvents passes an event to the call's onEvent, and reports whether to keep reading the stream.
func wantsMoreEvents(call testCall, event protocol.Event) bool {
	if call.onEvent == nil || !call.onEvent(event) {
		return false
	}
	return event.Kind != protocol.ErrorEvent && !event.Status.State.IsWaiting()
}
