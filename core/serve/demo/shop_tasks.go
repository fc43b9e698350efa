package demo

import (
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/jsondoc"
)

const (
	shopTasksKept = 256
	pendingFor    = 250 * time.Millisecond
	finishedAfter = 700 * time.Millisecond
)

type shopStatus string

const (
	pending   shopStatus = "pending"
	running   shopStatus = "running"
	completed shopStatus = "completed"
	failed    shopStatus = "failed"
)

// outcome is a result, or a sentence that says why there is none.
type outcome struct {
	result  *jsondoc.Value
	problem string
}

// shopTask is worked out at once and revealed as time passes, so that nothing runs in the background.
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

func (t shopTask) report(now time.Time) shopReport {
	switch age := now.Sub(t.created); {
	case age < pendingFor:
		return shopReport{t.id, pending, ""}
	case age < finishedAfter:
		return shopReport{t.id, running, ""}
	case t.problem != "":
		return shopReport{t.id, failed, t.problem}
	}
	return shopReport{t.id, completed, ""}
}

// ledger remembers the bookshop's latest tasks.
type ledger struct {
	mu    sync.Mutex
	tasks []shopTask
}

func (l *ledger) add(o outcome) shopTask {
	l.mu.Lock()
	defer l.mu.Unlock()

	task := shopTask{o, uuid.NewString(), time.Now()}
	l.tasks = append(l.tasks[max(0, len(l.tasks)+1-shopTasksKept):], task)
	return task
}

func (l *ledger) find(id string) (shopTask, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()

	if i := slices.IndexFunc(l.tasks, func(t shopTask) bool { return t.id == id }); i >= 0 {
		return l.tasks[i], true
	}
	return shopTask{}, false
}
