package sdkfix

// An execution lingers for a moment after it has asked a question. The SDK hands a cancellation that arrives in that
// moment to the execution, which no longer listens, and then reports that the task cannot be canceled.
//
// The execution is gone by the time of that report, so we cancel again.
//
// If the task finishes just as a cancellation arrives, the SDK reports an internal error. We answer as it would have
// a moment later.

import (
	"context"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// RetryEarlyCancel returns a handler that can cancel a task as soon as the task has asked a question.
func RetryEarlyCancel(handler a2asrv.RequestHandler, tasks taskstore.Store) a2asrv.RequestHandler {
	return cancelRetrier{RequestHandler: handler, tasks: tasks}
}

type cancelRetrier struct {
	a2asrv.RequestHandler
	tasks taskstore.Store
}

func (h cancelRetrier) CancelTask(ctx context.Context, request *a2a.CancelTaskRequest) (*a2a.Task, error) {
	task, err := h.RequestHandler.CancelTask(ctx, request)
	if err == nil || request == nil {
		return task, err
	}

	stored, getErr := h.tasks.Get(ctx, request.ID)
	if getErr != nil {
		return task, err
	}

	switch state := stored.Task.Status.State; {
	case state == a2a.TaskStateInputRequired || state == a2a.TaskStateAuthRequired:
		return h.RequestHandler.CancelTask(ctx, request)
	case state.Terminal():
		return cancelFinished(stored.Task)
	default:
		return task, err
	}
}
