package workbench

import (
	"context"
	"os"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/teamfiles"
)

// StartTeam starts a saved team's run in the background, with the plan that draft makes for its roster.
func (w *Workbench) StartTeam(
	ctx context.Context, saved teamfiles.Saved, draft func(team.Roster) team.Plan,
) (*team.Run, error) {
	environment, roster, err := w.musterTeam(ctx, saved.Team)
	if err != nil {
		return nil, err
	}

	plan := draft(roster)
	plan.Finally = saved.Finally

	return w.TeamRuns.Start(team.Order{
		TeamID:      saved.ID,
		Team:        saved.Name,
		Plan:        plan,
		Environment: environment,
		Roster:      roster,
		Outsiders:   w.OutsidersOf,
	})
}

// TeamTurn is what the user says next to a team.
type TeamTurn struct {
	// Previous is the conversation's last turn, or nil to begin one.
	Previous *team.Run
	Text     string
	// Input holds values for the members' input schemas. In a follow-up it has only those that the user has just set.
	Input *jsondoc.Value
	// Chosen names the members that are to be asked, whatever the text says.
	Chosen []string
}

// ContinueTeam starts the next turn of a conversation with a saved team, or its first, and returns its run.
// A request that fits nobody is a turn too. While a question is open, the turn answers it, and Previous is returned.
func (w *Workbench) ContinueTeam(ctx context.Context, saved teamfiles.Saved, turn TeamTurn) (*team.Run, error) {
	environment, roster, err := w.musterTeam(ctx, saved.Team)
	if err != nil {
		return nil, err
	}

	return w.TeamRuns.Converse(team.Turn{
		TeamID:      saved.ID,
		Team:        saved.Team,
		Previous:    turn.Previous,
		Text:        turn.Text,
		Input:       turn.Input,
		Chosen:      turn.Chosen,
		Environment: environment,
		Roster:      roster,
		Outsiders:   w.OutsidersOf,
	})
}

// musterTeam returns a team's roster, with the environment that gave the members their addresses.
func (w *Workbench) musterTeam(ctx context.Context, t team.Team) (team.Environment, team.Roster, error) {
	before := w.Workspaces.Current()
	environment := w.TeamEnvironment()
	roster := w.LoadRoster(ctx, t)

	// The members' addresses and the variables must be those of one environment.
	now := w.Workspaces.Current()
	if now.Name != before.Name || now.Workspace.Folder != before.Workspace.Folder {
		err := fault.New(fault.Usage, "The environment changed as the team was starting").WithHint("Nothing was sent.")
		return environment, nil, err
	}

	return environment, roster, nil
}

// OutsidersOf returns the saved agents that are not in a team. If it has a demo agent, the others of those are among
// them. It contacts no one, but it may have to open the store.
func (r *Runner) OutsidersOf(roster team.Roster) []team.Outsider {
	known := map[string]bool{}
	for _, s := range roster {
		known[s.Agent] = true
		known[s.AgentID] = true
	}

	var outsiders []team.Outsider
	offer := func(name, mention string, c *card.Card) {
		if !known[mention] {
			known[mention] = true
			outsiders = append(outsiders, team.Outsider{Name: name, Agent: mention, Card: c})
		}
	}

	// These are only suggestions, so an agent that cannot be read is passed over, and no store is made for them.
	if _, err := os.Stat(r.dataFolder); r.readSaved != nil && (r.registry != nil || err == nil) {
		_ = r.readSaved(func(registry *agents.Registry) error {
			for _, agent := range registry.Saved() {
				if found, err := agent.Card(); err == nil && !known[agent.ID] {
					offer(agent.Name(), mentionOfSaved(agent, false), found.Card)
				}
			}
			return nil
		})
	}

	if slices.ContainsFunc(roster, func(s team.Specialist) bool { return strings.HasPrefix(s.Agent, team.DemoPrefix) }) {
		for _, agent := range demo.Agents() {
			if c, err := card.Read(card.Source{Data: []byte(agent.Card.String())}); err == nil {
				offer(c.Name, team.DemoPrefix+agent.Path, c)
			}
		}
	}

	return outsiders
}
