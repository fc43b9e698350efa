package loop

import "time"

// Manual stands in for the UI thread in tests. Fyne's test driver runs each posted function on the
// goroutine that posted it, which hides races. Manual runs them all on the test's goroutine.
type Manual struct {
	posts chan func()
}

// NewManual takes over the loop. The test must call Stop when it is done.
func NewManual() *Manual {
	m := &Manual{posts: make(chan func(), 4096)}
	current = newScheduler(func(fn func()) { m.posts <- fn })
	return m
}

// Until runs posted functions until the window is idle and the condition holds. It reports false
// if the timeout passes first.
func (m *Manual) Until(timeout time.Duration, condition func() bool) bool {
	const pollInterval = 2 * time.Millisecond

	deadline := time.Now().Add(timeout)
	for time.Now().Before(deadline) {
		if current.isIdle() && condition() {
			return true
		}

		select {
		case fn := <-m.posts:
			fn()
		case <-time.After(pollInterval):
		}
	}

	return false
}
