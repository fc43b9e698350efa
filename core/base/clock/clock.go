// Package clock is where policies get the time, so that a test can run hours of them in a moment.
// What measures the network, or sets a socket's deadline, uses package time directly.
package clock

import (
	"context"
	"time"
)

// Clock has the functions of package time that policies need.
type Clock interface {
	Now() time.Time
	Since(time.Time) time.Duration
	AfterFunc(time.Duration, func()) Timer
}

// Timer is a call that is due later. Its methods are those of time.Timer.
type Timer interface {
	Stop() bool
	Reset(time.Duration) bool
}

// System is the machine's clock.
var System Clock = system{}

type system struct{}

func (system) Now() time.Time                            { return time.Now() }
func (system) Since(t time.Time) time.Duration           { return time.Since(t) }
func (system) AfterFunc(d time.Duration, f func()) Timer { return time.AfterFunc(d, f) }

// After returns a channel that is closed once the duration has passed, and the timer that closes it.
func After(c Clock, d time.Duration) (<-chan struct{}, Timer) {
	passed := make(chan struct{})
	return passed, c.AfterFunc(d, func() { close(passed) })
}

// Sleep waits for the duration. If the context ends first, it returns the cause.
func Sleep(ctx context.Context, c Clock, d time.Duration) error {
	passed, timer := After(c, d)
	defer timer.Stop()

	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-passed:
		return nil
	}
}
