package load

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/collector"
	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
)

// lateStartLimit is how long after the end of the duration a task that was due may still start.
const lateStartLimit = 5 * time.Second

var errTaskTimeout = fault.New(fault.Timeout, "The task took too long")

// Progressed is published as a session's figures change, a few times a second, and when it ends.
type Progressed struct{ event.Base }

// Session is one load on one agent, which can be watched while it runs. It is safe for concurrent use.
type Session struct {
	plan   Plan
	script Script
	// runs keeps the slowest and the failed tasks, if it stores runs.
	runs  *run.Manager
	tally *tally

	started time.Time
	// taken counts the tasks that have been handed out.
	taken atomic.Int64
}

// NewSession prepares a load. The plan must be complete.
func NewSession(runs *run.Manager, plan Plan, script Script) *Session {
	mask := func() secret.Mask { return runs.Client().Traffic.Secrets.MaskFor(script.AgentKey) }
	return &Session{plan: plan, script: script, runs: runs, tally: newTally(plan, mask)}
}

// Report returns the figures so far.
func (s *Session) Report() Report { return s.tally.report() }

// Run carries out the plan. If the context ends first, the open tasks are cancelled, and are not counted.
func (s *Session) Run(ctx context.Context) Report {
	events := s.runs.Client().Events
	defer events.Publish(Progressed{})

	done := collector.Churning()
	defer done()

	s.started = time.Now()
	s.tally.start(s.started)

	sampling, stopSampling := context.WithCancel(context.Background())
	var sampler sync.WaitGroup
	sampler.Go(func() {
		for clock.Sleep(sampling, clock.System, s.tally.interval) == nil {
			s.tally.closeInterval()
			events.Publish(Progressed{})
		}
	})

	if s.plan.Rate > 0 {
		s.runAtRate(ctx)
	} else {
		s.runBackToBack(ctx)
	}

	stopSampling()
	sampler.Wait()

	s.tally.closeLastInterval()
	s.tally.finish(ctx.Err() != nil, s.runs)
	return s.Report()
}

// runBackToBack has each user start a task as soon as its last has ended.
func (s *Session) runBackToBack(ctx context.Context) {
	next := func() (due time.Time, ok bool) {
		now := time.Now()
		isOver := s.plan.Duration > 0 && now.Sub(s.started) >= s.plan.Duration
		isLast := s.plan.Count > 0 && s.taken.Add(1) > int64(s.plan.Count)

		return now, !isOver && !isLast
	}

	var users sync.WaitGroup
	for range s.plan.Users {
		users.Go(func() { s.work(ctx, next) })
	}
	users.Wait()
}

// runAtRate hands each task to an idle user when it is due, and adds users as it needs them. If all are busy the task
// waits, and that counts in its time. So an agent that stalls cannot slow the load down and hide it.
func (s *Session) runAtRate(ctx context.Context) {
	handed := make(chan time.Time)

	var users sync.WaitGroup
	defer users.Wait()
	defer close(handed)

	addUser := func(first time.Time) {
		isFirst := true
		users.Go(func() {
			s.work(ctx, func() (due time.Time, ok bool) {
				if isFirst {
					isFirst = false
					return first, true
				}

				due, ok = <-handed
				return due, ok
			})
		})
	}

	starting := ctx
	if s.plan.Duration > 0 {
		var cancel context.CancelFunc
		starting, cancel = context.WithDeadline(ctx, s.started.Add(s.plan.Duration+lateStartLimit))
		defer cancel()
	}

	userCount := 0
	for due := range s.dueTimes {
		if wait := time.Until(due); wait > 0 {
			_ = clock.Sleep(ctx, clock.System, wait) // That is looked at next.
		}
		if ctx.Err() != nil {
			return
		}

		switch {
		case tryHand(handed, due):
		case userCount < s.plan.Users:
			userCount++
			addUser(due)
		default:
			select {
			case handed <- due:
			case <-starting.Done():
				s.countNotStarted(ctx, due)
			}
		}
	}
}

func (s *Session) dueTimes(yield func(time.Time) bool) {
	for i := 0; s.plan.Count == 0 || i < s.plan.Count; i++ {
		offset := time.Duration(float64(i) / s.plan.Rate * float64(time.Second))
		isOver := s.plan.Duration > 0 && offset >= s.plan.Duration
		if isOver || !yield(s.started.Add(offset)) {
			return
		}
	}
}

func tryHand(handed chan<- time.Time, due time.Time) bool {
	select {
	case handed <- due:
		return true
	default:
		return false
	}
}

func (s *Session) countNotStarted(ctx context.Context, due time.Time) {
	if ctx.Err() == nil {
		const detail = "Every user was busy until the end. Its time is how long it had waited."
		s.tally.add(sample{Outcome: Outcome{Kind: kindNotStarted, Detail: detail}, took: time.Since(due)})
	}
}

// work is one user. It carries out tasks for as long as next says when another was due.
func (s *Session) work(ctx context.Context, next func() (due time.Time, ok bool)) {
	runs := run.NewQuietManager(s.runs.Client(), s.script.AgentKey, s.runs.Webhooks)
	defer runs.Close()

	for ctx.Err() == nil {
		if hasTimedOut := s.workUntilTimeout(ctx, runs, next); !hasTimedOut {
			return
		}
	}
}

// workUntilTimeout reports whether it stopped because a task took too long. Until then the tasks share one context
// and one timer, which saves a twentieth of the cost of a quick task.
func (s *Session) workUntilTimeout(ctx context.Context, runs *run.Manager, next func() (time.Time, bool)) bool {
	tasks, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	timeout := time.AfterFunc(s.plan.TaskTimeout, func() { cancel(errTaskTimeout) })
	for timeout.Stop() && ctx.Err() == nil {
		due, ok := next()
		if !ok {
			return false
		}

		s.tally.open.Add(1)
		timeout.Reset(s.plan.TaskTimeout)
		outcome := s.script.Do(tasks, runs)
		s.tally.open.Add(-1)

		if ctx.Err() == nil {
			s.tally.add(measure(outcome, due))
		}
	}

	return true
}

// measure times a task from when it was due. A success ends with its last frame, since its stream may linger.
func measure(outcome Outcome, due time.Time) sample {
	measured := sample{Outcome: outcome, took: time.Since(due)}
	if len(outcome.Runs) == 0 {
		return measured
	}

	first := outcome.Runs[0]
	if totals := first.UnmaskedTotals(); totals.Events > 0 {
		measured.firstEvent = first.Started.Sub(due) + totals.FirstEvent
	}

	if outcome.Kind == "" {
		last := outcome.Runs[len(outcome.Runs)-1]
		measured.took = last.Started.Sub(due) + last.UnmaskedTotals().Elapsed
	}

	return measured
}
