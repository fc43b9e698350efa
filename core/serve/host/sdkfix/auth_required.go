package sdkfix

// The SDK keeps an execution open at auth-required, and so refuses every further message on that task.
//
// We show it input-required instead, which ends the execution, and mark the status message. The real state is
// restored wherever a status leaves the SDK: to the store, to a caller and to a webhook.

import (
	"context"
	"iter"
	"maps"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// authRequiredKey is the metadata key that marks the message of a hidden auth-required status. Its value is true
// if the message is a placeholder that exists only to carry the mark.
const authRequiredKey = "a2adesk/auth-required"

// HideAuthRequired wraps an executor so that the SDK sees input-required in place of auth-required.
func HideAuthRequired(executor a2asrv.AgentExecutor) a2asrv.AgentExecutor {
	return hidingExecutor{AgentExecutor: executor}
}

// RestoreAuthRequiredInStore wraps a store so that tasks are written with their real state.
func RestoreAuthRequiredInStore(store taskstore.Store) taskstore.Store {
	return restoringStore{Store: store}
}

// RestoreAuthRequiredInReplies returns an interceptor that gives callers the real state.
func RestoreAuthRequiredInReplies() a2asrv.CallInterceptor {
	return restoringInterceptor{}
}

// RestoreAuthRequired returns an event with its real state. A push sender needs it.
func RestoreAuthRequired(event a2a.Event) a2a.Event {
	return mapStatus(event, restoreStatus)
}

type hidingExecutor struct {
	a2asrv.AgentExecutor
}

func (e hidingExecutor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		for event, err := range e.AgentExecutor.Execute(ctx, request) {
			if !yield(mapStatus(event, hideStatus), err) {
				return
			}
		}
	}
}

type restoringStore struct {
	taskstore.Store
}

func (s restoringStore) Create(ctx context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	return s.Store.Create(ctx, restoreTask(task))
}

func (s restoringStore) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	restored := editCopy(update, func(u *taskstore.UpdateRequest) { u.Task = restoreTask(u.Task) })
	return s.Store.Update(ctx, restored)
}

type restoringInterceptor struct {
	a2asrv.PassthroughCallInterceptor
}

func (restoringInterceptor) After(_ context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	if event, ok := response.Payload.(a2a.Event); ok {
		response.Payload = RestoreAuthRequired(event)
	}
	return nil
}

func hideStatus(status a2a.TaskStatus) a2a.TaskStatus {
	if status.State != a2a.TaskStateAuthRequired {
		return status
	}

	isPlaceholder := status.Message == nil
	marked := a2a.Message{Role: a2a.MessageRoleAgent}
	if !isPlaceholder {
		marked = *status.Message
	}

	metadata := map[string]any{authRequiredKey: isPlaceholder}
	maps.Copy(metadata, marked.Metadata)
	marked.Metadata = metadata

	status.State = a2a.TaskStateInputRequired
	status.Message = &marked
	return status
}

func restoreStatus(status a2a.TaskStatus) a2a.TaskStatus {
	if status.State != a2a.TaskStateInputRequired || status.Message == nil {
		return status
	}

	isPlaceholder, isMarked := status.Message.Metadata[authRequiredKey].(bool)
	if !isMarked {
		return status
	}

	status.State = a2a.TaskStateAuthRequired
	if isPlaceholder {
		status.Message = nil
		return status
	}

	status.Message = editCopy(status.Message, func(m *a2a.Message) {
		m.Metadata = maps.Clone(m.Metadata)
		delete(m.Metadata, authRequiredKey)
	})
	return status
}

func restoreTask(task *a2a.Task) *a2a.Task {
	return editCopy(task, func(t *a2a.Task) { t.Status = restoreStatus(t.Status) })
}

// mapStatus returns a copy of an event with its status converted, or the event itself if it has no status.
func mapStatus(event a2a.Event, convert func(a2a.TaskStatus) a2a.TaskStatus) a2a.Event {
	switch event := event.(type) {
	case *a2a.Task:
		return editCopy(event, func(t *a2a.Task) { t.Status = convert(t.Status) })
	case *a2a.TaskStatusUpdateEvent:
		return editCopy(event, func(e *a2a.TaskStatusUpdateEvent) { e.Status = convert(e.Status) })
	}
	return event
}
