package host

import (
	"context"
	"errors"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"a2adesk/core/shelf"
)

// taskStore keeps tasks in memory, and those that wait for an answer on a shelf as well, so that a
// question asked before a restart can be answered after it.
type taskStore struct {
	taskstore.Store
	prefix  string
	waiting shelf.Of[*a2a.Task]
}

func newTaskStore(agent string, waiting shelf.Shelf) taskstore.Store {
	memory := taskstore.NewInMemory(&taskstore.InMemoryStoreConfig{
		Authenticator: func(context.Context) (string, error) { return "local", nil },
	})
	if waiting == nil {
		return memory
	}
	return taskStore{memory, agent + "/", shelf.Of[*a2a.Task]{Shelf: waiting}}
}

func (s taskStore) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	version, err := s.Store.Update(ctx, update)
	key := s.prefix + string(update.Task.ID)
	switch state := update.Task.Status.State; {
	case err != nil:
	case state == a2a.TaskStateInputRequired:
		err = s.waiting.Save(key, update.Task)
	case state.Terminal():
		err = s.waiting.Delete(key)
	}
	return version, err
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
	if _, err := s.Create(ctx, task); err != nil && !errors.Is(err, taskstore.ErrTaskAlreadyExists) {
		return nil, err
	}
	return s.Store.Get(ctx, id)
}
