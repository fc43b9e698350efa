package recorder

import (
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/collector"
	"a2adesk/core/run"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/protocol"
)

const (
	// roundInterval is how long items gather before they are written, since each write costs a sync.
	roundInterval = 20 * time.Millisecond
	// sweepInterval is how often the worker looks for what has waited too long.
	sweepInterval = time.Second

	// maxCallsPerRun is where a task goes on in another run, since a run in memory grows with each of its calls.
	maxCallsPerRun = 10_000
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
	// changedCalls has the calls that those came from, some of them more than once.
	changedCalls []*call
	// writing is nil unless a write is under way.
	writing *write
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
	for {
		// During a flood, the next round is folded while the last is written.
		if !w.queue.isUrgent() {
			if !w.finishWrite() {
				return
			}
			w.awaitItems()
		}

		isClosing := w.queue.isClosing()

		var hasMore bool
		items, hasMore = w.queue.take(items)
		w.paceCollector(len(items))

		for i := range items {
			w.handle(&items[i])
		}
		clear(items)

		if isClosing && !hasMore {
			w.endAll()
			return
		}

		w.sweepIfDue()
		if !w.startWrite() {
			return
		}
	}
}

func (w *worker) awaitItems() {
	w.scheduleSweep()

	if len(w.changed) == 0 && w.queue.isEmpty() {
		select {
		case <-w.queue.wakeups:
		case <-w.queue.closing:
		}
	}

	w.queue.gather(roundInterval)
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
	w.changedCalls = append(w.changedCalls, c)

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
	if c.task == nil || c.task.timeline.Exchanges >= maxCallsPerRun {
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

func (w *worker) scheduleSweep() {
	if w.nextSweep.IsZero() && (!w.tasks.isEmpty() || w.queue.hasMissed()) {
		w.nextSweep = w.clock.Now().Add(sweepInterval)
		w.sweepTimer = w.clock.AfterFunc(sweepInterval, w.queue.wake)
	}
}

func (w *worker) sweepIfDue() {
	now := w.clock.Now()
	w.tasks.endSurplusWaits(now)
	defer w.scheduleSweep()

	if w.nextSweep.IsZero() || now.Before(w.nextSweep) {
		return
	}

	w.nextSweep = time.Time{}
	w.tasks.sweep(now)
	w.markMissed()
}

// endAll ends the runs that are still live, and writes all that is left, when the tap stops.
func (w *worker) endAll() {
	w.tasks.endAll(w.clock.Now())
	w.markMissed()

	for w.startWrite() && w.finishWrite() {
		if len(w.changed) == 0 {
			return
		}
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
