package host

import (
	"context"
	"fmt"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// standing answers from the store what a task's state has already settled. The SDK goes by the task's
// execution, which lingers for a moment after the last event, and then gives an internal error or none.
type standing struct{ tasks taskstore.Store }

func (s standing) Before(ctx context.Context, _ *a2asrv.CallContext, request *a2asrv.Request) (context.Context, any, error) {
	switch asked := request.Payload.(type) {
	case *a2a.SendMessageRequest:
		if asked != nil && asked.Message != nil {
			return ctx, nil, refusalToJoin(s.find(ctx, asked.Message.TaskID), asked.Message.ContextID)
		}
	case *a2a.SubscribeToTaskRequest:
		return ctx, nil, refusalToJoin(s.find(ctx, asked.ID), "")
	case *a2a.CancelTaskRequest:
		if task := s.find(ctx, asked.ID); task != nil && task.Status.State == a2a.TaskStateCanceled {
			return ctx, task, nil // Cancelling may be repeated.
		} else if task != nil && task.Status.State.Terminal() {
			return ctx, nil, fmt.Errorf("%w: it is in the state %s", a2a.ErrTaskNotCancelable, task.Status.State)
		}
	}

	return ctx, nil, nil
}

// After gives an empty page a list, where the SDK has null.
func (standing) After(_ context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	if page, isPage := response.Payload.(*a2a.ListTasksResponse); isPage && page != nil && page.Tasks == nil {
		page.Tasks = []*a2a.Task{}
	}
	return nil
}

// find leaves a task that is not there for the SDK to report.
func (s standing) find(ctx context.Context, id a2a.TaskID) *a2a.Task {
	if id == "" {
		return nil
	}

	stored, err := s.tasks.Get(ctx, id)
	if err != nil {
		return nil
	}
	return stored.Task
}

func refusalToJoin(task *a2a.Task, contextID string) error {
	switch {
	case task == nil:
	case contextID != "" && contextID != task.ContextID:
		return fmt.Errorf("%w: the message's contextId is not that of its task", a2a.ErrInvalidParams)
	case task.Status.State.Terminal():
		return fmt.Errorf("%w: the task is in the terminal state %s", a2a.ErrUnsupportedOperation, task.Status.State)
	}
	return nil
}
