package recorder

import (
	"cmp"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/tap/relay"
)

// missedCalls are the calls to one agent that are not in the record at all.
type missedCalls struct {
	count int
	first time.Time
	last  time.Time
	// reason is that of the last.
	reason *fault.Fault
}

// takeMissed returns the calls that have been missed since it was last called.
func (q *queue) takeMissed() map[*relay.Agent]missedCalls {
	q.mu.Lock()
	defer q.mu.Unlock()

	missed := q.missed
	q.missed = nil
	return missed
}

func (q *queue) hasMissed() bool {
	q.mu.Lock()
	defer q.mu.Unlock()

	return len(q.missed) > 0
}

func (q *queue) setWriteFault(failure *fault.Fault) {
	q.mu.Lock()
	defer q.mu.Unlock()

	q.writeFault = failure
}

func (q *queue) currentCounts() Counts {
	q.mu.Lock()
	defer q.mu.Unlock()

	counts := q.counts
	counts.Fault = cmp.Or(q.writeFault, counts.Fault)
	return counts
}

func (q *queue) countMissedLocked(c *call, reason *fault.Fault) {
	if !c.isMissed {
		q.counts.Missed++
	}

	c.isMissed = true
	q.counts.Fault = reason
}

// giveUp counts as missed some calls that will never be written, and all that wait.
func (q *queue) giveUp(unwritten []*call) {
	q.mu.Lock()
	defer q.mu.Unlock()

	for _, waiting := range q.items {
		unwritten = append(unwritten, waiting.call)
	}
	for _, lost := range unwritten {
		q.countMissedLocked(lost, q.writeFault)
	}

	q.items = nil
}

// markMissed gives each agent whose calls were missed a run that says so.
func (w *worker) markMissed() {
	for tapped, missed := range w.queue.takeMissed() {
		title := "Not recorded: " + human.Count(missed.count, "call")
		failure := fault.New(fault.Storage, "%s. %s", title, missed.reason.Message).WithHint(missed.reason.Hint)

		t := w.newTask(w.writer.Start(w.agentOf(tapped).plainSetup(), title, missed.first))
		t.add(timeline.Entry{At: missed.last.Sub(missed.first), Kind: timeline.Closed, Raw: timeline.EncodeRaw(failure)})
		w.tasks.update(t, w.clock.Now())
	}
}
