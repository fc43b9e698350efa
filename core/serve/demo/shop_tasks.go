package demo

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/jsondoc"
)

const (
	maxShopTasks  = 256
	runningAfter  = 250 * time.Millisecond
	finishedAfter = 700 * time.Millisecond
)

type shopStatus string

const (
	shopPending   shopStatus = "pending"
	shopRunning   shopStatus = "running"
	shopCompleted shopStatus = "completed"
	shopFailed    shopStatus = "failed"
)

// outcome is a result, or a sentence that says why there is none.
type outcome struct {
	result  *jsondoc.Value
	problem string
}

// shopTask has its outcome from the start. Its status follows from its age, so that nothing runs in the background.
type shopTask struct {
	outcome
	id      string
	created time.Time
}

type shopReport struct {
	TaskID string     `json:"task_id,omitempty"`
	Status shopStatus `json:"status,omitempty"`
	Error  string     `json:"error,omitempty"`
}

func (t shopTask) reportAt(now time.Time) shopReport {
	age := now.Sub(t.created)

	switch {
	case age < runningAfter:
		return shopReport{TaskID: t.id, Status: shopPending}
	case age < finishedAfter:
		return shopReport{TaskID: t.id, Status: shopRunning}
	case t.problem != "":
		return shopReport{TaskID: t.id, Status: shopFailed, Error: t.problem}
	default:
		return shopReport{TaskID: t.id, Status: shopCompleted}
	}
}

// shopTaskStore keeps the bookshop's latest tasks.
type shopTaskStore struct {
	mu    sync.Mutex
	tasks []shopTask
}

func (s *shopTaskStore) add(result outcome) shopTask {
	s.mu.Lock()
	defer s.mu.Unlock()

	if len(s.tasks) == maxShopTasks {
		s.tasks = s.tasks[1:]
	}

	task := shopTask{outcome: result, id: uuid.NewString(), created: time.Now()}
	s.tasks = append(s.tasks, task)

	return task
}

func (s *shopTaskStore) find(id string) (shopTask, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()

	for _, task := range s.tasks {
		if task.id == id {
			return task, true
		}
	}

	return shopTask{}, false
}
