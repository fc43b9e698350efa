package host

import (
	"context"
	"maps"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// The SDK keeps an execution open at auth-required, and so refuses every further message on that task.
// It is therefore shown input-required, which ends one. The true state is put back on each way out:
// to the store, to a caller and to a webhook.

// disguiseKey marks a status message. Its value says whether the message exists only to bear the mark.
const disguiseKey = "a2adesk/auth-required"

func disguise(status a2a.TaskStatus) a2a.TaskStatus {
	if status.State != a2a.TaskStateAuthRequired {
		return status
	}

	marked := a2a.Message{Role: a2a.MessageRoleAgent}
	if status.Message != nil {
		marked = *status.Message
	}

	metadata := map[string]any{disguiseKey: status.Message == nil}
	maps.Copy(metadata, marked.Metadata)
	marked.Metadata = metadata
	status.State = a2a.TaskStateInputRequired
	status.Message = &marked
	return status
}

func reveal(status a2a.TaskStatus) a2a.TaskStatus {
	if status.State != a2a.TaskStateInputRequired || status.Message == nil {
		return status
	}

	switch isBare, isMarked := status.Message.Metadata[disguiseKey].(bool); {
	case !isMarked:
		return status
	case isBare:
		status.Message = nil
	default:
		status.Message = edited(status.Message, func(m *a2a.Message) {
			m.Metadata = maps.Clone(m.Metadata)
			delete(m.Metadata, disguiseKey)
		})
	}

	status.State = a2a.TaskStateAuthRequired
	return status
}

// restated returns an event with its status changed, if it has one.
func restated(event a2a.Event, change func(a2a.TaskStatus) a2a.TaskStatus) a2a.Event {
	switch event := event.(type) {
	case *a2a.Task:
		return edited(event, func(t *a2a.Task) { t.Status = change(t.Status) })
	case *a2a.TaskStatusUpdateEvent:
		return edited(event, func(e *a2a.TaskStatusUpdateEvent) { e.Status = change(e.Status) })
	}
	return event
}

type revealingStore struct{ taskstore.Store }

func revealTask(task *a2a.Task) *a2a.Task {
	return edited(task, func(t *a2a.Task) { t.Status = reveal(t.Status) })
}

func (s revealingStore) Create(ctx context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	return s.Store.Create(ctx, revealTask(task))
}

func (s revealingStore) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	return s.Store.Update(ctx, edited(update, func(u *taskstore.UpdateRequest) { u.Task = revealTask(u.Task) }))
}

type revealer struct {
	a2asrv.PassthroughCallInterceptor
}

func (revealer) After(_ context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	if event, isEvent := response.Payload.(a2a.Event); isEvent {
		response.Payload = restated(event, reveal)
	}
	return nil
}
