package sdkfix

// The SDK stores a task's question, and calls its webhooks, before it notes that the execution is ending. A client
// that polls or has a webhook can answer in between, and is told that an execution is already in progress.
//
// We hold such a message until the execution that asked has ended.

import (
	"context"
	"iter"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aevent"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// HoldEarlyAnswers wraps an executor, and returns the interceptor that goes with it.
func HoldEarlyAnswers(executor CleaningExecutor) (CleaningExecutor, a2asrv.CallInterceptor) {
	holder := &answerHolder{CleaningExecutor: executor, ending: map[a2a.TaskID]chan struct{}{}}
	return holder, holder
}

type answerHolder struct {
	CleaningExecutor
	a2asrv.PassthroughCallInterceptor

	mu sync.Mutex
	// ending has a channel for each execution that has sent its last event. It is closed when the execution ends.
	ending map[a2a.TaskID]chan struct{}
}

func (h *answerHolder) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	events := h.CleaningExecutor.Execute(ctx, request)

	return func(yield func(a2a.Event, error) bool) {
		for event, err := range events {
			if err == nil && a2aevent.IsFinal(event) {
				h.markEnding(request.TaskID)
			}
			if !yield(event, err) {
				return
			}
		}
	}
}

func (h *answerHolder) markEnding(id a2a.TaskID) {
	h.mu.Lock()
	defer h.mu.Unlock()

	if h.ending[id] == nil {
		h.ending[id] = make(chan struct{})
	}
}

func (h *answerHolder) Cleanup(
	ctx context.Context,
	request *a2asrv.ExecutorContext,
	result a2a.SendMessageResult,
	err error,
) {
	isCancellation := request.Message == nil

	h.mu.Lock()
	if ended := h.ending[request.TaskID]; ended != nil && !isCancellation {
		close(ended)
		delete(h.ending, request.TaskID)
	}
	h.mu.Unlock()

	h.CleaningExecutor.Cleanup(ctx, request, result, err)
}

func (h *answerHolder) Before(
	ctx context.Context,
	_ *a2asrv.CallContext,
	request *a2asrv.Request,
) (context.Context, any, error) {
	send, _ := request.Payload.(*a2a.SendMessageRequest)
	if send == nil || send.Message == nil {
		return ctx, nil, nil
	}

	h.mu.Lock()
	ended := h.ending[send.Message.TaskID]
	h.mu.Unlock()

	if ended == nil {
		return ctx, nil, nil
	}

	select {
	case <-ended:
		return ctx, nil, nil
	case <-ctx.Done():
		return ctx, nil, ctx.Err()
	}
}
