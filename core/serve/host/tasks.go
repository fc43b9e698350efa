package host

import (
	"context"
	"errors"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"a2adesk/core/base/kv"
)

// taskStore keeps tasks in memory, and those that wait for an answer or a sign-in on a shelf as well,
// so that a question asked before a restart can be answered after it. For an agent that resumes, it
// also shelves those that are under way.
type taskStore struct {
	taskstore.Store
	prefix  string
	resumes bool
	waiting kv.Records[*a2a.Task]
	life    *lifetime
}

func shelfPrefix(agent Agent) string { return agent.Path + "/" }

func newTaskStore(agent Agent, waiting kv.Bucket, life *lifetime) taskstore.Store {
	memory := newMemoryStore()
	if waiting == nil {
		return memory
	}
	return taskStore{memory, shelfPrefix(agent), agent.Resumes, kv.Records[*a2a.Task]{Bucket: waiting}, life}
}

func (s taskStore) Create(ctx context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	version, err := s.Store.Create(ctx, task)
	if err == nil {
		err = s.shelve(task)
	}
	return version, err
}

func (s taskStore) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	// The SDK fails whatever closing the server interrupts.
	if closed := s.life.ctx.Err(); closed != nil && s.resumes && update.Task.Status.State == a2a.TaskStateFailed {
		return taskstore.TaskVersionMissing, closed
	}

	version, err := s.Store.Update(ctx, update)
	// A write for each chunk would slow the stream. The next status takes them along.
	if _, isChunk := update.Event.(*a2a.TaskArtifactUpdateEvent); err == nil && !isChunk {
		err = s.shelve(update.Task)
	}
	return version, err
}

func (s taskStore) shelve(task *a2a.Task) error {
	key := s.prefix + string(task.ID)
	switch state := task.Status.State; {
	case state == a2a.TaskStateInputRequired, state == a2a.TaskStateAuthRequired, s.resumes && isUnderWay(state):
		return s.waiting.Save(key, task)
	case state.Terminal():
		return s.waiting.Delete(key)
	}
	return nil
}

func (s taskStore) Get(ctx context.Context, id a2a.TaskID) (*taskstore.StoredTask, error) {
	stored, err := s.Store.Get(ctx, id)
	if !errors.Is(err, a2a.ErrTaskNotFound) {
		return stored, err
	}

	task, found, loadErr := s.waiting.Load(s.prefix + string(id))
	if !found {
		return nil, errors.Join(err, loadErr)
	}
	if _, err := s.Store.Create(ctx, task); err != nil && !errors.Is(err, taskstore.ErrTaskAlreadyExists) {
		return nil, err
	}

	return s.Store.Get(ctx, id)
}
