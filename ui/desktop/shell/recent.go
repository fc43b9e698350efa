package shell

import (
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench/history"
)

// recentRun is a conversation with an agent or a team, as a line of a list.
type recentRun struct {
	// id is that of a conversation's newest run, and zero for a team's, which has teamConversation.
	id               run.ID
	teamConversation string
	// owner is the name of the agent or the team.
	owner string
	title string
	state timeline.State
	// environment is the one that the run was in, if any.
	environment string
	// started is when that run did.
	started time.Time
	show    func()
}

func recentConversation(s *Shell, c *history.Conversation) recentRun {
	last := c.Last()

	return recentRun{
		id:          last.ID,
		owner:       s.bench.Agents.NameOf(last.AgentID, last.Agent),
		title:       c.Title,
		state:       last.State,
		environment: last.Environment,
		started:     last.Started,
		show:        func() { s.showRun(last) },
	}
}

// recentRuns returns the latest conversations of agents and teams, newest first.
func recentRuns(s *Shell, limit int) []recentRun {
	var recent []recentRun
	for _, c := range s.bench.History.Conversations(limit, nil) {
		recent = append(recent, recentConversation(s, &c))
	}

	for _, c := range s.bench.TeamRuns.Conversations(limit, "") {
		r := c.Last
		recent = append(recent, recentRun{
			teamConversation: c.ID,
			owner:            r.Team,
			title:            human.Line(c.Title, 120),
			state:            r.State,
			environment:      r.Environment,
			started:          r.Started,
			show:             func() { s.showTeamRun(r) },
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
