package recorder

import (
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
)

// writeRetryDelay is the pause before a write that failed is tried again.
const writeRetryDelay = 500 * time.Millisecond

// write is one round on its way to the disk.
type write struct {
	*run.TapWrite
	tasks []*task
	calls []*call
	// committed says whether it got there.
	committed chan bool
}

// startWrite begins to store the tasks that have changed, once the last write is finished. It reports what that did.
func (w *worker) startWrite() (ok bool) {
	if !w.finishWrite() {
		return false
	}

	runs := make([]*run.Tapped, len(w.changed))
	for i, t := range w.changed {
		t.prepareForWrite()
		t.isChanged = false
		runs[i] = t.run
	}

	started := &write{TapWrite: w.writer.Prepare(runs), tasks: w.changed, calls: w.changedCalls}
	started.committed = make(chan bool, 1)
	go func() { started.committed <- started.commit(w.queue) }()

	w.writing = started
	w.changed = make([]*task, 0, len(started.tasks))
	w.changedCalls = make([]*call, 0, len(started.calls))

	return true
}

// commit keeps trying, so that a full disk is only a very slow one. It gives up once the recorder is closed.
func (w *write) commit(q *queue) (ok bool) {
	const hint = "The traffic is still passed on. Check the free space in the data folder."

	for {
		isLastTry := q.isClosing()

		err := w.Commit()
		if err == nil {
			q.setWriteFault(nil)
			return true
		}

		q.setWriteFault(fault.New(fault.Storage, "The record cannot be written: %v", err).WithHint(hint))
		if isLastTry {
			return false
		}

		select {
		case <-time.After(writeRetryDelay):
		case <-q.closing:
		}
	}
}

// finishWrite waits for the write that is under way, if any. If that was given up, nothing more can be recorded.
func (w *worker) finishWrite() (ok bool) {
	finished := w.writing
	if finished == nil {
		return true
	}

	w.writing = nil
	if !<-finished.committed {
		w.queue.giveUp(slices.Concat(finished.calls, w.changedCalls))
		return false
	}

	for _, i := range finished.Finish() {
		restarted := finished.tasks[i]
		restarted.timeline = restarted.run.Timeline()
		restarted.noteChange(0, 0)
	}

	w.tasks.trim(w.clock.Now())
	return true
}
