package recorder

import (
	"fmt"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/collector"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/protocol"
)

const (
	// roundInterval is how long items gather before they are written, since each write costs a sync.
	roundInterval = 20 * time.Millisecond
	// sweepInterval is how often the worker looks for what has waited too long.
	sweepInterval = time.Second
	// writeRetryDelay is the pause before a write that failed is tried again.
	writeRetryDelay = 500 * time.Millisecond

	// minBusyItems is the size of a round in a flood.
	minBusyItems = 100
)

// worker turns the queue's items into runs. All that it holds belongs to its goroutine.
type worker struct {
	runs   *run.Manager
	writer *run.TapWriter
	clock  clock.Clock
	tapID  string
	judge  Judge
	queue  *queue

	agents map[*relay.Agent]*agent
	tasks  *tasks
	// changed has the tasks that have had entries since the last write.
	changed []*task
	// nextSweep is zero unless a timer is set for that time.
	nextSweep  time.Time
	sweepTimer clock.Timer
	// endBusy is set during a flood.
	endBusy func()

	decoder protocol.Decoder
}

func newWorker(runs *run.Manager, tapID string, judge Judge, q *queue) *worker {
	return &worker{
		runs:   runs,
		writer: runs.NewTapWriter(),
		clock:  runs.Client().Clock,
		tapID:  tapID,
		judge:  judge,
		queue:  q,
		agents: map[*relay.Agent]*agent{},
		tasks:  newTasks(),
	}
}

func (w *worker) run() {
	defer w.stop()

	var items []item
	hasMore := false
	for {
		if !hasMore {
			w.awaitItems()
		}

		isClosing := w.queue.isClosing()
		items, hasMore = w.queue.take(items)
		w.paceCollector(len(items))

		for i := range items {
			w.handle(&items[i])
		}

		isLast := isClosing && !hasMore
		if isLast {
			w.endAll()
		} else {
			w.sweepIfDue()
		}

		if !w.write() {
			w.queue.giveUp(items)
			return
		}
		if isLast {
			return
		}

		clear(items)
		w.tasks.trim(w.clock.Now())
		w.scheduleSweep()
	}
}

func (w *worker) awaitItems() {
	select {
	case <-w.queue.wakeups:
		w.queue.pause(roundInterval)
	case <-w.queue.closing:
	}
}

// paceCollector makes collections rarer for as long as the rounds are large.
func (w *worker) paceCollector(itemCount int) {
	switch {
	case itemCount >= minBusyItems && w.endBusy == nil:
		w.endBusy = collector.Busy()
	case itemCount == 0 && w.endBusy != nil:
		w.endBusy()
		w.endBusy = nil
	}
}

func (w *worker) stop() {
	w.paceCollector(0)
	if w.sweepTimer != nil {
		w.sweepTimer.Stop()
	}

	w.tasks.releaseAll()
	w.writer.Close()
}

func (w *worker) handle(it *item) {
	c := it.call
	if it.at.After(c.lastAt) {
		c.lastAt = it.at
	}

	switch it.kind {
	case began:
		w.begin(c)
	case answered:
		c.takeResponse()
		w.judge.Answered(c.Call, c.response)
	case received:
		c.takeFrames(it.at, it.frames)
	case noted:
		c.takeNote(*it.found)
	case skipped:
		c.takeHole(it.reason)
	case ended:
		c.takeEnding()
	}

	w.tasks.update(c.task, w.clock.Now())
}

// begin gives a call to the run of its task, or to a new one.
func (w *worker) begin(c *call) {
	skillID, findings := w.judge.Begin(c.Call)

	c.agent = w.agentOf(c.Agent)
	c.learnCredentials()

	taskID := c.mask().ApplyKnown(w.taskIDOf(c))
	c.task = w.findTask(c.agent.address, taskID)
	if c.task == nil {
		c.task = w.newTask(w.writer.Start(c.agent.setupFor(c, skillID, taskID), c.title(taskID), c.Started))
		w.tasks.name(c.task, taskID)
	}

	c.learnSecrets(skillID)
	c.task.begin(c)

	c.noteTapsDoing()
	for _, found := range append(findings, c.plan.Findings...) {
		c.addFinding(found)
	}
}

// findTask returns nil if no run has a task yet.
func (w *worker) findTask(address, taskID string) *task {
	if !isUsableID(taskID) {
		return nil
	}
	if known := w.tasks.byKey[taskKey{address: address, id: taskID}]; known != nil {
		return known
	}

	stored := w.writer.Reopen(address, taskID)
	if stored == nil {
		return nil
	}

	reopened := w.newTask(stored)
	w.tasks.name(reopened, taskID)
	return reopened
}

func (w *worker) newTask(tapped *run.Tapped) *task {
	return &task{worker: w, run: tapped, timeline: tapped.Timeline()}
}

// write waits until the tasks that have changed are on disk. It gives up only once the recorder is closed.
func (w *worker) write() (ok bool) {
	runs := make([]*run.Tapped, len(w.changed))
	for i, t := range w.changed {
		t.prepareForWrite()
		runs[i] = t.run
	}

	for {
		isLastTry := w.queue.isClosing()

		err := w.writer.Write(runs)
		if err == nil {
			break
		}

		const hint = "The traffic is still passed on. Check the free space in the data folder."
		w.queue.setWriteFault(fault.New(fault.Storage, "The record cannot be written: %v", err).WithHint(hint))
		if isLastTry {
			return false
		}

		w.queue.pause(writeRetryDelay)
	}

	w.queue.setWriteFault(nil)
	for _, t := range w.changed {
		t.isChanged = false
		t.timeline = t.run.Timeline() // It is another if the run had to be started again.
	}

	clear(w.changed)
	w.changed = w.changed[:0]
	return true
}

func (w *worker) scheduleSweep() {
	if w.nextSweep.IsZero() && (!w.tasks.isEmpty() || w.queue.hasMissed()) {
		w.nextSweep = w.clock.Now().Add(sweepInterval)
		w.sweepTimer = w.clock.AfterFunc(sweepInterval, w.queue.wake)
	}
}

func (w *worker) sweepIfDue() {
	now := w.clock.Now()
	w.tasks.endSurplusWaits(now)

	if w.nextSweep.IsZero() || now.Before(w.nextSweep) {
		return
	}

	w.nextSweep = time.Time{}
	w.tasks.sweep(now)
	w.markMissed()
}

// endAll ends the runs that are still live, when the tap stops.
func (w *worker) endAll() {
	w.tasks.endAll(w.clock.Now())
	w.markMissed()
}

// markMissed gives each agent whose calls were missed a run that says so.
func (w *worker) markMissed() {
	for tapped, missed := range w.queue.takeMissed() {
		title := fmt.Sprintf("Not recorded: %s", human.Count(missed.count, "call"))
		failure := fault.New(fault.Storage, "%s. %s", title, missed.reason.Message).WithHint(missed.reason.Hint)

		t := w.newTask(w.writer.Start(w.agentOf(tapped).plainSetup(), title, missed.first))
		t.add(timeline.Entry{At: missed.last.Sub(missed.first), Kind: timeline.Closed, Raw: timeline.EncodeRaw(failure)})
		w.tasks.update(t, w.clock.Now())
	}
}

// decode reads a frame of a call. It is for the few that must be understood before they are folded.
func (w *worker) decode(c *call, frame string) protocol.Event {
	w.decoder.Framing = c.Target.Framing()
	return w.decoder.Decode(c.Operation, frame)
}

// decodeMessage returns nil for a call that sends none.
func (w *worker) decodeMessage(c *call) *protocol.Message {
	if !c.Operation.SendsMessage() {
		return nil
	}

	w.decoder.Framing = c.Target.Framing()
	return w.decoder.DecodeRequest(c.Body)
}
