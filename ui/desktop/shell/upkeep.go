package shell

import (
	"context"
	"errors"
	"time"

	"a2adesk/ui/desktop/loop"
)

const (
	upkeepInterval = 20 * time.Second
	// maxConcurrentReachChecks keeps a long list of agents from opening a thousand connections at once.
	maxConcurrentReachChecks = 8
)

// upkeep is the work that the window does unasked: once at startup, and then at intervals.
type upkeep struct {
	shell *Shell
	timer loop.Timer
	jobs  loop.Queue
}

// start first restarts the demo agents, if they are in the list. Then it adds the agent that the program
// was started with, if any, resumes unfinished work, and checks which agents are reachable.
func (u *upkeep) start(agentRef string) {
	s := u.shell

	loop.Go(func(context.Context) func() {
		err := s.bench.ResumeDemo()

		return func() {
			s.status.report(err)
			if agentRef != "" {
				s.addPage.pane.Add(agentRef, true)
			}

			u.resumeUnfinishedWork()
			u.checkAllReachable()
			u.timer.Start(upkeepInterval, u.tick)
		}
	})
}

func (u *upkeep) stop() { u.timer.Stop() }

// resumeUnfinishedWork serves the local agents and the taps, follows unfinished tasks again, and prunes the history.
func (u *upkeep) resumeUnfinishedWork() {
	s := u.shell

	loop.Go(func(ctx context.Context) func() {
		s.bench.ResumeLocals(ctx)
		s.bench.Taps.Resume(ctx)
		resumeErr := s.bench.ResumeUnfinished()
		_, pruneErr := s.bench.History.Prune()

		return func() { s.status.report(errors.Join(resumeErr, pruneErr)) }
	})
}

func (u *upkeep) checkAllReachable() {
	s := u.shell

	var queues [maxConcurrentReachChecks]loop.Queue
	for i, agent := range s.bench.Agents.Saved() {
		_, isLocal := s.bench.Local(agent.ID)
		if isLocal || agent.Ref.URL == "" {
			continue
		}

		queues[i%len(queues)].Add(s.agentActions.reachCheckJob(agent.ID))
	}
}

// tick checks that the agents on screen are reachable, prunes the history and retries interrupted tasks.
// Its refresh keeps the ages of runs from going stale.
func (u *upkeep) tick() {
	s := u.shell
	for _, t := range s.tabs.shown() {
		if p := t.agentPage(); p != nil && !isUncontacted(p.agent) {
			p.checkReach()
		}
	}

	u.jobs.Replace(func(ctx context.Context) func() {
		_, pruneErr := s.bench.History.Prune()
		retryErr := s.bench.ResumeInterrupted(ctx)

		return func() { s.status.report(errors.Join(pruneErr, retryErr)) }
	})

	s.preferences.save()
	s.refresh()
	u.timer.Start(upkeepInterval, u.tick)
}
