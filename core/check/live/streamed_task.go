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

	subscribe := func(keepReading bool) *response {
		call := taskCall(taskID, protocol.Subscribe)
		call.onEvent = func(protocol.Event) bool { return keepReading }
		return c.do(call)
	}

	cancelOnTimeout := func() {
		select {
		case <-streamEnded:
		case <-expired:
			task.timedOut = true
			c.do(taskCall(taskID, protocol.CancelTask))
		}
	}

	var wg sync.WaitGroup
	call := c.firstSend().repeatCall()
	call.Operation = protocol.Stream
	call.ReturnImmediately = false
	call.onEvent = func(event protocol.Event) bool {
		if taskID == "" && event.TaskID != "" && event.Kind != protocol.MessageEvent {
			taskID = event.TaskID
			wg.Go(func() { task.subscriber = subscribe(true) })
			wg.Go(func() { subscribe(false) })
			wg.Go(cancelOnTimeout)
		}
		return true
	}

	task.original = c.do(call)
	close(streamEnded)
	wg.Wait()

	if task.subscriber == nil {
		task.subscriber = notSent(task.original.noTaskReason())
	}

	return task
}
