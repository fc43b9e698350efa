package sdkfix

// The SDK's in-memory store lists tasks by the time of their last write, but §3.1.4 requires the order of their
// status timestamps.
//
// We give the store a clock of our own, and set it to the task's status timestamp before each write.

import (
	"context"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// NewStatusOrderedStore returns the SDK's in-memory store, made to list tasks by their status timestamps.
// It replaces the TimeProvider of config.
func NewStatusOrderedStore(config taskstore.InMemoryStoreConfig) taskstore.Store {
	s := new(statusOrderedStore)
	config.TimeProvider = func() time.Time { return s.clock }
	s.Store = taskstore.NewInMemory(&config)
	return s
}

type statusOrderedStore struct {
	taskstore.Store

	// mu is held from setting the clock until the write has read it.
	mu    sync.Mutex
	clock time.Time
}

func (s *statusOrderedStore) Create(ctx context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.clock = statusTime(task)
	return s.Store.Create(ctx, task)
}

func (s *statusOrderedStore) Update(
	ctx context.Context,
	update *taskstore.UpdateRequest,
) (taskstore.TaskVersion, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.clock = statusTime(update.Task)
	return s.Store.Update(ctx, update)
}

// statusTime strips the monotonic reading, because clients see only the wall clock.
func statusTime(task *a2a.Task) time.Time {
	if task.Status.Timestamp == nil {
		return time.Now().Round(0)
	}
	return task.Status.Timestamp.Round(0)
}
