package shell

import (
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// recentRun is an agent's run or a team's, as a line of a list.
type recentRun struct {
	// id is zero for a team's.
	id         run.ID
	who, title string
	state      timeline.State
	started    time.Time
	show       func()
}

// recent returns the latest runs, newest first. A team's stands for those of its steps.
func (s *Shell) recent(limit int) (latest []recentRun) {
	alone, _ := s.bench.Runs.List(limit, func(r *run.Summary) bool { return r.Team == (run.Link{}) })
	for _, r := range alone {
		latest = append(latest, recentRun{r.ID, s.bench.Agents.NameOf(r.AgentID, r.Agent), r.Title, r.State, r.Started, func() { s.showRun(r) }})
	}

	for _, r := range s.bench.TeamRuns.List(limit, "") {
		latest = append(latest, recentRun{0, r.Team, human.Line(r.Request, 120), r.State, r.Started, func() { s.showTeamRun(r) }})
	}

	slices.SortStableFunc(latest, func(a, b recentRun) int { return b.started.Compare(a.started) })
	return latest[:min(len(latest), limit)]
}
