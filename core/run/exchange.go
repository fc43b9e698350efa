package run

import (
	"context"
	"errors"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// settleGrace is how long a stream may stay open, with nothing to say, after the agent is done.
const settleGrace = 400 * time.Millisecond

// reply is what came of one exchange.
type reply struct {
	operation protocol.Operation
	// why is the fault that ended it, or the error that the agent answered with.
	why *fault.Fault
	// shown is set if that error has a row already.
	shown bool
	// heard is set if any event came, and advanced if any was news.
	heard, advanced bool
}

// tapped returns a context whose next exchange is kept with the run.
func (r *Run) tapped(ctx context.Context, operation protocol.Operation, position int) context.Context {
	if r.Setup.Topic != "" {
		return traffic.With(ctx, traffic.Tap{Agent: r.Setup.AgentKey(), Topic: r.Setup.Topic})
	}

	return traffic.With(ctx, traffic.Tap{
		Agent: r.Setup.AgentKey(),
		Bodies: func() traffic.Bodies {
			position++ // A call that is tried a second way takes the next place.
			return r.bodies(position - 1)
		},
		Keep: func(e traffic.Exchange) {
			if e.Over || operation != protocol.GetTask { // A poll is brief, and there may be thousands.
				r.record(timeline.Exchanged, operation, timeline.Note(&e))
			}
		},
	})
}

// exchange makes one call and records all of it.
func (r *Run) exchange(ctx context.Context, call protocol.Call) reply {
	got := reply{operation: call.Operation}
	request, err := r.Target().Encode(call)
	if err != nil {
		got.why = fault.From(err)
		return got
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	// Agents may leave a stream open once they are done, or add a last frame after saying so.
	linger := time.AfterFunc(settleGrace, func() { stop(errSettled) })
	linger.Stop()
	defer linger.Stop()

	before := r.record(timeline.Sent, call.Operation, request.Body)
	err = r.manager.client.Exchange(r.tapped(ctx, call.Operation, before.Exchanges-1), request, func(frames []string) {
		linger.Stop()
		now := r.record(timeline.Received, call.Operation, frames...)
		got.heard = got.heard || now.heard
		got.advanced = now.Advances > before.Advances
		if now.refusal != nil || now.heard {
			got.why = now.refusal
			got.shown = now.refusal != nil && !call.Operation.Reads()
		}

		if call.Operation == protocol.CreatePush {
			_, got.why = protocol.Result(frames[0])
		}
		if now.settled || got.why != nil {
			linger.Reset(settleGrace)
		}
	})

	if got.why == nil && !errors.Is(err, errSettled) {
		got.why = fault.From(err)
	}

	return got
}
