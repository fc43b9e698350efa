package loop

import "time"

// Manual stands in for the UI thread in tests. Fyne's test driver would run each post on the
// goroutine that made it, which hides races; here they all run on the test's own.
type Manual struct{ posts chan func() }

// NewManual takes over the loop. The test must call Stop when it is done.
func NewManual() *Manual {
	m := &Manual{posts: make(chan func(), 4096)}
	state = newState(func(fn func()) { m.posts <- fn })
	return m
}

// Until runs posts until the window is idle and the condition holds. It reports false if time runs out.
func (m *Manual) Until(patience time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		state.mu.Lock()
		idle := state.busy == 0
		state.mu.Unlock()

		if idle && condition() {
			return true
		}

		select {
		case fn := <-m.posts:
			fn()
		case <-time.After(2 * time.Millisecond):
		}
	}

	return false
}
