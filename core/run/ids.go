package run

import (
	"cmp"
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// withTrueIDs replaces a call's ids if they were stored masked, because they hold a credential's characters.
func (r *Run) withTrueIDs(ctx context.Context, call protocol.Call) (protocol.Call, error) {
	message := &call.Message
	if !secret.IsMasked(call.TaskID + message.TaskID + message.ContextID) {
		return call, nil
	}

	taskID := cmp.Or(call.TaskID, message.TaskID)
	if taskID == "" {
		const text = "The conversation's id holds a secret, which was not stored"
		return call, fault.New(fault.Usage, text).WithHint("Nothing was sent. Type the id again.")
	}

	ctx = traffic.WithAgent(ctx, r.Setup.AgentKey())
	task, err := r.manager.client.FindMaskedTask(ctx, r.Target(), taskID)
	if err != nil {
		return call, err
	}

	r.rememberIDs(task)

	if call.Operation.SendsMessage() {
		message.TaskID = task.TaskID
		message.ContextID = task.ContextID
	} else {
		call.TaskID = task.TaskID
	}

	return call, nil
}

func (r *Run) rememberIDs(task protocol.Event) {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.splitTimelines()

	r.mu.Lock()
	defer r.mu.Unlock()

	r.unmasked.TaskID = task.TaskID
	r.unmasked.ContextID = task.ContextID
}
