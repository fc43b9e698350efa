package sdkfix

// When an execution ends, the SDK destroys its event queue before it forgets the execution. A subscription that
// arrives in between starts a new queue, which nothing ever writes to or stops. We refuse that subscription, as the
// SDK does a moment later.

import (
	"context"
	"errors"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/eventqueue"
)

// RefuseLateSubscribers returns in-memory event queues that can be read only while they have a writer.
func RefuseLateSubscribers() eventqueue.Manager {
	return &writtenQueues{queues: eventqueue.NewInMemoryManager(), hasWriter: map[a2a.TaskID]bool{}}
}

type writtenQueues struct {
	mu        sync.Mutex
	queues    eventqueue.Manager
	hasWriter map[a2a.TaskID]bool
}

func (q *writtenQueues) CreateWriter(ctx context.Context, id a2a.TaskID) (eventqueue.Writer, error) {
	q.mu.Lock()
	defer q.mu.Unlock()

	q.hasWriter[id] = true
	return q.queues.CreateWriter(ctx, id)
}

func (q *writtenQueues) CreateReader(ctx context.Context, id a2a.TaskID) (eventqueue.Reader, error) {
	q.mu.Lock()
	defer q.mu.Unlock()

	if !q.hasWriter[id] {
		return nil, errors.New("the execution has ended")
	}

	return q.queues.CreateReader(ctx, id)
}

func (q *writtenQueues) Destroy(ctx context.Context, id a2a.TaskID) error {
	q.mu.Lock()
	defer q.mu.Unlock()

	delete(q.hasWriter, id)
	return q.queues.Destroy(ctx, id)
}
