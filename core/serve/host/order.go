package host

import (
	"context"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// statusOrder is the SDK's store in memory, made to list tasks by their status timestamps as §3.1.4
// demands. It sorts by what its clock said at the last write, so the clock is set before each.
type statusOrder struct {
	taskstore.Store

	mu    sync.Mutex
	clock time.Time
}

func newMemoryStore() *statusOrder {
	s := new(statusOrder)
	s.Store = taskstore.NewInMemory(&taskstore.InMemoryStoreConfig{
		Authenticator: func(context.Context) (string, error) { return "local", nil },
		TimeProvider:  func() time.Time { return s.clock },
	})
	return s
}

func (s *statusOrder) at(task *a2a.Task, write func() (taskstore.TaskVersion, error)) (taskstore.TaskVersion, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.clock = time.Now()
	if task.Status.Timestamp != nil {
		s.clock = *task.Status.Timestamp
	}

	s.clock = s.clock.Round(0) // Clients see only the wall clock.
	return write()
}

func (s *statusOrder) Create(ctx context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	return s.at(task, func() (taskstore.TaskVersion, error) { return s.Store.Create(ctx, task) })
}

func (s *statusOrder) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	return s.at(update.Task, func() (taskstore.TaskVersion, error) { return s.Store.Update(ctx, update) })
}
