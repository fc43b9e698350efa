package sdkfix

// The SDK stores a task as failed when shutdown interrupts its execution, so it could not be resumed.
//
// We refuse that write, which leaves the task in the state that it was in.

import (
	"context"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// KeepInterruptedTasks wraps a store so that no task is marked as failed once serverCtx has ended.
func KeepInterruptedTasks(serverCtx context.Context, store taskstore.Store) taskstore.Store {
	return shutdownStore{Store: store, serverCtx: serverCtx}
}

type shutdownStore struct {
	taskstore.Store
	serverCtx context.Context
}

func (s shutdownStore) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	if err := s.serverCtx.Err(); err != nil && update.Task.Status.State == a2a.TaskStateFailed {
		return taskstore.TaskVersionMissing, err
	}
	return s.Store.Update(ctx, update)
}
