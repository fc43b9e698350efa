package loop

import "time"

// The shortest time between two calls of a listener. With one fyne.Do for each event, the UI thread
// would never catch up.
const (
	pulseInterval   = 50 * time.Millisecond
	hurriedInterval = 5 * time.Millisecond

	// Each call repaints the whole window, which is most of what a stream costs. So once signals have kept coming
	// for quickCalls calls, the calls come at steadyInterval.
	quickCalls     = 10
	steadyInterval = 125 * time.Millisecond
)

// Pulse coalesces any number of signals into at most twenty calls a second on the UI thread, and a long
// stream of them into eight.
type Pulse struct {
	signalled chan struct{}
	hurried   chan struct{}
}

// NewPulse returns a pulse. It remembers a signal until something listens.
func NewPulse() Pulse {
	return Pulse{
		signalled: make(chan struct{}, 1),
		hurried:   make(chan struct{}, 1),
	}
}

// Signal says that something has changed. It never blocks, and any goroutine may call it.
func (p Pulse) Signal() { trySend(p.signalled) }

// Hurry brings the next call forward, for a change that the user is waiting to see.
func (p Pulse) Hurry() { trySend(p.hurried) }

// Listen calls onSignal on the UI thread after signals. It posts no call until the last one has run.
func (p Pulse) Listen(onSignal func()) {
	s := current
	s.jobs.Go(func() {
		called := make(chan struct{}, 1)
		var pace pace

		for receive(s, p.signalled) {
			intervalOver := time.After(pace.intervalAfter(time.Now()))
			hurriedIntervalOver := time.After(hurriedInterval)
			s.post(func() {
				onSignal()
				called <- struct{}{}
			})

			if !receive(s, called) || !receive(s, hurriedIntervalOver) {
				return
			}

			select {
			case <-intervalOver:
			case <-p.hurried:
			}
		}
	})
}

// pace counts the calls since the signals last paused.
type pace struct {
	calls    int
	lastCall time.Time
}

// intervalAfter notes a call, and returns the least time until the next.
func (p *pace) intervalAfter(call time.Time) time.Duration {
	if call.Sub(p.lastCall) > 2*steadyInterval {
		p.calls = 0
	}
	p.calls++
	p.lastCall = call

	if p.calls > quickCalls {
		return steadyInterval
	}
	return pulseInterval
}

// trySend sends on a channel unless it is full.
func trySend(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}

// receive waits for a value on a channel. It reports false if the loop halts first.
func receive[T any](s *scheduler, ch <-chan T) bool {
	select {
	case <-ch:
		return true
	case <-s.ctx.Done():
		return false
	}
}
