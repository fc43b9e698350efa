package sdkfix

// The SDK answers a send, a subscription or a cancellation from the task's execution, which lingers for a moment
// after the last event. A call on a task that has just ended then gets an internal error, or no error at all.
//
// We check the task's stored state first.

import (
	"context"
	"fmt"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// CheckTaskState returns an interceptor that answers a call itself if the stored task already decides the outcome.
func CheckTaskState(tasks taskstore.Store) a2asrv.CallInterceptor {
	return taskStateInterceptor{tasks: tasks}
}

type taskStateInterceptor struct {
	a2asrv.PassthroughCallInterceptor
	tasks taskstore.Store
}

func (i taskStateInterceptor) Before(
	ctx context.Context,
	_ *a2asrv.CallContext,
	request *a2asrv.Request,
) (context.Context, any, error) {
	switch payload := request.Payload.(type) {
	case *a2a.SendMessageRequest:
		if payload != nil && payload.Message != nil {
			task := i.findTask(ctx, payload.Message.TaskID)
			return ctx, nil, checkCanContinue(task, payload.Message.ContextID)
		}

	case *a2a.SubscribeToTaskRequest:
		task := i.findTask(ctx, payload.ID)
		return ctx, nil, checkCanContinue(task, "")

	case *a2a.CancelTaskRequest:
		task := i.findTask(ctx, payload.ID)
		if task == nil || !task.Status.State.Terminal() {
			return ctx, nil, nil
		}

		canceled, err := cancelFinished(task)
		if err != nil {
			return ctx, nil, err
		}
		return ctx, canceled, nil
	}

	return ctx, nil, nil
}

// cancelFinished answers the cancellation of a task that is over. Cancelling is idempotent.
func cancelFinished(task *a2a.Task) (*a2a.Task, error) {
	if task.Status.State == a2a.TaskStateCanceled {
		return task, nil
	}
	return nil, fmt.Errorf("%w: it is in the state %s", a2a.ErrTaskNotCancelable, task.Status.State)
}

// findTask returns nil for a task that cannot be loaded, and leaves it to the SDK to report that.
func (i taskStateInterceptor) findTask(ctx context.Context, id a2a.TaskID) *a2a.Task {
	if id == "" {
		return nil
	}

	stored, err := i.tasks.Get(ctx, id)
	if err != nil {
		return nil
	}
	return stored.Task
}

// checkCanContinue returns an error if a task cannot take a message or a subscriber.
func checkCanContinue(task *a2a.Task, contextID string) error {
	if task == nil {
		return nil
	}
	if contextID != "" && contextID != task.ContextID {
		return fmt.Errorf("%w: the message's contextId is not that of its task", a2a.ErrInvalidParams)
	}
	if task.Status.State.Terminal() {
		return fmt.Errorf("%w: the task is in the terminal state %s", a2a.ErrUnsupportedOperation, task.Status.State)
	}
	return nil
}
