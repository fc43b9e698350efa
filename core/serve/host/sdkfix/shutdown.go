package sdkfix

// The SDK detaches an execution from every context, so it keeps running after the server is closed.
//
// We cancel executions with the server, and count them so that the server can wait for them.

import (
	"context"
	"iter"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// CleaningExecutor is an executor that the SDK tells when an execution has ended.
type CleaningExecutor interface {
	a2asrv.AgentExecutor
	a2asrv.AgentExecutionCleaner
}

// CancelOnShutdown wraps an executor so that its executions are cancelled when serverCtx ends. It calls addWork
// with 1 when an execution begins, and with -1 once its last state is stored.
//
// Any wrapper around it must pass Cleanup on.
func CancelOnShutdown(
	serverCtx context.Context,
	executor a2asrv.AgentExecutor,
	addWork func(delta int),
) CleaningExecutor {
	return shutdownExecutor{AgentExecutor: executor, serverCtx: serverCtx, addWork: addWork}
}

type shutdownExecutor struct {
	a2asrv.AgentExecutor
	serverCtx context.Context
	addWork   func(delta int)
}

func (e shutdownExecutor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	e.addWork(1)

	return func(yield func(a2a.Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		stopWatching := context.AfterFunc(e.serverCtx, cancel)
		defer stopWatching()

		for event, err := range e.AgentExecutor.Execute(ctx, request) {
			if !yield(event, err) {
				return
			}
		}

		if err := e.serverCtx.Err(); err != nil {
			yield(nil, err) // Otherwise the SDK would wait for a final event.
		}
	}
}

// Cleanup is called once the task's last state is stored. The SDK also calls it after a cancellation, which has
// no message and was not counted.
func (e shutdownExecutor) Cleanup(
	_ context.Context,
	request *a2asrv.ExecutorContext,
	_ a2a.SendMessageResult,
	_ error,
) {
	if request.Message != nil {
		e.addWork(-1)
	}
}
