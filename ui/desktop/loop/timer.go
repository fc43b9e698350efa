package loop

import (
	"time"
)

// Timer calls a function on the UI thread after a pause, which starts again with each call of Start.
// It belongs to the UI thread, and its zero value is ready.
type Timer struct {
	timer   *time.Timer
	pending func()
}

// Start replaces whatever was pending.
func (t *Timer) Start(pause time.Duration, fn func()) {
	t.Stop()
	s := state
	var timer *time.Timer

	timer = time.AfterFunc(pause, func() {
		s.post(func() {
			if t.timer == timer {
				t.Flush()
			}
		})
	})

	t.timer = timer
	t.pending = fn
}

// Stop drops the pending call.
func (t *Timer) Stop() {
	if t.timer != nil {
		t.timer.Stop()
	}
	t.timer = nil
	t.pending = nil
}

// Flush makes the pending call now.
func (t *Timer) Flush() {
	pending := t.pending
	t.Stop()
	if pending != nil {
		pending()
	}
}
