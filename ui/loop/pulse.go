package loop

import "time"

// pace is the least time between two beats. One fyne.Do for each event would never catch up.
const pace = 50 * time.Millisecond

// Pulse turns any number of signals into at most twenty calls a second on the UI thread.
type Pulse chan struct{}

// NewPulse returns a pulse that remembers a signal until something listens.
func NewPulse() Pulse { return make(Pulse, 1) }

// Signal says that something has changed. It never blocks, and any goroutine may call it.
func (p Pulse) Signal() {
	select {
	case p <- struct{}{}:
	default:
	}
}

// Listen calls beat after each signal, and never again before the last call has run.
func (p Pulse) Listen(beat func()) {
	s := state
	s.jobs.Go(func() {
		ran := make(chan struct{}, 1)
		for wait(s, p) {
			rested := time.After(pace)
			s.post(func() {
				beat()
				ran <- struct{}{}
			})
			if !wait(s, ran) || !wait(s, rested) {
				return
			}
		}
	})
}

// wait reports false if the loop stopped first.
func wait[T any](s *loopState, ready <-chan T) bool {
	select {
	case <-ready:
		return true
	case <-s.ctx.Done():
		return false
	}
}
