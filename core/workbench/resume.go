package workbench

import (
	"context"
	"errors"
	"math"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench/agents"
)

const (
	// maxResumeIdle is how long a task may have been silent and still be resumed automatically.
	maxResumeIdle = 30 * 24 * time.Hour
	// minReconnectDelay is the shortest wait before another try at an interrupted task.
	minReconnectDelay = 15 * time.Second
)

// ResumeUnfinished resumes following the tasks that were unfinished when the program last stopped.
func (w *Workbench) ResumeUnfinished() error {
	teamsErr := w.TeamRuns.Resume()
	runsErr := w.resumeRuns(func(run.Summary) bool { return true })

	return errors.Join(teamsErr, runsErr)
}

// ResumeInterrupted resumes following the interrupted tasks whose agents are reachable.
// The longer a run has lasted, the longer it waits between tries.
func (w *Workbench) ResumeInterrupted(ctx context.Context) error {
	refreshed := map[string]bool{}

	return w.resumeRuns(func(s run.Summary) bool {
		delay := max(s.Elapsed/10, minReconnectDelay)
		if s.State != timeline.Interrupted || w.idleTime(&s) < delay {
			return false
		}

		if !refreshed[s.AgentID] {
			refreshed[s.AgentID] = true
			w.Agents.Refresh(ctx, s.AgentID, true)
		}

		agent, _ := w.Agents.Get(s.AgentID)
		return agent.Reachability == agents.Reachable && ctx.Err() == nil
	})
}

// idleTime returns the time since a run's last entry.
func (w *Workbench) idleTime(s *run.Summary) time.Duration {
	lastActive := s.Started.Add(s.Elapsed)
	return w.Client.Clock.Since(lastActive)
}

// resumeRuns resumes the pending runs that pass a test, unless they have been idle for too long.
func (w *Workbench) resumeRuns(shouldResume func(run.Summary) bool) error {
	pending, _ := w.Runs.List(math.MaxInt, func(s *run.Summary) bool {
		return s.Pending && !s.IsElsewhere && w.idleTime(s) < maxResumeIdle
	})

	var errs []error
	for _, summary := range pending {
		if !shouldResume(summary) {
			continue
		}

		r, err := w.Runs.Open(summary.ID)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		r.Resume()
	}

	return errors.Join(errs...)
}
