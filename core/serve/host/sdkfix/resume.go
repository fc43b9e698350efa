package sdkfix

// In the SDK, only a message starts an execution, so there is no call that restarts a stored task.
//
// We send the caller's last message again. The SDK treats a message that is already in the history as a retry,
// and does not add it twice.

import (
	"context"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// ResumeTask starts a new execution of a stored task, and returns once it is running. It does nothing if the
// history has no message from the caller.
func ResumeTask(ctx context.Context, handler a2asrv.RequestHandler, task *a2a.Task) error {
	for _, message := range slices.Backward(task.History) {
		if message.Role == a2a.MessageRoleAgent {
			continue
		}

		message.TaskID = task.ID
		message.ContextID = task.ContextID
		_, err := handler.SendMessage(ctx, &a2a.SendMessageRequest{
			Message: message,
			Config:  &a2a.SendMessageConfig{ReturnImmediately: true},
		})
		return err
	}

	return nil
}
