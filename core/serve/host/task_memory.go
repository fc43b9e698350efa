package host

import (
	"bytes"
	"context"
	"encoding/gob"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"

	"a2adesk/core/base/limit"
	"a2adesk/core/serve/host/sdkfix"
)

// taskOwner owns every task, since an agent's callers all see the same ones.
const taskOwner = "local"

// taskMemory holds all of an agent's unfinished tasks, and its latest finished ones. It replaces the SDK's
// in-memory store, which cannot drop a task, and lists them in another order than §3.1.4 requires.
type taskMemory struct {
	mu    sync.Mutex
	tasks map[a2a.TaskID]*keptTask
	// finished holds the tasks that may be dropped, oldest first, with their sizes.
	finished      []finishedTask
	finishedBytes int
	isRetired     map[a2a.TaskID]bool
}

type finishedTask struct {
	id    a2a.TaskID
	bytes int
}

// keptTask is one version of a task, and never changes.
type keptTask struct {
	listPosition
	contextID string
	state     a2a.TaskState
	version   taskstore.TaskVersion
	// encoded is the task as a gob, which is how the SDK copies one. Its large data is kept apart, and shared.
	encoded []byte
	large   []sdkfix.LargeData
}

func (k *keptTask) size() int {
	size := len(k.encoded)
	for _, data := range k.large {
		size += len(data.JSON)
	}

	return size
}

func newTaskMemory() *taskMemory {
	return &taskMemory{tasks: map[a2a.TaskID]*keptTask{}, isRetired: map[a2a.TaskID]bool{}}
}

func encodeTask(task *a2a.Task) (*keptTask, error) {
	detached, large := sdkfix.DetachLargeData(task)

	var buffer bytes.Buffer
	if err := gob.NewEncoder(&buffer).Encode(detached); err != nil {
		return nil, err
	}

	statusTime := time.Now()
	if task.Status.Timestamp != nil {
		statusTime = *task.Status.Timestamp
	}

	return &keptTask{
		listPosition: listPosition{statusNanos: statusTime.UnixNano(), id: task.ID},
		contextID:    task.ContextID,
		state:        task.Status.State,
		encoded:      bytes.Clone(buffer.Bytes()), // The buffer may be twice as large.
		large:        large,
	}, nil
}

func (k *keptTask) decode() (*a2a.Task, error) {
	task := new(a2a.Task)
	if err := gob.NewDecoder(bytes.NewReader(k.encoded)).Decode(task); err != nil {
		return nil, err
	}

	return sdkfix.AttachLargeData(task, k.large), nil
}

func (m *taskMemory) Create(_ context.Context, task *a2a.Task) (taskstore.TaskVersion, error) {
	kept, err := encodeTask(task)
	if err != nil {
		return taskstore.TaskVersionMissing, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if m.tasks[task.ID] != nil {
		return taskstore.TaskVersionMissing, taskstore.ErrTaskAlreadyExists
	}

	kept.version = 1
	m.tasks[task.ID] = kept
	return kept.version, nil
}

func (m *taskMemory) Update(_ context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	kept, err := encodeTask(update.Task)
	if err != nil {
		return taskstore.TaskVersionMissing, err
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	previous := m.tasks[kept.id]
	if previous == nil {
		return taskstore.TaskVersionMissing, a2a.ErrTaskNotFound
	}
	if update.PrevVersion != taskstore.TaskVersionMissing && update.PrevVersion != previous.version {
		return taskstore.TaskVersionMissing, taskstore.ErrConcurrentModification
	}

	kept.version = previous.version + 1
	m.tasks[kept.id] = kept
	return kept.version, nil
}

func (m *taskMemory) Get(_ context.Context, id a2a.TaskID) (*taskstore.StoredTask, error) {
	m.mu.Lock()
	kept := m.tasks[id]
	m.mu.Unlock()

	if kept == nil {
		return nil, a2a.ErrTaskNotFound
	}

	task, err := kept.decode()
	if err != nil {
		return nil, err
	}
	return &taskstore.StoredTask{Task: task, Version: kept.version, User: taskOwner}, nil
}

// retire is called when an execution has ended, and has sent its last notification. If its task has finished,
// that counts towards the limits from now on. It returns the ids for which nothing need be kept any longer:
// those of the tasks that it drops, or the execution's own if that made no task.
func (m *taskMemory) retire(id a2a.TaskID) (gone []a2a.TaskID) {
	m.mu.Lock()
	defer m.mu.Unlock()

	kept := m.tasks[id]
	if kept == nil {
		return []a2a.TaskID{id}
	}
	if !kept.state.Terminal() || m.isRetired[id] {
		return nil
	}

	m.isRetired[id] = true
	m.finished = append(m.finished, finishedTask{id: id, bytes: kept.size()})
	m.finishedBytes += kept.size()

	// The newest stays whatever its size, because its caller may not have fetched it yet.
	for len(m.finished) > 1 && m.isOverLimit() {
		gone = append(gone, m.dropOldest())
	}

	return gone
}

func (m *taskMemory) isOverLimit() bool {
	return len(m.finished) > limit.FinishedTasks || m.finishedBytes > limit.FinishedTaskBytes
}

func (m *taskMemory) dropOldest() a2a.TaskID {
	oldest := m.finished[0]
	m.finished = m.finished[1:]
	m.finishedBytes -= oldest.bytes

	delete(m.tasks, oldest.id)
	delete(m.isRetired, oldest.id)

	return oldest.id
}
