package run

import (
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/secret"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// hookGracePeriod is how long a finished task's hook stays open, so that a late call is still answered and shown.
const hookGracePeriod = time.Minute

// inbox receives a run's webhook calls and records them.
type inbox struct {
	run *Run

	mu   sync.Mutex
	hook *webhook.Hook
	// receivedChunks is set once an artifact has arrived in pieces.
	receivedChunks bool

	// An agent may call before its answer to the message has reached us. While holding, calls wait in held.
	holding bool
	held    []webhook.Call

	// A secret may be split across calls. While splicing, a call that may hold the start of one waits in
	// inSplicer until the next call arrives, or flushTimer fires.
	splicing   bool
	splicer    secret.Splicer
	inSplicer  []webhook.Call
	flushTimer *time.Timer
}

// openAndHold returns the run's hook, opening it if need be. Calls are held back until releaseHeldCalls,
// which must follow even after an error.
func (in *inbox) openAndHold() (*webhook.Hook, error) {
	in.mu.Lock()
	defer in.mu.Unlock()

	in.holding = true
	in.splicing = true

	manager := in.run.manager
	agent := in.run.Setup.AgentKey()

	if in.hook == nil {
		var err error
		in.hook, err = manager.Webhooks.Open(agent, in.run.Target().URL, in.receive)
		if err != nil {
			return nil, err
		}
	}

	// Every mask recognises a whole webhook token, but not one that is in pieces or in a file.
	manager.secrets().Protect(agent, in.hook.Config.Token)

	return in.hook, nil
}

func (in *inbox) releaseHeldCalls() {
	in.mu.Lock()
	defer in.mu.Unlock()

	for _, call := range in.held {
		in.recordLocked(call)
	}

	in.holding = false
	in.held = nil
}

func (in *inbox) receive(call webhook.Call) {
	in.mu.Lock()
	defer in.mu.Unlock()

	if in.holding {
		in.held = append(in.held, call)
		return
	}

	in.recordLocked(call)
}

func (in *inbox) recordLocked(call webhook.Call) {
	r := in.run
	if !call.Accepted {
		call.Page = r.mask().Apply(call.Body)
		r.record(timeline.Exchanged, protocol.Webhook, timeline.EncodeRaw(&call.Exchange))
		return
	}

	in.inSplicer = append(in.inSplicer, call)
	mask := r.manager.secrets().Learn(r.Setup.AgentKey(), call.Body)
	ready := in.splicer.Feed(mask, []string{call.Body})
	if !in.splicing {
		ready = append(ready, in.splicer.Flush()...)
	}

	in.recordSplicedLocked(ready)
}

// recordSplicedLocked records the oldest calls in the splicer, with the bodies that it has released for them.
func (in *inbox) recordSplicedLocked(bodies []string) {
	r := in.run
	for i, body := range bodies {
		r.record(timeline.Exchanged, protocol.Webhook, timeline.EncodeRaw(&in.inSplicer[i].Exchange))

		recorded := r.record(timeline.Received, protocol.Webhook, body)
		if recorded.hadChunk {
			in.receivedChunks = true
		}

		r.wake()
	}
	in.inSplicer = slices.Delete(in.inSplicer, 0, len(bodies))

	if len(bodies) > 0 && in.flushTimer != nil {
		in.flushTimer.Stop()
		in.flushTimer = nil
	}
	if len(in.inSplicer) > 0 && in.flushTimer == nil {
		in.flushTimer = time.AfterFunc(secret.MaxHold, in.flushSplicer)
	}
}

func (in *inbox) flushSplicer() {
	in.mu.Lock()
	defer in.mu.Unlock()

	in.recordSplicedLocked(in.splicer.Flush())
}

// stopSplicing makes sure that no call is left waiting once the turn is over.
func (in *inbox) stopSplicing() {
	in.mu.Lock()
	defer in.mu.Unlock()

	in.splicing = false
	in.recordSplicedLocked(in.splicer.Flush())
}

func (in *inbox) hasReceivedChunks() bool {
	in.mu.Lock()
	defer in.mu.Unlock()

	return in.receivedChunks
}

func (in *inbox) currentHook() *webhook.Hook {
	in.mu.Lock()
	defer in.mu.Unlock()

	return in.hook
}

// retireHook closes the hook after its grace period, if the task has ended or never began.
func (in *inbox) retireHook() {
	hook := in.currentHook()
	if hook == nil {
		return
	}

	task := in.run.progress()
	if task.TaskID != "" && !task.Status.State.IsTerminal() {
		return
	}

	secrets := in.run.manager.secrets()
	agent := in.run.Setup.AgentKey()
	in.run.clock().AfterFunc(hookGracePeriod, func() {
		hook.Close()
		secrets.Forget(agent, hook.Config.Token)
	})
}
