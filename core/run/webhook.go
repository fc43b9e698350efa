package run

import (
	"sync"
	"time"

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

	// An agent may call before its answer to the message has reached us. While holding, calls wait in held.
	holding bool
	held    []webhook.Call
}

// openAndHold returns the run's hook, opening it if need be. Calls are held back until releaseHeldCalls,
// which must follow even after an error.
func (in *inbox) openAndHold() (*webhook.Hook, error) {
	in.mu.Lock()
	defer in.mu.Unlock()

	in.holding = true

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

	release, err := r.hold()
	if err != nil { // Another process follows the task, in its own way.
		return
	}
	defer release()

	if !call.Accepted {
		call.Page = r.manager.secrets().MaskReceived(r.Setup.AgentKey(), call.Body)
		r.record(timeline.Exchanged, protocol.Webhook, timeline.EncodeRaw(&call.Exchange))
		return
	}

	r.record(timeline.Exchanged, protocol.Webhook, timeline.EncodeRaw(&call.Exchange))
	r.record(timeline.Received, protocol.Webhook, call.Body)
	r.wake()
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
