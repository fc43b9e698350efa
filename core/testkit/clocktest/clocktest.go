// Package clocktest has a clock that moves only when a test moves it.
package clocktest

import (
	"sync"
	"time"

	"a2adesk/core/base/clock"
)

// Clock is a clock.Clock that stands still. It is safe for concurrent use.
type Clock struct {
	mu      sync.Mutex
	now     time.Time
	pending map[*timer]time.Time
	// started is signalled when a timer is set.
	started chan struct{}
}

// New returns a clock that stands at the present time.
func New() *Clock {
	return &Clock{now: time.Now(), pending: map[*timer]time.Time{}, started: make(chan struct{}, 1)}
}

// Now implements clock.Clock.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.now
}

// Since implements clock.Clock.
func (c *Clock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

// AfterFunc implements clock.Clock.
func (c *Clock) AfterFunc(d time.Duration, call func()) clock.Timer {
	t := &timer{clock: c, call: call}
	t.Reset(d)

	return t
}

// SkipWaits jumps to each timer as soon as it is set, until done is closed.
// It suits code that waits for one thing at a time.
func (c *Clock) SkipWaits(done <-chan struct{}) {
	for {
		for c.skipWait() {
			continue
		}

		select {
		case <-done:
			return
		case <-c.started:
		}
	}
}

// Advance moves the clock on, and fires the timers that are then due.
func (c *Clock) Advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.moveTo(c.now.Add(d))
}

// skipWait jumps to the earliest timer, and reports whether there was one.
func (c *Clock) skipWait() bool {
	c.mu.Lock()
	defer c.mu.Unlock()

	var earliest time.Time
	for _, due := range c.pending {
		if earliest.IsZero() || due.Before(earliest) {
			earliest = due
		}
	}

	if earliest.IsZero() {
		return false
	}

	c.moveTo(earliest)
	return true
}

func (c *Clock) moveTo(now time.Time) {
	c.now = now

	for t, due := range c.pending {
		if !due.After(now) {
			delete(c.pending, t)
			go t.call()
		}
	}
}

type timer struct {
	clock *Clock
	call  func()
}

func (t *timer) Stop() bool {
	t.clock.mu.Lock()
	defer t.clock.mu.Unlock()

	_, wasPending := t.clock.pending[t]
	delete(t.clock.pending, t)

	return wasPending
}

func (t *timer) Reset(d time.Duration) bool {
	c := t.clock
	c.mu.Lock()
	defer c.mu.Unlock()

	_, wasPending := c.pending[t]
	c.pending[t] = c.now.Add(d)
	c.moveTo(c.now) // A timer of no duration is due already.

	select {
	case c.started <- struct{}{}:
	default:
	}

	return wasPending
}
