package sdkfix

// An execution lingers for a moment after its last event. The SDK hands a cancellation that arrives in that moment
// to the execution, which no longer listens, and then reports an internal error, or that the task cannot be canceled.
//
// We cancel again until the execution is gone, or the task turns out to have finished.

import (
	"context"
	"errors"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/eventqueue"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"a2adesk/core/base/clock"
)

// maxCancelPause ends the retries after about two seconds in all.
const maxCancelPause = 1024 * time.Millisecond

// RetryEarlyCancel returns a handler that can cancel a task as soon as the task has asked a question.
func RetryEarlyCancel(handler a2asrv.RequestHandler, tasks taskstore.Store) a2asrv.RequestHandler {
	return cancelRetrier{RequestHandler: handler, tasks: tasks}
}

type cancelRetrier struct {
	a2asrv.RequestHandler
	tasks taskstore.Store
}

func (h cancelRetrier) CancelTask(ctx context.Context, request *a2a.CancelTaskRequest) (*a2a.Task, error) {
	for pause := time.Millisecond; ; pause *= 2 {
		task, err := h.RequestHandler.CancelTask(ctx, request)
		if err == nil || request == nil {
			return task, err
		}

		stored, getErr := h.tasks.Get(ctx, request.ID)
		if getErr != nil {
			return nil, err
		}

		state := stored.Task.Status.State
		if state.Terminal() {
			return cancelFinished(stored.Task)
		}

		isAsking := state == a2a.TaskStateInputRequired || state == a2a.TaskStateAuthRequired
		missedExecution := isAsking || errors.Is(err, eventqueue.ErrQueueClosed)
		if !missedExecution || pause > maxCancelPause {
			return nil, err
		}

		if err := clock.Sleep(ctx, clock.System, pause); err != nil {
			return nil, err
		}
	}
}
