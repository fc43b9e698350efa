package run

import (
	"context"
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// inbox is where a run's webhook calls arrive.
type inbox struct {
	mu   sync.Mutex
	hook *webhook.Hook
	// While holding, calls wait in held: an agent may call before its answer to the message has reached us.
	holding bool
	held    []webhook.Call
	chunks  bool
	// While splicing, calls that may hold the start of a secret wait in unsure for the next, or for overdue.
	splicing bool
	splicer  secret.Splicer
	unsure   []webhook.Call
	overdue  *time.Timer
}

// hookAfterlife is how long a finished task's hook stays, so that a late call is still answered and shown.
const hookAfterlife = time.Minute

// openHook gives the agent the run's webhook: in the call if that is a message, and else by a call of
// its own, since a token is never stored. It reports whether the agent has it.
func (r *Run) openHook(ctx context.Context, call *protocol.Call) (told bool, why *fault.Fault) {
	hook, err := r.holdPushes()
	switch {
	case call.Operation.Sends() && err != nil:
		r.releasePushes()
		return false, fault.From(err)
	case call.Operation.Sends():
		hook.NewTurn()
		call.Push = hook.Config
		return true, nil
	case err != nil:
		why = fault.From(err)
	default:
		renew := r.callOf(protocol.CreatePush)
		renew.Push = hook.Config
		why = r.exchange(ctx, renew).why
	}

	if why != nil && !why.Transient() {
		r.record(timeline.Gap, protocol.CreatePush, timeline.Note(fault.New(why.Code, "The task is polled, as its webhook could not be renewed: %s", why.Message)))
	}

	return why == nil, nil
}

func (r *Run) holdPushes() (hook *webhook.Hook, err error) {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()

	r.inbox.holding = true
	r.inbox.splicing = true
	if r.inbox.hook == nil {
		r.inbox.hook, err = r.manager.Webhooks.Open(r.Setup.AgentKey(), r.Target().URL, r.pushed)
	}
	if err == nil { // Every mask knows a whole token by sight, but not one in pieces or in a file.
		r.manager.client.Traffic.Secrets.Protect(r.Setup.AgentKey(), r.inbox.hook.Config.Token)
	}

	return r.inbox.hook, err
}

func (r *Run) releasePushes() {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()

	for _, call := range r.inbox.held {
		r.recordPush(call)
	}

	r.inbox.holding = false
	r.inbox.held = nil
}

func (r *Run) pushed(call webhook.Call) {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()

	if r.inbox.holding {
		r.inbox.held = append(r.inbox.held, call)
	} else {
		r.recordPush(call)
	}
}

func (r *Run) recordPush(call webhook.Call) {
	if !call.Accepted {
		call.Page = r.mask().Apply(call.Body)
		r.record(timeline.Exchanged, protocol.Webhook, timeline.Note(&call.Exchange))
		return
	}

	r.inbox.unsure = append(r.inbox.unsure, call)
	ready := r.inbox.splicer.Take(r.manager.client.Traffic.Secrets.Learn(r.Setup.AgentKey(), call.Body), []string{call.Body})
	if !r.inbox.splicing {
		ready = append(ready, r.inbox.splicer.Flush()...)
	}

	r.recordSpliced(ready)
}

// recordSpliced records the first of the unsure calls, with their bodies as they now are.
func (r *Run) recordSpliced(bodies []string) {
	in := &r.inbox
	for i, body := range bodies {
		r.record(timeline.Exchanged, protocol.Webhook, timeline.Note(&in.unsure[i].Exchange))
		in.chunks = r.record(timeline.Received, protocol.Webhook, body).chunked || in.chunks
		r.wake()
	}

	in.unsure = slices.Delete(in.unsure, 0, len(bodies))
	if len(bodies) > 0 && in.overdue != nil {
		in.overdue.Stop()
		in.overdue = nil
	}

	if len(in.unsure) > 0 && in.overdue == nil {
		in.overdue = time.AfterFunc(secret.LongestHold, func() {
			in.mu.Lock()
			defer in.mu.Unlock()
			r.recordSpliced(in.splicer.Flush())
		})
	}
}

// stopSplicing leaves no call waiting once the turn is over.
func (r *Run) stopSplicing() {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()

	r.inbox.splicing = false
	r.recordSpliced(r.inbox.splicer.Flush())
}

// pushedChunks reports whether an artifact has come to the webhook in pieces.
func (r *Run) pushedChunks() bool {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	return r.inbox.chunks
}

func (r *Run) currentHook() *webhook.Hook {
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	return r.inbox.hook
}

func (r *Run) retireHook() {
	if hook, now := r.currentHook(), r.standing(); hook != nil && (now.Status.State.Terminal() || now.TaskID == "") {
		secrets := &r.manager.client.Traffic.Secrets
		agent := r.Setup.AgentKey()
		r.clock().AfterFunc(hookAfterlife, func() {
			hook.Close()
			secrets.Forget(agent, hook.Config.Token)
		})
	}
}
