package run

import (
	"context"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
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

var (
	errSettled = traffic.ErrHungUp
	errStopped = fault.New(fault.Stopped, "You stopped waiting; the agent may still be working")
	errClosed  = fault.New(fault.Interrupted, "A2A Desk was closed before the task finished")
)

// begin starts a turn in the background, after the one before it has wound down. The work returns
// why it failed, or nil.
func (r *Run) begin(answers int, operation protocol.Operation, work func(ctx context.Context) *fault.Fault) {
	if r.Setup.IsImported() { // Its file, and not the user, would say where to.
		return
	}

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

		r.record(timeline.Closed, operation, timeline.Note(work(ctx)))
		stop(nil)
		r.retireHook()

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
	r.manager.client.Traffic.Secrets.Protect(r.Setup.AgentKey(), out.Secrets...)
	r.mu.Lock()
	r.last = sent{out, answers}
	r.refused = false
	r.mu.Unlock()

	out.Message.ID = uuid.NewString()
	out.Message.FromUser = true
	call := protocol.Call{Operation: protocol.Send, Message: out.Message, Options: r.Setup.Options, ReturnImmediately: r.Setup.Delivery.hasty()}
	if r.Setup.Delivery == Stream {
		call.Operation = protocol.Stream
	}
	if answers != 0 {
		call.SiteBody = ""
	}

	r.follow(answers, call)
}

// Reply answers the task's question, on the same task. It does nothing unless a question stands
// unanswered, because a second press of Enter can arrive before the window has hidden the first.
func (r *Run) Reply(out Outgoing) {
	r.starting.Lock()
	defer r.starting.Unlock()

	r.mu.Lock()
	now := r.timeline.Totals
	current := r.turn
	asks := r.timeline.State(current != nil).Task().Waiting()
	r.mu.Unlock()

	if !asks || current != nil && current.answers == now.StatusEntry {
		return
	}

	out.Message.TaskID = now.TaskID
	out.Message.ContextID = now.ContextID
	r.send(out, now.StatusEntry)
}

// Resume asks after the task and, if it is still at work, follows it again by the run's delivery.
// It does nothing while the run is being followed.
func (r *Run) Resume() {
	r.starting.Lock()
	defer r.starting.Unlock()

	if !r.Snapshot().Live {
		r.follow(0, r.callOf(protocol.GetTask))
	}
}

// callOf makes a call about the run's task.
func (r *Run) callOf(operation protocol.Operation) protocol.Call {
	return protocol.Call{Operation: operation, TaskID: r.standing().TaskID, Options: r.Setup.Options}
}
