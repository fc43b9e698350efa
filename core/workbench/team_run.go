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
	// Then holds the follow-ups, each of which is a turn of its own.
	Then []string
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
	for _, followUp := range req.Then {
		if strings.TrimSpace(followUp) == "" {
			return order, fault.New(fault.Usage, "A follow-up is empty").WithHint("Give each --then a text.")
		}
		if _, err := order.Environment.Preview(team.Plan{Request: followUp}); err != nil {
			return order, err
		}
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
	order.Outsiders = r.OutsidersOf

	if req.Planner.URL == "" {
		order.Plan = order.Environment.DraftPlan(req.Team, roster, text, req.Input)
		return order, nil
	}

	var err error
	order.Plan, err = r.DraftWithModel(ctx, req.Planner, roster, text, req.Input)
	order.Finally = req.Team.Finally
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
	// View is the last turn's.
	View team.View
	// Earlier sums up each turn before that.
	Earlier []TurnSummary
	// Canceled is set if the context ended first, and the steps were cancelled.
	Canceled bool
	// SaveFault is why the run could not be stored, if it could not.
	SaveFault *fault.Fault
	// Refusal is why a follow-up could not be sent, if one could not. The View is then the turn before it.
	Refusal error
}

// TurnSummary is a turn of a team's conversation in a few lines.
type TurnSummary struct {
	Request string         `json:"request"`
	State   timeline.State `json:"state"`
	Summary string         `json:"summary"`
	Notices []string       `json:"notices,omitempty"`
}

// RunTeam carries out an order and then the request's follow-ups, each until no step can go on without the user.
// A follow-up that comes while a question is open answers it.
func (r *Runner) RunTeam(ctx context.Context, order team.Order, req TeamRequest) (TeamOutcome, error) {
	current, err := r.TeamRuns.Start(order)
	if err != nil {
		return TeamOutcome{}, err
	}

	outcome := awaitTurn(ctx, current)

	var earlier []TurnSummary
	for _, text := range req.Then {
		if ctx.Err() != nil || outcome.SaveFault != nil {
			outcome.Canceled = ctx.Err() != nil
			break
		}

		next, err := r.TeamRuns.Converse(team.Turn{
			TeamID:      order.TeamID,
			Team:        req.Team,
			Previous:    current,
			Text:        text,
			Environment: order.Environment,
			Roster:      order.Roster,
			Outsiders:   order.Outsiders,
		})
		if err != nil {
			outcome.Refusal = err
			break
		}

		before := &outcome.View
		if next == current {
			awaitAnswered(ctx, before.Questions()[0])
		} else {
			earlier = append(earlier, TurnSummary{
				Request: before.Request,
				State:   before.State,
				Summary: before.Describe(),
				Notices: before.Notices(),
			})
		}

		current = next
		outcome = awaitTurn(ctx, current)
	}

	outcome.Earlier = earlier
	return outcome, nil
}

// awaitAnswered waits for the members that have been sent an answer. Until they reply, they still seem to ask.
func awaitAnswered(ctx context.Context, q team.Question) {
	for _, step := range q.Steps {
		if step.Run == nil {
			continue
		}

		select {
		case <-step.Run.Done():
		case <-ctx.Done():
		}
	}
}

// awaitTurn waits until no step can go on without the user. If the context ends first, it cancels them.
func awaitTurn(ctx context.Context, started *team.Run) TeamOutcome {
	outcome := TeamOutcome{View: waitWhile(ctx, started, timeline.State.Active)}
	if ctx.Err() != nil && team.IsUnfinished(outcome.View.State) {
		started.Cancel()

		confirming, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer stop()

		outcome.View = waitWhile(confirming, started, team.IsUnfinished)
		outcome.Canceled = true
	}
	outcome.SaveFault = started.SaveFault()

	return outcome
}

// waitWhile returns a run's view once its state fails a test, or the context ends.
func waitWhile(ctx context.Context, r *team.Run, test func(timeline.State) bool) team.View {
	for {
		status, changed := r.WatchStatus()
		if !test(status.State) {
			if view := r.View(); view.State == status.State { // The status may be from before an answer.
				return view
			}
		}

		select {
		case <-changed:
		case <-ctx.Done():
			return r.View()
		}
	}
}
