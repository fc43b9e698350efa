package live

import (
	"sync"
	"time"

	"a2adesk/core/spec/protocol"
)

const noStreaming = "The card does not declare streaming."

// streaming is one task, seen from the stream that started it and from a subscriber.
type streaming struct {
	origin, subscriber *answer
	// overdue is set if the task had to be cancelled.
	overdue bool
}

// stream also has a second subscriber hang up at once, which must not disturb the others.
func (k asker) stream() (s streaming) {
	lack := k.opened().untaken()
	if !k.card().Streaming {
		lack = noStreaming
	}
	if lack != "" {
		return streaming{origin: unasked(lack), subscriber: unasked(lack)}
	}

	var others sync.WaitGroup
	ended := make(chan struct{})
	taskID := ""
	subscribe := func(stays bool) *answer {
		q := about(taskID, protocol.Subscribe)
		q.watch = func(protocol.Event) bool { return stays }
		return k.ask(q)
	}

	overdue := time.After(k.Patience)
	q := k.opened().again()
	q.Operation = protocol.Stream
	q.ReturnImmediately = false

	q.watch = func(event protocol.Event) bool {
		if taskID == "" && event.TaskID != "" && event.Kind != protocol.MessageEvent {
			taskID = event.TaskID
			others.Go(func() { s.subscriber = subscribe(true) })
			others.Go(func() { subscribe(false) })

			others.Go(func() {
				select {
				case <-ended:
				case <-overdue:
					s.overdue = true
					k.ask(about(taskID, protocol.CancelTask))
				}
			})
		}

		return true
	}

	s.origin = k.ask(q)
	close(ended)
	others.Wait()
	if s.subscriber == nil {
		s.subscriber = unasked(s.origin.lacksTask())
	}

	return s
}
