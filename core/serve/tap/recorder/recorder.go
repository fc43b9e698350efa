// Package recorder makes runs of the calls that a tap's relays pass on, without ever holding those up.
//
// The relays only add to a queue. One worker takes all that is waiting, masks and folds it, and writes the runs that
// have changed in one transaction. So a quick call is written once, and whole.
package recorder

import (
	"net/http"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/serve/tap/relay"
)

// Judge finds flaws in what callers do. It is called off the traffic's path, one call at a time,
// in the order of events.
type Judge interface {
	// Begin returns the id of the skill that a call is for, or "", and the call's flaws.
	Begin(*relay.Call) (skillID string, findings []finding.Finding)
	// Answered is told of each call's response.
	Answered(*relay.Call, relay.Response)
	// Ended returns the flaws that show only at a call's end. It is given the last frame of the answer, or "".
	Ended(call *relay.Call, ending relay.Ending, lastFrame string) []finding.Finding
}

// Counts say how the recording has gone so far.
type Counts struct {
	Calls int
	// Missed counts the calls that were passed on, but are not wholly in the record.
	Missed int
	// Fault says why, for the last of them. It is also set for as long as the store cannot be written.
	Fault *fault.Fault
}

// Recorder is a relay.Observer.
type Recorder struct {
	queue     *queue
	closeOnce sync.Once
	// stopped is closed when the worker has ended.
	stopped chan struct{}
}

// New returns a recorder whose runs carry a tap's id. The manager must have a store.
func New(runs *run.Manager, tapID string, judge Judge) *Recorder {
	r := &Recorder{queue: newQueue(), stopped: make(chan struct{})}
	w := newWorker(runs, tapID, judge, r.queue)

	go func() {
		defer close(r.stopped)
		w.run()
	}()

	return r
}

// Observe implements relay.Observer.
func (r *Recorder) Observe(observed *relay.Call, plan relay.Plan) relay.Observation {
	c := &call{Call: observed, plan: plan, queue: r.queue}
	if !r.queue.admit(c) {
		return missedCall{}
	}

	return observation{c}
}

// Counts is cheap, and never waits for the disk.
func (r *Recorder) Counts() Counts { return r.queue.currentCounts() }

// Close records what is still waiting. The relays must have been closed.
func (r *Recorder) Close() {
	r.closeOnce.Do(func() { close(r.queue.closing) })
	<-r.stopped
}

// observation queues what happens in one call.
type observation struct{ call *call }

func (o observation) Response(response relay.Response) {
	o.call.response = response
	o.call.queue.add(item{call: o.call, kind: answered, at: response.At, size: headerSize(response.Header)})
}

func (o observation) Frames(at time.Time, frames []string) {
	if len(frames) == 0 {
		return
	}

	size := 0
	for _, frame := range frames {
		size += len(frame) + frameOverhead
	}

	o.call.queue.offer(item{call: o.call, kind: received, at: at, frames: append([]string(nil), frames...), size: size})
}

func (o observation) Note(found finding.Finding) {
	o.call.queue.offer(item{call: o.call, kind: noted, at: time.Now(), found: &found, size: len(found.Message)})
}

func (o observation) Hole(reason *fault.Fault) {
	o.call.queue.offer(item{call: o.call, kind: skipped, at: time.Now(), reason: reason, size: len(reason.Message)})
}

func (o observation) End(ending relay.Ending) {
	o.call.ending = ending
	o.call.hasEnded.Store(true)
	o.call.queue.add(item{call: o.call, kind: ended, at: ending.At, size: len(ending.Page) + headerSize(ending.Trailer)})
}

// missedCall is for a call that the queue had no room for.
type missedCall struct{}

func (missedCall) Response(relay.Response)    {}
func (missedCall) Frames(time.Time, []string) {}
func (missedCall) Note(finding.Finding)       {}
func (missedCall) Hole(*fault.Fault)          {}
func (missedCall) End(relay.Ending)           {}

func headerSize(header http.Header) (size int) {
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value) + frameOverhead
		}
	}

	return size
}
