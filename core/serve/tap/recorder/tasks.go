package recorder

import (
	"container/list"
	"time"

	"a2adesk/core/base/secret"
)

// These bound the tasks in memory that have no open call. Any other is read back from the store if a call names it.
const (
	maxWaitingTasks = 2000
	maxRestingTasks = 500
	maxRestingBytes = 16 << 20
	maxRest         = time.Minute
)

// taskKey identifies a task, whichever of its agent's interfaces is called.
type taskKey struct {
	address string
	id      string
}

// isUsableID is false for an id that could have been any, before it was masked.
func isUsableID(taskID string) bool { return taskID != "" && taskID != secret.Masked }

// tasks are those that are in memory. Each is in one of the lists, which have the least recently active first.
type tasks struct {
	byKey map[taskKey]*task

	// busy tasks have an open call.
	busy list.List
	// waiting tasks are unfinished, and their callers are expected to ask again.
	waiting list.List
	// resting tasks are not live. They stay for a while, since a caller often reads or answers one at once.
	resting      list.List
	restingBytes int64
}

func newTasks() *tasks { return &tasks{byKey: map[taskKey]*task{}} }

func (ts *tasks) isEmpty() bool { return ts.busy.Len()+ts.waiting.Len()+ts.resting.Len() == 0 }

// name has later calls about a task's id join it. If an agent uses an id again, the newer task gets them.
func (ts *tasks) name(t *task, taskID string) {
	if taskID == t.key.id || !isUsableID(taskID) {
		return
	}

	ts.forgetName(t)
	t.key = taskKey{address: t.run.Setup().Target.AgentAddress(), id: taskID}
	ts.byKey[t.key] = t
}

func (ts *tasks) forgetName(t *task) {
	if ts.byKey[t.key] == t {
		delete(ts.byKey, t.key)
	}
}

// update takes in a change to a task.
func (ts *tasks) update(t *task, now time.Time) {
	ts.name(t, t.timeline.TaskID)
	t.activeAt = now

	wanted := &ts.resting
	switch {
	case len(t.open) > 0:
		wanted = &ts.busy
	case t.isWaiting:
		wanted = &ts.waiting
	}

	if t.list == wanted && wanted == &ts.busy {
		return
	}

	ts.unlist(t)
	t.list = wanted
	t.element = wanted.PushBack(t)

	if wanted == &ts.resting {
		t.restingBytes = t.size
		ts.restingBytes += t.restingBytes
	}
}

func (ts *tasks) unlist(t *task) {
	if t.list != nil {
		t.list.Remove(t.element)
	}

	ts.restingBytes -= t.restingBytes
	t.restingBytes = 0
	t.list = nil
}

func tasksIn(l *list.List) []*task {
	all := make([]*task, 0, l.Len())
	for element := l.Front(); element != nil; element = element.Next() {
		all = append(all, element.Value.(*task))
	}

	return all
}

// sweep acts on what has waited too long.
func (ts *tasks) sweep(now time.Time) {
	for _, t := range tasksIn(&ts.busy) {
		t.releaseOverdue(now)
	}

	for _, t := range tasksIn(&ts.waiting) {
		if now.Sub(t.activeAt) >= t.pollTimeout() {
			ts.endWait(t, now)
		}
	}
}

func (ts *tasks) endSurplusWaits(now time.Time) {
	for ts.waiting.Len() > maxWaitingTasks {
		ts.endWait(ts.waiting.Front().Value.(*task), now)
	}
}

func (ts *tasks) endWait(t *task, now time.Time) {
	t.closeTurn(0, errCallerLeft)
	ts.update(t, now)
}

func (ts *tasks) endAll(now time.Time) {
	for _, t := range append(tasksIn(&ts.busy), tasksIn(&ts.waiting)...) {
		t.abandon()
		ts.update(t, now)
	}
}

// trim lets go of the resting tasks that are too old or too many. No write may be under way.
func (ts *tasks) trim(now time.Time) {
	for ts.resting.Len() > 0 {
		oldest := ts.resting.Front().Value.(*task)

		if oldest.isChanged {
			return
		}

		isTooLarge := ts.restingBytes > maxRestingBytes && ts.resting.Len() > 1
		if !isTooLarge && ts.resting.Len() <= maxRestingTasks && now.Sub(oldest.activeAt) < maxRest {
			return
		}

		ts.release(oldest)
	}
}

func (ts *tasks) release(t *task) {
	ts.unlist(t)
	ts.forgetName(t)
	t.run.Release()
}

func (ts *tasks) releaseAll() {
	for _, l := range []*list.List{&ts.busy, &ts.waiting, &ts.resting} {
		for _, t := range tasksIn(l) {
			ts.release(t)
		}
	}
}
