package live

import (
	"cmp"

	"github.com/google/uuid"

	"a2adesk/core/spec/protocol"
)

// pushLifecycle holds the responses from adding a second webhook to the first task, reading its config,
// deleting it, and then cancelling the task.
type pushLifecycle struct {
	// skipReason is set if the config could not be created.
	skipReason string
	// refusal is set if that is because the agent refused it, though it took another at the same address.
	refusal *response
	inbox   *inbox

	get             *response
	getUnknown      *response
	list            *response
	firstDelete     *response
	secondDelete    *response
	listAfterDelete *response
	cancel          *response
}

func runPushLifecycle(c caller) pushLifecycle {
	first := c.firstSend()
	if reason := cmp.Or(first.noInboxReason, first.noTaskReason()); reason != "" {
		return pushLifecycle{skipReason: reason}
	}

	var push pushLifecycle
	push.inbox, push.skipReason = openInbox(c)
	if push.skipReason != "" {
		return push
	}

	taskID := first.firstEvent().TaskID
	do := func(operation protocol.Operation, config protocol.PushConfig) *response {
		call := taskCall(taskID, operation)
		call.Push = config
		return c.do(call)
	}

	created := do(protocol.CreatePush, push.inbox.config)
	if created.skipReason != "" {
		push.skipReason = created.skipReason
		return push
	}
	if created.refused() {
		push.skipReason = "Adding a second webhook to the task gave " + created.outcome() + "."
		push.refusal = created
		push.cancel = cancelTask(c, taskID)
		return push
	}

	// The agent may have given the config an id of its own.
	byID := protocol.PushConfig{ID: cmp.Or(push.findConfig(created).ID, push.inbox.config.ID)}

	push.get = do(protocol.GetPush, byID)
	push.getUnknown = do(protocol.GetPush, protocol.PushConfig{ID: uuid.NewString()})
	push.list = do(protocol.ListPush, protocol.PushConfig{})
	push.firstDelete = do(protocol.DeletePush, byID)
	push.secondDelete = do(protocol.DeletePush, byID)
	push.listAfterDelete = do(protocol.ListPush, protocol.PushConfig{})
	push.cancel = cancelTask(c, taskID)

	return push
}

// findConfig returns the webhook's config from a response. Its URL is empty if it is not there.
func (p pushLifecycle) findConfig(resp *response) protocol.PushConfig {
	configs, _ := protocol.ReadPushConfigs(resp.result().Value, "")
	for _, config := range configs {
		if config.URL == p.inbox.config.URL {
			return config
		}
	}
	return protocol.PushConfig{}
}

// taskStayedOpen reports whether the task was still open after all the calls about its config.
// An agent may drop a config once its task is over.
func (p pushLifecycle) taskStayedOpen() bool {
	return p.cancel != nil && p.cancel.succeeded() && p.cancel.state() == protocol.Canceled
}
