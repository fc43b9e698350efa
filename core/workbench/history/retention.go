package history

import (
	"errors"
	"math"
	"slices"
	"time"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
	"a2adesk/core/team"
)

// Retention says which runs are no longer wanted. Its zero value keeps them all. It is stored as JSON.
type Retention struct {
	// Age is how long a run is kept after its last event, and Runs how many of the newest are kept.
	Age  yamldoc.Span `json:"age,omitempty"`
	Runs int          `json:"runs,omitempty"`
}

// Retention returns the rule that the user has set.
func (h *History) Retention() Retention { return *h.retention.Load() }

// SetRetention keeps a rule. It deletes nothing yet.
func (h *History) SetRetention(rule Retention) error {
	h.mu.Lock()
	defer h.mu.Unlock()

	err := h.settings.Save("retention", rule)
	if err == nil {
		h.retention.Store(&rule)
	}
	return err
}

// Expired returns the runs that a rule would clear out. An imported run is as old as its import.
func (h *History) Expired(rule Retention, now time.Time) []run.ID {
	if rule == (Retention{}) {
		return nil
	}

	newer := 0
	return h.Spare(h.runs.IDs(func(s *run.Summary) bool {
		newer++
		last := s.Started.Add(s.Elapsed)
		if !s.Imported.IsZero() {
			last = s.Imported
		}
		return rule.Runs > 0 && newer > rule.Runs || rule.Age > 0 && now.Sub(last) > time.Duration(rule.Age)
	}))
}

// Spare returns those of some runs that may be cleared out together: all but the pinned, the unfinished,
// and the steps of a team's run of which anything stays.
func (h *History) Spare(ids []run.ID) []run.ID {
	asked := map[run.ID]bool{}
	staying := map[string]bool{}
	for _, id := range ids {
		asked[id] = true
	}

	for _, whole := range h.teams.List(math.MaxInt, "") {
		staying[whole.ID] = team.Unfinished(whole.State)
	}

	goes := func(s *run.Summary) bool {
		return asked[s.ID] && !h.Pinned(s.ID) && (!s.Imported.IsZero() || !s.Pending && !team.Unfinished(s.State))
	}
	h.runs.List(0, func(s *run.Summary) bool {
		if s.Team.Run != "" && !goes(s) {
			staying[s.Team.Run] = true
		}
		return false
	})

	return h.runs.IDs(func(s *run.Summary) bool { return goes(s) && !staying[s.Team.Run] })
}

// Clear deletes what Spare leaves of some runs, with the teams' runs that they were the steps of, and counts them.
func (h *History) Clear(ids []run.ID) (count int, err error) {
	h.mu.Lock() // No pin may come between the choosing and the deleting.
	defer h.mu.Unlock()

	ids = h.Spare(ids)
	if len(ids) == 0 {
		return 0, nil
	}

	var wholes []string
	for _, id := range ids {
		if summary, _ := h.runs.Get(id); summary.Team.Run != "" {
			wholes = append(wholes, summary.Team.Run)
		}
	}

	if err = h.runs.Delete(ids...); err != nil {
		return 0, err
	}

	for _, whole := range slices.Compact(slices.Sorted(slices.Values(wholes))) {
		err = errors.Join(err, h.teams.Delete(whole))
	}

	return len(ids), err
}

// Prune applies the user's rule, if there is one.
func (h *History) Prune() (count int, err error) {
	return h.Clear(h.Expired(h.Retention(), h.runs.Client().Clock.Now()))
}
