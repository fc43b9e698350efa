// Package loop holds the only fyne.Do and the only goroutines of the window. Views hand it work,
// and it runs the outcome on the UI thread.
package loop

import (
	"context"
	"sync"

	"fyne.io/fyne/v2"
)

// Job runs in the background and returns what is then to be done on the UI thread, or nil.
type Job func(ctx context.Context) (done func())

// state is global because the UI thread is.
var state = newState(fyne.Do)

type loopState struct {
	ctx    context.Context
	cancel context.CancelFunc
	do     func(func())
	jobs   sync.WaitGroup

	mu   sync.Mutex
	busy int // Jobs and posts that are not over, for tests to wait on.
}

func newState(do func(func())) *loopState {
	s := &loopState{do: do}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

func (s *loopState) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy += change
}

func (s *loopState) post(fn func()) {
	if s.ctx.Err() != nil {
		return // With the window gone, Fyne would run it on this goroutine.
	}

	s.count(1)
	s.do(func() {
		defer s.count(-1)

		if s.ctx.Err() == nil {
			fn()
		}
	})
}

func (s *loopState) start(work func()) {
	s.count(1)
	s.jobs.Go(func() {
		defer s.count(-1)
		work()
	})
}

func (s *loopState) run(job Job) {
	if done := job(s.ctx); done != nil {
		s.post(done)
	}
}

// Post runs a function on the UI thread, after whatever is running there now.
func Post(fn func()) { state.post(fn) }

// Go runs a job.
func Go(job Job) {
	s := state
	s.start(func() { s.run(job) })
}

// Wait runs a job that may wait for a person, during which the window counts as idle.
func Wait(job Job) {
	s := state
	s.jobs.Go(func() { s.run(job) })
}

// Detach runs something that may never return, such as a browser, and that Stop does not wait for.
func Detach(work func()) { go work() }

// When calls fn on the UI thread once a context ends.
func When(ctx context.Context, fn func()) (stop func() bool) {
	s := state
	return context.AfterFunc(ctx, func() { s.post(fn) })
}

// Halt cancels the jobs' context, and drops all that they post from now on.
func Halt() { state.cancel() }

// Stop halts the loop and waits for its jobs. Those that are still queued run, so that writes are kept.
func Stop() {
	Halt()
	state.jobs.Wait()
}
