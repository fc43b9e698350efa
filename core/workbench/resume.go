package workbench

import (
	"context"
	"errors"
	"math"
	"time"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench/agents"
)

// pickUpWithin is how long a task may have been silent and still be picked up without being asked.
const pickUpWithin = 30 * 24 * time.Hour

// PickUp follows again the tasks that were unfinished when the program last stopped.
func (w *Workbench) PickUp() error {
	return errors.Join(w.TeamRuns.Resume(), w.resume(func(run.Summary) bool { return true }))
}

// Revive follows again the interrupted tasks whose agents answer. The older a run, the longer it rests between tries.
func (w *Workbench) Revive(ctx context.Context) error {
	checked := map[string]bool{}
	return w.resume(func(s run.Summary) bool {
		if s.State != timeline.Interrupted || w.silence(&s) < max(s.Elapsed/10, 15*time.Second) {
			return false
		}

		if !checked[s.AgentID] {
			checked[s.AgentID] = true
			w.Agents.Refresh(ctx, s.AgentID, true)
		}

		agent, _ := w.Agents.Get(s.AgentID)
		return agent.Reach == agents.Reachable && ctx.Err() == nil
	})
}

func (w *Workbench) silence(s *run.Summary) time.Duration {
	return w.Client.Clock.Since(s.Started.Add(s.Elapsed))
}

func (w *Workbench) resume(wanted func(run.Summary) bool) (err error) {
	pending, _ := w.Runs.List(math.MaxInt, func(s *run.Summary) bool { return s.Pending && w.silence(s) < pickUpWithin })
	for _, summary := range pending {
		if !wanted(summary) {
			continue
		}

		r, openErr := w.Runs.Open(summary.ID)
		err = errors.Join(err, openErr)
		if openErr == nil {
			r.Resume()
		}
	}

	return err
}

func (w *Workbench) webhookSettings() kv.Records[webhook.Settings] {
	return kv.Records[webhook.Settings]{Bucket: w.Store.Bucket("settings")}
}
