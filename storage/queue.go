package storage

import (
	"errors"
	"sync"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// queueBytes is how much may wait for the disk before readers are made to wait too.
const queueBytes = 8 << 20

// pace is the rest between two commits of a trickle of frames, each of which costs a sync.
const pace = 20 * time.Millisecond

var errClosed = errors.New("the store is closed")

// queue feeds one writer, which commits all that is waiting in one transaction.
type queue struct {
	mu      sync.Mutex
	change  sync.Cond
	waiting []run.Batch
	bytes   int
	closed  bool
	stopped chan struct{}
	// hurry cuts the rest short.
	hurry chan struct{}
}

func startQueue(commit func([]run.Batch)) *queue {
	q := &queue{stopped: make(chan struct{}), hurry: make(chan struct{}, 1)}
	q.change.L = &q.mu
	go func() {
		defer close(q.stopped)

		for batches := q.take(); batches != nil; batches = q.take() {
			commit(batches)
			select {
			case <-q.hurry:
			case <-time.After(pace):
			}
		}
	}()

	return q
}

func (q *queue) add(batch run.Batch) {
	q.mu.Lock()
	defer q.mu.Unlock()

	for q.bytes >= queueBytes {
		q.change.Wait()
	}

	if q.closed {
		go batch.Done(errClosed)
		return
	}

	for _, entry := range batch.Entries {
		q.bytes += len(entry.Raw) + 64 // An entry costs memory even if it is empty.
	}

	q.waiting = append(q.waiting, batch)
	q.change.Broadcast()
	if len(batch.Entries) == 0 || batch.Entries[0].Kind != timeline.Received || q.bytes > queueBytes/16 {
		q.press()
	}
}

func (q *queue) press() {
	select {
	case q.hurry <- struct{}{}:
	default:
	}
}

// take waits for batches. It returns nil once the queue is closed and empty.
func (q *queue) take() []run.Batch {
	q.mu.Lock()
	defer q.mu.Unlock()

	for len(q.waiting) == 0 && !q.closed {
		q.change.Wait()
	}

	batches := q.waiting
	q.waiting = nil
	q.bytes = 0

	select {
	case <-q.hurry: // It was for these.
	default:
	}

	if q.closed {
		q.press()
	}

	q.change.Broadcast()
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
	q.press()
	q.change.Broadcast()
	q.mu.Unlock()

	<-q.stopped
}
