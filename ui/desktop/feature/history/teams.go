package history

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
)

// joinTeamSteps makes one group of all the steps of a team's conversation, in the place of its newest. One agent's list
// has only that agent's runs, and is left as it is.
func (l *List) joinTeamSteps(groups [][]run.ID) [][]run.ID {
	if l.agentID != "" {
		return groups
	}

	turnOf := map[run.ID]string{}
	l.bench.Runs.Each((*run.Summary).IsTeamStep, func(step *run.Summary) { turnOf[step.ID] = step.Team.Run })
	if len(turnOf) == 0 {
		return groups
	}

	joined := groups[:0]
	positions := map[string]int{}

	for _, group := range groups {
		var turn team.Summary
		if turnID, isStep := turnOf[group[0]]; isStep {
			turn, _ = l.bench.TeamRuns.Get(turnID) // A step that was imported has none.
		}

		if position, isListed := positions[turn.Conversation]; isListed {
			joined[position] = append(joined[position], group...)
			continue
		}

		if turn.Conversation != "" {
			positions[turn.Conversation] = len(joined)
		}
		joined = append(joined, slices.Clip(group))
	}

	return joined
}

// teamTurns returns the turns of the team's conversation that a row stands for, or nil if it is no such row.
func (l *List) teamTurns(shown *row, newest *run.Summary) []team.Summary {
	if shown.isRun || l.agentID != "" {
		return nil
	}

	turn, isStep := l.bench.TeamRuns.Get(newest.Team.Run)
	if !isStep {
		return nil
	}

	return l.bench.TeamRuns.Turns(turn.Conversation)
}

func drawTeamRow(p *kit.Pen, r kit.Rect, turns []team.Summary, tags []kit.Badge) {
	last := turns[len(turns)-1]
	details := human.Line(last.Team, 40) + " · " + human.Count(len(turns), "turn")

	title := human.Line(turns[0].Request, 120)
	p.TwoLineRow(r, title, kit.StateBadge(last.State), details, formatStart(last.Started), tags...)
}
