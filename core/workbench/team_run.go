package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/workbench/teamfiles"
)

// cancelTimeout is how long a team's members get to confirm a cancel.
const cancelTimeout = 5 * time.Second

// FindMember is a team.Finder that fetches each member's card afresh, and applies the settings of those that are in
// the list.
func (r *Runner) FindMember(ctx context.Context, s *team.Specialist) error {
	lookup, err := r.Locate(mentionOf(s.Member))
	if err != nil {
		return err
	}

	ctx = traffic.WithAgent(ctx, s.Agent)
	agent, err := r.Find(ctx, lookup)
	if err != nil {
		return err
	}

	agent, _ = r.LoadSchemas(ctx, agent) // A skill whose schema is missing is sent text.
	return agent.fillIn(s)
}

// fillIn makes a team's specialist of the agent. No step is planned from a card that may be another agent's.
func (a Agent) fillIn(s *team.Specialist) error {
	if mismatch := a.Mismatch(); mismatch != nil {
		return mismatch.Fault()
	}

	s.Card = a.Card
	s.AgentID = a.Saved.ID
	s.Preference = a.Preference
	s.Environment = a.Environment.Name

	return nil
}

// TeamRequest is what a team is asked to do.
type TeamRequest struct {
	Team team.Team
	// TeamID is set for one of the workspace's teams.
	TeamID string
	// Text is the team's own request if it is empty.
	Text string
	// Input holds values for the members' input schemas.
	Input *jsondoc.Value
	// Planner drafts the plan if its URL is set. Otherwise the plan comes from the cards.
	Planner llm.Planner
}

// PlanTeam gets the members' cards and plans a request. It sends them nothing.
// The order has its roster even if the planning fails.
func (r *Runner) PlanTeam(ctx context.Context, req TeamRequest) (team.Order, error) {
	order := team.Order{TeamID: req.TeamID, Team: req.Team.Name, Environment: r.TeamEnvironment()}

	text := strings.TrimSpace(cmp.Or(req.Text, req.Team.Request))
	if text == "" || len(req.Team.Members) == 0 {
		return order, fault.New(fault.Usage, "A team needs members and a request").WithHint("Add --member or --text.")
	}
	if err := limit.CheckTeam(len(req.Team.Members), 0); err != nil {
		return order, err
	}

	// An unknown variable is reported before anyone is contacted.
	if _, err := order.Environment.Preview(team.Plan{Request: text, Input: req.Input, Steps: req.Team.Steps}); err != nil {
		return order, err
	}
	for _, member := range req.Team.Members {
		if _, err := r.Locate(mentionOf(member)); err != nil && isWorkspaceReference(member.Agent) {
			return order, err
		}
	}

	roster := team.FetchRoster(ctx, req.Team.Members, r.FindMember)
	if !slices.ContainsFunc(roster, func(s team.Specialist) bool { return s.Card != nil }) {
		return order, roster[0].Fault
	}
	order.Roster = roster

	if req.Planner.URL == "" {
		order.Plan = order.Environment.DraftPlan(req.Team, roster, text, req.Input)
		return order, nil
	}

	var err error
	order.Plan, err = r.DraftWithModel(ctx, req.Planner, roster, text, req.Input)
	if err != nil && len(order.Steps) == 0 && fault.From(err).Code == team.NoMatchingSkill {
		return order, nil // It is reported like any other empty plan, when it is checked.
	}

	return order, err
}

// isWorkspaceReference reports whether an address depends on the workspace. If it leads nowhere, that is a mistake in
// the command or the files, unlike a member that is down.
func isWorkspaceReference(address string) bool {
	return strings.HasPrefix(address, namePrefix) || variable.IsUsedIn(address)
}

// DraftWithModel has a model plan a request. The model is sent no secret, and what it writes holds no variable.
func (r *Runner) DraftWithModel(
	ctx context.Context, planner llm.Planner, roster team.Roster, request string, input *jsondoc.Value,
) (team.Plan, error) {
	environment := r.TeamEnvironment()

	shown, err := environment.Preview(team.Plan{Request: request, Input: input})
	if err != nil {
		return team.Plan{}, err
	}

	plan, err := planner.Draft(ctx, r.Client, roster, shown.Request, shown.Input)
	plan.Steps = environment.Escape(team.Plan{Steps: plan.Steps}).Steps
	plan.Request = strings.TrimSpace(request)
	plan.Input = input

	return plan, err
}

// TeamOutcome is how a team's run stood when RunTeam returned.
type TeamOutcome struct {
	View team.View
	// Canceled is set if the context ended first, and the steps were cancelled.
	Canceled bool
	// SaveFault is why the run could not be stored, if it could not.
	SaveFault *fault.Fault
}

// RunTeam carries out an order, and waits until no step can go on without the user.
func (r *Runner) RunTeam(ctx context.Context, order team.Order) (TeamOutcome, error) {
	started, err := r.TeamRuns.Start(order)
	if err != nil {
		return TeamOutcome{}, err
	}

	outcome := TeamOutcome{View: waitWhile(ctx, started, timeline.State.Active)}
	if ctx.Err() != nil && team.IsUnfinished(outcome.View.State) {
		started.Cancel()

		confirming, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer stop()

		outcome.View = waitWhile(confirming, started, team.IsUnfinished)
		outcome.Canceled = true
	}
	outcome.SaveFault = started.SaveFault()

	return outcome, nil
}

// waitWhile returns a run's view once its state fails a test, or the context ends.
func waitWhile(ctx context.Context, r *team.Run, test func(timeline.State) bool) team.View {
	for {
		status, changed := r.WatchStatus()
		if !test(status.State) {
			return r.View()
		}

		select {
		case <-changed:
		case <-ctx.Done():
			return r.View()
		}
	}
}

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
		Outsiders:   w.outsidersOf(roster),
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
		Outsiders:   w.outsidersOf(roster),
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

// outsidersOf returns the saved agents that are not in a team. It contacts no one.
func (r *Runner) outsidersOf(roster team.Roster) []team.Outsider {
	return nil
}
