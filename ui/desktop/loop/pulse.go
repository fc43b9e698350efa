package loop

import "time"

// The shortest time between two calls of a listener. With one fyne.Do for each event, the UI thread
// would never catch up.
const (
	pulseInterval   = 50 * time.Millisecond
	hurriedInterval = 5 * time.Millisecond
)

// Pulse coalesces any number of signals into at most twenty calls a second on the UI thread.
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

		for receive(s, p.signalled) {
			intervalOver := time.After(pulseInterval)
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
