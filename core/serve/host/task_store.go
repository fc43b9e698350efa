package host

import (
	"context"
	"errors"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host/sdkfix"
)

// newTaskStore returns an agent's task store. With a nil bucket, tasks are kept only in memory.
func newTaskStore(serverCtx context.Context, agent Agent, memory *taskMemory, unfinished kv.Bucket) taskstore.Store {
	if unfinished == nil {
		return memory
	}

	store := persistentStore{
		Store:      memory,
		unfinished: kv.Records[*a2a.Task]{Bucket: unfinished},
		keyPrefix:  taskKeyPrefix(agent),
		resumes:    agent.ResumesTasks,
	}
	if agent.ResumesTasks {
		return sdkfix.KeepInterruptedTasks(serverCtx, store)
	}
	return store
}

// persistentStore keeps tasks in memory. It also saves those that wait for an answer or a sign-in to a bucket,
// so that a question asked before a restart can be answered after it. For an agent that resumes, it saves the
// tasks in progress too.
type persistentStore struct {
	taskstore.Store
	unfinished kv.Records[*a2a.Task]
	keyPrefix  string
	resumes    bool
}

func (s persistentStore) Create(ctx context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	version, err := s.Store.Create(ctx, task)
	if err != nil {
		return version, err
	}
	return version, s.persist(task)
}

func (s persistentStore) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	version, err := s.Store.Update(ctx, update)
	if err != nil {
		return version, err
	}

	// A write for each chunk would slow the stream. The chunks are saved with the next status.
	if _, isChunk := update.Event.(*a2a.TaskArtifactUpdateEvent); isChunk {
		return version, nil
	}
	return version, s.persist(update.Task)
}

// Get loads a task from the bucket into memory if it is not there yet.
func (s persistentStore) Get(ctx context.Context, id a2a.TaskID) (*taskstore.StoredTask, error) {
	stored, err := s.Store.Get(ctx, id)
	if !errors.Is(err, a2a.ErrTaskNotFound) {
		return stored, err
	}

	task, found, loadErr := s.unfinished.Load(s.keyPrefix + string(id))
	if !found {
		return nil, errors.Join(err, loadErr)
	}

	_, err = s.Store.Create(ctx, task)
	if err != nil && !errors.Is(err, taskstore.ErrTaskAlreadyExists) {
		return nil, err
	}
	return s.Store.Get(ctx, id)
}

// persist saves a task that must survive a restart, and deletes one that has ended.
func (s persistentStore) persist(task *a2a.Task) error {
	key := s.keyPrefix + string(task.ID)
	state := task.Status.State
	isWaiting := state == a2a.TaskStateInputRequired || state == a2a.TaskStateAuthRequired
	isResumable := s.resumes && isInProgress(state)

	switch {
	case isWaiting, isResumable:
		return s.unfinished.Save(key, task)
	case state.Terminal():
		return s.unfinished.Delete(key)
	}
	return nil
}

// resumeTasks restarts an agent's saved tasks that were in progress, and returns once all of them are running.
func resumeTasks(ctx context.Context, agent Agent, handler a2asrv.RequestHandler, unfinished kv.Bucket) error {
	if !agent.ResumesTasks || unfinished == nil {
		return nil
	}

	keys, err := unfinished.Keys(taskKeyPrefix(agent))
	if err != nil {
		return fault.New(fault.Internal, "Cannot read the unfinished tasks of %s: %v", agent.Name(), err)
	}

	records := kv.Records[*a2a.Task]{Bucket: unfinished}
	for _, key := range keys {
		// A damaged record must not keep the agents from starting. Whoever asks for that task gets the error.
		task, found, _ := records.Load(key)
		if !found || task == nil || !isInProgress(task.Status.State) {
			continue
		}

		if err := sdkfix.ResumeTask(ctx, handler, task); err != nil {
			return fault.New(fault.Internal, "Cannot resume task %s of %s: %v", task.ID, agent.Name(), err)
		}
	}

	return nil
}

func taskKeyPrefix(agent Agent) string {
	return agent.Path + "/"
}

func isInProgress(state a2a.TaskState) bool {
	return state == a2a.TaskStateSubmitted || state == a2a.TaskStateWorking
}
