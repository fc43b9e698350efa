package recorder

import (
	"cmp"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/serve/tap/relay"
)

const (
	// maxQueueBytes is how much may wait for the worker. Beyond it, frames and new calls are left out of the record.
	maxQueueBytes = 64 << 20
	// maxRoundBytes is how much the worker takes at a time, and so writes in one transaction.
	maxRoundBytes = 2 << 20
	// urgentBytes is how much may wait before the worker stops pausing.
	urgentBytes = maxRoundBytes / 4

	// These are about the memory that each takes besides its text.
	callOverhead  = 1024
	itemOverhead  = 96
	frameOverhead = 32
)

var errTooSlow = fault.New(fault.Storage, "The record could not keep up with the traffic").
	WithHint("The traffic itself was passed on whole. Check the disk that holds the data folder.")

// itemKind is what happened in a call.
type itemKind uint8

const (
	began itemKind = iota
	answered
	received
	noted
	// skipped is a hole in the record.
	skipped
	ended
)

// item is one thing that happened in a call.
type item struct {
	call *call
	kind itemKind
	at   time.Time
	size int

	frames []string
	found  *finding.Finding
	reason *fault.Fault
}

// queue leads from the relays to the worker. Its lock is never held for long.
type queue struct {
	// wakeups is signalled when the queue ceases to be empty, and when it becomes urgent.
	wakeups chan struct{}
	closing chan struct{}

	mu    sync.Mutex
	items []item
	bytes int
	// missed has those that have yet to be marked in the record.
	missed map[*relay.Agent]missedCalls
	counts Counts
	// writeFault is set while the store cannot be written.
	writeFault *fault.Fault
}

func newQueue() *queue {
	return &queue{wakeups: make(chan struct{}, 1), closing: make(chan struct{})}
}

// admit queues the start of a call, or counts the call as missed.
func (q *queue) admit(c *call) bool {
	size := callOverhead + len(c.URL) + len(c.Body) + headerSize(c.Header)

	q.mu.Lock()
	defer q.mu.Unlock()

	q.counts.Calls++
	if q.bytes < maxQueueBytes {
		q.addLocked(item{call: c, kind: began, at: c.Started, size: size})
		return true
	}

	reason := cmp.Or(q.writeFault, errTooSlow)
	q.countMissedLocked(c, reason)

	if q.missed == nil {
		q.missed = map[*relay.Agent]missedCalls{}
	}

	missed := q.missed[c.Agent]
	q.missed[c.Agent] = missedCalls{
		count:  missed.count + 1,
		first:  cmp.Or(missed.first, c.Started),
		last:   c.Started,
		reason: reason,
	}

	return false
}

// add takes an item even if the queue is full. Each call that was admitted has at most two of these.
func (q *queue) add(added item) {
	q.mu.Lock()
	defer q.mu.Unlock()

	q.addLocked(added)
}

// offer takes an item if there is room, and otherwise leaves a hole in its place.
func (q *queue) offer(offered item) {
	c := offered.call

	q.mu.Lock()
	defer q.mu.Unlock()

	isFull := q.bytes >= maxQueueBytes
	if isFull && c.isInHole {
		return
	}
	if isFull {
		offered = item{call: c, kind: skipped, at: offered.at, reason: cmp.Or(q.writeFault, errTooSlow)}
	}
	if offered.kind == skipped {
		q.countMissedLocked(c, offered.reason)
	}

	c.isInHole = isFull
	q.addLocked(offered)
}

func (q *queue) addLocked(added item) {
	wasUrgent := q.bytes >= urgentBytes

	q.items = append(q.items, added)
	q.bytes += added.size + itemOverhead

	if len(q.items) == 1 || (!wasUrgent && q.bytes >= urgentBytes) {
		q.wake()
	}
}

func (q *queue) wake() {
	select {
	case q.wakeups <- struct{}{}:
	default:
	}
}

// take moves the oldest items to a buffer, and says whether any are left.
func (q *queue) take(buffer []item) (taken []item, hasMore bool) {
	q.mu.Lock()
	defer q.mu.Unlock()

	count := 0
	size := 0
	for count < len(q.items) && size < maxRoundBytes {
		size += q.items[count].size + itemOverhead
		count++
	}
	q.bytes -= size

	if count == len(q.items) {
		taken = q.items
		q.items = buffer[:0]
		return taken, false
	}

	buffer = append(buffer[:0], q.items[:count]...)
	clear(q.items[:count])
	q.items = q.items[count:]

	return buffer, true
}

func (q *queue) isClosing() bool {
	select {
	case <-q.closing:
		return true
	default:
		return false
	}
}

func (q *queue) size() (bytes int) {
	q.mu.Lock()
	defer q.mu.Unlock()

	return q.bytes
}

func (q *queue) isEmpty() bool { return q.size() == 0 }

func (q *queue) isUrgent() bool { return q.size() >= urgentBytes }

// gather waits for more items, until a time has passed, the queue is urgent or the recorder is closed.
func (q *queue) gather(duration time.Duration) {
	passed := time.After(duration)

	for !q.isUrgent() {
		select {
		case <-q.wakeups:
		case <-passed:
			return
		case <-q.closing:
			return
		}
	}
}
