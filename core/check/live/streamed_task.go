package live

import (
	"sync"
	"time"

	"a2adesk/core/spec/protocol"
)

const reasonNoStreaming = "The card does not declare streaming."

// streamedTask is one task, seen from the stream that started it and from a subscriber.
type streamedTask struct {
	original   *response
	subscriber *response
	// afterRefusal is the task as it stood after the subscriber was refused. It is nil if that was not.
	afterRefusal *response
	// timedOut is set if the task took too long, and had to be cancelled.
	timedOut bool
}

// streamTask streams a message, and subscribes to its task. A second subscriber hangs up at once, which must
// not disturb the other streams.
func streamTask(c caller) streamedTask {
	reason := c.firstSend().failureReason()
	if !c.card().Streaming {
		reason = reasonNoStreaming
	}
	if reason != "" {
		return streamedTask{original: notSent(reason), subscriber: notSent(reason)}
	}

	var task streamedTask
	var taskID string
	streamEnded := make(chan struct{})
	expired := time.After(c.TaskTimeout)

	subscribe := func(readsOn bool) *response {
		call := taskCall(taskID, protocol.Subscribe)
		call.onEvent = func(protocol.Event) bool { return readsOn }
		return c.do(call)
	}

	watch := func() {
		task.subscriber = subscribe(true)
		if task.subscriber.hasAgentError() && !startsWithEvent(task.subscriber) {
			task.afterRefusal = c.do(taskCall(taskID, protocol.GetTask))
		}
	}

	cancelOnTimeout := func() {
		select {
		case <-streamEnded:
		case <-expired:
			task.timedOut = true
			if last := c.do(taskCall(taskID, protocol.GetTask)); isInProgress(last.state()) {
				c.addOverdueTask(last)
			}
			cancelTask(c, taskID)
		}
	}

	var wg sync.WaitGroup
	call := c.firstSend().repeatCall().streamed(func(event protocol.Event) bool {
		if taskID == "" && event.TaskID != "" && event.Kind != protocol.MessageEvent {
			taskID = event.TaskID
			wg.Go(watch)
			wg.Go(func() { subscribe(false) })
			wg.Go(cancelOnTimeout)
		}
		return true
	})

	task.original = c.do(call)
	close(streamEnded)
	wg.Wait()

	if task.subscriber == nil {
		task.subscriber = notSent(task.original.noTaskReason())
	}

	return task
}
