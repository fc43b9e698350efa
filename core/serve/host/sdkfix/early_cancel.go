package sdkfix

// An execution lingers for a moment after it has asked a question. The SDK hands a cancellation that arrives in that
// moment to the execution, which no longer listens, and then reports that the task cannot be canceled.
//
// The execution is gone by the time of that report, so we cancel again.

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
	if err == nil || request == nil || !h.isAsking(ctx, request.ID) {
		return task, err
	}

	return h.RequestHandler.CancelTask(ctx, request)
}

func (h cancelRetrier) isAsking(ctx context.Context, id a2a.TaskID) bool {
	stored, err := h.tasks.Get(ctx, id)
	if err != nil {
		return false
	}

	state := stored.Task.Status.State
	return state == a2a.TaskStateInputRequired || state == a2a.TaskStateAuthRequired
}
