package loop

import "time"

// Timer calls a function on the UI thread after a delay, which restarts with each call of Start.
// Only the UI thread may use it. Its zero value is ready to use.
type Timer struct {
	timer   *time.Timer
	pending func()
}

// Start schedules fn in place of any pending call.
func (t *Timer) Start(delay time.Duration, fn func()) {
	t.Stop()

	s := current
	var timer *time.Timer
	timer = time.AfterFunc(delay, func() {
		s.post(func() {
			// The timer may have been stopped or restarted while this waited for the UI thread.
			if t.timer == timer {
				t.Flush()
			}
		})
	})

	t.timer = timer
	t.pending = fn
}

// IsPending reports whether a call is waiting for its time.
func (t *Timer) IsPending() bool { return t.pending != nil }

// Stop drops the pending call.
func (t *Timer) Stop() {
	if t.timer != nil {
		t.timer.Stop()
	}

	t.timer = nil
	t.pending = nil
}

// Flush makes the pending call at once, if there is one.
func (t *Timer) Flush() {
	pending := t.pending
	t.Stop()

	if pending != nil {
		pending()
	}
}
