package host

import (
	"context"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
)

func isUnderWay(state a2a.TaskState) bool {
	return state == a2a.TaskStateSubmitted || state == a2a.TaskStateWorking
}

// resume sets an agent's shelved work going again, and returns once all of it is running.
func resume(ctx context.Context, agent Agent, handler a2asrv.RequestHandler, waiting kv.Bucket) error {
	if !agent.Resumes || waiting == nil {
		return nil
	}

	keys, err := waiting.Keys(shelfPrefix(agent))
	if err != nil {
		return fault.New(fault.Internal, "Cannot read the unfinished tasks of %s: %v", agent.Name(), err)
	}

	for _, key := range keys {
		// A damaged record must not keep the agents from starting. Whoever asks for that task is told.
		if task, found, _ := (kv.Records[*a2a.Task]{Bucket: waiting}).Load(key); found && task != nil && isUnderWay(task.Status.State) {
			if err := repeatLastMessage(ctx, handler, task); err != nil {
				return fault.New(fault.Internal, "Cannot resume task %s of %s: %v", task.ID, agent.Name(), err)
			}
		}
	}

	return nil
}

// repeatLastMessage exists because only a message starts an execution. The SDK takes one that is
// already in the history for a retry, and does not add it again.
func repeatLastMessage(ctx context.Context, handler a2asrv.RequestHandler, task *a2a.Task) error {
	for _, message := range slices.Backward(task.History) {
		if message.Role != a2a.MessageRoleAgent {
			message.TaskID = task.ID
			message.ContextID = task.ContextID
			_, err := handler.SendMessage(ctx, &a2a.SendMessageRequest{Message: message, Config: &a2a.SendMessageConfig{ReturnImmediately: true}})
			return err
		}
	}
	return nil
}
