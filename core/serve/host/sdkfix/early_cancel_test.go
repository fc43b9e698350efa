package sdkfix

import (
	"context"
	"errors"
	"iter"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/eventqueue"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// lingeringAsker asks a question, and keeps its execution alive until a cancellation has reached it.
type lingeringAsker struct {
	canceling chan struct{}
	once      sync.Once
}

func (a *lingeringAsker) Execute(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if yield(a2a.NewSubmittedTask(request, request.Message), nil) {
			yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateInputRequired, nil), nil)
		}
	}
}

func (a *lingeringAsker) Cancel(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		a.once.Do(func() { close(a.canceling) })
		yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCanceled, nil), nil)
	}
}

func (a *lingeringAsker) Cleanup(context.Context, *a2asrv.ExecutorContext, a2a.SendMessageResult, error) {
	<-a.canceling
}

func TestATaskCanBeCanceledAsSoonAsItAsks(t *testing.T) {
	tasks := taskstore.NewInMemory(nil)
	agent := &lingeringAsker{canceling: make(chan struct{})}
	handler := RetryEarlyCancel(a2asrv.NewHandler(agent, a2asrv.WithTaskStore(tasks)), tasks)

	var id a2a.TaskID
	request := &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart("Book it"))}
	for event, err := range handler.SendStreamingMessage(t.Context(), request) {
		if err != nil {
			t.Fatal(err)
		}
		if update, ok := event.(*a2a.TaskStatusUpdateEvent); ok {
			id = update.TaskID
			break
		}
	}

	task, err := handler.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: id})
	if err != nil {
		t.Fatal(err)
	}
	if task.Status.State != a2a.TaskStateCanceled {
		t.Errorf("the task is %s", task.Status.State)
	}
}

// racedHandler fails some cancellations as the SDK does while an execution lingers.
type racedHandler struct {
	a2asrv.RequestHandler
	failures int
}

func (h *racedHandler) CancelTask(context.Context, *a2a.CancelTaskRequest) (*a2a.Task, error) {
	if h.failures > 0 {
		h.failures--
		return nil, eventqueue.ErrQueueClosed
	}
	return &a2a.Task{Status: a2a.TaskStatus{State: a2a.TaskStateCanceled}}, nil
}

func TestACancellationThatMissesItsExecutionIsNoInternalError(t *testing.T) {
	for state, want := range map[a2a.TaskState]error{
		a2a.TaskStateCompleted:     a2a.ErrTaskNotCancelable,
		a2a.TaskStateWorking:       nil,
		a2a.TaskStateInputRequired: nil,
	} {
		tasks := taskstore.NewInMemory(nil)
		stored := &a2a.Task{ID: "t", ContextID: "c", Status: a2a.TaskStatus{State: state}}
		if _, err := tasks.Create(t.Context(), stored); err != nil {
			t.Fatal(err)
		}

		handler := RetryEarlyCancel(&racedHandler{failures: 3}, tasks)
		if _, err := handler.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: "t"}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", state, err, want)
		}
	}
}
