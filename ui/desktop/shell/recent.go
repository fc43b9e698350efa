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
	// id is zero for a team's run.
	id run.ID
	// owner is the name of the agent or the team.
	owner   string
	title   string
	state   timeline.State
	started time.Time
	show    func()
}

// recentRuns returns the latest runs, newest first. A team's run is listed instead of the runs of its steps.
func recentRuns(s *Shell, limit int) []recentRun {
	var recent []recentRun

	agentRuns, _ := s.bench.Runs.List(limit, func(r *run.Summary) bool { return !isTeamStep(r.Team) })
	for _, r := range agentRuns {
		recent = append(recent, recentRun{
			id:      r.ID,
			owner:   s.bench.Agents.NameOf(r.AgentID, r.Agent),
			title:   r.Title,
			state:   r.State,
			started: r.Started,
			show:    func() { s.showRun(r) },
		})
	}

	for _, r := range s.bench.TeamRuns.List(limit, "") {
		recent = append(recent, recentRun{
			owner:   r.Team,
			title:   human.Line(r.Request, 120),
			state:   r.State,
			started: r.Started,
			show:    func() { s.showTeamRun(r) },
		})
	}

	slices.SortStableFunc(recent, func(a, b recentRun) int { return b.started.Compare(a.started) })
	if len(recent) > limit {
		recent = recent[:limit]
	}

	return recent
}

// isTeamStep reports whether a run with this link is a step of a team's run.
func isTeamStep(link run.TeamLink) bool { return link != (run.TeamLink{}) }
