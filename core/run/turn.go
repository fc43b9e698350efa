package run

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/fault"
	"a2adesk/core/protocol"
	"a2adesk/core/timeline"
)

// turn is one stretch of following the task: from a message until the agent is done or asks.
type turn struct {
	stop context.CancelCauseFunc
	done chan struct{}
	// answers is the entry of the question that the turn answers. Zero is none: that entry is the first message.
	answers int
}

// Outgoing is a message to send.
type Outgoing struct {
	Message protocol.Message
	// Secrets are values in the message that must not be recorded, even if the agent echoes them.
	Secrets []string
}

const (
	// settleGrace is how long a stream may stay open, with nothing to say, after the agent is done.
	settleGrace = 400 * time.Millisecond
	firstPoll   = 200 * time.Millisecond
	slowestPoll = 5 * time.Second
)

var (
	errSettled = errors.New("the agent is done")
	errStopped = fault.New(fault.Interrupted, "You stopped waiting; the agent may still be working")
	errClosed  = fault.New(fault.Interrupted, "A2A Desk was closed before the task finished")
)

// begin starts a turn in the background, after the one before it has wound down.
func (r *Run) begin(answers int, work func(ctx context.Context)) {
	ctx, stop := context.WithCancelCause(r.manager.ctx)
	current := &turn{stop, make(chan struct{}), answers}
	r.mu.Lock()
	previous := r.turn
	r.turn = current
	r.version++
	r.mu.Unlock()
	r.manager.work.Go(func() {
		defer close(current.done)
		if previous != nil {
			previous.stop(errSettled)
			<-previous.done
		}
		work(ctx)
		stop(nil)
		r.recording.Lock()
		defer r.recording.Unlock()
		r.mu.Lock()
		if r.turn == current {
			r.turn = nil
		}
		r.version++
		summary := r.summary(true)
		r.mu.Unlock()
		r.manager.update(summary)
	})
}

func (r *Run) send(out Outgoing, answers int) {
	r.manager.protect(r.Setup, out.Secrets)
	out.Message.ID, out.Message.FromUser = uuid.NewString(), true
	call := protocol.Call{Operation: protocol.Send, Message: out.Message, ReturnImmediately: r.Setup.Delivery == Async}
	if r.Setup.Delivery == Stream {
		call.Operation = protocol.Stream
	}
	r.begin(answers, func(ctx context.Context) { r.follow(ctx, call) })
}

// Reply answers the task's question, on the same task. It does nothing unless a question stands
// unanswered, because a second press of Enter can arrive before the window has hidden the first.
func (r *Run) Reply(out Outgoing) {
	r.mu.Lock()
	now, current := r.timeline.Totals, r.turn
	asks := r.timeline.State(current != nil).Task().Waiting()
	r.mu.Unlock()
	if !asks || current != nil && current.answers == now.StatusEntry {
		return
	}
	out.Message.TaskID, out.Message.ContextID = now.TaskID, now.ContextID
	r.send(out, now.StatusEntry)
}

// Resume asks after the task, and follows it by polling if it is still at work.
func (r *Run) Resume() {
	call := protocol.Call{Operation: protocol.GetTask, TaskID: r.Snapshot().TaskID}
	r.begin(0, func(ctx context.Context) { r.follow(ctx, call) })
}

// follow makes a call, then polls for as long as single replies show the task unfinished.
func (r *Run) follow(ctx context.Context, call protocol.Call) {
	err := r.exchange(ctx, call)
	polls := call.Operation != protocol.Stream && !call.ReturnImmediately
	for pause := firstPoll; err == nil && polls && r.unfinished(); pause = min(pause*3/2, slowestPoll) {
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-time.After(pause):
			call = protocol.Call{Operation: protocol.GetTask, TaskID: r.Snapshot().TaskID}
			err = r.exchange(ctx, call)
		}
	}
	r.record(timeline.Closed, call.Operation, timeline.Closing(r.outcome(err, call)))
}

func (r *Run) unfinished() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeline.TaskID != "" && !r.timeline.Refused() && !r.timeline.Settled()
}

// outcome says why a turn failed, or nil. A stream that just stops is never taken for success.
func (r *Run) outcome(err error, call protocol.Call) *fault.Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := &r.timeline
	switch {
	case t.Settled(), errors.Is(err, errSettled):
		return nil
	case err != nil:
		return fault.From(err)
	case t.Refused(), t.StillAsks(), call.ReturnImmediately && t.TaskID != "":
		return nil
	case t.TaskID == "" && t.ResultCount() == 0:
		return fault.New(fault.BadReply, "The agent's answer held no task and no message").WithHint("The findings show what it sent.")
	}
	return fault.New(fault.Interrupted, "The stream ended before the task finished").WithHint("The agent may still be working on it.")
}

func (r *Run) exchange(ctx context.Context, call protocol.Call) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Agents may leave a stream open once they are done, or add a last frame after saying so.
	linger := time.AfterFunc(settleGrace, func() { stop(errSettled) })
	linger.Stop()
	defer linger.Stop()

	request := r.Target().Encode(call)
	r.record(timeline.Sent, call.Operation, request.Body)
	err := r.manager.client.Exchange(ctx, request, func(frames []string) {
		linger.Stop()
		if r.record(timeline.Received, call.Operation, frames...); r.settled() {
			linger.Reset(settleGrace)
		}
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (r *Run) settled() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.timeline.Settled()
}
