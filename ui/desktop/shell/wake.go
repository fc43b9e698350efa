package shell

import (
	"context"
	"errors"
	"time"

	"a2adesk/ui/desktop/loop"
)

// wake starts the demo agents if they are in the list, then picks up unfinished tasks and finds out who is reachable.
func (s *Shell) wake(agent string) {
	loop.Go(func(context.Context) func() {
		err := s.bench.ResumeDemo()
		return func() {
			s.status.report(err)
			if agent != "" {
				s.add.pane.Add(agent, true)
			}

			loop.Go(func(ctx context.Context) func() {
				s.bench.ResumeLocals(ctx)
				err := s.bench.PickUp()
				_, pruneErr := s.bench.History.Prune()
				return func() { s.status.report(errors.Join(err, pruneErr)) }
			})

			var queues [8]loop.Queue // A long list must not open a thousand connections at once.
			for i, listed := range s.bench.Agents.List() {
				if _, isLocal := s.bench.Local(listed.ID); listed.Ref.URL != "" && !isLocal {
					queues[i%len(queues)].Add(s.refreshJob(listed.ID, true))
				}
			}

			s.ticker.Start(tick, s.tick)
		}
	})
}

func (s *Shell) refreshJob(agentID string, routine bool) loop.Job {
	return func(ctx context.Context) func() {
		s.bench.Agents.Refresh(ctx, agentID, routine)
		return nil
	}
}

const tick = 20 * time.Second

// tick keeps ages, and the reach of the agent on screen, from going stale, and tries interrupted tasks again.
func (s *Shell) tick() {
	if shown, isAgent := s.page.(*agentPage); isAgent {
		shown.checkReach()
	}

	s.revivals.Replace(func(ctx context.Context) func() {
		_, err := s.bench.History.Prune()
		err = errors.Join(err, s.bench.Revive(ctx))
		return func() { s.status.report(err) }
	})

	s.remember()
	s.refresh()
	s.ticker.Start(tick, s.tick)
}
