package live

import (
	"fmt"
	"slices"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/spec/protocol"
)

// exercises start tasks that no one rule needs, and take them by each route for the ledger to judge.
var exercises = []exercise{
	{topic: "cancelled-task", run: startAndCancel},
	{topic: "polled-task", run: pollFirstTask},
	{topic: "same-context", run: sendInSameContext},
	{topic: "other-examples", run: sendOtherExamples},
}

type exercise struct {
	topic string
	run   func(caller)
}

// pollTask gets a task until its state is as wanted or the time is up, and returns the last response.
func pollTask(c caller, taskID string, timeout time.Duration, isWanted func(protocol.State) bool) *response {
	deadline := time.Now().Add(timeout)
	pause := 50 * time.Millisecond

	for {
		resp := c.do(taskCall(taskID, protocol.GetTask))
		if !resp.succeeded() || isWanted(resp.state()) || !time.Now().Before(deadline) {
			return resp
		}

		if err := clock.Sleep(c.ctx, clock.System, min(pause, time.Until(deadline))); err != nil {
			return notSent(reasonCancelled)
		}
		pause = min(2*pause, time.Second)
	}
}

func isInProgress(state protocol.State) bool {
	return state == protocol.Submitted || state == protocol.Working
}

func isNotInProgress(state protocol.State) bool { return !isInProgress(state) }

// pollFirstTask follows the task that did not wait, as a client without streams would.
func pollFirstTask(c caller) {
	first := c.firstSend()
	if first.noTaskReason() != "" {
		return
	}

	c.pushLifecycle() // It may cancel the task.

	// If GetTask misses the end of another task, or that never ends, waiting for this one would show nothing new.
	twin := c.blockingSend()
	if twin.noTaskReason() != "" || isInProgress(c.do(taskCall(twin.taskID(), protocol.GetTask)).state()) {
		return
	}

	timeLeft := c.TaskTimeout - time.Since(first.exchange.Started)
	last := pollTask(c, first.taskID(), timeLeft, isNotInProgress)
	if isInProgress(last.state()) {
		c.addOverdueTask(last)
	}
}

// sendInSameContext starts a second task in the context of a finished one.
func sendInSameContext(c caller) {
	earlier := c.blockingSend()
	if earlier.noTaskReason() != "" || !earlier.state().IsTerminal() || earlier.firstEvent().ContextID == "" {
		return
	}

	call := sendCall(earlier.Message).awaited()
	call.Message.ContextID = earlier.firstEvent().ContextID
	c.do(call)
}

// sendOtherExamples sends the examples that the search for a task did not get to, since they may take other paths
// through the agent.
func sendOtherExamples(c caller) {
	first := c.firstSend()
	if !c.isFirst || first.failureReason() != "" {
		return
	}

	isGenerated := func(message protocol.Message) bool { return message.Text() == "" }
	examples := slices.DeleteFunc(slices.Clone(first.untried), isGenerated)

	inParallel(examples, func(message protocol.Message) {
		call := first.newCall(message).awaited()
		if c.card().Streaming {
			call = call.streamed(keepReading)
		}
		c.do(call)
	})
}

// readBack gets each task once more, after all the work on the interface should have ended.
func readBack(s *session) {
	tasks := s.ledger().judgeable()
	awaitCancelledWork(s, tasks)

	// Each has its own topic, so that a finding leads to just its exchange.
	inParallel(tasks, func(task *taskRecord) {
		c := s.newCaller(fmt.Sprintf("read-back-%d", task.start.sent))
		c.do(taskCall(task.id, protocol.GetTask))
	})
}

// busiestContext returns the context with the most of the check's tasks, and those tasks.
func busiestContext(s *session) (contextID string, tasks ledger) {
	all := s.ledger().judgeable()
	for _, task := range all {
		id := task.contextID()
		sharing := slices.DeleteFunc(slices.Clone(all), func(other *taskRecord) bool { return other.contextID() != id })
		if id != "" && len(sharing) > len(tasks) {
			contextID = id
			tasks = sharing
		}
	}

	return contextID, tasks
}
