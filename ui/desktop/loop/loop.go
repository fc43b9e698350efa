// Package loop holds the window's only call of fyne.Do and starts all of its goroutines. Views hand
// it background work, and it applies the results on the UI thread.
package loop

import (
	"context"
	"sync"

	"fyne.io/fyne/v2"
)

// Job runs in the background. It returns a function to run on the UI thread afterwards, or nil.
type Job func(ctx context.Context) (done func())

// current is global because the UI thread is.
var current = newScheduler(fyne.Do)

// scheduler runs jobs in the background and posts functions to the UI thread, until its context ends.
type scheduler struct {
	ctx     context.Context
	cancel  context.CancelFunc
	runOnUI func(func())
	jobs    sync.WaitGroup

	mu      sync.Mutex
	pending int // Unfinished jobs and posts, for tests to wait on.
}

func newScheduler(runOnUI func(func())) *scheduler {
	ctx, cancel := context.WithCancel(context.Background())
	return &scheduler{ctx: ctx, cancel: cancel, runOnUI: runOnUI}
}

func (s *scheduler) addPending(delta int) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.pending += delta
}

func (s *scheduler) isIdle() bool {
	s.mu.Lock()
	defer s.mu.Unlock()

	return s.pending == 0
}

func (s *scheduler) post(fn func()) {
	if s.ctx.Err() != nil {
		return // With the window gone, Fyne would run fn on this goroutine.
	}

	s.addPending(1)
	s.runOnUI(func() {
		defer s.addPending(-1)

		if s.ctx.Err() == nil {
			fn()
		}
	})
}

// start runs work on a new goroutine, and counts it as pending until it returns.
func (s *scheduler) start(work func()) {
	s.addPending(1)
	s.jobs.Go(func() {
		defer s.addPending(-1)

		work()
	})
}

// run runs a job on this goroutine and posts its result.
func (s *scheduler) run(job Job) {
	if done := job(s.ctx); done != nil {
		s.post(done)
	}
}

// Post runs a function on the UI thread, after whatever is running there.
func Post(fn func()) { current.post(fn) }

// Go runs a job in the background.
func Go(job Job) {
	s := current
	s.start(func() { s.run(job) })
}

// GoInteractive is Go for a job that may wait for the user. The window counts as idle while it runs.
func GoInteractive(job Job) {
	s := current
	s.jobs.Go(func() { s.run(job) })
}

// Detach runs something that may never return, such as a browser. Stop does not wait for it.
func Detach(work func()) { go work() }

// AfterContext calls fn on the UI thread once a context ends, unless stop is called first.
func AfterContext(ctx context.Context, fn func()) (stop func() bool) {
	s := current
	return context.AfterFunc(ctx, func() { s.post(fn) })
}

// Halt cancels the jobs' context. No posted function runs after it.
func Halt() { current.cancel() }

// Stop halts the loop and waits for its jobs. Queued jobs still run, so that no write is lost.
func Stop() {
	Halt()
	current.jobs.Wait()
}
