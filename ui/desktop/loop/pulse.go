package loop

import "time"

// The least time between two beats is pace, or haste if the second is hurried. One fyne.Do for each
// event would never catch up.
const pace, haste = 50 * time.Millisecond, 5 * time.Millisecond

// Pulse turns any number of signals into about twenty calls a second on the UI thread.
type Pulse struct{ signalled, hurried chan struct{} }

// NewPulse returns a pulse that remembers a signal until something listens.
func NewPulse() Pulse { return Pulse{make(chan struct{}, 1), make(chan struct{}, 1)} }

// Signal says that something has changed. It never blocks, and any goroutine may call it.
func (p Pulse) Signal() { raise(p.signalled) }

// Hurry brings the next beat forward, for a change that the user is waiting to see.
func (p Pulse) Hurry() { raise(p.hurried) }

func raise(flag chan<- struct{}) {
	select {
	case flag <- struct{}{}:
	default:
	}
}

// Listen calls beat after each signal, and never again before the last call has run.
func (p Pulse) Listen(beat func()) {
	s := state
	s.jobs.Go(func() {
		ran := make(chan struct{}, 1)
		for wait(s, p.signalled) {
			rested := time.After(pace)
			breathed := time.After(haste)
			s.post(func() {
				beat()
				ran <- struct{}{}
			})

			if !wait(s, ran) || !wait(s, breathed) {
				return
			}

			select {
			case <-rested:
			case <-p.hurried:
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
