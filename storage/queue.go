package storage

import (
	"errors"
	"sync"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

const (
	// maxQueueBytes is how much may wait for the disk before the streams' readers are made to wait too.
	maxQueueBytes = 8 << 20
	// urgentQueueBytes is how much may wait before the writer stops pausing.
	urgentQueueBytes = maxQueueBytes / 16
	// entryOverhead is the memory that an entry takes even if it is empty.
	entryOverhead = 64

	// commitInterval is the pause between commits while frames trickle in, since each commit costs a sync.
	commitInterval = 20 * time.Millisecond
)

var errClosed = errors.New("the store is closed")

// queue feeds one writer, which commits all that is waiting in one transaction.
type queue struct {
	mu      sync.Mutex
	changed sync.Cond
	waiting []run.Batch
	bytes   int
	closed  bool

	// wakeup ends the writer's pause early.
	wakeup chan struct{}
	// stopped is closed when the writer has ended.
	stopped chan struct{}
}

func startQueue(commit func([]run.Batch)) *queue {
	q := &queue{wakeup: make(chan struct{}, 1), stopped: make(chan struct{})}
	q.changed.L = &q.mu

	go q.writeLoop(commit)
	return q
}

func (q *queue) writeLoop(commit func([]run.Batch)) {
	defer close(q.stopped)

	for {
		batches := q.take()
		if batches == nil {
			return
		}

		commit(batches)

		select {
		case <-q.wakeup:
		case <-time.After(commitInterval):
		}
	}
}

func (q *queue) add(batch run.Batch) {
	q.mu.Lock()
	defer q.mu.Unlock()

	for q.bytes >= maxQueueBytes {
		q.changed.Wait()
	}

	if q.closed {
		go batch.Done(errClosed)
		return
	}

	for _, entry := range batch.Entries {
		q.bytes += len(entry.Raw) + entryOverhead
	}

	q.waiting = append(q.waiting, batch)
	q.changed.Broadcast()

	// Only received frames wait for the pause to end.
	isReceived := len(batch.Entries) > 0 && batch.Entries[0].Kind == timeline.Received
	if !isReceived || q.bytes > urgentQueueBytes {
		q.wakeWriter()
	}
}

func (q *queue) wakeWriter() {
	select {
	case q.wakeup <- struct{}{}:
	default:
	}
}

// take waits for batches. It returns nil once the queue is closed and empty.
func (q *queue) take() []run.Batch {
	q.mu.Lock()
	defer q.mu.Unlock()

	for len(q.waiting) == 0 && !q.closed {
		q.changed.Wait()
	}

	batches := q.waiting
	q.waiting = nil
	q.bytes = 0

	// Any pending wakeup was for the batches just taken.
	select {
	case <-q.wakeup:
	default:
	}

	if q.closed {
		q.wakeWriter()
	}

	q.changed.Broadcast()
	return batches
}

// flush waits until the batches that were added before it are written, and perhaps a few more.
func (q *queue) flush() {
	written := make(chan struct{})
	q.add(run.Batch{Done: func(error) { close(written) }})
	<-written
}

func (q *queue) close() {
	q.mu.Lock()
	q.closed = true
	q.wakeWriter()
	q.changed.Broadcast()
	q.mu.Unlock()

	<-q.stopped
}
